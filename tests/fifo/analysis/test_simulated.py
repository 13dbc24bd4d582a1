"""Findings and watch on a simulated design, whose units' speeds are set through its ports."""
import fcntl
import signal
import subprocess

import pytest
from fifo.logs import any_report, kinds, write
from fifo.watch.watcher import Watcher, assert_as_report
from support import PROGRAM, ROOT, findings, rows, run, run_json

CONFIG = ROOT / "tests/designs/explain_bypass.ini"
FIFOS = ["feed", "skip", "ab", "bc", "cd", "drain"]


def command(out, *settings, depth=0, **depths):
    arguments = ["sim", CONFIG, "-o", out, "--no-report", "--set", "run.verify=false"]
    if depth:
        lines = "".join(f"{name},{depths.get(name, depth)}\n" for name in FIFOS)
        arguments += ["--depths", write(out / "chosen.csv", "fifo,depth\n" + lines)]
    return arguments + [word for setting in settings for word in ("--set", setting)]


def simulate(out, *settings, code=0, **depths):
    run(*command(out, *settings, **depths), code=code)
    return any_report(out)


@pytest.mark.parametrize("depth", [0, 1, 4])
@pytest.mark.parametrize("slowest, setting", [
    *((unit, f"ports.interval_{unit}=6") for unit in "abcd"),
    ("source", "stream.s_axis.interval=6"), ("sink", "stream.m_axis.backpressure_percent=85")])
def test_bottleneck(tmp_path, slowest, setting, depth):
    report = simulate(tmp_path, "ports.interval_a=4", "ports.interval_c=3", setting, depth=depth,
                      skip=16)
    (finding,) = findings(report, "bottleneck")
    assert finding["subject"] == slowest and "Deepen" not in finding["message"]
    assert ("accumulating" in kinds(report)) == (depth == 0 and slowest != "source")
    assert "deadlock" not in kinds(report)


def test_deadlock_from_the_simulation_and_from_its_logs(tmp_path):
    arguments = command(tmp_path / "stuck", "ports.block_b=16", depth=4)
    arguments.remove("--no-report")
    for report in run_json(*arguments, code=1), run_json("report", tmp_path / "stuck", code=1):
        (finding,) = findings(report, "deadlock")
        assert "a cannot write to skip (full, depth 4)" in finding["message"]
        assert "Deepen skip." in finding["message"]
    assert "deadlock" not in kinds(simulate(tmp_path / "deeper", "ports.block_b=16", depth=4,
                                            skip=16))


def test_watch_ends_with_a_running_simulation(tmp_path):
    with Watcher(tmp_path / "debug") as watcher:
        watcher.until(lambda line: True)
        run(*command(tmp_path, "ports.interval_c=3", "run.words=20000", "log.fifo_log_gzip=true"))
        assert_as_report(watcher.end(), tmp_path / "debug")


def test_watch_waits_for_a_graph_that_is_not_complete(tmp_path):
    run(*command(tmp_path, "run.words=20"))
    graph = tmp_path / "debug/fifo_logs/fifo_sizing/graph.csv"
    whole = graph.read_text()
    graph.write_text("fifo,from,to,width\n")
    with graph.open("r+") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        with Watcher(tmp_path / "debug", "--idle", 0.1) as watcher:
            logged = sum(log.stat().st_size for log in graph.parent.rglob("*.log"))
            read = watcher.until(lambda line: line["facts"]["bytes_read"] >= logged)["facts"]
            waiting = watcher.until(lambda line: line["facts"]["seconds"] > read["seconds"] + 0.2)
            assert "quiet" not in kinds(waiting) and waiting["facts"]["finished"] is False
            write(tmp_path / "whole.csv", whole).rename(graph)
            last = watcher.end()
    assert [row["frame"] for row in last["tables"]["frames"]] == [0, 1, 2, 3]
    assert_as_report(last, tmp_path / "debug")


@pytest.mark.parametrize("setting, lines_shown", [
    ("fifo_log_flush_cycles=100", 4), ("fifo_log_flush=3", 3), ("fifo_log_flush=0", 0)])
def test_the_flush_settings_bound_the_lag(tmp_path, setting, lines_shown):
    """The design sticks with four lines for `skip`, and the simulation goes on without end."""
    arguments = command(tmp_path, "ports.block_b=16", "run.idle_cycles=1000000000000",
                        f"log.{setting}", depth=4)
    with Watcher(tmp_path / "debug", "--idle", 0.3) as watcher, subprocess.Popen(
            [PROGRAM, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as sim:
        try:
            watcher.until_fifo("skip", words_in=lines_shown)
            line = watcher.until(lambda line: "quiet" in kinds(line))
        finally:
            sim.send_signal(signal.SIGINT)
        assert rows(line, "fifos")["skip"]["words_in"] == lines_shown
        watcher.until_fifo("skip", words_in=4)
    report = run_json("report", tmp_path)  # The logs of an interrupted run have no summary.
    assert "may be deadlocked: if it was stuck, deepen skip" in report["facts"]["headline"]
