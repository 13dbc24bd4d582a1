"""The Ascend profiler's SQLite export as a trace."""
import json
import sqlite3
from contextlib import closing

import pytest
from ops.profiles import call, write, write_database
from support import findings, refusal, rows, run_json, sample

OUTPUT = "x_ascend_pt/ASCEND_PROFILER_OUTPUT/"
TORCH = OUTPUT + "ascend_pytorch_profiler_0.db"
MSPROF = "x_ascend_pt/PROF_1/msprof_20260101000000.db"
CALLS = [{**row, "Start Time(us)": start, "Stream ID": 2} for start, row in [
    (100, call("Add", 10, "8;8")), (200, call("Add", 30, "64;64")),
    (230, call("hcom_send_", 5, core="COMMUNICATION"))]]
# aten::add begins at 150 µs, and the runtime launches its task, number 1, from 180 to 190 µs.
HOST = f"""
    INSERT INTO STRING_IDS VALUES (90, 'aten::add'), (91, 'launch');
    INSERT INTO CANN_API VALUES (180000, 190000, {7 << 32 | 9}, 1, 91);
    CREATE TABLE PYTORCH_API (startNs TEXT, endNs TEXT, globalTid, connectionId, name);
    INSERT INTO PYTORCH_API VALUES (150000, 170000, {7 << 32 | 8}, 5, 90);
    CREATE TABLE CONNECTION_IDS (id, connectionId); INSERT INTO CONNECTION_IDS VALUES (5, 1);
    DELETE FROM TASK WHERE globalTaskId = 2;"""


def test_spans_and_launches(tmp_path):
    report = run_json("trace", write_database(tmp_path / TORCH, CALLS, HOST), "-o", tmp_path / "o")
    assert {name: (row["calls"], row["total_us"], row["side"])
            for name, row in rows(report, "events").items()} == {
        "Add_1": (2, 40, "device"), "hcom_send__1": (1, 5, "device"),
        "aten::add": (1, 20, "host"), "launch": (1, 10, "host")}
    launch, = report["tables"]["launches"]
    assert (launch["call"], launch["kernel"], launch["delay_us"]) == ("aten::add", "Add_1", 50)
    device, = report["tables"]["devices"]
    assert [device[f"{part}_us"] for part in ("busy", "before_launch", "after_launch")] == [
        45, 80, 10]


def test_tasks_are_grouped_by_their_shapes(tmp_path):
    report = run_json("trace", write_database(tmp_path / TORCH, CALLS), "--name", "Add*",
                      "--group-by", "args.Input Shapes")
    assert {row["group"]: row["total_us"] for row in report["tables"]["events"]} == {
        "8;8": 10, "64;64": 30}


@pytest.mark.parametrize("best, others", [
    (OUTPUT + "trace_view.json", [TORCH, MSPROF]),
    (TORCH, [MSPROF, "x_ascend_pt/PROF_1/mindstudio_profiler_output/msprof_1.json"]),
    (MSPROF.replace("0101", "0102"), [MSPROF])])
def test_a_run_counts_once(tmp_path, best, others):
    for name in (best, *others):
        kind = "Best" if name == best else "Other"
        if name.endswith(".db"):
            write_database(tmp_path / name, [call(kind, 1)])
        else:
            event = {"ph": "X", "name": f"{kind}_1", "ts": 1, "dur": 1}
            write(tmp_path / name, json.dumps([event]))
    assert list(rows(run_json("trace", tmp_path), "events")) == ["Best_1"]


def test_a_bad_row_costs_that_row_and_a_bad_file_is_refused(tmp_path):
    path = write_database(tmp_path / TORCH, CALLS[:2], "UPDATE TASK SET endNs = 0 WHERE rowid = 1")
    report = run_json("trace", path)
    assert report["facts"]["spans"] == 1
    assert "table TASK" in findings(report, "skipped_event")[0]["message"]
    path.write_bytes(path.read_bytes()[:1000])
    assert "cut short" in refusal("trace", tmp_path)
    foreign = write_database(tmp_path / "other.db", CALLS, "DROP TABLE STRING_IDS")
    assert "no export of the Ascend profiler" in refusal("trace", foreign)


def test_a_real_export_has_every_row_and_the_totals_of_ops():
    path = sample("ascend/database/ASCEND_PROFILER_OUTPUT/ascend_pytorch_profiler_0.db")
    with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as database:
        count = sum(database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
                    for table in ("PYTORCH_API", "CANN_API", "TASK", "COMMUNICATION_OP"))
    report = run_json("trace", path.parent.parent, "--group-by", "OP Type")
    profilers_own = len(["PROFILING_ENABLE", "PROFILING_DISABLE"])
    assert report["facts"]["spans"] == count - profilers_own
    assert report["facts"]["launches"] >= 187
    assert sum(row["total_us"] for row in report["tables"]["events"]
               if row["group"] == "ForeachAddList") == pytest.approx(1947.618)
