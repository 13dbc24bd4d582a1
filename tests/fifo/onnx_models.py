"""Graphs in the shape of FINN's."""
from onnx_writer import field, node


def chain(*names, data_type="INT4", body=b""):
    """Nodes in a row, whose kinds follow from their names."""
    def attributes(name):
        if "FIFO" in name:
            return dict(dataType=field(4, data_type),
                        folded_shape=b"".join(field(8, size) for size in (1, 5, 3)))
        return dict(body=field(6, body)) if name.startswith("FINNLoop") else {}

    return b"".join(node(name, name.rsplit("_", 1)[0], [before], **attributes(name))
                    for before, name in zip(("input", *names), names))
