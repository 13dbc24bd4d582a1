"""Writes ONNX models in the shape of FINN's."""


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number: int, content: int | str | bytes) -> bytes:
    if isinstance(content, int):
        return varint(number << 3) + varint(content)
    content = content.encode() if isinstance(content, str) else content
    return varint(number << 3 | 2) + varint(len(content)) + content


def node(name: str, kind: str, inputs: list[str], **attributes: bytes) -> bytes:
    """Its one output is the tensor <name>_out."""
    return field(1, b"".join([
        *(field(1, f"{source}_out") for source in inputs), field(2, f"{name}_out"), field(3, name),
        field(4, kind), *(field(5, field(1, key) + value) for key, value in attributes.items())]))


def model(graph: bytes) -> bytes:
    return field(1, 8) + field(7, graph)


def fifo(number: int) -> str:
    return f"StreamingFIFO_rtl_{number}"
