"""What release 0.3 stored must open whole. Never edit its folder.

A script has `fetch` read four words from a memory. They wait in `held` until cycle 50.
"""
import shutil

import pytest

from compatibility.names import STORED_0_3
from support import rows, run_json

WORDS = {"words_in": 4, "words_out": 4, "max_occupancy": 4}


def figures(row, expected):
    return {column: row[column] for column in expected}


def test_logs_and_their_graph():
    assert figures(rows(run_json("report", STORED_0_3 / "logs"), "fifos")["held"], WORDS) == WORDS


def test_a_memory_a_script_and_a_run_as_their_baseline(tmp_path):
    """The run passes only if the words that were loaded come out, and the script's read is met."""
    report = run_json("sim", STORED_0_3 / "fetch.ini", "--depths", STORED_0_3 / "depths.csv",
                      "--baseline", STORED_0_3 / "sim_report.json", "-o", tmp_path)
    assert rows(report, "buses")["m_axi"]["bytes"] == 4 * 4
    assert report["tables"]["streams"][0]["last_cycle"] == 50 + 3
    assert report["tables"]["changes"][0]["max_occupancy_baseline"] == 4


@pytest.mark.once
def test_a_bench_and_a_search_as_its_baseline(tmp_path):
    """Its 12 words need 16 entries, and 3 of those above the watermark."""
    for name in "bench.ini", "bench.txt":
        shutil.copy(STORED_0_3 / name, tmp_path)
    report = run_json("minimize", "bench.ini", "--baseline", STORED_0_3 / "minimize_report.json",
                      cwd=tmp_path)
    assert {row["parameter"]: row["new"] for row in report["tables"]["edits"]} == {
        "ENTRIES": 16, "WATERMARK": 16 - 3}
    assert report["tables"]["changes"][0]["depth_baseline"] == 16
