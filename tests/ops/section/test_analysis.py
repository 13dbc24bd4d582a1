"""The ranking, the pivot, the verdict and the findings."""
import re

import pytest
from ops.profiles import (EXAMPLE, RATIOS, call, details, read_csv, statistic, totals, write,
                          write_calls, write_device, write_steps)
from pytest import approx
from support import findings, refusal, rows, run, run_json

SEVEN_TYPES = [call(f"Op{i}", 10 * i) for i in range(1, 8)]


def ops(folder, calls, *options):
    return run_json("ops", write_calls(folder, calls), *options)


def test_types_are_exact_and_communication_goes_by_core(tmp_path):
    report = ops(tmp_path, [call("Mul", 5), call("MatMul", 30), call("Mul", 7), call("Add", 1),
                            call("hcom_fused", 8), call("AllReduce", 900, core="HCCL")])
    assert [(row["OP Type"], row["Total Duration(us)"], row["calls"], row["share"])
            for row in report["tables"]["op_total_duration"]] == [
        ("MatMul", 30, 1, approx(30 / 51)), ("Mul", 12, 2, approx(12 / 51)),
        ("hcom_fused", 8, 1, approx(8 / 51))]
    assert list(rows(report, "communication", "OP Type")) == ["AllReduce"]


def test_only_communication_is_dropped_as_a_repeat(tmp_path):
    talk, work = call("hcom_allReduce_", 40, core="COMMUNICATION"), call("Add", 3)
    report = ops(tmp_path, [talk, work, {**talk, "Name": "AivKernel"}, work])
    assert (report["facts"]["communication_us"], report["facts"]["compute_us"]) == (40, 6)


def test_start_times_that_a_spreadsheet_rounded_drop_no_call(tmp_path):
    calls = [call("hcom_allReduce_", time, core="HCCL", **{"Start Time(us)": "1.76E+15"})
             for time in (40, 2)]
    assert ops(tmp_path, calls)["facts"]["communication_us"] == 42


def test_the_pivot_has_plain_means_longest_first(tmp_path):
    report = ops(tmp_path, [
        call("Add", 2, "8;8", aiv_vec_ratio=0.2), call("Add", 4, "8;8", aiv_vec_ratio=0.6),
        call("Add", 6, "8;8"), call("Add", 5, "9;9", aiv_vec_ratio=0.1), call("Add", 2),
        call("Add", 1, "")])
    assert list(details(report)[0])[:15] == ["OP Type", "Input Shapes", "Duration(us)", *RATIOS,
                                             "calls", "total_us", "share"]
    assert [(row["Input Shapes"], row["Duration(us)"], row["aiv_vec_ratio"], row["calls"],
             row["share"]) for row in details(report)] == [
        ("9;9", 5, 0.1, 1, 0.25), ("8;8", 4, 0.4, 3, 0.6), (None, 2, None, 1, 0.1),
        ("scalar", 1, None, 1, 0.05)]
    assert details(report)[0]["aic_mac_ratio"] is None
    assert "PipeUtilization" in report["facts"]["notes"]
    assert "record_shapes" in report["facts"]["notes"]


@pytest.mark.parametrize("ending, scalar, fixpipe", [("_ratio", "scalar", None),
                                                     ("_exe_ratio", "saclar", 0.7)])
def test_310p_and_310b_columns(tmp_path, ending, scalar, fixpipe):
    pipes = {"vec": 0.1, "mac": 0.2, scalar: 0.3, "mte1": 0.4, "mte2": 0.5, "mte3": 0.6}
    pipes.update({"fixpipe": fixpipe} if fixpipe else {})
    report = ops(tmp_path, [call("Conv2D", 9, "1", **{k + ending: v for k, v in pipes.items()})])
    assert [details(report)[0][name] for name in RATIOS] == [
        0.2, 0.3, 0.4, 0.5, fixpipe, 0.1, None, None, 0.6]


def test_impossible_counters_are_flagged_and_left_out(tmp_path):
    report = ops(tmp_path, [call("A", 1, "1", aic_mac_ratio=0.5),
                            call("A", 1, "1", aic_mac_ratio=294.67),
                            call("A", 1, "1", **{"cube_utilization(%)": 29467})])
    assert (details(report)[0]["aic_mac_ratio"], details(report)[0]["calls"]) == (0.5, 3)
    message = findings(report, "impossible_counter")[0]["message"]
    assert "Line 3, the first of 2" in message and "aic_mac_ratio is 294.67" in message


@pytest.mark.parametrize("count, error", [(200, 0), (10000, 0.004)])
def test_percentiles_are_by_nearest_rank(tmp_path, count, error):
    row = ops(tmp_path, [call("A", i) for i in range(count, 0, -1)])["tables"]["operators"][0]
    assert (row["min_us"], row["mean_us"], row["max_us"]) == (1, (count + 1) / 2, count)
    assert [row["p50_us"], row["p99_us"]] == approx([count / 2, count * 99 / 100], rel=error)


@pytest.mark.parametrize("step, verdict, top_n", [
    ((86, 12, 2), "compute-bound", 5), ((85, 10, 5), "balanced", 3),
    ((40, 39, 21), "host-bound", 3), ((69, 11, 20), "communication-bound", 3)])
def test_the_verdict_sets_n(tmp_path, step, verdict, top_n):
    write_steps(tmp_path, step)
    report = ops(tmp_path, SEVEN_TYPES)
    assert report["facts"]["verdict"] == verdict
    assert len(report["tables"]["op_total_duration"]) == top_n


def test_shares_are_summed_within_a_file_and_averaged_over_files(tmp_path):
    write_steps(tmp_path / "a", (900, 0, 0), (0, 0, 100))
    write_steps(tmp_path / "b", (5, 0, 5))
    assert ops(tmp_path, SEVEN_TYPES)["facts"]["free_share"] == approx(0.3)


def test_the_scripts_flags_keep_their_defaults(tmp_path):
    write_steps(tmp_path, (99, 0, 1))
    assert ops(tmp_path, SEVEN_TYPES, "--top-n", 2)["facts"]["top_n"] == 2
    assert not (tmp_path / "output").exists()
    for _ in range(2):
        assert run_json("ops", "--input-path", tmp_path)["facts"]["compute_us"] == 280
    top = read_csv(tmp_path / "output" / "op_total_duration.csv")
    assert [list(row.items())[:2] for row in top] == [
        [("OP Type", f"Op{i}"), ("Total Duration(us)", f"{i}0")] for i in (7, 6, 5)]
    run("ops", "--input-path", tmp_path, "--output-path", tmp_path / "there", "--top-n", 1)
    assert [path.name for path in (tmp_path / "there").glob("*_shapes.csv")] == ["Op7_shapes.csv"]
    assert "name one profile" in refusal("ops", tmp_path, "--input-path", tmp_path)
    assert "1 or more" in refusal("ops", tmp_path, "--top-n", 0)


def test_the_page_rewrites_products_and_marks_the_largest_ratio(tmp_path):
    ratios = {"aic_mac_ratio": 0.321, "aic_mte2_ratio": 0.876}
    ops(tmp_path, [call("MatMul", 9, "2,3;3,4", "2,4", **ratios), call("../<b>", 5, "2,3;3,4")],
        "-o", tmp_path / "out")
    page = (tmp_path / "out" / "op_analysis_combined.html").read_text()
    assert page.count("<table") == 2 and page.count("M=2, K=3, N=4") == 1
    assert re.findall(r"<td[^>]*\bbad\b[^>]*>([^<]*)", page) == ["0.876"]
    assert "../<b>" not in page and "../&lt;b&gt;" in page
    assert read_csv(tmp_path / "out" / "MatMul_shapes.csv")[0]["k"] == "3"
    assert read_csv(tmp_path / "out" / "____b__shapes.csv")[0]["type_value"] == "../<b>"
    assert {path.name for path in (tmp_path / "out" / "plots").glob("*.svg")} == {
        "time_by_operator.svg", "ratios_by_shape.svg"}


@pytest.mark.parametrize("types, peak", [("DT_BF16;DT_BF16", 8192), ("INT8;INT8", 16384),
                                         ("FLOAT;FLOAT", None)])
def test_tflops_and_share_of_peak(tmp_path, types, peak):
    write_device(tmp_path, 20, 1000)
    product = call("BatchMatMul", 100, "3,1000,500;3,500,2000", "3,1000,2000", types=types)
    row = details(ops(tmp_path, [product]))[0]
    assert row["tflops"] == approx(60)
    assert row["peak_share"] == (approx(60e12 / (20e9 * peak)) if peak else None)


def test_equal_inputs_with_different_outputs_keep_both_readings(tmp_path):
    row, = details(ops(tmp_path, [call("MatMul", 3, "8,2;8,2", "8,8"),
                                  call("MatMul", 1, "8,2;8,2", "2,2")]))
    assert (row["dimensions"], row["m"]) == ("M=8, K=2, N=8 or M=2, K=8, N=2", None)
    assert row["tflops"] == approx((256 + 64) / 4e6)


def test_findings_say_what_limits_a_shape(tmp_path):
    write_device(tmp_path, 20, 1000)
    report = ops(tmp_path, [
        call("MatMul", 90, "8,300;300,256", "8,256", aic_mte2_ratio=0.9, **{"Block Num": 21}),
        call("Idle", 20, "1", aiv_vec_ratio=0.8), call("Tiny", 19, "1", aiv_vec_ratio=0.1),
        call("Cast", 10, "1", core="AI_CPU")])
    assert {found["kind"]: found["subject"] for found in report["findings"]} == {
        "pipe_bound": "MatMul 8,300;300,256", "underused": "Idle 1", "short_calls": "Tiny 1",
        "ai_cpu": "Cast"}
    message = findings(report, "pipe_bound")[0]["message"]
    assert all(part in message for part in ("aic_mte2 0.90", "axis of 300", "21 blocks"))


def test_the_slow_rank_is_named(tmp_path):
    for folder, rank, time in (("c", 0, 100), ("b", 1, 130), ("a", 2, 100)):
        write_calls(tmp_path / folder / "ASCEND_PROFILER_OUTPUT", [call("Add", time)])
        write(tmp_path / folder / f"profiler_info_{rank}.json", "{}")
    report = run_json("ops", tmp_path)
    assert {row["rank"]: row["compute_us"] for row in report["tables"]["ranks"]} == {
        0: 100, 1: 130, 2: 100}
    slow, = findings(report, "slow_rank")
    assert slow["subject"] == report["facts"]["slowest_rank"] == "rank 1"
    assert "30.0%" in slow["message"]


def test_devices_in_one_file_are_ranks(tmp_path):
    report = ops(tmp_path, [call("Add", 5, Device_id=0), call("Add", 9, Device_id=3)])
    assert report["facts"]["slowest_rank"] == "device 3"


@pytest.mark.parametrize("baseline", ["before", "saved", "saved/report.json"])
def test_a_baseline_is_compared_by_type_and_shape(tmp_path, baseline):
    ops(tmp_path / "before", [call("Add", 10, "1"), call("Add", 20, "2"), call("Old", 4)],
        "-o", tmp_path / "saved", "--top-n", 1)
    after = [call("Add", 10, "1"), call("Add", 10, "1"), call("Add", 35, "2")]
    report = ops(tmp_path / "after", after, "--baseline", tmp_path / baseline)
    assert [(row["OP Type"], row["status"], row["total_us_change"])
            for row in report["tables"]["operator_changes"]] == [
        ("Add", "changed", 25), ("Old", "removed", None)]
    assert [(row["Input Shapes"], row["mean_us_change"])
            for row in report["tables"]["shape_changes"]] == [("2", 15), ("1", 0), (None, None)]
    assert [found["subject"] for found in findings(report, "regression")] == ["Add 2"]
    run("ops", tmp_path / "after", "--baseline", tmp_path / baseline, "--fail-on", "regression",
        code=1)


def test_op_statistic_alone_gives_a_ranking(tmp_path):
    write(tmp_path / "op_statistic.csv", [statistic("Add", 2, 5), statistic("Mul", 1, 8),
                                          statistic("Add", 3, 6, core="AI_CPU")])
    report = run_json("ops", tmp_path)
    assert list(totals(report).items()) == [("Add", 11), ("Mul", 8)]
    assert report["tables"]["operators"][0]["p50_us"] is None and details(report) == []
    assert report["facts"]["communication_us"] is None
    assert "no shapes" in report["facts"]["notes"]


def test_the_example_fits_a_terminal():
    assert max(map(len, run("ops", EXAMPLE).stdout.splitlines())) <= 100


def test_a_regression_cannot_be_ruled_out_with_no_baseline():
    assert "with --baseline" in run("ops", EXAMPLE, "--fail-on", "regression", code=2).stderr
