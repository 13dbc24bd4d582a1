"""Every form of log, folder and name that `report` reads, and those that it refuses."""
import csv
import gzip
import json

import pytest
from fifo.logs import SMALL, SMALL_EVENTS, event_lines, events_of, kinds, names, served, summary
from fifo.logs import verbose_log, write, write_graph
from pytest import approx
from support import findings, refusal, rows, run, run_json, sample

LINES = "a 0 0\na 1 1\nb 0 2\nc 0 3\nb 1 6\nc 1 7\n"
SUMMARY = summary(10, 2, 3, 3)
FIGURES = dict(cycles=10, words_in=3, words_out=3, max_occupancy=2, max_cycle=3, depth=2,
               mean_occupancy=approx(9 / 8), latency_max=4, stall_cycles=3, empty_cycles=4,
               complete=True)


def report_of(tmp_path, content, name="f.log"):
    report = run_json("report", write(tmp_path / name, content))
    return report, report["tables"]["fifos"][0]


def part(row, expected):
    return {column: row[column] for column in expected}


def expected_residual():
    with sample("fifo/residual-expected.csv").open() as file:
        return {row.pop("name"): {column: float(text) for column, text in row.items()}
                for row in csv.DictReader(file)}


def test_the_verbose_sample():
    report, expected = run_json("report", sample("fifo/residual-verbose")), expected_residual()
    assert list(rows(report, "fifos")) == list(expected)
    moved_until = 1 + max(int(line.split()[2])
                          for path in sample("fifo/residual-verbose").rglob("*.log")
                          for line in path.read_text().splitlines() if line[0] != "#")
    for name, row in rows(report, "fifos").items():
        row["mean_occupancy"] *= moved_until / row["cycles"]  # The file's is over every cycle.
        assert part(row, expected[name]) == approx(expected[name], abs=5e-5)
        assert (row["scope"], row["phase"], row["complete"]) == ("main", "fifo_sizing", True)
    assert kinds(report) == ["bottleneck"]  # Its bursts have level peaks.
    assert report["facts"]["bottleneck"] == "narrow_0"
    assert "narrow_1" in report["findings"][0]["message"]


def test_the_plain_sample():
    found = rows(run_json("report", sample("fifo/residual-plain")), "fifos")
    for name, row in expected_residual().items():
        expected = dict(part(row, ["cycles", "words_in", "words_out", "max_occupancy"]),
                        depth=row["max_occupancy"] + 1, latency_mean=None, stall_cycles=None)
        assert part(found[name], expected) == expected


def test_the_sample_with_a_reset():
    folder = sample("fifo/gauge-replay")
    counts = [int(line.split()[2]) for line in (folder / "ports.txt").read_text().splitlines()]
    directions = [line.split()[1] for line in (folder / "verbose.log").read_text().splitlines()]
    report = run_json("report", folder)
    verbose, plain = rows(report, "fifos")["verbose"], rows(report, "fifos")["plain"]
    assert verbose["max_occupancy"] == max(counts)
    assert verbose["final_occupancy"] == plain["final_occupancy"] == counts[-1]
    assert verbose["words_in"] == plain["words_in"] == directions.count("0")
    assert verbose["words_out"] == directions.count("1")
    assert verbose["resets"] == plain["resets"] == 1
    assert not {"data_mismatch", "summary_mismatch"} & set(kinds(report))


WIDE = "f" * 4095


@pytest.mark.parametrize("content", [
    "# data dir cycle\n" + LINES + SUMMARY,
    "# data direction cycles\n" + LINES + SUMMARY,
    LINES + SUMMARY,
    LINES + SUMMARY.rstrip(),
    LINES + "\n# a remark\n" + SUMMARY + "\n",
    (LINES + SUMMARY).replace("\n", "\r\n"),
    LINES.replace(" ", "\t") + SUMMARY,
    "\ufeff" + LINES + SUMMARY,
    (LINES + SUMMARY).encode("utf-16"),
    LINES.replace("a 0", "000000000000000000000A 0") + SUMMARY,
    LINES.replace("a", "xX").replace("b", "z1") + SUMMARY,
    LINES.replace("a", WIDE + "a").replace("b", WIDE + "b") + SUMMARY,
    gzip.compress(SMALL.encode()),
    gzip.compress(SMALL[:25].encode()) + gzip.compress(SMALL[25:].encode()),
], ids=range(14))
def test_forms_of_a_verbose_log(tmp_path, content):
    report, row = report_of(tmp_path, content)
    assert part(row, FIGURES) == FIGURES
    assert kinds(report) == []


@pytest.mark.parametrize("content, cycles", [
    ("# data\na\nb\nc\n" + SUMMARY, 10), ("# data_in\na\nb\nc\n" + SUMMARY, 10),
    ("a\nb\nc\n[top.f.inst.fifo @100] MaxFill: 2; Transactions: in=3 out=3\n", None)])
def test_forms_of_a_plain_log(tmp_path, content, cycles):
    report, row = report_of(tmp_path, content)
    expected = dict(cycles=cycles, words_in=3, words_out=3, max_occupancy=2, depth=3, resets=0,
                    final_occupancy=0, max_cycle=None, mean_occupancy=None, latency_p50=None)
    assert part(row, expected) == expected
    assert kinds(report) == []


@pytest.mark.parametrize("content, expected, words", [
    (LINES, dict(cycles=8, words_out=3), "no summary"),
    (LINES[:-1], dict(cycles=7, words_out=2), "Line 6 has no newline"),
    (LINES + SUMMARY[:30], dict(cycles=8, words_out=3), "Line 7"),
    (LINES + "\0" * 50, dict(cycles=8, words_out=3), "no summary"),
    ("# data\na\nb\n", dict(words_in=2, max_occupancy=None, depth=None), "no summary"),
    ("", dict(words_in=None, depth=None), "never flushed")], ids=range(6))
def test_an_incomplete_log_is_read_as_far_as_it_goes(tmp_path, content, expected, words):
    report, row = report_of(tmp_path, content)
    assert part(row, expected) == expected and not row["complete"]
    assert kinds(report) == ["incomplete_log"] and words in report["findings"][0]["message"]


def test_a_cut_gzip_file(tmp_path):
    packed = gzip.compress(verbose_log(served(range(5000), 1), 5001).encode())
    report, row = report_of(tmp_path, packed[:len(packed) // 2], "f.log.gz")
    assert row["name"] == "f" and 2000 < row["words_in"] < 3000
    assert "gzip data is cut" in findings(report, "incomplete_log")[0]["message"]


def test_standard_input():
    report = run_json("report", "-", input=SMALL)
    assert part(rows(report, "fifos")["stdin"], FIGURES) == FIGURES
    assert "standard input:2:" in refusal("report", "-", input="a 0 0\nwhat\n")


@pytest.mark.parametrize("line, cause", [
    ("g 0 9", "not hexadecimal"), ("a 2 9", "direction"), ("a 0", "neither one field nor three"),
    ("a 0 9 9", "neither one field nor three"), ("a 0 -9", "cycle"), ("a 0 9.0", "cycle"),
    (f"a 0 {2**62}", "below 2^62"), ("a", "does not fit a verbose log"), ("a\0 0 9", "not text"),
    ("# [f @1] MaxFill: many; Transactions: in=1 out=1", "summary is damaged"),
    ("a" * 300000 + " 0 9", "longer than")], ids=range(11))
def test_a_bad_line(tmp_path, line, cause):
    path = write(tmp_path / "f.log", "# data dir cycle\n" + LINES + line + "\n" + SUMMARY)
    message = refusal("report", path)
    assert f"{path}:8: " in message and cause in message


@pytest.mark.threads
def test_a_large_log_on_several_threads(tmp_path):
    lines = event_lines(served(range(60000), 2))
    path = write(tmp_path / "f.log", lines)
    one, several = (run_json("report", path, "--jobs", jobs) for jobs in (1, 4))
    assert one == several and rows(one, "fifos")["f"]["max_occupancy"] == 30000
    assert f"{path}:120001: " in refusal("report", write(path, lines + "bad!\n" + lines))


@pytest.mark.threads
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_piece_may_end_at_any_byte_of_a_line(tmp_path, ending):
    """Pieces are 256 KiB. Each log starts one byte later than the one before."""
    words = [f"{0xABCDEF << 60 | i:x}" for i in range(10000)]
    lines = [f"{word} {way} {2 * i + way}" for i, word in enumerate(words) for way in (0, 1)]
    for shift in range(len(lines[-1]) + 2):
        header, last = "# data dir cycle" + " " * shift, summary(20000, 1, 10000, 10000)
        write(tmp_path / f"f{shift}.log", ending.join([header, *lines, last]))
    expected = dict(words_in=10000, words_out=10000, latency_max=1, mean_occupancy=0.5)
    for path in tmp_path, tmp_path / "f0.log":
        report = run_json("report", path, "--jobs", 2)
        assert all(part(row, expected) == expected for row in report["tables"]["fifos"])
        assert report["tables"]["fifos"] and kinds(report) == []


def test_two_runs_in_one_file(tmp_path):
    assert ":9: the log goes on after" in refusal("report", write(tmp_path / "f.log", SMALL * 2))


def test_the_oldest_word_must_leave(tmp_path):
    report, _ = report_of(tmp_path, "a 0 0\nb 0 1\nb 1 2\na 1 3\n" + summary(4, 2, 2, 2))
    assert kinds(report) == ["data_mismatch"]
    assert "2 words left out of order, first in cycle 2" in report["findings"][0]["message"]
    assert "f.log:3" in report["findings"][0]["message"]


@pytest.mark.parametrize("content, cause", [
    ("a 1 0\n", "was empty"), (f"1{WIDE} 0 0\n2{WIDE} 1 1\n", "not the oldest"),
    ("x 0 0\n0 1 1\n", "not the oldest")], ids=range(3))
def test_other_wrong_words(tmp_path, content, cause):
    assert cause in findings(report_of(tmp_path, content)[0], "data_mismatch")[0]["message"]


@pytest.mark.parametrize("wrong, words", [
    (summary(10, 1, 3, 3), "MaxFill: 1 where the lines give 2"),
    (summary(10, 2, 4, 3), "in=4 where the lines give 3"),
    (summary(10, 2, 3, 2), "out=2 where the lines give 3"),
    (summary(5, 2, 3, 3), "Cycles: 5 where the lines give 8")], ids=range(4))
def test_a_summary_that_disagrees(tmp_path, wrong, words):
    report, row = report_of(tmp_path, LINES + wrong)
    assert words in findings(report, "summary_mismatch")[0]["message"]
    assert (row["max_occupancy"], row["words_in"], row["words_out"]) == (2, 3, 3)


def test_a_finn_build_folder(tmp_path):
    for path in ["fifo_sizing/main/StreamingFIFO_rtl_10_ab_d1234.log",
                 "fifo_sizing/main/StreamingFIFO_rtl_2.log",
                 "fifo_sizing/FINNLoop_0/FINNLoop_0_StreamingFIFO_rtl_2_abcd1234.log",
                 "stitched_ip_rtlsim/main/StreamingFIFO_rtl_2_zzzzzzzz.log"]:
        write(tmp_path / "debug/fifo_logs" / path, SMALL)
    write(tmp_path / "build_dataflow.log", "Running step 1\n")
    found = run_json("report", tmp_path)["tables"]["fifos"]
    assert sorted((row["phase"], row["scope"], row["name"]) for row in found) == [
        ("fifo_sizing", "FINNLoop_0", "FINNLoop_0_StreamingFIFO_rtl_2"),
        ("fifo_sizing", "main", "StreamingFIFO_rtl_10"),
        ("fifo_sizing", "main", "StreamingFIFO_rtl_2"),
        ("stitched_ip_rtlsim", "main", "StreamingFIFO_rtl_2")]


def test_a_suffix_goes_only_where_it_is_known_to_be_one(tmp_path):
    stems = ["StreamingFIFO_rtl_1_aaaaaaaa", "StreamingFIFO_rtl_1_bbbbbbbb", "conv_weights1",
             "skip_a1b2c3d4"]
    for stem in stems:
        write(tmp_path / f"{stem}.log", SMALL)
    assert sorted(names(tmp_path)) == stems
    write_graph(tmp_path, [("skip", "", "")])
    assert sorted(names(tmp_path)) == [*stems[:3], "skip"]


def test_other_files_and_repeats_are_passed_over(tmp_path):
    path = write(tmp_path / "f.log", SMALL)
    other = write(tmp_path / "vivado.log", "INFO: started\n")
    assert names(tmp_path, path) == ["f"]
    assert "Skipped, as not FIFO logs" in run("report", tmp_path).stdout
    assert f"{other}:1: " in refusal("report", other)


def test_nothing_to_read(tmp_path):
    assert "there is no FIFO log" in refusal("report", tmp_path)
    assert "absent: cannot open" in refusal("report", tmp_path / "absent")
    assert "--to" in refusal("report", "-", "--from", 5, "--to", 4, input=SMALL)
    assert "-o DIR" in refusal("report", "-", "--timeline", input=SMALL)


def test_fail_on(tmp_path):
    path = write(tmp_path / "f.log", verbose_log(SMALL_EVENTS[:-1], 10))
    run("report", path)
    run("report", path, "--fail-on", "accumulating,deadlock")
    assert "left_over" in run("report", path, "--fail-on", "deadlock,left_over", code=1).stderr
    assert "left_over" in refusal("report", path, "--fail-on", "leftover")


@pytest.mark.parametrize("baseline", ["old", "old.json"])
def test_baseline(tmp_path, baseline):
    for name in "old/same", "old/grown", "new/same", "new/fresh":
        write(tmp_path / f"{name}.log", SMALL)
    write(tmp_path / "old/gone.log", verbose_log(events_of([0], [9]), 10))
    write(tmp_path / "new/grown.log", verbose_log(events_of(range(5), range(5, 10)), 10))
    write(tmp_path / "old.json", json.dumps(run_json("report", tmp_path / "old")))
    changes = rows(run_json("report", tmp_path / "new", "--baseline", tmp_path / baseline),
                   "changes")
    assert {name: row["status"] for name, row in changes.items()} == dict(
        same="same", grown="changed", gone="removed", fresh="added")
    assert part(changes["grown"], ["depth_baseline", "depth", "depth_change"]) == dict(
        depth_baseline=2, depth=5, depth_change=3)


def test_thinning_loses_no_peak(tmp_path):
    spikes = {1000003: 9, 40000001: 31, 77777777: 5}  # each a few cycles wide
    events = [event for start, height in spikes.items() for event in events_of(
        range(start, start + height), range(start + height, start + 2 * height))]
    run("report", write(tmp_path / "f.log", verbose_log(events, 10**8)), "-o", tmp_path / "out")
    for chart in "occupancy", "latency":
        points = [[float(field) for field in line.split()]
                  for line in (tmp_path / f"out/plots/{chart}.dat").read_text().splitlines()
                  if line[:1].isdigit()]
        peaks = [(x, y) for x, y in points if y]
        assert [y for _, y in peaks] == list(spikes.values())
        assert [x for x, _ in peaks] == approx(list(spikes), abs=10**8 / 256)
    for chart in "occupancy", "latency", "latency_distribution", "peak":
        assert "</svg>" in (tmp_path / f"out/plots/{chart}.svg").read_text()


def test_the_terminal_output_fits_100_columns(tmp_path):
    long = "FINNLoop_0_" * 7
    links = [(f"{long}{i}", f"{long}unit{i}", f"{long}unit{i + 1}", 10**9) for i in range(40)]
    for name, *_ in links:
        write(tmp_path / f"{name}.log", verbose_log(events_of([0, 1], [10**15]), 10**16))
    write_graph(tmp_path, links)
    for options in [], ["--table", "fifos"], ["--table", "units"], ["--baseline", tmp_path]:
        assert max(map(len, run("report", tmp_path, *options).stdout.splitlines())) <= 100


def test_two_words_one_way_in_one_cycle_are_not_taken_in_silence(tmp_path):
    (tmp_path / "lanes.log").write_text("a 0 3\nb 0 3\na 1 4\nb 1 5\n")
    [found] = findings(run_json("report", tmp_path), "data_mismatch")
    assert "1 word entered or left in the same cycle as another" in found["message"]
