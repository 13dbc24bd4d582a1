"""Advice rests on sound rows, on the right core, and on how long the call is."""
import pytest
from ops.profiles import call, details, read_csv, totals, write_calls, write_device
from pytest import approx
from support import findings, rows, run, run_json


def ops(folder, calls, *options):
    return run_json("ops", write_calls(folder, calls), *options)


def kinds(report):
    return [found["kind"] for found in report["findings"]]


def test_a_kernel_that_drives_a_collective_is_communication(tmp_path):
    report = ops(tmp_path, [call("Add", 4), call("allgatherAicpuKernel", 70, core="AI_CPU"),
                            {**call("N/A", 9, core="AI_CPU"), "Name": "alltoallAicpuKernel"}])
    assert totals(report) == {"Add": 4} and kinds(report) == []
    assert report["facts"]["communication_us"] == 79


@pytest.mark.parametrize("counters, cube, vector", [
    ({"aicore_time(us)": 5000}, 0.9, 0.3), ({"aiv_time(us)": 5000}, 0.45, 0.6),
    ({"cube_utilization(%)": 12000}, 0.9, 0.3), ({"aicore_time(us)": 79}, 0.45, 0.3)])
def test_a_core_with_corrupt_cycles_gives_no_ratios(tmp_path, counters, cube, vector):
    report = ops(tmp_path, [call("A", 40, "1", aic_mac_ratio=0.9, aiv_vec_ratio=0.6),
                            call("A", 40, "1", aic_mac_ratio=0, aiv_vec_ratio=0, **counters)])
    row, = details(report)
    assert (row["calls"], row["aic_mac_ratio"], row["aiv_vec_ratio"]) == (2, cube, vector)
    assert ("impossible_counter" in kinds(report)) == ((cube, vector) != (0.45, 0.3))


@pytest.mark.parametrize("duration, counters, says, avoids", [
    (5, {"aiv_scalar_ratio": 0.9}, "more data", "Vectorise"),
    (9000, {"aiv_scalar_ratio": 0.9}, "Vectorise", "more data"),
    (9000, {"scalar_exe_ratio": 0.9, "mac_exe_ratio": 0}, "Vectorise", "cube"),
    (90, {"mte2_ratio": 0.9, "vec_ratio": 0.2, "mac_ratio": 0}, "fuse it", "weights"),
    (90, {"mte2_ratio": 0.9, "vec_ratio": 0.2, "mac_ratio": 0.3}, "weights", "fuse it"),
    (700, {"aic_scalar_ratio": 0.9, "aic_mac_ratio": 0.3, "aiv_vec_ratio": 0.6},
     "aiv_vec is busiest", "more data"),
    (100, {"aic_mte2_ratio": 0.99, "aicore_time(us)": 4, "aiv_vec_ratio": 0.85, "aiv_time(us)": 95},
     "the vector unit", "aic_")])
def test_advice_fits_the_core_and_the_length(tmp_path, duration, counters, says, avoids):
    found, = findings(ops(tmp_path, [call("A", duration, "1", **counters)]), "pipe_bound")
    assert says in found["message"] and avoids not in found["message"]


@pytest.mark.parametrize("usual", [4, 5000])
def test_an_outlier_is_named_and_gets_no_tuning_advice(tmp_path, usual):
    calls = [call("A", time, "1", aiv_vec_ratio=0.2) for time in [3] * usual + [60000, 50000]]
    report = ops(tmp_path, calls)
    assert kinds(report) == ["outlier"]
    assert all(part in report["findings"][0]["message"]
               for part in ("2 of its", "up to 60,000.0 µs", "median of 3.0 µs"))
    assert {report["tables"][table][0]["median_us"]
            for table in ("op_total_duration", "op_analysis_details", "shape_totals")} == {3}
    assert run("ops", tmp_path).stdout.count("  median") == 2


def test_calls_that_may_differ_in_size_are_no_outliers(tmp_path):
    sizes = (1, 1, 1, 90)
    report = ops(tmp_path, [call("Fill", size, "1", str(size)) for size in sizes]
                 + [call("Add", size) for size in sizes])
    assert kinds(report) == []
    assert rows(report, "shape_totals", "OP Type")["Fill"]["median_us"] == 1


@pytest.mark.parametrize("last, kind, says", [
    (70, "peer_wait", "mostly waits"), (9000, "outlier", "probably a wait for another rank")])
def test_an_exchange_of_tokens_is_a_wait(tmp_path, last, kind, says):
    report = ops(tmp_path, [call("MoeDistributeCombineV2", time, "4,8", aiv_mte2_ratio=0.3)
                            for time in (60, 60, last)])
    assert kinds(report) == [kind] and says in report["findings"][0]["message"]


@pytest.mark.parametrize("kind, inputs, output, products", [
    ("FlashAttentionScore", "{q};{k};{v};;;;2048,2048", "2,8,512,8", 192 + 128),
    ("FlashAttentionScoreGrad", "{q};{k};{v};512,2,1024;2048,2048;2,8,512,8;2,8,512,8", None,
     3 * 192 + 2 * 128)])
def test_attention_has_a_rate_that_is_an_upper_bound(tmp_path, kind, inputs, output, products):
    write_device(tmp_path, 1, 1000)
    shapes = inputs.format(q="512,2,1536", k="1024,2,384", v="1024,2,256")
    report = ops(tmp_path, [call(kind, 100, shapes, output, types="DT_BF16", aic_mac_ratio=0.9)])
    batch, heads, queries, keys = 2, 8, 512, 1024
    operations = 2 * batch * heads * queries * keys * products
    assert details(report)[0]["tflops"] == approx(operations / 100e6)
    assert kinds(report) == ["pipe_bound"] and "at most" in report["findings"][0]["message"]


def test_every_product_is_in_matmul_shapes_too(tmp_path):
    ops(tmp_path, [call("MatMulV2", 9, "2,3;3,4"), call("Add", 5, "1"),
                   call("BatchMatMul", 1, "7,2,5;7,5,4")], "-o", tmp_path / "out", "--top-n", 1)
    assert {path.name: [row["k"] for row in read_csv(path)]
            for path in (tmp_path / "out").glob("*_shapes.csv")} == {
        "MatMulV2_shapes.csv": ["3"], "matmul_shapes.csv": ["3", "5"]}
