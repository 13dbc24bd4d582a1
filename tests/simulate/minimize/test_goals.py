"""What docs/tasks/large-designs.md offers: costs, speeds, limits, reasons and progress."""
import json
import re
import sys

import pytest

from simulation import configure, configure_source, settings, small_graph, write_depths
from support import ROOT, findings, refusal, rows, run, run_json

sys.path.append(str(ROOT / "bench"))
import small_networks  # noqa: E402
from small_networks import NONE, Unit  # noqa: E402


def minimize(config, *options):
    return run_json("minimize", config, *options, cwd=config.parent)


def column(report, name):
    return {row["fifo"]: row[name] for row in report["tables"]["depths"]}


def simulate(config, depths, *options, code=0):
    return run_json("sim", config, "--depths", write_depths(config.parent, depths), "--no-report",
                    *options, "-o", config.parent / "check", code=code)


def small_network(folder, seed):
    return small_networks.save(small_networks.random_units(seed), folder)


# Two branches that meet. The words can wait in f[2], or in f[5] after they have been doubled.
DOUBLED_BRANCHES = [
    Unit(0, NONE, 1, NONE, 1, 1, 1, 5, 8), Unit(1, NONE, 2, 3, 16, 16, 1, 12, 45),
    Unit(3, NONE, 4, NONE, 1, 1, 1, 12, 15), Unit(2, NONE, 5, NONE, 1, 2, 1, 1, 6),
    Unit(4, NONE, 6, NONE, 1, 1, 1, 2, 5), Unit(6, NONE, 7, NONE, 1, 2, 1, 1, 6),
    Unit(5, 7, 8, NONE, 4, 1, 1, 2, 5), Unit(8, NONE, 9, NONE, 2, 1, 1, 2, 5)]


@pytest.mark.once
def test_small_designs_get_nearly_the_fewest_bits_of_brute_force(tmp_path):
    brute_force = small_networks.build_brute_force(tmp_path)
    for units in DOUBLED_BRANCHES, *map(small_networks.random_units, range(12)):
        cycles, bits, best = small_networks.optimum(brute_force, units)
        config = small_networks.save(units, tmp_path)
        facts = minimize(config, "--jobs", 1)["facts"]
        assert facts["cycles"] == simulate(config, best)["facts"]["cycles"] == cycles
        assert bits <= facts["total_bits"] <= (1 if units is DOUBLED_BRANCHES else 1.1) * bits


@pytest.mark.parametrize("options", [[], ["--cost", "fpga"], ["--keep", "interval"],
                                     ["--max-runs", 14]], ids=str)
@pytest.mark.threads
def test_the_answer_does_not_depend_on_the_jobs(tmp_path, options):
    config = small_network(tmp_path, 38)
    one, many = (minimize(config, *options, "--jobs", jobs, "-o", jobs) for jobs in "17")
    assert one["tables"]["depths"] == many["tables"]["depths"]


@pytest.mark.parametrize("slack, reason", [("0", "cycles lost"), ("any", "deadlock")])
def test_each_reason_is_what_a_run_one_lower_shows(tmp_path, slack, reason):
    config = (small_graph(tmp_path, "fork") if slack == "any"
              else small_networks.save(DOUBLED_BRANCHES, tmp_path))
    report = minimize(config, "--slack", slack)
    depths = column(report, "depth")
    assert max(depths.values()) > 1
    for name, row in rows(report, "depths", "fifo").items():
        lower = {**depths, name: depths[name] - 1}
        assert row["failed_at"] == (lower[name] or None)
        if not lower[name]:
            assert row["reason"] == "least allowed"
        elif reason == "deadlock":
            assert row["reason"] == reason and findings(simulate(config, lower, code=1), reason)
        else:
            lost = simulate(config, lower)["facts"]["cycles"] - report["facts"]["cycles"]
            assert (row["cycles_lost"], row["reason"]) == (lost, f"{lost} {reason}")


def test_a_deadlock_is_named_although_its_trial_was_stopped_as_late(tmp_path):
    """`skip` must hold a block of 32 words, and `idle_cycles` is far longer than the run."""
    report = run_json("minimize", "residual", *settings("run.words=64"), cwd=tmp_path)
    row = rows(report, "depths", "fifo")["skip"]
    assert (row["failed_at"], row["reason"], row["cycles_lost"]) == (31, "deadlock", None)
    assert row["explanation"] == "deadlocks at 31"


def late_sink(folder, words):
    """That many words of 8 bits come before the sink starts, and all but a few must wait in z."""
    return configure(folder, "small_graph", f"""parameters = SHAPE=chain\n[ports]\nb_* = 0
[run]\nidle_cycles = {12 * words}\nwords = {words}\nframes = 1
[stream a]\nstallable = false\ninterval = 5\n[stream out]\nstart = {5 * words + 30}
[gauge x]\ndepth = 2\n[gauge y]\ndepth = 2""")


CLOCKED = "gauge.z.latency=2"


@pytest.mark.parametrize("words, given, depth, style, failed_at", [
    (20, [], 32, "distributed_ram", None),
    (500, [], 512, "distributed_ram", 448),  # At a latency of 1, it is read with no clock.
    (500, [CLOCKED], 2048, "block_ram", 448),  # A BRAM18 holds 2,048 words of 9 bits.
    (500, [CLOCKED, "device.bram18=0"], 4096, "ultra_ram", 448),
    (500, [CLOCKED, "device.bram18=0", "device.uram=0"], 512, "distributed_ram", 448),
    (500, [CLOCKED, "gauge.z.parameter_pow2=true"], 2048, "block_ram", 256),
    (100, ["gauge.z.model=finn"], 129, "distributed_ram", 65),  # One word is in a register.
    (80, ["gauge.z.model=q_srl"], 96, "shift_register", 64),
    (200, ["gauge.z.model=vitis"], 2049, "block_ram", None),
], ids=str)
def test_an_fpga_gets_the_top_of_the_cheapest_step(tmp_path, words, given, depth, style, failed_at):
    report = minimize(late_sink(tmp_path, words), "--cost", "fpga", *settings(*given))
    row = rows(report, "depths", "fifo")["z"]
    assert (row["depth"], row["style"], row["failed_at"]) == (depth, style, failed_at)
    assert row["reason"] == ("source refused" if failed_at else
                             "cheapest" if words == 20 else "least in this memory")


@pytest.mark.once
def test_the_folding_file_asks_for_the_memory_that_the_device_has(tmp_path):
    name = "StreamingFIFO_rtl_0"
    config = configure_source(tmp_path, f"""module top(input clk, rst,
        input [7:0] idat, input ivld, output irdy, output [7:0] odat, output ovld, input ordy);
      fifo_gauge #(.NAME("{name}")) fifo(.count(), .maxcount(), .*);
    endmodule""", "[run]\nwords = 100\n[stream i]\nstallable = false\n[stream o]\nstart = 300")
    (tmp_path / "folding.json").write_text(json.dumps({name: {"depth": 2}}))
    minimize(config, "--cost", "fpga", "--folding", "folding.json", "-o", "out",
             *settings("device.bram18=0", "gauge.*.model=finn"))
    merged = json.loads((tmp_path / "out/folding_config.json").read_text())
    assert merged[name] == {"depth": 4096 + 17, "ram_style": "ultra"}


def test_the_device_is_counted_and_may_be_too_small(tmp_path):
    config = late_sink(tmp_path, 300)
    report = minimize(config, "--cost", "fpga", *settings("device.luts=10", "device.bram18=1",
                                                          "device.uram=0", CLOCKED))
    assert report["facts"]["device_share"] == pytest.approx(2 * 8 / 10 + 1)
    assert "they take 16 luts, and [device] has 10" in str(report)
    assert column(report, "reason")["x"] == "fixed"
    for given, message in [
        (["device.bram18=0", "gauge.z.model=vitis"], "z fills to 300 words, and beyond 128"),
        (["device.bram18=0", "device.uram=0", "device.luts=0"], "could hold no FIFO"),
    ]:
        assert message in refusal("minimize", config, "--cost", "fpga", *settings(*given),
                                  cwd=tmp_path)


def test_keeping_the_interval_lets_the_latency_give(tmp_path):
    config = small_networks.save(DOUBLED_BRANCHES, tmp_path)
    whole, report = minimize(config), minimize(config, "--keep", "interval")
    depths = column(report, "depth")
    unbounded = run_json("sim", config, "--no-report", cwd=tmp_path)["facts"]
    bounded = simulate(config, depths)["facts"]
    assert report["facts"]["total_bits"] < whole["facts"]["total_bits"]
    assert bounded["frame_interval"] <= unbounded["frame_interval"]
    assert (report["facts"]["latency_cost"]
            == bounded["frame_latency"] - unbounded["frame_latency"] > 0)
    for name, lost in column(report, "cycles_lost").items():
        if depths[name] > 1:
            lower = simulate(config, {**depths, name: depths[name] - 1})["facts"]
            assert lower["frame_interval"] - unbounded["frame_interval"] == lost > 0
    assert "set 'frames' in [run]" in refusal("minimize", config, "--keep", "interval",
                                              *settings("run.frames=1"), cwd=tmp_path)


@pytest.mark.parametrize("limit", [["--max-runs", 12], ["--max-time", 0]], ids=str)
def test_a_search_that_is_stopped_gives_depths_that_pass_and_goes_on_later(tmp_path, limit):
    config = small_networks.save(DOUBLED_BRANCHES, tmp_path)
    report = minimize(config, *limit)
    facts = report["facts"]
    assert facts["runs"] <= 12 and facts["minimal"] is False and "its limit" in facts["headline"]
    assert simulate(config, column(report, "depth"))["facts"]["cycles"] == facts["cycles_unbounded"]
    assert set(column(report, "reason").values()) == {None}
    later = minimize(config, "--max-runs", 200)["facts"]
    assert later["resumed_trials"] == len(report["tables"]["trials"]) and later["minimal"]


def test_a_limit_leaves_runs_for_the_search_with_a_slower_memory(tmp_path):
    config = late_sink(tmp_path, 200)
    report = minimize(config, "--max-runs", 16, *settings("gauge.z.model=vitis"))
    assert column(report, "style")["z"] == "block_ram" and report["facts"]["runs"] <= 16
    assert "longest pause" not in [row["condition"] for row in report["tables"]["tolerance"]]


@pytest.mark.once
def test_a_long_search_shows_its_progress_and_names_the_cheaper_one(tmp_path):
    """The tenth run takes as long as progress waits between two lines."""
    config = small_networks.save(DOUBLED_BRANCHES, tmp_path)
    slow = tmp_path / "slow"
    slow.write_text('#!/bin/sh\ncase "$2" in *-10) sleep 10;; esac\nexec "$@"\n')
    slow.chmod(0o755)
    done = run("minimize", config, "--launcher", slow, "--jobs", 1, "--also-slack",
               ",".join(map(str, range(1, 20))), cwd=tmp_path)
    bits = int(re.search(r"Searching: \d+ runs?, down to ([\d,]+) bits, about \d+ s left",
                         done.stderr)[1].replace(",", ""))
    assert 440 <= bits <= 3256 and "--cost fpga" in done.stdout
    assert "--cost fpga" not in run("minimize", config, cwd=tmp_path).stdout
