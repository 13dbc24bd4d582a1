"""Findings on modelled designs whose answer is known by construction, and the advice in them."""
import re

import pytest
from fifo.dataflow import Design, Unit
from fifo.designs import SHAPES, build, plan, traffic
from fifo.logs import events_of, kinds, served, verbose_log, write
from pytest import approx
from support import findings, rows, run_json


def subjects(report, kind):
    return [finding["subject"] for finding in findings(report, kind)]


def message(report, kind):
    (finding,) = findings(report, kind)
    return finding["message"]


def to_deepen(report, kind):
    advice = re.search(r"Deepen [^.:]*", message(report, kind))
    return re.findall(r"\w+_\w+", advice[0]) if advice else []


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("depth, latency, is_random", [
    (0, 1, False), (0, 3, False), (0, 1, True), (1, 1, False), (2, 1, False), (16, 3, True)])
def test_the_slowest_part_in_every_position(tmp_path, shape, depth, latency, is_random):
    for slowest in traffic(shape):
        units = plan(shape, slowest, depth + latency, 96 + 96 * is_random, is_random)
        design = build(shape, units, depth, latency)
        report = design.report(tmp_path)
        assert design.is_drained() and not {"deadlock", "left_over"} & set(kinds(report))
        if subjects(report, "bottleneck") != [slowest.rstrip("2")]:
            # A depth of 1 halves a FIFO's rate, which can make it as slow as the slowest part.
            assert depth == 1 and "flowgauge minimize" in message(report, "bottleneck"), slowest


def test_the_bottleneck_is_not_behind_the_fullest_fifo(tmp_path):
    def chain(a, c):
        return Design("source a b c sink", source=Unit(words=300), a=Unit(a), c=Unit(c)).run()

    report = chain(4, 5).report(tmp_path)
    peaks = {name: row["max_occupancy"] for name, row in rows(report, "fifos").items()}
    assert peaks["source_a"] == approx(300 * 3 / 4, abs=2) and peaks["b_c"] == approx(60, abs=2)
    assert subjects(report, "bottleneck") == ["c"]
    assert chain(4, 4).moved_until < 0.85 * chain(4, 5).moved_until < chain(1, 5).moved_until
    assert rows(report, "units")["c"]["interval"] == 5


def test_a_long_latency_is_no_bottleneck(tmp_path):
    report = Design("source a b sink", source=Unit(words=500), a=Unit(latency=90),
                    b=Unit(2)).run().report(tmp_path)
    assert subjects(report, "bottleneck") == ["b"] and rows(report, "units")["a"]["latency"] == 90


def test_a_unit_that_keeps_its_backlog_inside(tmp_path):
    report = Design("source a b sink", source=Unit(words=300), b=Unit(2),
                    a=Unit(write_interval=4, room=1000)).run().report(tmp_path)
    assert subjects(report, "bottleneck") == ["a"]


def test_a_window_has_its_own_bottleneck(tmp_path):
    design = Design("source a b sink, source2 c sink2", source=Unit(words=100), a=Unit(4),
                    source2=Unit(words=400, burst=1, pause=1), c=Unit(3)).run()
    assert subjects(design.report(tmp_path, "--from", 500), "bottleneck") == ["c"]


@pytest.mark.parametrize("paths, depth, latency, units, shallow", [
    ("source a b d sink, a d", 4, 1, dict(b=Unit(latency=20)), "a_d"),
    ("source a b sink", 4, 1, dict(a=Unit(burst=32, pause=32), b=Unit(2)), "a_b"),
    ("source a sink", 1, 1, {}, "source_a"), ("source a sink", 2, 3, {}, "source_a")], ids=range(4))
def test_a_depth_that_costs_speed(tmp_path, paths, depth, latency, units, shallow):
    units = dict(units, source=Unit(words=400))
    design = Design(paths, depth, latency, **units).run()
    report = design.report(tmp_path)
    named = to_deepen(report, "bottleneck")
    assert named[0] == shallow and shallow in report["facts"]["headline"]
    deeper = Design(paths, depth, latency, dict.fromkeys(named, 64), **units).run()
    assert deeper.moved_until < 0.8 * design.moved_until
    assert to_deepen(deeper.report(tmp_path), "bottleneck") == []


@pytest.mark.parametrize("depth", [1, 2, 8])
def test_a_full_fifo_before_a_slow_unit_is_not_shallow(tmp_path, depth):
    report = Design("source a b c sink", depth, source=Unit(words=200),
                    b=Unit(3)).run().report(tmp_path)
    assert kinds(report) == ["bottleneck"] and to_deepen(report, "bottleneck") == []
    assert subjects(report, "bottleneck") == ["b"]
    assert rows(report, "fifos")["a_b"]["full_cycles"] > 350


def test_bounded_logs_with_no_depths_show_where_words_queue(tmp_path):
    design = Design("source a b sink", 2, source=Unit(words=1500), b=Unit(3)).run()
    assert subjects(design.report(tmp_path, shows_depths=False), "bottleneck") == ["b"]


def test_bounded_logs_with_no_depths_and_no_queue_get_a_hint(tmp_path):
    design = Design("source a b sink", 1, source=Unit(words=1500), b=Unit(3)).run()
    assert "column 'depth'" in message(design.report(tmp_path, shows_depths=False), "bottleneck")


def test_a_bursty_source_gets_none(tmp_path):
    report = Design("source a sink", source=Unit(words=512, burst=128, pause=300),
                    a=Unit(2)).run(idle=400).report(tmp_path)
    assert subjects(report, "bottleneck") == ["source"]
    assert "depth" not in message(report, "bottleneck")


def report_of(tmp_path, events):
    return run_json("report", write(tmp_path / "f.log", verbose_log(events, events[-1][0] + 1)))


def bursts(count, period, words=64):
    return [period * burst + word for burst in range(count) for word in range(words)]


@pytest.mark.parametrize("entries, interval, rate", [
    (range(1000), 2, 1 / 2), (range(0, 40000, 20), 21, 1 / 20 - 1 / 21),
    (range(64), 5000, 1), (bursts(3, 128), 4, None), (bursts(8, 200), 4, 64 / 200 - 1 / 4),
    (bursts(100, 250), 4, 64 / 250 - 1 / 4), (range(9000, 9500), 2, 1 / 2)], ids=range(7))
def test_fill_that_grows(tmp_path, entries, interval, rate):
    text = message(report_of(tmp_path, served(entries, interval)), "accumulating")
    assert "Do not use this peak" in text
    assert not rate or float(re.search(r"by (\S+) words", text)[1]) == approx(rate, rel=0.1)


@pytest.mark.parametrize("events", [
    *(served(bursts(count, period), 4) for count in (2, 3, 4, 9) for period in (256, 300, 2000)),
    events_of(range(1000), range(200, 1200)), served(range(1000), 1), served(range(6), 9)],
    ids=range(15))
def test_fill_that_is_level(tmp_path, events):
    assert kinds(report_of(tmp_path, events)) == []


@pytest.mark.parametrize("shape", SHAPES)
def test_accumulating_means_that_a_longer_run_has_a_higher_peak(tmp_path, shape):
    for slowest in "source", "b", "d":
        short, long = (build(shape, plan(shape, slowest, 0, words)).report(tmp_path)
                       for words in (128, 384))
        peaks = {name: row["max_occupancy"] for name, row in rows(short, "fifos").items()}
        growing = {name for name, row in rows(long, "fifos").items()
                   if row["max_occupancy"] > 2 * peaks[name] >= 16}
        assert set(subjects(long, "accumulating")) == growing
        assert {*subjects(short, "accumulating"), *subjects(short, "not_steady")} <= growing


def test_a_late_peak_is_not_steady(tmp_path):
    entries = [*bursts(7, 500, 8), *range(3500, 3564)]
    assert kinds(report_of(tmp_path, served(entries, 4))) == ["not_steady"]


@pytest.mark.parametrize("words, expected", [(4, ["b_sink"]), (400, [])])
def test_a_run_that_hardly_fills_the_pipeline(tmp_path, words, expected):
    design = Design("source a b sink", source=Unit(words=words), a=Unit(latency=50)).run()
    assert subjects(design.report(tmp_path), "not_steady") == expected


def test_left_over_and_never_used(tmp_path):
    design = Design("source a b sink, source2 b, a sink2", source=Unit(words=30),
                    source2=Unit(words=25), a=Unit(write_turns=(0,))).run()
    report = design.report(tmp_path)
    assert subjects(report, "left_over") == ["a_b"] and "5 words" in message(report, "left_over")
    assert subjects(report, "never_used") == ["a_sink2"] and report["code"] == 0
    assert not {"left_over", "never_used"} & set(kinds(design.report(tmp_path, "--to", 10)))


BLOCKS = dict(source=Unit(words=64), b=Unit(takes=16, gives=16))
LOOP = plan("loop", "b", 0, 64)


@pytest.mark.parametrize("depth, latency", [(1, 1), (2, 1), (3, 3)])
@pytest.mark.parametrize("paths, units, shallow", [
    ("source a b c d sink, a d", BLOCKS, ["a_d"]), ("source a b d sink, a c d", BLOCKS, ["c_d"]),
    ("source a c b e sink, c e, a e", BLOCKS, ["c_e", "a_e"]), (SHAPES["loop"], LOOP, ["d_a"])],
    ids=range(4))
def test_deadlock(tmp_path, paths, units, shallow, depth, latency):
    design = Design(paths, depth, latency, **units).run()
    report = design.report(tmp_path)
    assert not design.is_drained() and report["code"] == 1 and kinds(report) == ["deadlock"]
    assert report["facts"]["deadlock_cycle"] == design.moved_until - 1
    assert to_deepen(report, "deadlock") == shallow
    assert Design(paths, depth, latency, dict.fromkeys(shallow, 64), **units).run().is_drained()


def test_a_reader_that_stops_is_no_matter_of_depth(tmp_path):
    design = Design("source a b sink", 2, source=Unit(words=99), b=Unit(burst=20, pause=10**6))
    text = message(design.run(idle=2000).report(tmp_path), "deadlock")
    assert "why b does not read a_b" in text and "Deepen" not in text


@pytest.mark.parametrize("interval", [10, 50, 200])
def test_a_slow_design_is_no_deadlock_wherever_it_stops(tmp_path, interval):
    design = Design("source a b d sink, a d", 2, source=Unit(words=999),
                    b=Unit(interval, latency=9))
    for stop in range(30, 1500, 97):
        report = design.run(idle=10**6, stop=stop).report(tmp_path)
        assert "deadlock" not in kinds(report) and report["code"] == 0


def test_a_window_that_ends_in_a_pause_is_no_deadlock(tmp_path):
    design = Design("source a sink", 2, source=Unit(words=30), a=Unit(burst=20, pause=3000))
    assert "deadlock" not in kinds(design.run(idle=4000).report(tmp_path, "--to", 2500))


def test_a_stuck_design_with_no_depths_gets_a_hint(tmp_path):
    report = Design("source a b d sink, a d", 4, **BLOCKS).run().report(tmp_path,
                                                                        shows_depths=False)
    assert "may be stuck" in findings(report, "left_over")[0]["message"]
