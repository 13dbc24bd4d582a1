"""Writes ONNX models in the shape of FINN's."""


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, content):
    if isinstance(content, int):
        return varint(number << 3) + varint(content)
    content = content.encode() if isinstance(content, str) else content
    return varint(number << 3 | 2) + varint(len(content)) + content


def node(name, kind, inputs, **attributes):
    """Its one output is the tensor <name>_out."""
    return field(1, b"".join([
        *(field(1, f"{source}_out") for source in inputs), field(2, f"{name}_out"), field(3, name),
        field(4, kind), *(field(5, field(1, key) + value) for key, value in attributes.items())]))


def chain(*names, data_type="INT4", body=b""):
    """Nodes in a row, whose kinds follow from their names."""
    def attributes(name):
        if "FIFO" in name:
            return dict(dataType=field(4, data_type),
                        folded_shape=b"".join(field(8, size) for size in (1, 5, 3)))
        return dict(body=field(6, body)) if name.startswith("FINNLoop") else {}

    return b"".join(node(name, name.rsplit("_", 1)[0], [before], **attributes(name))
                    for before, name in zip(("input", *names), names))


def model(graph):
    return field(1, 8) + field(7, graph)


def fifo(number):
    return f"StreamingFIFO_rtl_{number}"
