"""The example of docs/tasks/test-bench.md, under real cocotb. `make test-cocotb` provides that."""
import re
import shutil
import subprocess

from simulate.command.benches import apply_patch, minimize, snapshot, write
from support import ROOT, findings, run

SEEDS = [1, 2]
UNOPTIMIZED = "OPT_FAST=-O0 OPT_GLOBAL=-O0"


def start(folder, command):
    shutil.copytree(ROOT / "docs/examples/cocotb", folder, dirs_exist_ok=True)
    return write(folder, {"design.ini": run("init", "rtl/", "--bench", command, cwd=folder).stdout})


def times(folder):
    """For each seed, by cocotb alone."""
    found = []
    for seed in SEEDS:
        subprocess.run(f"rm -rf tb/sim_build tb/results.xml; COCOTB_RANDOM_SEED={seed} make -C tb",
                       shell=True, cwd=folder, check=True, capture_output=True)
        results = (folder / "tb/results.xml").read_text()
        assert "<failure" not in results
        found.append(round(float(re.search(r'sim_time_ns="([^"]+)"', results)[1])))
    return found


def set_depth(folder, fifo, depth):
    top = folder / "rtl/summer.sv"
    top.write_text(re.sub(rf"\(\d+\)\) {fifo}", f"({depth})) {fifo}", top.read_text()))


def test_under_icarus_the_answer_keeps_full_speed_and_less_does_not(tmp_path):
    config = start(tmp_path, "make -C tb")
    as_written = times(tmp_path)  # This leaves an old build and old results in the tree.
    before = snapshot(tmp_path)
    report = minimize(config, "--set", "run.seeds=1 2")
    assert snapshot(tmp_path) == before and report["facts"]["verified"]
    assert report["facts"]["cycles_as_written"] == max(as_written)
    apply_patch(tmp_path)
    assert all(new <= old for new, old in zip(times(tmp_path), as_written))
    assert {row["fifos"] for row in report["tables"]["edits"]} == {"feed", "result"}
    manual = (ROOT / "docs/tasks/test-bench.md").read_text()
    for row in report["tables"]["edits"]:
        assert re.search(rf"{row['fifos']} +{row['old']} +{row['new']} ", manual)
        set_depth(tmp_path, row["fifos"], row["new"] - 1)
        assert any(new > old for new, old in zip(times(tmp_path), as_written))
        set_depth(tmp_path, row["fifos"], row["new"])


def test_under_verilator_the_answer_is_the_same(tmp_path):
    options = ["--set", "run.seeds=1", "--set", "fifo.word_fifo.values=4 64"]
    reports = [minimize(start(tmp_path / name, f"make -C tb SIM={name} {UNOPTIMIZED}"), *options)
               for name in ["icarus", "verilator"]]
    assert reports[0]["tables"]["depths"] == reports[1]["tables"]["depths"]
    assert reports[1]["facts"]["verified"] and not findings(reports[1], "left_as_written")


def test_a_skipped_test_is_no_pass(tmp_path):
    config = start(tmp_path, "make -C tb")
    test = tmp_path / "tb/test_summer.py"
    test.write_text(test.read_text().replace("@cocotb.test(", "@cocotb.test(skip=True, "))
    report = minimize(config, "--set", "fifo.word_fifo.values=64", "--set", "run.seeds=1",
                      code=1)
    assert "skipped every test" in findings(report, "bench_failed")[0]["message"]
