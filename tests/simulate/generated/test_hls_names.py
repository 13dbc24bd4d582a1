"""Which C++ stream a FIFO of Vitis's is, and which memory it keeps. The tests share one build."""
import pytest

from hls_project import FIFO, fifo_module
from simulation import GENERATORS, configure_source
from support import findings, rows, run_json

SHIFT, BOUND = fifo_module("s", 8, False), fifo_module("b", 2, False)
BOUND |= dict(name="kernel_fifo_w16_d2_B", parameters="DEPTH = 1", entries=1, stages=1)
CHAIN = {"s_U": SHIFT, "s_1_U": SHIFT, "image_data_U": SHIFT, "bound_U": BOUND}
PRAGMA = "#pragma HLS STREAM variable=s depth=8\n"
WORDS = 400


@pytest.fixture(scope="module")
def design(tmp_path_factory):
    last = len(CHAIN)
    links = "".join(
        f"  {module['name']} {name}(ap_clk, ap_rst, 1'b1, moves[{n}], 1'b1, moves[{n + 1}],\n"
        f"    data[{n}], data[{n + 1}], room[{n}], has[{n + 1}], , );\n"
        for n, (name, module) in enumerate(CHAIN.items())
    )
    return configure_source(
        tmp_path_factory.mktemp("names"),
        (GENERATORS / "staged_fifo.sv").read_text()
        + FIFO.format(**SHIFT)
        + FIFO.format(**BOUND)
        + f"""module top(input ap_clk, ap_rst, input [15:0] x_dout, input x_empty_n, y_full_n,
    output [15:0] y_din, output x_read, y_write);
  wire [15:0] data[{last + 1}];
  wire [{last}:0] has, room, moves = has & room;
  assign data[0] = x_dout, has[0] = x_empty_n, x_read = moves[0];
  assign y_din = data[{last}], room[{last}] = y_full_n, y_write = moves[{last}];
{links}endmodule
""",
        f"[fifo *fifo_w*_d*]\n[run]\nwords = {WORDS}\nframes = 1\nidle_cycles = 50\n"
        "stress = false\n",
    )


def minimize(design, folder, source=None, name="kernel.cpp"):
    if source:
        (folder / name).write_text(source)
    return run_json(
        "minimize", design, "-o", "out", *(["--hls-source", name] if source else []), cwd=folder
    )


def depths(report):
    return [rows(report, "depths", "fifo")[name]["depth"] for name in CHAIN]


def edits(report):
    return [(row["line"], row["parameter"], row["fifos"]) for row in report["tables"]["edits"]]


def test_a_bound_memory_stays_and_needs_a_third_word(design, tmp_path):
    report = minimize(design, tmp_path)
    assert rows(report, "depths", "fifo")["bound_U"]["latency"] == 2
    assert depths(report)[3] == 3
    # Two places, each taken for three cycles.
    assert report["facts"]["cycles_as_written"] == pytest.approx(WORDS * 3 / 2, abs=8)
    assert report["facts"]["cycles"] == WORDS + 1 + 1 + 1 + 2


@pytest.mark.parametrize("source", [None, PRAGMA])
def test_a_name_that_may_be_an_element_keeps_its_depth(design, tmp_path, source):
    report = minimize(design, tmp_path, source)
    assert depths(report) == [8, 8, 2, 3]
    left = findings(report, "left_as_written")
    assert left and all("s_1_U may be an element of an array s," in f["message"] for f in left)
    assert (tmp_path / "out/stream_depths.cfg").read_text().splitlines()[1:] == [
        "[hls]",
        "syn.directive.stream=depth=2 top image_data",
        "syn.directive.stream=depth=3 top bound",
    ]


def test_a_declaration_tells_a_stream_from_an_element(design, tmp_path):
    declarations = "hls::stream<word> s;\nhls::stream<word, 8> s_1;\n"
    stream = minimize(design, tmp_path, declarations + PRAGMA)
    assert edits(stream) == [(2, "s_1", "s_1_U"), (3, "s", "s_U")]
    array = minimize(design, tmp_path, f"hls::stream<word> s[2];\n{PRAGMA}")
    assert edits(array) == [(2, "s", "s_U, s_1_U")] and depths(array)[:2] == [2, 2]


def test_the_configuration_of_a_component_is_patched(design, tmp_path):
    text = "[hls]\nsyn.top=top\nsyn.directive.stream=depth=8 type=fifo top image.data\n"
    assert edits(minimize(design, tmp_path, text, "hls_config.cfg")) == [
        (3, "image.data", "image_data_U")
    ]
    assert "+syn.directive.stream=depth=2 type" in (tmp_path / "out/depths.patch").read_text()
