"""A stream on a faster clock is found, and a module that cannot be probed is listed."""
import pytest
from simulation import configure, configure_source
from support import rows, run_json


def fast_output(folder, paced):
    return configure(folder, "fast_output",
                     f"[ports]\npaced = {paced}\n[clock clk2x]\nmultiple = 2\n"
                     "[run]\nwords = 50\nframes = 2\nidle_cycles = 200\n"
                     "[stream m_axis]\nwords = run.words\n")


@pytest.mark.parametrize("command", ["sim", "minimize"])
def test_a_stream_on_another_clock_is_driven_on_that(tmp_path, command):
    report = run_json(command, fast_output(tmp_path, paced=0), "-o", tmp_path / "out")
    assert report["facts"]["verified"] is True
    assert "drove and sampled it on clk2x" in report["facts"]["notes"]


def test_a_fast_clock_that_keeps_to_the_main_edges_still_works(tmp_path):
    report = run_json("sim", fast_output(tmp_path, paced=1), "-o", tmp_path / "out")
    assert report["facts"]["verified"] is True
    assert rows(report, "streams")["m_axis"]["words"] == 100
    notes = report["facts"]["notes"]
    assert "registers the stream m_axis only on clk2x" in notes
    assert "the stream s_axis" not in notes


MATCHES = """
module fifo_cell (input clk, load, input [7:0] d, output logic [7:0] q);
  always_ff @(posedge clk) if (load) q <= d;
endmodule
module fifo_usual (input clk, rst, input [7:0] in_data, input in_valid, output in_ready,
                   output [7:0] out_data, output logic out_valid, input out_ready);
  assign in_ready = !out_valid;
  fifo_cell entry (.clk, .load(in_ready), .d(in_data), .q(out_data));
  always_ff @(posedge clk) out_valid <= !rst && (out_valid ? !out_ready : in_valid);
endmodule
module fifo_odd (input clk, rst, put, get, output logic taken);
  always_ff @(posedge clk) taken <= !rst && (taken ? !get : put);
endmodule
module top (input clk, rst, input [7:0] in_data, input in_valid, output in_ready,
            output [7:0] out_data, output out_valid, input out_ready);
  fifo_usual usual (.*);
  fifo_odd odd (.clk, .rst, .put(in_valid), .get(out_ready), .taken());
endmodule
"""


def test_a_module_that_a_pattern_matches_in_vain_is_listed(tmp_path):
    config = configure_source(tmp_path, MATCHES,
                              "[run]\nwords = 8\nidle_cycles = 50\n[fifo fifo_*]")
    report = run_json("sim", config, "-o", tmp_path / "out")
    assert list(rows(report, "fifos")) == ["usual"]
    notes = report["facts"]["notes"]
    assert "Left out the module fifo_odd" in notes and "Its ports are clk, rst, put" in notes
    assert "fifo_cell" not in notes
