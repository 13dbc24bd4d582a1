"""Sinks that cannot wait. In frame_filter, a word can leave three cycles after it came."""
import shutil

import pytest

from simulate.resize.own_designs import lane_pins, new_values, top, write_design
from simulation import configure, configure_source, settings, write_depths
from support import ROOT, findings, refusal, rows, run_json


def display(folder, source="", sink="", has_last=0):
    return configure(folder, "frame_filter",
                     f"[ports]\ndrop = 0\nhas_last = {has_last}\nlonger_reset = 0\n"
                     "[run]\nwords = 40\nidle_cycles = 50\n"
                     f"[stream in]\n{source}\n[stream out]\nstallable = false\n{sink}\n")


@pytest.mark.parametrize("command", ["sim", "minimize"])
def test_a_supply_that_is_too_slow_gets_both_rates(tmp_path, command):
    config = display(tmp_path, "interval = 5", "interval = 4\nwords = 40")
    report = run_json(command, config, cwd=tmp_path, code=1)
    [finding] = findings(report, "underrun")
    assert finding["subject"] == "out" and report["facts"]["verified"] is False
    assert f"word 1 was due in cycle {3 + 4}, and came 1 cycle late" in finding["message"]
    assert "needs 0.250 words per cycle, and got 0.200" in finding["message"]
    assert report["facts"]["headline"].endswith("80% of the rate that it needs: no depth helps.")


@pytest.mark.parametrize("sink, has_last, code", [("words = 40", 0, 0), ("", 1, 0), ("", 0, 1)])
def test_it_may_wait_between_frames(tmp_path, sink, has_last, code):
    config = display(tmp_path, "frame_gap = 20", sink, has_last)
    report = run_json("sim", config, "--no-report", cwd=tmp_path, code=code)
    assert len(findings(report, "underrun")) == code


def test_minimize_finds_the_depth_that_feeds_it(tmp_path):
    """Through a gap of 20 cycles it takes 10 words, which the FIFOs must hold."""
    config = display(tmp_path, "frame_gap = 20", "interval = 2")
    report = run_json("minimize", config, "--slack", "any", cwd=tmp_path)
    found = rows(report, "depths", "fifo")
    depths = {name: row["depth"] for name, row in found.items()}
    assert report["facts"]["verified"] and 10 <= sum(depths.values()) <= 13
    deepest = max(depths, key=depths.get)
    assert found[deepest]["reason"] == "underrun"
    depths[deepest] -= 1
    lower = run_json("sim", config, "--depths", write_depths(tmp_path, depths), "--no-report",
                     cwd=tmp_path, code=1)
    assert "more depth may help" in findings(lower, "underrun")[0]["message"]


@pytest.mark.once
def test_a_fifo_that_is_never_full_may_still_be_too_shallow(tmp_path):
    """The DMA asks for 16 words whenever 32 have room, and they take 40 cycles to come."""
    for example in ("dma", "packets"):
        shutil.copytree(ROOT / "docs/examples" / example, tmp_path / example)
    slow = settings("stream.m_axis.stallable=false", "stream.m_axis.interval=2",
                    "design.parameters=BUFFER_WORDS=32")
    report = run_json("sim", "dma.ini", *slow, "--no-report", cwd=tmp_path / "dma", code=1)
    assert rows(report, "fifos")["buffer"]["full_cycles"] == 0
    assert "no depth helps" not in report["facts"]["headline"]
    assert "fetched ahead" in findings(report, "underrun")[0]["message"]


def test_a_pattern_that_matches_an_input_is_not_about_outputs(tmp_path):
    config = display(tmp_path, "interval = 2")
    config.write_text(config.read_text().replace("[stream out]", "[stream *]"))
    assert run_json("sim", config, "--no-report", cwd=tmp_path)["facts"]["verified"]


@pytest.mark.parametrize("stall", ["backpressure_percent=10", "max_pause=5"])
def test_it_cannot_stall_either(tmp_path, stall):
    assert "cannot wait" in refusal("sim", display(tmp_path), *settings(f"stream.out.{stall}"),
                                    cwd=tmp_path)


@pytest.mark.once
def test_a_patch_keeps_the_longest_packet_that_such_a_sink_gets_whole(tmp_path):
    """A packet starts to leave once it is whole, or the FIFO is full. Its words come at half the
    sink's rate, so 64 entries cover twice as many words."""
    traffic = ("[run]\nwords = 16\nidle_cycles = 200\n[stream in]\ninterval = 2\n"
               "[stream out]\nstallable = false\n")
    config = configure_source(tmp_path, """
      module top(input clk, rst, in_tvalid, in_tlast, out_tready, input [7:0] in_tdata,
                 output in_tready, out_tvalid, out_tlast, output [7:0] out_tdata);
        int packets;
        logic is_leaving, holds;
        wire may_leave = is_leaving || packets > 0 || !in_tready, leaves = out_tvalid && out_tready;
        assign out_tvalid = holds && may_leave;
        stream_fifo #(.WIDTH(9), .DEPTH(64)) frames(clk, rst, {in_tlast, in_tdata}, in_tvalid,
          in_tready, {out_tlast, out_tdata}, holds, out_tready && may_leave);
        always @(posedge clk) begin
          packets <= packets + int'(in_tvalid && in_tready && in_tlast) - int'(leaves && out_tlast);
          if (leaves) is_leaving <= !out_tlast;
          if (rst) {packets, is_leaving} <= '0;
        end
      endmodule""", traffic)
    report = run_json("minimize", config, cwd=tmp_path)
    [left] = findings(report, "left_as_written")
    assert rows(report, "depths", "fifo")["frames"]["depth"] == 64
    assert "starves a sink" in left["message"] and "packet_words" in left["message"]
    longest = rows(report, "tolerance", "stream")["in"]
    assert 2 * 62 <= longest["as_written"] == longest["patched"] <= 2 * 64


@pytest.mark.once
@pytest.mark.parametrize("is_own", [True, False], ids=["own FIFO", "stream_fifo"])
def test_a_display_that_starts_at_half_full_is_not_raised_until_it_never_starts(tmp_path, is_own):
    pins = lane_pins("a", m_valid="has", m_ready="a_out_ready && runs")
    fifo = f"own_fifo #(.DEPTH(D)) a({pins});" if is_own else """stream_fifo #(8, D) a(clk, rst,
      a_in_data, a_in_valid, a_in_ready, a_out_data, has, a_out_ready && runs);"""
    source = top("a", f"""
      int level, shown; logic runs; wire has, gives = a_out_valid && a_out_ready;
      assign a_out_valid = has && runs;
      {fifo}
      always @(posedge clk) begin
        level <= level + int'(a_in_valid && a_in_ready) - int'(gives);
        shown <= (shown + int'(gives)) % 40;
        runs <= runs ? !(gives && shown == 39) : level >= D / 2;
        if (rst) {{level, shown, runs}} <= 0;
      end""", "#(parameter D = 8)")
    config = write_design(tmp_path, source, "[stream a_in]\ninterval = 5\n"
                          "[stream a_out]\ninterval = 4\nstallable = false")
    if not is_own:
        config.write_text(config.read_text().replace("[fifo own_fifo]\n", ""))
    report = run_json("minimize", config, *settings("run.frames=1", "run.stress=false"),
                      cwd=tmp_path)
    # The supply loses 39 cycles over a frame, which 8 words after the first make up for.
    assert new_values(report) == {"a": 2 * (1 + 8)}
