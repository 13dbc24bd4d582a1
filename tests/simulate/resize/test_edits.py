"""Edits that an engineer would merge. Two entries pass a word in every cycle, so a FIFO goes to 2
unless something holds it. tests/unit/test_objections.c has more styles of illegal values."""
import subprocess

import pytest

from simulate.resize.own_designs import apply, lane_pins, lane_ports, new_values, top, write_design
from support import findings, run_json

pytestmark = pytest.mark.once

PORTS = """input clk, rst, input [7:0] s_data, input s_valid, output s_ready,
  output [7:0] m_data, output m_valid, input m_ready"""


def fifo(name, parameters="DEPTH = 8", body="", bits="8", step="{0} == DEPTH - 1 ? 0 : {0} + 1"):
    return f"""module {name} #(parameter {parameters}) ({PORTS});
  {body}
  reg [7:0] words[0:DEPTH-1];
  reg [{bits}-1:0] head, tail;
  integer held;
  wire push = s_valid && s_ready, pop = m_valid && m_ready;
  assign s_ready = held < DEPTH, m_valid = held > 0, m_data = words[head];
  always @(posedge clk) begin
    if (push) begin words[tail] <= s_data; tail <= {step.format("tail")}; end
    if (pop) head <= {step.format("head")};
    held <= held + push - pop;
    if (rst) begin head <= 0; tail <= 0; held <= 0; end
  end
endmodule
"""


def minimize(folder, source, text="", modules=()):
    """Gives the report, and the patched top.sv."""
    config = write_design(folder, source, text + "".join(f"\n[fifo {name}]" for name in modules))
    if "own_fifo" not in source:
        config.write_text(config.read_text().replace("[fifo own_fifo]\n", ""))
    report = run_json("minimize", "design.ini", cwd=folder)
    apply(folder, folder / "build/design/depths.patch", "patch", "-p1", "--binary")
    return report, (folder / "top.sv").read_bytes().decode()


def changes(report):
    return sorted(tuple(row[key] for key in ("fifos", "parameter", "old", "new"))
                  for row in report["tables"]["edits"])


def printed_under_icarus(folder):
    subprocess.run(["iverilog", "-g2012", "-s", "top", "top.sv"], cwd=folder, check=True)
    return subprocess.check_output(["vvp", "a.out"], cwd=folder, text=True)


def test_the_search_reaches_the_least_value_that_each_guard_allows(tmp_path):
    guards = {
        "printing": (5, 'initial if (DEPTH < 4) $display("ERROR: too shallow");'),
        "missing": (4, "if (DEPTH < 3) begin : refused no_such_module guard(); end"),
        "stepping": (24, "initial if (DEPTH % 4 != 0 || DEPTH < 12) $finish;"),
        "echoing": (3, 'initial $display("Warning: a model of %0d words", DEPTH);'),
    }
    source = "".join(fifo(f"{name}_fifo", body=guard) for name, (_, guard) in guards.items())
    source += top(guards, "".join(f"{name}_fifo #({depth}) {name}({lane_pins(name)});\n"
                                  for name, (depth, _) in guards.items()))
    report, _ = minimize(tmp_path, source, modules=[f"{name}_fifo" for name in guards])
    assert new_values(report) == {"printing": 4, "missing": 3, "stepping": 12, "echoing": 2}
    assert report["facts"]["verified"]
    assert printed_under_icarus(tmp_path) == "Warning: a model of 2 words\n"


def test_widths_move_with_their_depths_and_no_index_leaves_its_array(tmp_path):
    """The sinks start in cycle 10, so 11 words must wait. Those of `blind` are all zero, so no run
    shows what it loses at 11."""
    source = (
        fifo("paired_fifo", "A = 0, DEPTH = 4, N = 2, BASE_ADDR = 2", bits="N", step="{} + 1")
        + fifo("exact_fifo", "DEPTH = 4, PTR_BITS = 3", bits="PTR_BITS")
        + fifo("blind_fifo", bits="$clog2(DEPTH)", step="{} + 1")
        + "`define POINTER 6\n"
        + top(["grows", "shrinks", "blind"], f"""localparam WORDS = 32;
            paired_fifo #(1) grows({lane_pins("grows")});
            exact_fifo #(.DEPTH(WORDS), .PTR_BITS(`POINTER)) shrinks({lane_pins("shrinks")});
            blind_fifo #(32) blind({lane_pins("blind", s_data="8'd0")});""")
    )
    report, patched = minimize(
        tmp_path, source, "[stream *_in]\nstallable = false\n[stream *_out]\nstart = 10",
        ["paired_fifo", "exact_fifo", "blind_fifo"])
    assert changes(report) == [
        ("blind", "DEPTH", 32, 16), ("grows", "DEPTH", 4, 16), ("grows", "N", 2, 4),
        ("shrinks", "POINTER", 6, 4 + 1), ("shrinks", "WORDS", 32, 11)]
    assert "paired_fifo #(.A(1), .DEPTH(16), .N(4)) grows(" in patched
    assert report["facts"]["verified"] and printed_under_icarus(tmp_path) == ""


def test_the_width_of_a_level_moves_and_that_of_a_total_does_not(tmp_path):
    source = fifo("counting_fifo", "DEPTH = 64, CNT_WIDTH = 6, LEVEL_WIDTH = 7", """
      reg [CNT_WIDTH-1:0] seen; reg [LEVEL_WIDTH-1:0] level;
      always @(posedge clk) begin
        if (s_valid && s_ready) seen <= seen + 1;
        level <= level + (s_valid && s_ready) - (m_valid && m_ready);
      end""") + top("a", f"""
      counting_fifo #(.DEPTH(64), .CNT_WIDTH(6), .LEVEL_WIDTH(7)) a({lane_pins("a")});""")
    report, _ = minimize(tmp_path, source, "", ["counting_fifo"])
    assert changes(report) == [("a", "DEPTH", 64, 2), ("a", "LEVEL_WIDTH", 7, 2)]


def test_a_default_is_overridden_at_the_instance_in_the_style_of_its_list(tmp_path):
    lists = {
        "a": (" ", " #(.DEPTH(2)) "),
        "b": (" #() ", " #(.DEPTH(2)) "),
        "c": (" #(.DEPTH()) ", " #(.DEPTH(2)) "),
        "d": (" #(1, 0) ", " #(1, 0, 2) "),
        "e": (" #(1) ", " #(.A(1), .DEPTH(2)) "),
        "f": (" #(.B(1)) ", " #(.B(1), .DEPTH(2)) "),
        "g": (" #(\n\t.A(1),\n\t.B(1)  // on\n) ",
              " #(\n\t.A(1),\n\t.B(1),  // on\n\t.DEPTH(2)\n) "),
    }

    def source(is_patched):
        body = "".join(f"a_fifo{forms[is_patched]}{name}({lane_pins(name)});\n"
                       for name, forms in lists.items())
        body += f"""for (genvar n = 0; n < 1; n++) begin : lane
            a_fifo{lists["a"][is_patched]}h({lane_pins("h")}), i({lane_pins("i")}); end
            wrapper{" #(.LG(1))" * is_patched} j(clk, rst, {wrapped("j")});"""
        return (fifo("a_fifo", "A = 0, B = 0, DEPTH = 2 * 2") + f"""
            module wrapper #(LG = 2) (input clk, rst, {lane_ports("a")});
              a_fifo #(.DEPTH(1 << LG)) inner({lane_pins("a")});
            endmodule\n""" + top("abcdefghij", body)).replace("\n", "\r\n")

    report, patched = minimize(tmp_path, source(False), "[fifo a_fifo]\nvalues = 1..4")
    assert patched == source(True) and report["facts"]["verified"]
    assert [row[1:] for row in changes(report)] == [("DEPTH", 4, 2)] * 7 + [
        ("LG", 2, 1), ("DEPTH", 4, 2)]


def wrapped(lane):
    return ", ".join(port.split()[-1] for port in lane_ports(lane).split(", "))


def stream_fifo(lane, parameters):
    return f"stream_fifo #({parameters}) {lane}(clk, rst, {wrapped(lane)});\n"


def test_a_stream_fifo_with_no_depth_gets_one_only_beside_other_edits(tmp_path_factory):
    """With a latency of 3, a word in every cycle takes 4 entries."""
    bare = stream_fifo("a", ".LATENCY(3)")
    report, patched = minimize(tmp_path_factory.mktemp("mixed"),
                               top("ab", bare + stream_fifo("b", "8, 9")))
    assert changes(report) == [("a", "DEPTH", 2, 4), ("b", "DEPTH", 9, 2)]
    assert "#(.LATENCY(3), .DEPTH(4)) a(" in patched
    assert report["facts"]["verified"] and report["facts"]["rebuilt"]

    folder = tmp_path_factory.mktemp("bare")
    config = write_design(folder, top("a", bare))
    config.write_text(config.read_text().replace("[fifo own_fifo]\n", ""))
    report = run_json("minimize", config, cwd=folder)
    assert "edits" not in report["tables"] and not findings(report, "not_verified")


HELD = """`ifndef SIM_SIZES_VH
`define SIM_SIZES_VH
`define GUARDED 3
`endif
`ifdef SYNTHESIS
`define BIG
`endif
`ifdef BIG
`define DERIVED 512
`else
`define DERIVED 3
`endif
`ifdef SIMULATION
`define UNSIMULATED 64
`else
`define UNSIMULATED 3
`endif
// synthesis translate_off
`define SKIPPED 3
// synthesis translate_on
""" + top("abcdefghi", """localparam TABLE = 3, PATIENCE = 3, TIMER = 3;
  int waited; reg [$clog2(TIMER) + 19:0] timer;
  always @(posedge clk) {waited, timer} <= {waited + 1, timer + 1'b1};
  assign timed_out = waited == PATIENCE * 100000 || &timer;
  reg [$clog2(`GUARDED) + 19:0] stage; // Neither of these counts.
  always @(posedge clk) if (a_in_valid) stage <= a_in_data;
  assign status = 32'h4000_0000 + `UNSIMULATED * 4;
  reg [7:0] history[TABLE];
  always @(posedge clk) history[a_in_data % TABLE] <= a_in_data;
`ifdef VERILATOR
  localparam BRANCH = 3;
`else
  localparam BRANCH = 512;
`endif
""" + "".join(stream_fifo(lane, f"8, {depth}") for lane, depth in zip("abcdefghi", [
    "PORT", "TABLE", "BRANCH", "`DERIVED", "`SKIPPED", "`GUARDED", "`UNSIMULATED", "PATIENCE",
    "TIMER"])), "#(PORT = 3)").replace(
        "(input clk, rst,",
        "(input clk, rst, output timed_out, output int status, output [PORT-1:0] flags,")


@pytest.mark.parametrize("freed", [[], ["PORT", "TABLE", "BRANCH", "DERIVED", "SKIPPED"]])
def test_what_sizes_other_hardware_or_only_simulation_stays_until_it_is_freed(tmp_path, freed):
    report, _ = minimize(tmp_path, HELD,
                         "".join(f"[parameter {name}]\nvalues = 1..3\n" for name in freed))
    assert {row["parameter"]: row["new"] for row in report["tables"]["edits"]} == dict.fromkeys(
        ["GUARDED", "UNSIMULATED", *freed], 2)
    assert report["facts"]["verified"]
    left = {each["subject"]: each["message"] for each in findings(report, "left_as_written")}
    assert sorted(left) == list("hi" if freed else "abcdehi")
    assert "time-out" in left["h"] and "top.timer that may be a time-out" in left["i"]
    if freed:
        assert also_sets(report) == dict.fromkeys(freed) | {
            "PORT": "flags", "TABLE": "history", "GUARDED": "logic in top",
            "UNSIMULATED": "logic in top"}
    else:
        assert "the width of the top's port flags" in left["a"]
        assert "the size of the memory history" in left["b"]
        assert "'values = 1..3' under [parameter PORT]" in left["a"]


def also_sets(report):
    return {row["parameter"]: row["also_sets"] for row in report["tables"]["edits"]}


def test_an_address_width_that_a_register_file_shares_stays(tmp_path):
    source = top("a", f"""reg [7:0] registers[2**BITS];
  always @(posedge clk) registers[a_in_data[BITS-1:0]] <= a_in_data;
  own_fifo #(.DEPTH(2**BITS)) a({lane_pins("a")});""", "#(BITS = 3)")
    report = run_json("minimize", write_design(tmp_path, source), cwd=tmp_path)
    [finding] = findings(report, "left_as_written")
    assert "stays at 3" in finding["message"] and "memory registers" in finding["message"]
    assert new_values(report) == {} and report["facts"]["verified"]


def test_a_fifo_of_the_same_depth_in_another_notation_does_not_hang_on_a_setting(tmp_path):
    source = top("ab", f"""localparam FIRST = 16, SECOND = 'h10;
  own_fifo #(.DEPTH(FIRST)) a({lane_pins("a")});
  own_fifo #(.DEPTH(SECOND)) b({lane_pins("b")});""")
    report = run_json("minimize", write_design(tmp_path, source), cwd=tmp_path)
    assert also_sets(report) == {"FIRST": None, "SECOND": None}
