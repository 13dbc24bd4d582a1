"""A broken design never passes, and a sound one is never blamed. Each run sends 200 words."""
import csv
import os

import pytest

from simulation import (VERBOSE, configure, configure_source, events, logs, settings,
                        write_depths)
from support import findings, refusal, rows, run, run_json

(SOUND, HANGS, DEAD, MUTE, GOES_MUTE, DOUBLES, TRAILER, FINISHES, IGNORES_READY, HANGS_LATER,
 LOOKS_AHEAD, WITHDRAWS, NULL_BYTE) = range(13)
COUNTED = "stream.out.words=run.words"
DEPTH_FILES = ["depths.csv", "fifo_depths_pkg.sv", "folding_config.json", "peak_depths.csv"]


def report_of(folder, command, fault, *assignments, options=(), code=0):
    config = configure(folder, "broken_unit", f"[ports]\nfault = {fault}\nreset_delay = 0\n"
                       "[run]\nwords = 50\nidle_cycles = 400")
    return run_json(command, config, *settings(*assignments), *options, "-o", folder / "out",
                    code=code)


@pytest.mark.parametrize("command, options", [("sim", []), ("sim", VERBOSE), ("minimize", [])])
@pytest.mark.parametrize("fault, assignments, kind, subject, words", [
    (HANGS, [], "deadlock", "front", "unit stops reading after 100 of 200 words"),
    (DEAD, [], "deadlock", "front", "unit never reads the 200 words"),
    (MUTE, [], "no_output", "design", "No word came out"),
    (GOES_MUTE, [], "no_output", "design", "last word came out in cycle 101"),
    (DOUBLES, [COUNTED], "data_mismatch", "out", "not the 200 expected"),
    (DOUBLES, [COUNTED, "stream.in.interval=2", "stream.in.start=1"], "data_mismatch", "out",
     "not the 200 expected"),
])
def test_a_broken_design_fails(tmp_path, command, options, fault, assignments, kind, subject,
                               words):
    report = report_of(tmp_path, command, fault, *assignments, options=options, code=1)
    [failure] = [finding for finding in report["findings"] if finding["severity"] == "error"]
    assert (failure["kind"], failure["subject"]) == (kind, subject) and words in failure["message"]
    assert report["facts"]["verified"] is False
    assert not [name for name in DEPTH_FILES if (tmp_path / "out" / name).exists()]


@pytest.mark.parametrize("options", [[], VERBOSE])
def test_one_word_too_many_long_after_the_last(tmp_path, options):
    report = report_of(tmp_path, "sim", TRAILER, COUNTED, options=options, code=1)
    assert "201 words" in findings(report, "data_mismatch")[0]["message"]


def test_a_failed_search_takes_the_earlier_depths_away(tmp_path):
    report_of(tmp_path, "minimize", SOUND)
    assert (tmp_path / "out/depths.csv").exists()
    report = report_of(tmp_path, "minimize", HANGS_LATER, COUNTED, code=1)
    assert "twice the frames" in report["facts"]["headline"] and findings(report, "deadlock")
    assert not (tmp_path / "out/depths.csv").exists()


def test_finish_with_input_unsent_is_not_verified_and_each_file_says_so(tmp_path):
    report = report_of(tmp_path, "sim", FINISHES)
    assert report["facts"]["verified"] is False
    assert "only 51 of its 200 words" in findings(report, "not_verified")[0]["message"]
    report = report_of(tmp_path, "minimize", FINISHES, options=["--also-slack", "any"])
    out = tmp_path / "out"
    assert report["facts"]["verified"] is False
    for name in "depths.csv", "tradeoff_depths.csv":
        assert {row["caveat"] for row in csv.DictReader((out / name).open())} == {"not_verified"}
    assert "NOT VERIFIED" in (out / "fifo_depths_pkg.sv").read_text()


@pytest.mark.parametrize("assignments", [[], [COUNTED]])
def test_a_writer_that_ignores_ready_drops_words(tmp_path, assignments):
    depths = ["--depths", write_depths(tmp_path, {"front": 2, "back": 2})]
    report = report_of(tmp_path, "sim", IGNORES_READY, "stream.out.interval=2", *assignments,
                       options=depths, code=1)
    lost = 200 - rows(report, "streams")["out"]["words"]
    assert 90 < lost <= 100 and report["facts"]["headline"].startswith(f"back dropped {lost} words")
    assert findings(report, "words_dropped") and not findings(report, "deadlock")


def test_a_writer_that_withdraws_its_offer_drops_nothing(tmp_path):
    depths = ["--depths", write_depths(tmp_path, {"front": 2, "back": 2})]
    report = report_of(tmp_path, "sim", WITHDRAWS, "stream.out.interval=5", options=depths)
    assert rows(report, "streams")["out"]["words"] == 200 and not findings(report, "words_dropped")


def test_words_that_wait_for_the_next_frame_are_only_left_over(tmp_path):
    report = report_of(tmp_path, "sim", LOOKS_AHEAD)
    assert report["facts"]["verified"] and "2 words" in findings(report, "left_over")[0]["message"]


@pytest.mark.parametrize("delay", [1, 5, 40])
def test_sources_wait_for_the_designs_own_reset(tmp_path, delay):
    facts = report_of(tmp_path, "sim", SOUND, COUNTED, f"ports.reset_delay={delay}")["facts"]
    assert (facts["verified"], facts["cycles"]) == (True, delay + 200 + 2)


def test_settle_cycles_add_to_that(tmp_path):
    report = report_of(tmp_path, "sim", SOUND, "ports.reset_delay=5", "run.settle_cycles=30")
    assert report["facts"]["cycles"] == 5 + 30 + 200 + 2


def test_null_bytes_are_not_compared(tmp_path):
    (tmp_path / "low_bytes.hex").write_text("".join(f"ab{word:02x}\n" for word in range(200)))
    report = report_of(tmp_path, "minimize", NULL_BYTE, COUNTED, "stream.in.pattern=count",
                       "stream.out.interval=3", f"stream.out.expect={tmp_path}/low_bytes.hex")
    assert report["facts"]["verified"] and report["facts"]["total_words"] == 2


def test_an_inputs_interval_counts_from_the_offer(tmp_path):
    """Word 2 is offered in cycle 8 and stalls until 21; word 3 has been due since 12."""
    depths = ["--depths", write_depths(tmp_path, {"front": 1, "back": 1}), *VERBOSE]
    report_of(tmp_path, "sim", SOUND, "stream.in.interval=4", "stream.out.start=19",
              options=depths)
    taken = [cycle for _, cycle in events(logs(tmp_path / "out", "stitched_ip_rtlsim")["front"], 0)]
    assert taken[:5] == [0, 4, 21, 23, 26]


TABLE_DRIVEN = """
module top(input clk, rst, input [7:0] a_data, input a_valid, output a_ready,
           output [7:0] b_data, output b_valid, input b_ready);
  import "DPI-C" function int limit_from_environment();
  logic [7:0] unused[1];
  int limit = limit_from_environment();
  initial $readmemh("table.hex", unused);
  fifo_gauge queue(.clk, .rst, .idat(a_data), .ivld(a_valid), .irdy(a_ready), .odat(b_data),
                   .ovld(b_valid), .ordy(b_ready), .count(), .maxcount());
endmodule"""


@pytest.mark.once
def test_a_search_never_resumes_across_a_changed_input(tmp_path):
    """Neither input changes the unbounded run, so only their content can tell."""
    (tmp_path / "limit.cpp").write_text(
        '#include <cstdlib>\nextern "C" int limit_from_environment() { return !getenv("LIMIT"); }')
    (tmp_path / "table.hex").write_text("01")
    config = configure_source(tmp_path, TABLE_DRIVEN, "sources = limit.cpp\n[run]\nwords = 64\n"
                              "[stream b]\nwords = run.words\ninterval = 2")
    launcher = tmp_path / "launcher"
    progress = tmp_path / "out/minimize_progress.csv"
    # It breaks down once a trial is on record, which leaves the search unfinished.
    launcher.write_text(f'#!/bin/sh\n[ "$(cat "{progress}" | wc -l)" -lt 2 ] && exec "$@"\n')
    launcher.chmod(0o755)

    def resumed(**variables):
        run("minimize", config, "-o", tmp_path / "out", "--launcher", launcher, "-j", 1, code=2)
        (tmp_path / "table.hex").write_text(variables.pop("table", "01"))
        report = run_json("minimize", config, "-o", tmp_path / "out",
                          env={**os.environ, **variables})
        return report["facts"]["resumed_trials"]

    assert (resumed(), resumed(LIMIT="3"), resumed(table="02")) == (1, 0, 0)
    launcher.write_text(f'#!/bin/sh\necho "// again" >>"{tmp_path}/table.hex"\nexec "$@"\n')
    assert "changed during the search" in refusal("minimize", config, "-o", tmp_path / "other",
                                                  "--launcher", launcher)


TWO_OUTPUTS = """
module top(input clk, rst, input [15:0] copies, reads, give_up,
           input [7:0] a_data, input a_valid, output a_ready,
           output [7:0] b_data, c_data, output b_valid, c_valid, input b_ready);
  logic [15:0] sent, given;
  wire offers, may_read = given < reads;
  fifo_gauge queue(.clk, .rst, .idat(a_data), .ivld(a_valid), .irdy(a_ready), .odat(b_data),
                   .ovld(offers), .ordy(b_ready && may_read), .count(), .maxcount());
  assign b_valid = offers && may_read;
  assign c_valid = b_valid && b_ready && given < copies;
  assign c_data = b_data;
  always @(posedge clk) begin
    sent <= rst ? 0 : sent + 16'(a_valid && a_ready);
    given <= rst ? 0 : given + 16'(b_valid && b_ready);
    if (!rst && sent == give_up) $finish;
  end
endmodule"""


@pytest.mark.once
def test_doubts_that_more_frames_leave(tmp_path):
    """The run sends 40 words."""
    config = configure_source(tmp_path, TWO_OUTPUTS, "[ports]\ncopies = 999\nreads = 999\n"
                              "give_up = 999\n[run]\nwords = 10\nidle_cycles = 100")

    def doubts(*assignments):
        report = run_json("sim", config, *settings(*assignments), "-o", tmp_path / "out")
        subjects = [finding["subject"] for finding in findings(report, "not_verified")]
        assert report["facts"]["verified"] == (not subjects)
        return subjects

    assert doubts() == []
    assert doubts("ports.copies=25") == ["c"]
    assert doubts("ports.reads=40") == []  # It does one job, and takes no more.
    assert doubts("ports.reads=30", "ports.give_up=60") == ["queue"]
