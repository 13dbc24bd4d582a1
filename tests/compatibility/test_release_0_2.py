"""What release 0.2 stored must open whole. Never edit its folder.

Four bytes enter `held` 10 ns apart. Two leave 120 ns after the first, and two more 20 ns later.
"""
import pytest

from compatibility.names import EXAMPLES, STORED, STORED_0_2
from support import rows, run_json

FIGURES = {
    "words_in": 4,
    "words_out": 2,
    "max_occupancy": 4,
    "capacity": 8,
    "in_clock": "clk",
    "out_clock": "slow_clk",
    "out_width": 16,
    "packets_in": 1,
    "packets_out": 1,
    "latency_min_ns": 120 - 10,
    "latency_max_ns": 120,
}


def holds(row, expected):
    return {column: row[column] for column in expected} == pytest.approx(expected)


def test_logs_of_two_clocks_and_their_graph():
    assert holds(rows(run_json("report", STORED_0_2 / "logs"), "fifos")["held"], FIGURES)


def test_a_configuration_and_a_run_as_its_baseline(tmp_path):
    baseline = ["--baseline", STORED_0_2 / "sim_report.json"]
    report = run_json("sim", STORED_0_2 / "crossing.ini", *baseline, "-o", tmp_path)
    assert holds(rows(report, "fifos")["held"], FIGURES)
    assert holds(report["tables"]["changes"][0], {"max_occupancy_baseline": 4})


def test_depths_a_model_and_a_search_as_its_baseline(tmp_path):
    """The source cannot wait, so the FIFO must hold all four words."""
    design = [STORED_0_2 / "modelled.ini", "-o", tmp_path]
    report = run_json("sim", *design, "--depths", STORED_0_2 / "depths.csv")
    assert holds(rows(report, "fifos")["held"], {"capacity": 4, "max_occupancy": 4})
    report = run_json("minimize", *design, "--baseline", STORED_0_2 / "minimize_report.json")
    assert holds(report["tables"]["changes"][0], {"depth_baseline": 4, "bits_baseline": 4 * 8})


def test_a_trace_report_as_the_baseline():
    report = run_json(
        "trace", STORED / "trace.json", "--baseline", STORED_0_2 / "trace_report.json"
    )
    assert holds(rows(report, "changes")["load"], {"total_us_baseline": 63.481 - 62.299})


def test_an_operator_report_as_the_baseline():
    report = run_json(
        "ops", STORED_0_2 / "kernel_details.csv", "--baseline", STORED_0_2 / "ops_report.json"
    )
    [change] = report["tables"]["operator_changes"]
    assert holds(change, {"calls_baseline": 2, "total_us_baseline": 10 + 30})


def test_an_ipu_report_as_the_baseline():
    """It was saved from the example `smaller`, and so compares as that does."""
    saved, read = (
        run_json("ipu", EXAMPLES / "ipu/report", "--baseline", baseline)["tables"]
        for baseline in (STORED_0_2 / "ipu_report.json.gz", EXAMPLES / "ipu/smaller")
    )
    assert saved["changes"] == read["changes"] and saved["tile_changes"] == read["tile_changes"]
    assert saved["changes"][0]["value_change"] == 44000 - 24000
