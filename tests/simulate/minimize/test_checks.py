"""What follows a search: more frames, the patched sources, and what the report says of them."""
import shlex
import subprocess

import pytest

from simulate.resize.own_designs import lane_pins, new_values, top, write_design
from simulation import configure_source, settings
from support import findings, refusal, rows, run_json

# Adds each word to the last of its block. Blocks have 4 words, and `later_block` from word 64 on.
BLOCKS = """
module top(input clk, rst, input [7:0] later_block, input [1:0] later_fault,
           input [7:0] s_data, input s_valid, output s_ready,
           output [7:0] m_data, output m_valid, input m_ready);
  int taken, given, whole;
  wire room, has;
  wire [7:0] word;
  wire is_later = taken >= 64;
  wire is_last = (taken + 1) % (is_later ? int'(later_block) : 4) == 0;
  wire is_hasty = is_later && later_fault == 1;
  wire spoils = later_fault == 3 && !room && taken - given == 16;
  assign s_ready = room || is_hasty, m_valid = has && given < whole, m_data = word ^ 8'(spoils);
  fifo_gauge block(.clk, .rst, .idat(s_data), .ivld(s_valid), .irdy(room), .odat(word), .ovld(has),
                   .ordy(m_ready && given < whole), .count(), .maxcount());
  always @(posedge clk) begin
    taken <= rst ? 0 : taken + int'(s_valid && s_ready);
    given <= rst ? 0 : given + int'(m_valid && m_ready);
    whole <= rst ? 0 : s_valid && s_ready && is_last ? taken + 1 : whole;
    if (!rst && is_later && s_valid && later_fault == 2) $fatal(1, "too many words");
  end
endmodule
"""


def blocks(folder, later_block, later_fault, *options, code=0):
    config = configure_source(
        folder, BLOCKS, f"[ports]\nlater_block = {later_block}\nlater_fault = {later_fault}\n"
        "[run]\nwords = 16\nframes = 4\nidle_cycles = 200\n[stream m]\nwords = run.words")
    return run_json("minimize", config, "-o", folder / "out", *options, code=code)


def test_a_depth_that_is_rounded_up_meets_the_stress_traffic(tmp_path):
    """It spoils words only when it is full at 16, which takes a sink that stalls."""
    report = blocks(tmp_path, 4, 3, *settings("gauge.block.parameter_min=16"))
    row = rows(report, "depths", "fifo")["block"]
    assert row["depth"] < row["parameter"] == 16
    assert report["facts"]["verified"] and not findings(report, "not_verified")
    assert [each["subject"] for each in findings(report, "traffic_limit")] == ["m"]
    assert not findings(blocks(tmp_path, 4, 3), "traffic_limit")


@pytest.mark.parametrize("fault, reason", [(0, "deadlock"), (1, "words dropped")])
def test_depths_that_fail_on_twice_the_frames_grow(tmp_path, fault, reason):
    report = blocks(tmp_path, 16, fault, "--slack", "any")
    row = rows(report, "depths", "fifo")["block"]
    # A writer that does not wait needs a place for the word that comes as the first one leaves.
    assert (row["depth"], row["reason"]) == (16 + fault, f"{reason} with twice the frames")
    assert report["facts"]["verified"] and not findings(report, "not_steady")


def test_an_assertion_on_twice_the_frames_fails_the_design(tmp_path):
    report = blocks(tmp_path, 4, 2, code=1)
    assert "too many words" in findings(report, "assertion_failed")[0]["message"]
    assert "twice the frames" in report["facts"]["headline"]


def test_a_larger_slack_is_checked_on_twice_the_frames_too(tmp_path):
    """The pauses keep blocks apart, so that 8 entries are as fast as any on the first frames."""
    report = blocks(tmp_path, 8, 0, "--also-slack", "any", *settings("gauge.block.latency=4"))
    assert [(row["words"], row["caveat"]) for row in report["tables"]["tradeoff"]][1] == (8, None)


def test_a_doubt_is_given_once_and_names_its_stimulus(tmp_path):
    report = blocks(tmp_path, 16, 0, *settings("run.seeds=1 2 3"))
    [finding] = findings(report, "not_steady")
    assert "happened with seed 1. The same holds for 2 other stimuli." in finding["message"]


STORE = """
module store #(DEPTH = 2) (input clk, rst, input [7:0] s_tdata, input s_tlast, s_tvalid,
    output s_tready, output [7:0] m_tdata, output m_tlast, m_tvalid, input m_tready);
  logic [8:0] words[DEPTH];
  int written, read, whole;
  assign s_tready = written - read < DEPTH, m_tvalid = read < whole;
  assign {m_tlast, m_tdata} = words[read % DEPTH];
  always @(posedge clk) begin
    if (s_tvalid && s_tready) words[written % DEPTH] <= {s_tlast, s_tdata};
    written <= rst ? 0 : written + int'(s_tvalid && s_tready);
    read <= rst ? 0 : read + int'(m_tvalid && m_tready);
    whole <= rst ? 0 : s_tvalid && s_tready && s_tlast ? written + 1 : whole;
  end
endmodule
module top(input clk, rst, input [7:0] s_tdata, input s_tlast, s_tvalid, output s_tready,
           output [7:0] m_tdata, output m_tlast, m_tvalid, input m_tready);
  store #(.DEPTH(700)) packets(.*);
endmodule
"""


@pytest.mark.once
def test_a_fifo_grows_for_a_later_stimulus_with_longer_packets(tmp_path):
    config = configure_source(tmp_path, STORE, "[fifo store]\n[run]\nwords = 16\n"
                              "idle_cycles = 200\n[stimulus jumbo]\nrun.words = 3000")
    report = run_json("minimize", config, "--slack", "any", cwd=tmp_path)
    assert new_values(report) == {"packets": 3000} and report["facts"]["verified"]
    assert "has 6,300 and deadlocks" in report["facts"]["headline"]
    # The memory holds tlast too, and one baseline serves both savings.
    facts, trials = report["facts"], report["tables"]["trials"]
    assert facts["total_bits"] == 3000 * 9
    assert min(row["bits"] for row in trials if row["verdict"] == "passed") == 3000 * 9
    assert report["tables"]["depths"][0]["bits_saved"] == (700 - 3000) * 9
    assert facts["memory_saved"] == pytest.approx(1 - 3000 / 700)


def one_fifo(folder, depth, text=""):
    folder.mkdir(exist_ok=True)
    return write_design(folder, top("a", f"own_fifo #(.DEPTH({depth})) a({lane_pins('a')});"), text)


@pytest.mark.once
def test_the_printed_command_applies_the_patch_from_any_folder(tmp_path):
    config = one_fifo(tmp_path / "it's $HOME", 4)
    report = run_json("minimize", config, "-o", "my out; true", cwd=tmp_path)
    command = report["facts"]["headline"].partition("Apply the patch with: ")[2]
    subprocess.run(command, shell=True, cwd=tmp_path, check=True, capture_output=True)
    assert ".DEPTH(2)" in (config.parent / "top.sv").read_text()


@pytest.mark.once
def test_a_design_that_is_slow_as_written_is_no_trial_that_passed(tmp_path):
    report = run_json("minimize", one_fifo(tmp_path, 1), cwd=tmp_path)
    assert report["facts"]["cycles_as_written"] == 2 * 160
    assert {row["cycles"] for row in report["tables"]["trials"] if row["verdict"] == "passed"} == {
        160 + 1}


@pytest.mark.once
def test_a_source_that_is_edited_during_the_last_run_is_noticed(tmp_path):
    config = one_fifo(tmp_path, 4)
    calls, launcher = tmp_path / "calls", tmp_path / "launcher"
    options = ["--launcher", launcher, "--jobs", 1]
    launcher.write_text(f'#!/bin/sh\necho >>{shlex.quote(str(calls))}\nexec "$@"\n')
    launcher.chmod(0o755)
    run_json("minimize", config, *options, cwd=tmp_path)
    last = 2 * len(calls.read_text())
    launcher.write_text(launcher.read_text().replace(
        "exec", f'[ "$(wc -l <"{calls}")" -lt {last} ] || echo >>"{tmp_path}/own_fifo.sv"\nexec'))
    assert "changed during the search" in refusal("minimize", config, *options, cwd=tmp_path)


@pytest.mark.once
def test_a_search_resumes_however_long_its_runs_took(tmp_path):
    config, launcher = one_fifo(tmp_path, 1), tmp_path / "launcher"
    progress = tmp_path / "build/design/minimize_progress.csv"
    launcher.write_text(
        f'#!/bin/sh\nsleep 0.3\n[ "$(cat "{progress}" | wc -l)" -lt 3 ] && exec "$@"\n')
    launcher.chmod(0o755)
    refusal("minimize", config, "--launcher", launcher, "--jobs", 1, cwd=tmp_path)
    assert run_json("minimize", config, cwd=tmp_path)["facts"]["resumed_trials"] == 2
