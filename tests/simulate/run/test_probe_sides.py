"""A flush, two clocks and two widths, under probes, in their logs and in a waveform."""
import re
import subprocess

import pytest
from simulation import DESIGNS, VERBOSE, configure, logs, settings
from support import ROOT, refusal, rows, run_json

PROBED = "[fifo probe_sided_fifo]\n"


def sim(folder, *arguments):
    config = configure(folder, "probe_sides", PROBED)
    return run_json("sim", config, "-o", folder / "out", *arguments)


def check(report):
    assert {
        name: [row[key] for key in ("words_in", "words_flushed", "words_out", "max_occupancy",
                                    "final_occupancy")]
        for name, row in rows(report, "fifos").items()
    } == {"flushed_fifo": [20, 5, 15, 15, 0], "crossing_fifo": [20, 0, 20, 20, 0],
          "widening_fifo": [20, 0, 10, 20, 0], "stamping_fifo": [20, 0, 20, 20, 0]}
    kinds = {finding["kind"] for finding in report["findings"] if finding["severity"] != "info"}
    assert kinds <= {"accumulating"}  # Its reader starts late.
    assert report["facts"]["fifos"] == 4
    notes = report["facts"]["notes"]
    assert "flushed_fifo was flushed of 5 words" in notes
    assert re.search("Left out uneven_fifo: .* differ in width, and not by a whole factor", notes)


def test_without_logs(tmp_path):
    check(sim(tmp_path))


@pytest.mark.parametrize("verbose", ["true", "false"])
def test_the_logs_of_both_writers_read_back(tmp_path, verbose):
    written = []
    for writer in "dpi", "fwrite":
        check(sim(tmp_path, *settings("log.debug_fifo=true", f"log.fifo_log_verbose={verbose}",
                                      f"log.writer={writer}")))
        check(run_json("report", tmp_path / "out"))
        written.append(logs(tmp_path / "out", "stitched_ip_rtlsim")["flushed_fifo"])
    assert written[0] == written[1]
    [crossing] = (tmp_path / "out").rglob("crossing_fifo*.log")
    (crossing.parent.parent / "graph.csv").unlink()
    assert "no graph says how" in refusal("report", crossing)


def test_a_waveform_gives_the_same_figures(tmp_path):
    (tmp_path / "dump.sv").write_text(
        'module dump; initial begin $dumpfile("run.vcd"); $dumpvars(0, probe_sides); end endmodule')
    subprocess.run(["iverilog", "-g2012", "-y", DESIGNS, "-Y", ".sv", "-o", "bench", "dump.sv",
                    DESIGNS / "probe_sides.sv"], cwd=tmp_path, check=True)
    subprocess.run(["vvp", "bench"], cwd=tmp_path, check=True)
    dumped = run_json("report", tmp_path / "run.vcd")
    check(dumped)
    probed = rows(sim(tmp_path, *VERBOSE), "fifos")["flushed_fifo"]
    for key in "mean_occupancy", "stall_cycles", "empty_cycles", "latency_max", "depth":
        assert rows(dumped, "fifos")["flushed_fifo"][key] == probed[key], key


def test_new_parameters_come_last_so_that_those_given_by_position_keep_their_meaning():
    source = (ROOT / "rtl" / "fifo_probe.sv").read_text()
    assert re.findall(r"^  parameter (?:`\w+ )?(\w+)", source, re.M)[:12] == [
        "WIDTH", "OUT_DATA", "DATA_LOGFILE", "LOG_VERBOSE", "LOG_FLUSH", "LOG_FLUSH_CYCLES",
        "DEPTH", "WRITE_STROBE", "NAME", "FROM", "TO", "SECTION"]
