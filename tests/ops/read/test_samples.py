"""Profiles that Huawei's profiler wrote."""
from collections import Counter

import pytest
from ops.profiles import details, read_csv, totals
from pytest import approx
from support import findings, refusal, run, run_json, sample


@pytest.mark.parametrize("name, statistics", [
    ("training", "*/op_statistic.csv"), ("two-ranks", "*/*/op_statistic.csv"),
    ("both-families", "*/op_statistic.csv"), ("msprof", "op_stat*"), ("no-shapes", "op_stat*")])
def test_totals_match_the_profilers_own(name, statistics):
    folder, expected = sample(f"ascend/{name}"), Counter()
    for path in folder.glob(statistics):
        for row in read_csv(path):
            expected[row["OP Type"]] += float(row["Total Time(us)"])
    report = run_json("ops", folder)
    assert totals(report) == approx(dict(expected), abs=0.01 * report["facts"]["ranks"])
    assert details(report) and not findings(report, "statistic_mismatch")


@pytest.mark.parametrize("name", ["arithmetic-metrics", "impossible-shapes", "layout-2023",
                                  "level0", "training"])
def test_all_time_is_accounted_for(name, tmp_path):
    folder = sample(f"ascend/{name}")
    calls = read_csv(next(folder.rglob("kernel_details.csv")))
    facts = run_json("ops", folder, "-o", tmp_path)["facts"]
    assert facts["compute_us"] + facts["communication_us"] == approx(
        sum(float(row["Duration(us)"]) for row in calls))
    assert max(map(len, run("ops", folder).stdout.splitlines())) <= 100


def test_level_0_names_give_the_types_that_level_1_records():
    def counts(name):
        tables = run_json("ops", sample(name))["tables"]
        return {row["OP Type"]: row["calls"]
                for row in tables["operators"] + tables["communication"]}
    assert counts("ascend/level0") == counts("ascend/two-ranks/rank0_ascend_pt")


@pytest.mark.parametrize("name", ["training", "two-ranks", "arithmetic-metrics", "both-families"])
def test_every_real_product_agrees_with_its_tensors(name):
    products = run_json("shapes", sample(f"ascend/{name}"))["tables"]["shapes"]
    assert products
    for row in products:
        a, b = (sorted(map(int, shape.split(",")[-2:]))
                for shape in row["input_shapes"].split(";")[:2])
        assert (a, b) == (sorted([row["m"], row["k"]]), sorted([row["k"], row["n"]]))
        assert row["output_shapes"].endswith(f"{row['m']},{row['n']}")


def test_impossible_shapes_are_all_errors():
    facts = run_json("shapes", sample("ascend/impossible-shapes"))["facts"]
    assert facts["calls"] == facts["errors"] == 12


def test_the_short_row_is_named():
    found, = findings(run_json("ops", sample("ascend/layout-2023")), "damaged_row")
    assert found["message"].startswith("Line 17")


def test_a_table_of_attention_shapes_is_no_profile_but_has_dimensions():
    folder = sample("ascend/attention-shapes")
    assert "FusedInferAttentionScore.csv" in refusal("ops", folder)
    calls = run_json("shapes", folder, "--op", "fia", "--pattern", "*.csv")["tables"]["shapes"]
    assert {(row["heads"], row["kv_heads"], row["head_dim"]) for row in calls} == {
        (4, 1, 128), (16, 1, 512)}


def test_real_attention_and_convolutions_have_their_models_sizes():
    calls = run_json("shapes", sample("ascend/training"), "--op", "flash")["tables"]["shapes"]
    assert Counter((row["tokens"], row["heads"], row["kv_heads"], row["head_dim"])
                   for row in calls) == {(4096, 16, 8, 128): 56}
    alexnet = run_json("shapes", sample("ascend/database"), "--op", "Conv2D")["tables"]["shapes"]
    assert [(row["out_channels"], row["kernel_area"]) for row in alexnet] == [
        (64, 121), (192, 25), (384, 9), (256, 9), (256, 9)]


@pytest.mark.parametrize("name", ["training", "two-ranks", "both-families", "level0", "database"])
def test_a_sound_profile_gets_no_warning_on_its_data(name):
    report = run_json("ops", sample(f"ascend/{name}"))
    assert {found["kind"] for found in report["findings"] if found["severity"] != "info"} <= {
        "host_bound", "communication_bound"}
    assert "calls overlap" not in (report["facts"]["notes"] or "")
