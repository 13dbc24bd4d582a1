"""Two clocks and two widths in logs and waveforms, against a model in exact time."""
import json
import random
from fractions import Fraction

import pytest
from fifo.crossings import Clock, Crossing, Random
from support import findings, refusal, rows, run_json

# Periods, and the output's delay. The first is equal clocks, and in the next four edges coincide.
RATIOS = [(8, 8, 0), (8, "6.4", 0), (4, 40, 0), (40, 4, 0), (6, 9, 3), (8, 8, 3), (10, "10.01", 1)]
WIDTHS = [(16, 16), (8, 32), (32, 8), (24, 96), (128, 32), (64, 512), (100, 100)]
NEEDS_PINS = {"words_dropped", "full_cycles", "stall_cycles", "longest_stall", "transit_cycles"}


def seeded(seed, widths=None):
    draws = random.Random(seed)
    ratio = RATIOS[seed] if seed < len(RATIOS) else [
        Fraction(draws.randint(300, 3000), 100) for _ in range(3)]
    writing, reading, delay = map(Fraction, ratio)
    widths = widths or WIDTHS[(seed + seed // len(WIDTHS)) % len(WIDTHS)]
    per_in, per_out = (width // min(widths) for width in widths)
    fifo = Crossing((Clock(writing, 0), Clock(reading, delay % reading)), widths,
                    draws.randint(2, 12) * per_in * per_out)
    source, sink = (Random(40 * words, 1, chance=draws.choice([0.2, 0.6, 1]), draws=draws)
                    for words in (per_out, per_in))
    fifo.run(source, sink)
    return fifo.run(source, sink, writing * (len(fifo.samples[0]) + 2))


def save_log(folder, fifo, text=None):
    (writing, reading), (width, out_width) = fifo.clocks, fifo.widths
    (folder / "f.log").write_text(text or fifo.log())
    (folder / "graph.csv").write_text(
        "fifo,from,to,width,out_width,in_clock,in_mhz,out_clock,out_mhz,out_period,out_start\n"
        f"f,,,{width},{out_width},a,{float(1000 / writing.period)},"
        f"b,{float(1000 / reading.period)},"
        f"{reading.period / writing.period},{reading.first / writing.period}\n")
    return folder


def save_dump(folder, text):
    (folder / "run.vcd").write_text(text)
    return folder / "run.vcd"


def check(report, fifo, unknown=()):
    [row] = report["tables"]["fifos"]
    wanted = {key: value for key, value in fifo.figures().items() if key not in unknown}
    assert {key: row[key] for key in wanted} == pytest.approx(wanted, abs=1e-3)
    assert not [found for found in report["findings"] if found["severity"] == "error"]
    assert not findings(report, "summary_mismatch")


@pytest.mark.parametrize("seed", range(28))
def test_every_figure(tmp_path, seed):
    fifo = seeded(seed)
    check(run_json("report", save_log(tmp_path, fifo)), fifo, NEEDS_PINS)
    check(run_json("report", save_dump(tmp_path, fifo.vcd())), fifo)


@pytest.mark.parametrize("clocks", [
    "s_clk m_clk", "wclk rclk", "src_clk_i dst_clk_i", "clk rd_clk"])
def test_the_usual_names_of_the_clocks(tmp_path, clocks):
    fifo, names = seeded(1), clocks.split()
    (tmp_path / "map.ini").write_text(f"[fifo fifo]\nclock = {names[1]}\n")
    for arguments in [], ["--map", tmp_path / "map.ini"]:
        report = run_json("report", save_dump(tmp_path, fifo.vcd(names)), *arguments)
        check(report, fifo)
        row = rows(report, "fifos")["fifo"]
        assert [row["in_clock"], row["out_clock"]] == [f"fifo.{name}" for name in names]


@pytest.mark.parametrize("widths", [(16, 16), (8, 32), (32, 8), (24, 96), (128, 32)])
def test_the_order_of_the_data(tmp_path, widths):
    fifo = seeded(1, widths)
    check(run_json("report", save_dump(tmp_path, fifo.vcd(is_highest_first=True))), fifo)
    check(run_json("report", save_log(tmp_path, fifo, fifo.log(is_highest_first=True))), fifo,
          NEEDS_PINS)
    sound = fifo.word
    fifo.word = lambda side, number: sound(side, number ^ (side == 1 and number in (20, 21)))
    for path in save_dump(tmp_path, fifo.vcd()), save_log(tmp_path, fifo) / "f.log":
        assert findings(run_json("report", path), "data_mismatch")


@pytest.mark.parametrize("seed", [1, 2, 3, 9, 12])
def test_a_window_and_the_timeline(tmp_path, seed):
    fifo = seeded(seed)
    writing, cycles = fifo.clocks[0], len(fifo.samples[0])
    first, last = cycles // 4, cycles // 2
    start, end = writing.edge(first), writing.edge(last + 1)
    area = sum(max(min(left, end) - max(came, start), 0) for came, left in fifo.stays())
    for path in save_log(tmp_path, fifo) / "f.log", save_dump(tmp_path, fifo.vcd()):
        [row] = run_json("report", path, "--from", first, "--to", last)["tables"]["fifos"]
        assert [row["words_in"], row["words_out"]] == [
            sum(start <= time < end for time in fifo.times_of(side)) for side in (0, 1)]
        assert row["mean_occupancy"] == pytest.approx(float(area / (end - start)))

        run_json("report", path, "--timeline", "-o", tmp_path / "out")
        events = json.loads((tmp_path / "out" / "timeline.json").read_text())["traceEvents"]
        levels = [(event["ts"], event["args"]["words"]) for event in events if event["ph"] == "C"]
        wanted = [(0, 0)]
        for time, level in fifo.levels().items():
            wanted += [(float(time / writing.period), level)] * (level != wanted[-1][1])
        assert [level for _, level in levels] == [level for _, level in wanted]
        assert [time for time, _ in levels] == pytest.approx([time for time, _ in wanted], abs=2e-3)


def test_a_log_is_not_read_by_the_wrong_clocks(tmp_path):
    save_log(tmp_path, seeded(3), seeded(2).log())
    assert "does not come after the one above it" in refusal("report", tmp_path)
    (tmp_path / "f.log").write_text("# two clocks\n" + seeded(2).log())
    (tmp_path / "graph.csv").unlink()
    assert "no graph says how" in refusal("report", tmp_path / "f.log")


@pytest.mark.parametrize("cells, said", [
    ("a,fast,,,", "in_mhz is 'fast'"), ("a,100,b,,", "how fast the clock of its output is"),
    ("a,100,b,1/0,", "out_period is '1/0'"), ("a,100,b,-2,", "out_period is '-2'"),
    ("a,100,b,1/99999999,", "beyond the limits"), (",,,,12", "out_width is '12'")])
def test_a_graph_with_bad_sides(tmp_path, cells, said):
    save_log(tmp_path, seeded(0))
    (tmp_path / "graph.csv").write_text(
        f"fifo,from,to,width,in_clock,in_mhz,out_clock,out_period,out_width\nf,,,8,{cells}\n")
    message = refusal("report", tmp_path)
    assert "graph.csv:2" in message and said in message
