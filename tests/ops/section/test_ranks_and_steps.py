"""Ranks within their pipeline stage, time by step, and calls that overlap."""
import json

import pytest
from ops.profiles import call, statistic, totals, write, write_calls, write_steps
from support import findings, refusal, rows, run, run_json


def in_step(step, duration, **more):
    return call("Add", duration, "8", **{"Step Id": step}, **more)


def arguments(rank):
    return {"distributed_args": {"rank": rank, "world_size": "4",
                                 "pipeline_model_parallel_size": 2.0}}


def group(name, ranks, rank):
    return {"parallel_group_info": {"g": {"group_name": name, "global_ranks": ranks,
                                          "group_rank": ranks.index(rank)}}}


# Each gives a rank's metadata, and the ranks of the first stage, then of the second.
PLACEMENTS = {
    "arguments": (arguments, [0, 1, 2, 3]),
    "pp group": (lambda rank: {**arguments(rank), **group("pp", [rank & 2, rank | 1], rank)},
                 [0, 2, 1, 3]),
    "dp group": (lambda rank: group("dp", [rank & 2, rank | 1], rank), [0, 1, 2, 3]),
}


@pytest.mark.parametrize("placement", PLACEMENTS)
@pytest.mark.parametrize("second, slow", [(100, False), (120, True)])
def test_ranks_are_compared_within_their_stage(tmp_path, placement, second, slow):
    metadata, order = PLACEMENTS[placement]
    for folder, rank, time in zip("abcd", order, (100, second, 170, 170)):
        write_calls(tmp_path / folder / "ASCEND_PROFILER_OUTPUT", [call("Add", time)])
        write(tmp_path / folder / "profiler_metadata.json", json.dumps(metadata(rank)))
    report = run_json("ops", tmp_path)
    name = f"rank {order[1]}" if slow else None
    assert [(found["subject"], "20.0%" in found["message"])
            for found in findings(report, "slow_rank")] == [(name, True)] * slow
    assert report["facts"]["slowest_rank"] == name
    stages = [rows(report, "ranks", "rank")[rank]["stage"] for rank in order]
    assert stages == ([None] * 4 if placement == "dp group" else [0, 0, 1, 1])


def test_ranks_without_calls_are_shown_and_compared_by_their_steps(tmp_path):
    write_steps(write_calls(tmp_path / "rank0", [call("Add", 50)]), (50, 150, 0))
    write_steps(tmp_path / "rank1", (200, 0, 0))
    write(tmp_path / "raw" / "profiler_info_2.json", "{}")
    write(tmp_path / "raw" / "PROF_1/device_2/data/ffts.data", "raw")
    report = run_json("ops", tmp_path)
    assert [(row["rank"], row["calls"]) for row in report["tables"]["ranks"]] == [
        (1, None), (0, 1), (2, None)]
    slow, = findings(report, "slow_rank")
    assert slow["subject"] == "rank 1" and "300.0%" in slow["message"]
    assert [(found["subject"], "export it first" in found["message"])
            for found in findings(report, "missing_calls")] == [("rank 1", False), ("rank 2", True)]


def test_a_rank_whose_calls_lie_deeper_is_not_missing(tmp_path):
    write(tmp_path / "profiler_info_0.json", "{}")
    write_calls(tmp_path / "renamed", [call("Add", 5)])
    assert run_json("ops", tmp_path)["facts"]["ranks"] == 1


def test_a_rank_is_not_slow_for_having_more_steps(tmp_path):
    write_calls(tmp_path / "rank0", [in_step(1, 10), in_step(2, 10), in_step(3, 10)])
    write_calls(tmp_path / "rank1", [in_step(1, 10)])
    assert run_json("ops", tmp_path)["findings"] == []


def test_steps_alone_give_the_verdict(tmp_path):
    write_steps(tmp_path, (30, 0, 70))
    report = run_json("ops", tmp_path)
    assert (report["facts"]["verdict"], report["facts"]["compute_us"]) == ("host-bound", None)
    assert "ProfilerActivity.NPU" in findings(report, "missing_calls")[0]["message"]
    assert "with calls" in run("ops", tmp_path, "--fail-on", "underused", code=2).stderr
    run("ops", tmp_path, "-o", tmp_path / "out")


@pytest.fixture
def warming_up(tmp_path):
    write(tmp_path / "step_trace_time.csv", "Step,Computing,Communication(Not Overlapped),Free\n"
          "4,90,0,900\n5,10,0,1\n6,12,0,1\n7,11,0,1\n")
    write(tmp_path / "op_statistic.csv", [statistic("Add", 6, 124)])
    return write_calls(tmp_path, [in_step(4, 45), in_step(4, 45), in_step(5, 10), in_step(6, 12),
                                  in_step(7, 11), in_step("", 1)])


def test_time_by_step_names_the_warm_up(warming_up):
    report = run_json("ops", warming_up)
    assert [(row["step"], row["calls"], row["compute_us"], row["free_us"])
            for row in report["tables"]["steps"]] == [
        (4, 2, 90, 900), (5, 1, 10, 1), (6, 1, 12, 1), (7, 1, 11, 1)]
    assert "'--steps 5..'" in findings(report, "warm_up")[0]["message"]
    assert report["facts"]["verdict"] == "host-bound" and "1 call with" in report["facts"]["notes"]


@pytest.mark.parametrize("steps, total", [(["5.."], 33), (["5..6"], 22), (["5-6"], 22),
                                          (["5,7"], 21), (["6", "7"], 23)])
def test_steps_chooses_what_every_figure_counts(warming_up, steps, total):
    options = [word for step in steps for word in ("--steps", step)]
    report = run_json("ops", warming_up, *options, "--baseline", warming_up)
    assert totals(report) == {"Add": total} and report["facts"]["compute_us_baseline"] == total
    assert report["facts"]["verdict"] == "compute-bound" and report["findings"] == []


@pytest.mark.parametrize("steps, cause", [("1..3", "its steps, 4..7"), ("6..5", "such as"),
                                          ("-1", "such as"), ("last", "such as"), (",", "such as")])
def test_steps_that_choose_nothing_are_refused(warming_up, steps, cause):
    assert cause in refusal("ops", warming_up, f"--steps={steps}")


def test_a_row_of_totals_is_no_step(tmp_path):
    write(tmp_path / "step_trace_time.csv", "Step,Computing,Communication(Not Overlapped),Free\n"
          "1,9,1,2\n2,9,1,2\n3,18,2,4\n")
    assert list(rows(run_json("ops", tmp_path), "steps", "step")) == [1, 2]


def test_steps_needs_calls_that_have_one(tmp_path):
    assert "which step" in refusal("ops", write_calls(tmp_path, [call("Add", 1)]), "--steps", 1)


def at(start, duration, stream, device=0):
    return call("Add", duration, Device_id=device,
                **{"Start Time(us)": start, "Stream ID": stream})


@pytest.mark.parametrize("calls, overlap", [
    ([at(0, 100, 1), at(10, 20, 2), at("90.5", 30, 2)], 29.5),
    ([at(0, 100, 1), at(100, 20, 2)], 0), ([at(0, 100, 1), at(10, 20, 1)], 0),
    ([at(0, 100, 1), at(10, 20, 2, device=1)], 0), ([at(10, 20, 2), at(0, 100, 1)], None),
    ([at("1.76E+15", 100, 1), at("1.76E+15", 20, 2)], None)])
def test_calls_that_overlap_are_noted(tmp_path, calls, overlap):
    facts = run_json("ops", write_calls(tmp_path, calls))["facts"]
    assert facts["overlap_us"] == overlap and ("calls overlap" in facts["notes"]) == bool(overlap)


def test_the_steps_show_the_overlap_of_calls_that_were_sorted_otherwise(tmp_path):
    write_steps(write_calls(tmp_path, [at(10, 20, 2), at(0, 100, 1)]), (100, 0, 0))
    assert run_json("ops", tmp_path)["facts"]["overlap_us"] == 20
