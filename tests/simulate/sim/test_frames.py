"""Frames at the ports. In frame_filter, word n comes in cycle n and can leave in n + 3."""
import pytest

from simulation import VERBOSE, configure, configure_source, settings, small_graph
from support import refusal, rows, run_json

COUNTED = settings("stream.out.words=10")


def frame_filter(folder, drop=0, has_last=0, longer_reset=0):
    return configure(folder, "frame_filter", f"[ports]\ndrop = {drop}\nhas_last = {has_last}\n"
                     f"longer_reset = {longer_reset}\n"
                     "[run]\nwords = 10\nframes = 4\nidle_cycles = 50\n")


def sim(folder, *arguments, **ports):
    return run_json("sim", frame_filter(folder, **ports), "-o", folder / "out", *arguments)


def figures(report, suffix=""):
    return report["facts"][f"frame_latency{suffix}"], report["facts"][f"frame_interval{suffix}"]


def paced_frame(number):
    """Where the sink takes a word in every second cycle."""
    last_out = 3 + 2 * (10 * number + 9)
    return {"frame": number, "first_in": 10 * number, "last_in": 10 * number + 9,
            "first_out": last_out - 18, "last_out": last_out,
            "latency": last_out - 10 * number + 1, "interval": 20 if number else None}


@pytest.mark.parametrize("counted, has_last, note", [
    (COUNTED, 0, None), ([], 1, "from its tlast"), ([], 0, "of equal length")])
def test_frames_need_no_logs(tmp_path, counted, has_last, note):
    report = sim(tmp_path, *counted, *settings("stream.out.interval=2", "clock.clk.mhz=62.5"),
                 has_last=has_last)
    facts = report["facts"]
    assert report["tables"]["frames"] == [paced_frame(number) for number in range(4)]
    assert figures(report) == (22, 20) and facts["frames_inferred"] == bool(note)
    assert note in facts["notes"] if note else "inferred" not in facts["notes"]
    assert (*figures(report, "_us"), facts["frames_per_second"]) == (0.352, 0.32, 3125000)


@pytest.mark.parametrize("counted", [settings("stream.out.words=1"), []])
def test_a_million_frames_give_a_thousand_rows(tmp_path, counted):
    report = sim(tmp_path, *counted,
                 *settings("run.words=1", "run.frames=1000000", "run.verify=false"))
    frames = report["tables"]["frames"]
    assert [(row["frame"], row["last_out"], row["latency"]) for row in frames] == [
        (number, number + 3, 4) for number in (*range(500), *range(2000, 1000000, 2000), 999999)]
    assert figures(report) == (4, 1)


@pytest.mark.parametrize("gap", [0, 7])
def test_packets_of_mixed_length_get_the_mean_of_all(tmp_path, gap):
    report = sim(tmp_path, *settings("stream.in.packet_words=102 10 10 10",
                                     f"stream.in.frame_gap={gap}"), has_last=1)
    assert report["facts"]["frame_interval"] == (102 + 3 * 10) / 4 + gap


def test_tlast_wins_over_words_that_divide_by_chance(tmp_path):
    report = sim(tmp_path, *VERBOSE, drop=4, has_last=1)
    assert [(row["first_out"], row["last_out"]) for row in report["tables"]["frames"]] == [
        (7, 12), (13, 22), (23, 32), (33, 42)]
    assert run_json("report", tmp_path / "out")["facts"]["frame_latency"] is None


@pytest.mark.parametrize("drop, has_last", [(3, 0), (20, 1)], ids=["uneven", "lost packets"])
def test_frames_that_nothing_shows_get_no_figure(tmp_path, drop, has_last):
    report = sim(tmp_path, drop=drop, has_last=has_last)
    assert figures(report) == (None, None) and "frames" not in report["tables"]
    assert "[stream out]" in report["facts"]["notes"]


def test_too_few_words_in_the_settings_get_no_figure(tmp_path):
    report = run_json("sim", frame_filter(tmp_path), "-o", tmp_path / "out",
                      *settings("stream.out.words=5"), code=1)
    assert figures(report) == (None, None)


@pytest.mark.parametrize("longer_reset", [0, 6])
def test_logs_leave_out_the_logic_before_the_first_fifo(tmp_path, longer_reset):
    report = sim(tmp_path, *COUNTED, *VERBOSE, longer_reset=longer_reset)
    assert [(row["name"], row["cycles"], row["basis"])
            for row in report["tables"]["latency_path"] if row["path"] == "frame 3"] == [
        ("before a", 11, "remainder"), ("a", 1, "exact"), ("filter", 0, "in order"),
        ("b", 1, "exact")]
    logged = run_json("report", tmp_path / "out")
    assert (figures(report), figures(logged)) == ((13, 10), (12, 10))
    assert "the time in register" in logged["facts"]["notes"]
    slower = sim(tmp_path, *COUNTED, *settings("stream.out.interval=2"),
                 "--baseline", tmp_path / "out")
    assert [(row["baseline"], row["cycles"]) for row in slower["tables"]["frame_changes"]] == [
        (13, 22), (10, 20)]


def test_a_frame_starts_on_the_earliest_input(tmp_path):
    config = small_graph(tmp_path, "two", "[stream b]\nstart = 500\n[stream out]\nwords = 24\n")
    first = rows(run_json("sim", config, "-o", tmp_path / "out"), "frames", "frame")[0]
    assert (first["first_in"], first["last_in"], first["last_out"]) == (0, 523, 524)


@pytest.mark.once
def test_a_design_that_drives_itself_has_the_frames_of_its_graph(tmp_path):
    """A word enters in every fourth cycle, and spends one in each FIFO."""
    (tmp_path / "graph.csv").write_text("fifo,from,to,frame_words\na,,pass,5\nb,pass,,5\n")
    config = configure_source(tmp_path, """module top(input clk, rst);
      logic [7:0] cycle, word;
      wire valid, ready;
      always @(posedge clk) cycle <= rst ? 0 : cycle + 1;
      always @(posedge clk) if (!rst && cycle == 90) $finish;
      stream_fifo #(.WIDTH(8), .NAME("a")) a(clk, rst, cycle, cycle % 4 == 0 && cycle < 60, ,
                                             word, valid, ready);
      stream_fifo #(.WIDTH(8), .NAME("b")) b(clk, rst, word, valid, ready, , , 1'b1);
    endmodule""", "graph = graph.csv")
    assert figures(run_json("sim", config, "-o", tmp_path / "out", *VERBOSE)) == (4 * 4 + 3, 20)


def test_minimize_shows_before_and_after(tmp_path):
    """FIFOs of depth 1 pass a word in every second cycle."""
    report = run_json("minimize", frame_filter(tmp_path), "-o", tmp_path / "out", *COUNTED,
                      "--slack", "any")
    assert (figures(report, "_unbounded"), figures(report)) == ((13, 10), (22, 20))


@pytest.mark.parametrize("setting, message", [
    ("clock.clk.mhz=100MHz", "with no unit"), ("clock.clk.mhz=0", "from 0.001"),
    ("clock.has_last.mhz=100", "not a free input"), ("clock.clock.mhz=100", "clock")])
def test_a_bad_frequency_is_refused(tmp_path, setting, message):
    assert message in refusal("sim", frame_filter(tmp_path), "-o", tmp_path / "out",
                              *settings(setting))


@pytest.mark.once
def test_keeping_the_interval_sees_a_fraction_of_a_cycle(tmp_path):
    """A FIFO of latency 4 passes `depth` words in 5 cycles, so one a cycle takes 5 entries."""
    config = configure_source(tmp_path, """
      module top(input clk, rst, in_tvalid, out_tready, input [7:0] in_tdata,
                 output in_tready, out_tvalid, output [7:0] out_tdata);
        stream_fifo #(.DEPTH(16), .LATENCY(4)) q(clk, rst, in_tdata, in_tvalid, in_tready,
                                                 out_tdata, out_tvalid, out_tready);
      endmodule""", "[run]\nwords = 1\nframes = 62\nidle_cycles = 50\n[stream out]\nwords = 1\n")
    report = run_json("minimize", config, "--keep", "interval", cwd=tmp_path)
    assert rows(report, "depths", "fifo")["q"]["depth"] == 5
