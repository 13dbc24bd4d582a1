"""What release 0.1 stored must open whole. Never edit its folder.

In all its FIFO files, four words enter `held` in cycles 0 to 3 and leave in cycles 6 to 9.
"""
import shutil

import pytest

from compatibility.names import STORED
from support import rows, run, run_json

COUNTS = {"cycles": 10, "words_in": 4, "words_out": 4, "max_occupancy": 4}
FIGURES = {**COUNTS, "depth": 4, "mean_occupancy": 4 * 6 / 10, "latency_min": 6, "latency_max": 6}


def holds(row, expected):
    return {column: row[column] for column in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    "logs, expected", [("verbose", FIGURES), ("gzip", FIGURES), ("plain", {**COUNTS, "depth": 5})]
)
def test_logs_and_their_graph(logs, expected):
    report = run_json("report", STORED / logs)
    assert holds(rows(report, "fifos")["held"], {**expected, "width": 8, "complete": True})
    assert report["findings"] == []


def test_a_map():
    report = run_json("report", STORED / "run.vcd", "--map", STORED / "signals.ini")
    assert holds(rows(report, "fifos")["held"], FIGURES)


def test_a_configuration_and_its_words(tmp_path):
    report = run_json("sim", STORED / "pipe.ini", "-o", tmp_path)
    assert report["facts"]["verified"] and holds(rows(report, "fifos")["held"], FIGURES)
    [written] = tmp_path.glob("debug/fifo_logs/fifo_sizing/main/*")
    stored = (STORED / "verbose/main" / written.name).read_text()
    assert written.read_text().splitlines()[:-1] == stored.splitlines()[:-1]


@pytest.mark.parametrize("depths", ["depths.csv", "peak_depths.csv"])
def test_depths(tmp_path, depths):
    report = run_json("sim", STORED / "pipe.ini", "--depths", STORED / depths, "-o", tmp_path)
    assert holds(rows(report, "fifos")["held"], {**FIGURES, "capacity": 4, "full_cycles": 3})


def test_a_report_as_the_baseline():
    report = run_json("report", STORED / "plain", "--baseline", STORED / "report.json")
    assert holds(report["tables"]["changes"][0], {"depth_baseline": 4, "depth": 5})


def test_an_output_folder_is_still_ours(tmp_path):
    shutil.copy(STORED / "ledger.txt", tmp_path / ".flowgauge-files")
    (tmp_path / "fifos.csv").write_text("stale")
    run("report", STORED / "verbose", "-o", tmp_path)
    assert "held" in (tmp_path / "fifos.csv").read_text()


def test_a_trace():
    events = rows(run_json("trace", STORED / "trace.json"), "events")
    assert holds(events["load"], {"calls": 1, "total_us": 63.481 - 62.299})
    assert holds(events["read"], {"calls": 2, "total_us": 63.031 - 62.820 + 63.271 - 63.161})


def test_operator_details():
    report = run_json("shapes", STORED / "op_analysis_details.csv")
    assert [(row["m"], row["k"], row["n"]) for row in report["tables"]["shapes"]] == [
        (2048, 4096, 11000),
        (2048, 11000, 4096),
        (2048, 4096, 6144),
        (2048, 4096, 4096),
    ]
