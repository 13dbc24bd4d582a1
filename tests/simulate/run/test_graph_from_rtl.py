"""The graph that the RTL shows. The right answers are read off the designs' sources."""
import csv
import re

from simulation import DESIGNS, VERBOSE, configure, configure_source
from support import rows, run, run_json

LANES = [f"lane[{i}].step[0].stage+lane[{i}].step[1].stage" for i in range(2)]


def ends(out):
    with open(out / "graph.csv") as file:
        return {row["fifo"]: (row["from"], row["to"]) for row in csv.DictReader(file)}


def test_every_style_of_wiring(tmp_path):
    (tmp_path / "design.ini").write_text(run("init", DESIGNS / "graph_styles.sv").stdout)
    out = tmp_path / "out"
    report = run_json("sim", tmp_path / "design.ini", "-o", out, "--set", "run.words=100")
    fork, join = "logic after series", "logic after lane[0].back"
    assert ends(out) == {
        "head": ("", "(wire 1)"),
        "series": ("(wire 1)", fork),
        **{f"lane[{i}].front": (fork, LANES[i]) for i in range(2)},
        **{f"lane[{i}].back": (LANES[i], join) for i in range(2)},
        "joined": (join, "logic after joined"),
        "inlined": ("logic after joined", "sender"),
        "paid": ("sender", "receiver"),
        "wrapped": ("receiver", ""),
        **{f"either[{i}]": ("(unknown)", "(unknown)") for i in range(2)},
    }
    assert report["facts"]["bottleneck"] == LANES[1]
    assert re.search(r"For either\[.\], the path of its words is chosen at run time", str(report))
    again = run_json("report", out / "debug/fifo_logs/fifo_sizing")
    assert again["facts"]["bottleneck"] == LANES[1]
    assert set(rows(again, "units")) == set(rows(report, "units")) == {
        fork, join, *LANES, "logic after joined", "sender", "receiver"}


PROBED_BY_HAND = """
module step(input clk, rst, in_valid, out_ready, output in_ready, output reg out_valid);
  assign in_ready = !out_valid;
  always @(posedge clk) out_valid <= !rst && (out_valid ? !out_ready : in_valid);
endmodule
module unit(input clk, rst, in_valid, out_ready, output in_ready, out_valid);
  reg held; wire room;
  assign in_ready = !held;
  always @(posedge clk) held <= !rst && (held ? !room : in_valid);
  stream_fifo #(.WIDTH(1)) results(clk, rst, 1'b0, held, room, , out_valid, out_ready);
endmodule
module top(input clk, rst, in_valid, out_ready, output in_ready, out_valid);
  wire [3:0] v, r;
  step first(clk, rst, in_valid, r[0], in_ready, v[0]);
  step steps[1:0](clk, rst, v[1:0], r[2:1], r[1:0], v[2:1]);
  fifo_probe #(.WIDTH(1)) watch(clk, rst, 1'b0, v[1], r[1], 1'b0, v[2], r[2]);
  unit inner(clk, rst, v[2], r[3], r[2], v[3]);
  step last(clk, rst, v[3], out_ready, r[3], out_valid);
endmodule
"""


def test_streams_holders_and_probes_put_in_by_hand(tmp_path):
    config = configure_source(tmp_path, PROBED_BY_HAND, "[run]\nwords = 20\nidle_cycles = 50")
    run("sim", config, "-o", tmp_path / "out")
    assert ends(tmp_path / "out") == {"watch": ("in+first+steps[0]", "inner"),
                                      "inner.results": ("inner", "last+out")}


def test_a_top_that_drives_itself_and_a_graph_file_that_joins_units(tmp_path):
    config = configure(tmp_path, "probe_bench", "[fifo probe_axis_fifo]")
    run("sim", config, "-o", tmp_path / "out")
    assert ends(tmp_path / "out") == {"part.front": ("logic before part.front", "slow"),
                                      "part.middle": ("slow", "(wire 1)"),
                                      "tail": ("(wire 1)", "logic after tail")}
    (tmp_path / "given.csv").write_text(
        "fifo,from,to\npart.front,,a\n,a,b\npart.middle,b,(wire 7)\ntail,(wire 7),\n")
    report = run_json("sim", config, "-o", tmp_path / "given", "--set",
                      f"design.graph={tmp_path / 'given.csv'}", *VERBOSE)
    assert list(rows(report, "units")) == ["a+b"] and not (tmp_path / "given/graph.csv").exists()


THROUGH_TASKS = """
interface link; logic valid, ready; logic [7:0] data;
  function logic moves(); return valid && ready; endfunction
  task offer(logic is_valid, logic [7:0] word); valid <= is_valid; data <= word; endtask
endinterface
module triple(input clk, rst, link in, link out);
  assign in.ready = !out.valid || out.ready;
  always @(posedge clk) if (rst || in.ready) out.offer(!rst && in.moves(), 3 * in.data);
endmodule
module top(input clk, rst, in_valid, out_ready, [7:0] in_data,
           output in_ready, out_valid, [7:0] out_data);
  link a(), b();
  stream_fifo #(.WIDTH(8)) first(clk, rst, in_data, in_valid, in_ready, a.data, a.valid, a.ready);
  triple unit(clk, rst, a, b);
  stream_fifo #(.WIDTH(8)) last(clk, rst, b.data, b.valid, b.ready, out_data, out_valid, out_ready);
endmodule
"""


def test_words_that_pass_through_the_task_of_an_interface(tmp_path):
    run("sim", configure_source(tmp_path, THROUGH_TASKS, "[run]\nwords = 20"), "-o", tmp_path / "o")
    assert ends(tmp_path / "o") == {"first": ("", "unit"), "last": ("unit", "")}
