"""flowgauge init: what it finds in sources, and that what it prints runs."""
import os
import re

import pytest

from simulation import DESIGNS
from support import ROOT, refusal, run, run_json

HANDSHAKES = """input clk, rst, in_valid, out_ready, input [7:0] in_data,
  output in_ready, out_valid, output [7:0] out_data"""


def fifo(name, parameter="DEPTH = 8", entries="DEPTH", word="in_data"):
    return f"""module {name} #({parameter}) ({HANDSHAKES});
  reg [7:0] words[{entries}]; int w, r;
  assign in_ready = w - r < ({entries}), out_valid = w != r, out_data = words[r % ({entries})];
  always @(posedge clk) if (in_valid && in_ready) begin
    words[w % ({entries})] <= {word}; w <= w + 1;
  end
  always @(posedge clk) if (out_valid && out_ready) r <= r + 1;
endmodule
"""


def chain(name, *parts, header=""):
    wires = "".join(
        f"  {part} u{i}(clk, rst, v[{i}], r[{i + 1}], d[{i}], r[{i}], v[{i + 1}], d[{i + 1}]);\n"
        for i, part in enumerate(parts))
    last = len(parts)
    return f"""module {name} {header} ({HANDSHAKES});
  wire [{last}:0] v, r; wire [7:0] d[{last + 1}];
  assign {{v[0], d[0], r[{last}]}} = {{in_valid, in_data, out_ready}};
  assign {{out_valid, out_data, in_ready}} = {{v[{last}], d[{last}], r[0]}};
{wires}endmodule
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def init(folder, *arguments):
    return run("init", *arguments, cwd=folder).stdout


def values(text, key):
    return re.findall(rf"^{key} = (.*?) *(?:;.*)?$", text, re.M)


def sections(text, kind):
    return re.findall(rf"^\[{kind} (.*?)\]", text, re.M)


def comments(text):
    return " ".join(re.findall(r"^; (.*)", text, re.M))


def check_that_it_builds(folder, text):
    """All but the compiler's work: a make that fails is reached only if the rest is right."""
    write(folder, {"design.ini": text,
                   "stub/make": "#!/bin/sh\necho error: reached make\nexit 1\n"})
    (folder / "stub/make").chmod(0o755)
    assert "reached make" in refusal("sim", "design.ini", cwd=folder, env={
        **os.environ, "PATH": f"{folder / 'stub'}:{os.environ['PATH']}",
        "FLOWGAUGE_CACHE": str(folder / "cache")})


def test_it_takes_what_the_top_needs_with_packages_first(tmp_path):
    write(tmp_path, {
        "rtl/a_top.sv": '`include "lib/defs.svh"\n// spare u();\n'
                        + chain("a_top", "b_fifo #(sizes::DEEP + `MORE + `EXTRA)"),
        "rtl/b_fifo.v": fifo("b_fifo"),
        "rtl/macros.v": "`define EXTRA 2\n",
        "rtl/sizes.sv": "package sizes; localparam DEEP = 2 * z_base::ONE; endpackage\n",
        "rtl/z_base.sv": "package z_base; localparam ONE = 1; endpackage\n",
        "rtl/spare.v": "module spare(input a); this does not compile\n",
        "rtl/tb/bench.sv": "module bench; a_top dut(); uvm_thing t(); endmodule\n",
        "include/lib/defs.svh": "`define MORE 1\n"})
    text = init(tmp_path, "./rtl/")
    assert values(text, "top") == ["a_top"] and values(text, "includes") == ["rtl/../include"]
    assert values(text, "sources") == [
        f"rtl/{name}" for name in ("macros.v", "z_base.sv", "sizes.sv", "b_fifo.v", "a_top.sv")]
    assert "test benches: bench. The top does not need 2 other files." in comments(text)
    check_that_it_builds(tmp_path, text)


def test_several_tops_are_listed_and_the_first_path_decides(tmp_path):
    write(tmp_path, {"lib/f.v": fifo("a_fifo") + chain("one", "a_fifo"),
                     "two.v": chain("two", "a_fifo"), "empty/notes.md": ""})
    assert "could be the top: one and two; choose one, as with --top one" in refusal(
        "init", ".", cwd=tmp_path)
    assert values(init(tmp_path, "two.v", "lib"), "top") == ["two"]
    assert "no module 'twoo'; did you mean two?" in refusal(
        "init", ".", "--top", "twoo", cwd=tmp_path)
    assert "found no module" in refusal("init", "empty", cwd=tmp_path)
    assert "absent: cannot read it" in refusal("init", "absent", cwd=tmp_path)
    said = refusal("init", "two.v", cwd=tmp_path)
    assert "a_fifo" in said and "name the folders that two also needs" in said


def test_only_the_outermost_fifos_get_sections(tmp_path):
    write(tmp_path, {"all.sv": "".join([
        fifo("inner_fifo"), chain("outer_fifo", "inner_fifo #(DEPTH)", header="#(DEPTH = 4)"),
        fifo("shared_fifo"), chain("also_fifo", "shared_fifo #(DEPTH)", header="#(DEPTH = 4)"),
        fifo("elastic"), chain("two_fifos", "elastic", "elastic"), chain("stage", "elastic"),
        fifo("log_queue", "LG = 3", "1 << LG"), fifo("window", "ROWS = 8", "ROWS"),
        fifo("scaler", word="in_data * 3"), fifo("fifo_filter", word="in_data + 1"),
        chain("top", "outer_fifo", "shared_fifo", "also_fifo", "two_fifos", "stage", "log_queue",
              "log_queue #(5)", "window", "scaler", "fifo_filter")])})
    text = init(tmp_path, "all.sv")
    assert sorted(sections(text, "fifo")) == [
        "elastic", "fifo_filter:words", "log_queue", "outer_fifo", "scaler:words", "shared_fifo",
        "window:words"]
    assert values(text, "depth") == ["1 << LG"]
    assert dict(re.findall(r"No \[fifo (\w+)\] for \w+: (\w+ \w+ \w+)", comments(text))) == {
        "also_fifo": "the FIFO inside", "two_fifos": "the FIFOs inside"}


def test_a_width_that_equals_the_depth_is_not_taken_for_it(tmp_path):
    write(tmp_path, {"all.sv": fifo("a_fifo", "DSIZE = 8, ASIZE = 3", "1 << ASIZE")
                     + chain("top", "a_fifo")})
    assert values(init(tmp_path, "all.sv"), "depth") == ["1 << ASIZE"]


def test_every_input_is_a_clock_a_reset_a_stream_or_a_line_to_check(tmp_path):
    write(tmp_path, {"top.sv": fifo("frame_fifo") + """
module top #(W = 1) (input tick, tock, clear, enable, burst, input [W-1:0] mode, input \\a=b ,
    input s_tvalid, s_tlast, s_tuser, m_tready, input [7:0] s_tdata, input [1:0] s_tkeep,
    output s_tready, m_tvalid, output [7:0] m_tdata, output reg slow);
  frame_fifo #(12) f(tick, clear, s_tvalid, m_tready, s_tdata, s_tready, m_tvalid, m_tdata);
  always @(posedge tock) slow <= `LEVEL;
endmodule"""})
    text = init(tmp_path, "top.sv", "--define", "LEVEL=1'b1", "--parameter", "W=3")
    assert [values(text, key) for key in ("clock", "reset", "reset_active", "words")] == [
        ["tick"], ["clear"], ["high"], ["6"]]
    assert (sections(text, "clock"), sections(text, "stream")) == (["tick", "tock"], ["s", "m"])
    assert re.findall(r"^(\S+) = ([\w ]+?) +; (\d+) bit", text, re.M) == [
        ("enable", "1 guess", "1"), ("burst", "0 guess", "1"), ("mode", "0 guess", "3"),
        ("a*b", "0 guess", "1"), ("s_tkeep", "ones", "2")]
    check_that_it_builds(tmp_path, text)


def test_a_register_of_bytes_is_not_taken_for_the_memory(tmp_path):
    write(tmp_path, {"wide.sv": """
module wide_fifo #(LEN = 32, SLOTS = 4) (input clk, rst, push, pop, output full, empty,
    input [LEN-1:0][7:0] din, output logic [LEN-1:0][7:0] dout);
  logic [LEN-1:0][7:0] words[SLOTS]; int w, r;
  assign full = w - r == SLOTS, empty = w == r;
  always @(posedge clk) if (push) begin words[w % SLOTS] <= din; w <= w + 1; end
  always @(posedge clk) if (pop) begin dout <= words[r % SLOTS]; r <= r + 1; end
endmodule"""})
    text = init(tmp_path, "wide.sv")
    assert values(text, "depth") == ["SLOTS"]
    assert "input, found by push and full" in text and "output, found by empty and pop" in text


def test_an_own_fifo_beside_gauges_is_sized_too(tmp_path):
    write(tmp_path, {"all.sv": fifo("a_fifo") + chain("plain", "a_fifo") + f"""
module mixed({HANDSHAKES});
  wire v, r; wire [7:0] d;
  a_fifo own(clk, rst, in_valid, r, in_data, in_ready, v, d);
  stream_fifo ours(clk, rst, d, v, r, out_data, out_valid, out_ready);
endmodule"""})
    assert values(init(tmp_path, "all.sv", "--top", "plain"), "resize") == []
    text = init(tmp_path, "all.sv", "--top", "mixed")
    assert values(text, "resize") == ["true"]
    check_that_it_builds(tmp_path, text)


def test_paths_stay_text(tmp_path):
    name = "my rtl ;#$HOME [1]*/é's.sv"
    write(tmp_path, {name: fifo("a_fifo") + chain("top", "a_fifo"), "b\n[run]/x.v": fifo("x_fifo")})
    check_that_it_builds(tmp_path, init(tmp_path, name))
    assert "cannot hold the quote or control character" in refusal("init", "b\n[run]", cwd=tmp_path)


@pytest.mark.once
@pytest.mark.parametrize("source", sorted([*DESIGNS.glob("*.sv"), *ROOT.glob("bench/*.sv")]),
                         ids=lambda path: path.stem)
def test_it_fits_every_design_of_the_project(tmp_path, source):
    check_that_it_builds(tmp_path, init(tmp_path, source.parent, DESIGNS, "--top", source.stem))


@pytest.mark.parametrize("top", ["looped", "residual"])
def test_the_examples_run_as_printed(tmp_path, top):
    (tmp_path / "design.ini").write_text(
        init(tmp_path, ROOT / "rtl/examples/examples.f", "--top", top))
    assert run_json("sim", "design.ini", "--no-report", cwd=tmp_path)["facts"]["verified"]


@pytest.mark.parametrize("end, sources", [
    ("\n", ["part.sv", "top.sv"]), ("\r\n", ["part.sv", "top.sv"]), ("\r", ["top.sv"])])
def test_a_comment_ends_where_verilator_ends_it(tmp_path, end, sources):
    top = f"module top(input clk); // a lone CR does not end this{end} part u(clk);\nendmodule\n"
    write(tmp_path, {"top.sv": top, "part.sv": "module part(input clk); endmodule\n"})
    text = init(tmp_path, ".", "--top", "top")
    assert sorted(set(re.findall(r"\w+\.sv", text))) == sources


def test_a_source_that_lone_crs_make_one_comment(tmp_path):
    write(tmp_path, {"top.sv": "// Top\rmodule top(input clk);\rendmodule\r"})
    assert "must end in LF or CRLF" in refusal("init", ".", cwd=tmp_path)
