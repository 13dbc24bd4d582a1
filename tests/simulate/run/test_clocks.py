"""Several clocks under the harness, against a model in exact time and a bench's own counters."""
import math
import random
import subprocess
from fractions import Fraction

import pytest
from fifo.crossings import Clock, Crossing, Paced
from simulation import DESIGNS, VERBOSE, configure, configure_source, events, logs, settings
from support import findings, refusal, rows, run_json

pytestmark = pytest.mark.once

LANES = {"same": ((16, 16), 8), "widening": ((24, 96), 16), "narrowing": ((128, 32), 32)}
# The main clock, rx_clk and tx_clk in MHz, and the phases of the last two.
CLOCKS = [("100", "100", "100", 0, 0), ("100", "125", "156.25", 0, 0), ("250", "250", "25", 0, 0),
          ("50", "30", "300", 0, 0), ("100", "100", "100", 90, 270),
          ("125", "125", "125.0125", 0, 1), ("322.265625", "156.25", "390.625", 45, 45)]
FRAMES = 3


def lanes(folder, text):
    return configure(folder, "crossing_lanes", f"[fifo crossing_fifo]\n{text}")


def seeded(seed):
    """A configuration's text, the main clock, and each lane's model after the run."""
    draws = random.Random(seed)
    *rates, rx_phase, tx_phase = CLOCKS[seed] if seed < len(CLOCKS) else (
        *(str(draws.randint(30000, 300000) / 1000) for _ in range(3)), *draws.sample(range(360), 2))
    text, clocks, runs = f"[run]\nframes = {FRAMES}\n", [], {}
    for name, mhz, phase in zip(("clk", "rx_clk", "tx_clk"), rates, (0, rx_phase, tx_phase)):
        text += f"[clock {name}]\nmhz = {mhz}\nphase = {phase}\n"
        period = 1000 / Fraction(mhz)
        clocks.append(Clock(period, period * (phase or 360) / 360))
    for lane, (widths, depth) in LANES.items():
        streams = []
        for end, width in zip("sm", widths):
            pacing = {"start": draws.randint(40, 60), "interval": draws.choice([1, 1, 2, 5]),
                      "frame_gap": draws.choice([0, 30])}
            streams.append(Paced(12 * max(widths) // width, FRAMES, **pacing))
            text += f"[stream {lane}_{end}]\nwords = {streams[-1].frame_words}\n"
            text += "".join(f"{key} = {value}\n" for key, value in pacing.items())
        runs[lane] = Crossing(tuple(clocks[1:]), widths, depth).run(*streams), streams
    end = max(fifo.times_of(1)[-1] for fifo, _ in runs.values())
    return text, clocks[0], {lane: fifo.run(*streams, end)
                             for lane, (fifo, streams) in runs.items()}


def figures_of(report):
    return {(table, name, key): value for table in ("fifos", "units")
            for name, row in rows(report, table).items() for key, value in row.items()}


@pytest.mark.parametrize("seed", range(12))
def test_every_figure_and_every_transfer(tmp_path, seed):
    text, main, models = seeded(seed)
    config = lanes(tmp_path, text)
    report = run_json("sim", config, "-o", tmp_path / "out", *VERBOSE)
    written = logs(tmp_path / "out", "stitched_ip_rtlsim")
    counted = rows(run_json("sim", config, "-o", tmp_path / "plain"), "fifos")
    for lane, model in models.items():
        for side in 0, 1:
            assert [cycle for _, cycle in events(written[lane], side)] == model.cycles_of(side)
        row, wanted = rows(report, "fifos")[lane], model.figures(math.inf)
        assert {key: row[key] for key in wanted} == pytest.approx(wanted, abs=1e-3), lane
        assert (row["in_clock"], row["out_clock"]) == ("rx_clk", "tx_clk")
        for key in "words_in", "words_out", "max_occupancy", "depth", "full_cycles":
            assert counted[lane][key] == wanted[key]
    last = max(model.times_of(1)[-1] for model in models.values())
    assert report["facts"]["cycles"] == math.ceil(last / main.period)
    assert not [found for found in report["findings"] if found["severity"] == "error"]
    assert figures_of(run_json("report", tmp_path / "out")) == figures_of(report)


def test_clocks_do_not_drift(tmp_path):
    """A third of 100 MHz has no period in picoseconds, and must still meet each third edge."""
    config = lanes(tmp_path, "[clock clk]\nmhz = 100\n[clock rx_clk]\nmultiple = 1/3\n"
                   "[clock tx_clk]\nmultiple = 7/3\n[run]\nwords = 4\nframes = 2\n[stream *_s]\n"
                   "frame_gap = 30000\n[stream same_m]\nwords = 4\n[stream widening_m]\nwords = 1\n"
                   "[stream narrowing_m]\nwords = 16\n")
    row = rows(run_json("sim", config, "-o", tmp_path / "out", *VERBOSE), "fifos")["same"]
    assert row["latency_min_ns"] == row["latency_max_ns"] == pytest.approx(3 * 30 / 7, abs=1e-3)


@pytest.mark.parametrize("text, said", [
    ("[clock rx_clk]\nmhz = 100\n[clock tx_clk]\nmultiple = 2", "add 'mhz' under [clock clk]"),
    ("[clock rx_clk]\nphase = 90\n[clock tx_clk]\nmultiple = 2", "say how fast rx_clk is"),
    ("[clock rx_clk]\nmultiple = 1/0", "write a number from 0.001 to 1000"),
    ("[clock rx_clk]\nmultiple = 1\nmhz = 5\n[clock tx_clk]\nmultiple = 1",
     "both mhz and multiple"),
    ("[clock clk]\nphase = 9\n[clock rx_clk]\nmultiple = 1\n[clock tx_clk]\nmultiple = 1",
     "clk is the main clock"),
    ("[clock rx_clk]\nmultiple = 1\n[clock tx_clk]\nmultiple = 1\n[stream same_m]\nclock = tx_ckl",
     "tx_clk")])
def test_clocks_that_cannot_be_run(tmp_path, text, said):
    assert said in refusal("sim", lanes(tmp_path, text), "-o", tmp_path / "out")


def chain(folder, mhz, early=1, late=1, stops=0, text=""):
    return configure(
        folder, "crossing_chain",
        f"[fifo crossing_fifo]\n[clock clk]\nmhz = 100\n[clock tx_clk]\nmhz = {mhz}\n[ports]\n"
        f"early_interval = {early}\nlate_interval = {late}\nlate_stops = {stops}\n"
        f"[run]\nwords = 200\nidle_cycles = 700\n[stream m]\nwords = run.words\n{text}")


@pytest.mark.parametrize("stream, given, registered", [("m", "clk", "tx_clk"),
                                                       ("s", "tx_clk", "clk")])
def test_a_clock_that_the_rtl_contradicts_is_refused(tmp_path, stream, given, registered):
    said = refusal("sim", chain(tmp_path, 40), "-o", tmp_path / "out",
                   *settings(f"stream.{stream}.clock={given}"))
    assert f"of {stream} on {registered}, and not on {given}" in said


def test_a_wrong_clock_that_shares_its_edges_is_refused_after_a_run(tmp_path):
    config = chain(tmp_path, 200, text="clock = clk\nstart = 50\n[clock tx_clk]\nphase = 0")
    assert "of m on tx_clk, and not on clk" in refusal("sim", config, "-o", tmp_path / "out")


# In cycles, `late` looks slower in the second, and `early` in the third.
@pytest.mark.parametrize("mhz, early, late, limit, nanoseconds", [
    (40, 1, 1, "tx_clk", 25), (400, 2, 5, "early", 20), (25, 5, 2, "late", 80)])
def test_the_bottleneck_is_found_in_time(tmp_path, mhz, early, late, limit, nanoseconds):
    report = run_json("sim", chain(tmp_path, mhz, early, late), "-o", tmp_path / "out", *VERBOSE)
    assert report["facts"]["verified"] and report["facts"]["bottleneck"] == limit
    assert report["facts"]["frame_interval_us"] == pytest.approx(200 * nanoseconds / 1000)
    units = rows(report, "units")
    assert [units[name]["clock"] for name in ("early", "late")] == ["clk", "tx_clk"]
    assert units["late"]["interval"] == pytest.approx(nanoseconds * mhz / 1000, rel=0.01)
    assert units["early" if limit == "early" else "late"]["working"] > 0.98
    for command in "report", "watch":
        again = run_json(command, tmp_path / "out" / "debug" / "fifo_logs" / "fifo_sizing")
        assert figures_of(again) == figures_of(report)
        for fact in "bottleneck", "frame_latency", "frame_interval_us":
            assert again["facts"][fact] == report["facts"][fact]


def test_a_clock_that_is_nearly_used_up_is_not_the_limit(tmp_path):
    """A frame comes in every 530 cycles, and crosses in 500."""
    config = chain(tmp_path, 40, text="[stream s]\nframe_gap = 330")
    facts = run_json("sim", config, "-o", tmp_path / "out", *VERBOSE)["facts"]
    assert facts["frame_interval"] == 530 and facts["bottleneck"] == "source"


def test_a_source_that_is_refused_is_not_the_limit(tmp_path):
    """It sends in every cycle, and `early` takes a word in every third."""
    (tmp_path / "depths.csv").write_text("fifo,depth\nfront,60\nback,4\n")
    config = chain(tmp_path, 100, early=3, text="[stream s]\nstallable = false")
    report = run_json("sim", config, "-o", tmp_path / "out", *VERBOSE,
                      "--depths", tmp_path / "depths.csv", code=1)
    assert findings(report, "source_refused") and report["facts"]["bottleneck"] == "early"


def test_a_fifo_that_is_full_only_to_its_writer_is_not_said_to_hold_all(tmp_path):
    """The writer refills an entry only once it has seen the read, when the next has come too."""
    report = run_json("sim", chain(tmp_path, 70), "-o", tmp_path / "out", *VERBOSE)
    peak = rows(report, "fifos")["crossing"]["max_occupancy"]
    assert peak < 16
    assert f"at most {peak} of its 16 entries" in findings(report, "ran_full")[0]["message"]


def test_a_graph_of_the_users_keeps_the_clocks_of_the_run(tmp_path):
    report = run_json("sim", chain(tmp_path, 70), "-o", tmp_path / "out", *VERBOSE,
                      *settings("run.verify=false", "log.writer=fwrite"))
    (tmp_path / "own.csv").write_text("fifo,from,to\nfront,,a\ncrossing,a,b\nback,b,\n")
    again = run_json("report", tmp_path / "out", "--graph", tmp_path / "own.csv")
    assert rows(again, "fifos") == rows(report, "fifos")


def test_a_slow_clock_is_no_deadlock_and_a_stop_is_one(tmp_path):
    slow = run_json("sim", chain(tmp_path, 0.1), "-o", tmp_path / "out", *VERBOSE,
                    *settings("run.words=4", "run.frames=2"))
    assert slow["facts"]["verified"] and rows(slow, "streams")["m"]["words"] == 8
    (tmp_path / "depths.csv").write_text("fifo,depth\nfront,4\nback,4\n")
    stuck = run_json("sim", chain(tmp_path, 10, stops=50), "-o", tmp_path / "out", *VERBOSE,
                     "--depths", tmp_path / "depths.csv", code=1)
    again = run_json("report", tmp_path / "out", code=1)
    assert 500 < stuck["facts"]["deadlock_cycle"] == again["facts"]["deadlock_cycle"] < 600
    assert "why late does not read crossing" in findings(again, "deadlock")[0]["message"]


def test_a_gauge_that_borrows_the_model_of_vitis_has_no_files_for_it(tmp_path):
    config = chain(tmp_path, 100, text="[run]\nphases = 1\n[gauge *]\nmodel = vitis")
    assert "Vitis" not in run_json("minimize", config, "-o", tmp_path / "out")["facts"]["headline"]
    assert (tmp_path / "out/depths.csv").exists()
    assert not (tmp_path / "out/stream_depths.tcl").exists()


def test_clocks_that_the_design_divides_keep_their_own_names(tmp_path):
    config = configure_source(tmp_path, (DESIGNS / "crossing_fifo.sv").read_text() + """
module top(input clk, rst, in_valid, out_ready, input [7:0] in_data,
           output in_ready, out_valid, output [7:0] out_data);
  logic [1:0] count = 0;
  always @(posedge clk) count <= count + 1;
  wire half = count[0], quarter = count[1];
  wire [7:0] a, b;
  wire av, ar, bv, br;
  crossing_fifo first(clk, rst, half, rst, in_data, in_valid, in_ready, a, av, ar);
  crossing_fifo second(half, rst, quarter, rst, a, av, ar, b, bv, br);
  crossing_fifo third(quarter, rst, clk, rst, b, bv, br, out_data, out_valid, out_ready);
endmodule
""", "[fifo crossing_fifo]\n[run]\nwords = 100\n[stream out]\nwords = 100")
    report = run_json("sim", config, "-o", tmp_path / "out", *VERBOSE)
    second = rows(report, "fifos")["second"]
    assert (second["in_clock"], second["out_clock"]) == ("half", "quarter")
    assert report["facts"]["bottleneck"] == "quarter" and report["facts"]["frame_interval"] == 400


def in_icarus(folder, parameters):
    (folder / "dump.sv").write_text('module dump; initial begin $dumpfile("run.vcd");'
                                    " $dumpvars(0, crossing_bench); end endmodule")
    subprocess.run(["iverilog", "-g2012", "-y", DESIGNS, "-Y", ".sv", "-o", "bench",
                    *(f"-Pcrossing_bench.{parameter}" for parameter in parameters.split()),
                    DESIGNS / "crossing_bench.sv", "dump.sv"], cwd=folder, check=True,
                   capture_output=True)
    said = subprocess.run(["vvp", "bench"], cwd=folder, check=True, capture_output=True, text=True)
    fields = (word.partition("=") for word in said.stdout.split())
    return {key: int(value) for key, _, value in fields if value}


@pytest.mark.parametrize("parameters", [
    "", "RD_PS=8000 RD_DELAY_PS=1500", "RD_PS=800", "WR_PS=2002"])
def test_against_the_counters_of_a_bench_in_icarus(tmp_path, parameters):
    counted = in_icarus(tmp_path, parameters)
    dumped = rows(run_json("report", tmp_path / "run.vcd"), "fifos")["fifo"]
    assert len(counted) == 6 and {key: dumped[key] for key in counted} == counted
    assert dumped["resets"] == 1 and dumped["words_dropped"] == 0
    if not parameters:
        config = configure(tmp_path, "crossing_bench", "[fifo crossing_fifo]")
        probed = run_json("sim", config, "-o", tmp_path / "out", *VERBOSE)
        for key in *counted, "resets", "depth", "mean_occupancy", "latency_mean", "empty_cycles":
            assert rows(probed, "fifos")["fifo"][key] == pytest.approx(dumped[key]), key
        assert figures_of(run_json("report", tmp_path / "out")) == figures_of(probed)


def least_depth(periods, degrees):
    """At which the model refuses no word of a burst of 40."""
    for depth in range(1, 41):
        writing, reading = periods
        clocks = Clock(writing, writing), Clock(reading, reading * (degrees or 360) / 360)
        fifo = Crossing(clocks, (8, 8), depth).run(Paced(40, 1, start=5), Paced(40, 1))
        if (True, False) not in fifo.samples[0]:
            return depth


@pytest.mark.parametrize("text, runs, depth", [
    ("phase = 91", [(100, 91)], 5),
    ("", [(100, degrees) for degrees in (91, 0, 181, 271)], 6),
    ("[stimulus slow]\nclock.rd_clk.mhz = 90",
     [(mhz, degrees) for mhz in (100, 90) for degrees in (0, 91, 181, 271)], 9)],
    ids=["one phase", "unrelated", "two frequencies"])
def test_a_depth_holds_at_every_phase_and_frequency(tmp_path, text, runs, depth):
    config = configure(
        tmp_path, "crossing_fifo",
        "parameters = WAKES=5\n[fifo crossing_fifo]\n[run]\nwords = 40\nframes = 2\n[stream in]\n"
        "stallable = false\nframe_gap = 60\n[stream out]\nwords = 40\n"
        f"[clock wr_clk]\nmhz = 100\n[clock rd_clk]\nmhz = 100\n{text}")
    assert depth == max(least_depth((Fraction(10), Fraction(1000, mhz)), degrees)
                        for mhz, degrees in runs)
    report = run_json("minimize", config, "-o", tmp_path / "out")
    assert report["facts"]["verified"] and report["facts"]["rebuilt"]
    # Between unrelated clocks, it also has room for what comes in one more cycle of each.
    margin = 0 if "phase" in text else 1 + max(math.ceil(100 / mhz) for mhz, _ in runs)
    assert [edit["new"] for edit in report["tables"]["edits"]] == [depth + margin]
    assert (rows(report, "depths", "fifo")["crossing_fifo"]["reason"] == "metastability") == (
        margin > 0)
    assert {row["stimulus"] for row in report["tables"]["traffic"] if row["kind"] != "tie"} == (
        {"seed 1", "slow, seed 1"} if "slow" in text else {None})
    assert ("apart from the margin" in report["facts"]["headline"]) == (margin > 0)
    if text:
        return

    def edits(assignment):
        again = run_json("minimize", config, "-o", tmp_path / "out", "--set", assignment)
        return [edit["new"] for edit in again["tables"]["edits"] if edit["new"] != edit["old"]]

    assert edits(f"gauge.*.min_depth={depth}") == [depth + margin]
    assert edits("clock.rd_clk.mhz=100 guess") == []


@pytest.mark.once
def test_where_a_crossing_gets_no_whole_margin(tmp_path):
    """At equal frequencies, the margin is one word for each clock."""
    depth = max(least_depth((Fraction(10), Fraction(10)), degrees) for degrees in (0, 91, 181, 271))
    config = configure(
        tmp_path, "crossing_fifo",
        "parameters = WAKES=5\n[fifo crossing_fifo]\n[run]\nwords = 40\nframes = 2\n"
        "stress = false\n[stream in]\nstallable = false\nframe_gap = 60\n[stream out]\n"
        "words = 40\n[clock wr_clk]\nmhz = 100\n[clock rd_clk]\nmhz = 100")

    def answer(*options):
        report = run_json("minimize", config, "-o", tmp_path / "out", *options)
        return rows(report, "depths", "fifo")["crossing_fifo"]["depth"], report

    assert answer()[0] == depth + 2
    assert answer("--set", "stream.in.stallable=true")[0] <= depth
    assert answer("--set", f"gauge.crossing_fifo.depth={depth}")[0] == depth
    capped, report = answer("--set", f"design.parameters=WAKES=5 DEPTH={depth + 1}")
    assert capped == depth + 1
    assert f"metastability takes {depth + 2}" in findings(report, "left_as_written")[0]["message"]
