"""Packets as stimulus, through a FIFO that drops them, against their bytes and a model of it."""
import gzip
import random

import pytest
from captures import pcap, pcapng
from simulation import VERBOSE, configure, events, logs, settings
from support import findings, refusal, rows, run_json

WORD = 12
COUNTS = "packets_in", "packets_out", "packets_dropped"
PACKETS = [random.Random(size).randbytes(size) for size in (1, 11, 12, 13, 60, 24, 85, 96, 5)]


def design(folder, text, frames=None, gap=8):
    return configure(
        folder, "packet_fifo",
        "[fifo packet_store]\n[ports]\ntrims = 0\nhides = 0\ns_tkeep = ones\n"
        "[run]\nidle_cycles = 200\n" + (f"frames = {frames}\n" if frames else "")
        + f"[stream s]\nframe_gap = {gap}\n{text}")


def simulate(config, *more, **expected):
    return run_json("sim", config, "-o", config.parent / "out", *VERBOSE, *more, **expected)


def entries(folder):
    return events(logs(folder / "out", "stitched_ip_rtlsim")["store"], 0)


def words_of(packets):
    return [int.from_bytes(packet[at:at + WORD], "little")
            for packet in packets for at in range(0, len(packet), WORD)]


def lengths_sent(folder):
    """From the gaps, and the zeros past each end. One in 256 seems short, since it ends in 0."""
    lengths, previous = [], -2
    for word, cycle in entries(folder):
        lengths += [0] * (cycle > previous + 1)
        lengths[-1] = -(-lengths[-1] // WORD) * WORD + (word.bit_length() + 7) // 8
        previous = cycle
    return lengths


@pytest.mark.parametrize("content", [
    pcap(PACKETS), pcap(PACKETS, ">"), pcap(PACKETS, magic=0xA1B23C4D), pcapng(PACKETS),
    gzip.compress(pcapng(PACKETS))], ids=["little", "big", "nanoseconds", "pcapng", "gzip"])
def test_a_capture_is_sent_once_byte_for_byte(tmp_path, content):
    (tmp_path / "traffic").write_bytes(content)
    report = simulate(design(tmp_path, "data = traffic\n[stream m]\nexpect = traffic"))
    assert [word for word, _ in entries(tmp_path)] == words_of(PACKETS)
    row = rows(report, "fifos")["store"]
    assert [row[key] for key in (*COUNTS, "largest_packet")] == [9, 9, 0, 8]
    assert [frame["last_in"] - frame["first_in"] + 1 for frame in report["tables"]["frames"]] == [
        len(words_of([packet])) for packet in PACKETS]


@pytest.mark.parametrize("frames", [2, 20])
def test_frames_cut_or_repeat_a_capture_whose_packets_are_cut(tmp_path, frames):
    (tmp_path / "traffic").write_bytes(pcap(PACKETS, snap=10))
    report = simulate(design(tmp_path, "data = traffic", frames))
    assert [word for word, _ in entries(tmp_path)] == words_of(
        [packet[:10].ljust(len(packet), b"\0") for packet in (3 * PACKETS)[:frames]])
    notes = report["facts"]["notes"]
    assert "filled with zeros" in notes and "link type" not in notes
    assert ("only the first 2 packets" in notes) == (frames == 2)


def test_a_capture_from_every_interface_is_said_not_to_be_ethernet(tmp_path):
    (tmp_path / "traffic").write_bytes(pcap(PACKETS, link=113))
    notes = simulate(design(tmp_path, "data = traffic"))["facts"]["notes"]
    assert "its link type is LINUX_SLL" in notes


def test_tkeep_and_tlast_are_those_of_the_lengths(tmp_path):
    (tmp_path / "words").write_text("".join(
        f"{number:x} {last} {keep:x}\n" for number, (last, keep) in enumerate(
            [(0, 0xfff), (1, 0x1), (1, 0xfff), (0, 0xfff), (0, 0xfff), (1, 0x7ff)])))
    config = design(tmp_path, "packet_bytes = 13 12 35\npattern = count\n[stream m]\nwords = 2\n"
                    "expect = words", 3)
    assert rows(simulate(config), "streams")["m"]["words"] == 6


def test_a_range_has_its_ends_and_follows_the_seed(tmp_path):
    config = design(tmp_path, "[stream *]\npacket_bytes = 20..90", 300)
    drawn = []
    for seed in 1, 2, 1:
        simulate(config, *settings(f"run.seeds={seed}"))
        drawn.append(lengths_sent(tmp_path))
    assert drawn[0] == drawn[2] != drawn[1]
    for lengths in drawn:
        assert len(lengths) == 300 and lengths[:2] == [90, 20] and max(lengths) == 90
        assert len(set(lengths)) > 60 and sum(lengths) / 300 == pytest.approx(55, abs=4)


def test_an_output_is_held_to_its_packets(tmp_path):
    def said(text, *more):
        report = simulate(design(tmp_path, text), *more, code=1)
        return findings(report, "data_mismatch")[0]["message"]

    assert "a packet of 25 bytes where its packet lengths have one of 30" in said(
        "[stream *]\npacket_bytes = 30", *settings("ports.trims=1"))
    assert "not the end of a packet of 12 bytes" in said(
        "packet_bytes = 24 12\n[stream m]\npacket_bytes = 12 24")
    (tmp_path / "in").write_bytes(pcap([b"abc", b"def"]))
    (tmp_path / "wanted").write_bytes(pcap([b"abc", b"dxf"]))
    assert "is 666564 where its expect file has 667864" in said(
        "data = in\n[stream m]\nexpect = wanted")


def kept(lengths, depth, gap, interval):
    """The words of each packet that the FIFO passes to a reader of one in `interval` cycles."""
    passed, whole, pending, is_dropping, free_at = [], 0, 0, False, 0
    offers = [offer for words in lengths for offer in [False] * (words - 1) + [True] + [None] * gap]
    for cycle, is_last in enumerate(offers):
        reads = whole > 0 and cycle >= free_at
        if is_last is not None and (is_dropping or whole + pending == depth):
            pending, is_dropping = 0, not is_last
        elif is_last:
            passed, whole, pending = passed + [pending + 1], whole + pending + 1, 0
        elif is_last is not None:
            pending += 1
        whole, free_at = whole - reads, cycle + interval if reads else free_at
    return passed


def test_dropped_packets_are_counted(tmp_path):
    lengths = 10 * [3, 7, 2, 9]
    config = design(tmp_path, "packet_bytes = 30 84 13 100\n[stream m]\ninterval = 3", 40, 2)
    row, passed = rows(simulate(config), "fifos")["store"], kept(lengths, 8, 2, 3)
    assert 10 < len(passed) < 30
    assert [row[key] for key in (*COUNTS, "words_dropped")] == [
        40, len(passed), 40 - len(passed), sum(lengths) - sum(passed)]
    assert row["largest_packet"] == 9 and row["max_occupancy"] is None
    assert rows(run_json("report", tmp_path / "out"), "fifos")["store"] == row


@pytest.mark.once
@pytest.mark.parametrize("hides", [0, 1])
def test_the_smallest_depth_that_drops_nothing(tmp_path, hides):
    """16 times the depth as written gains nothing; and with `hides`, no output shows the loss."""
    config = design(tmp_path, "packet_bytes = 13 1800 1500\n[stream m]\ninterval = 2", 3, 100)
    report = run_json("minimize", config, "-o", tmp_path / "out", *settings(f"ports.hides={hides}"))
    interval = 1 if hides else 2  # which counts from a word that came out
    least = next(depth for depth in range(1, 999)
                 if len(kept([2, 150, 125], depth, 100, interval)) == 3)
    assert [edit["new"] for edit in report["tables"]["edits"]] == [least]
    assert report["facts"]["verified"]


@pytest.mark.once
def test_an_answer_that_still_drops_is_not_verified(tmp_path):
    config = design(tmp_path, "packet_bytes = 13 1800", 4)
    report = run_json("minimize", config, "-o", tmp_path / "out",
                      *settings("fifo.packet_store.values=8 128"))
    assert not report["facts"]["verified"]
    assert "drops 300 of its 304 words" in findings(report, "not_verified")[0]["message"]


@pytest.mark.parametrize("text, content, said", [
    *((f"packet_bytes = {value}", b"", f"'{value}' is not a length")
      for value in ("0", "9..8", "64..", "1.5", "64,128", "262145")),
    ("packet_bytes = 64\nwords = 8", b"", "remove words"),
    ("packet_bytes = 64\ndata = traffic", pcap(PACKETS), "both packet_bytes and a file"),
    ("packet_bytes = 64\n[stream m]\nwords = run.words", b"", "give m the same packet_bytes"),
    ("packet_bytes = 64\n[ports]\ns_tlast = 0", b"", "s has no tlast"),
    ("data = traffic", pcap([]), "holds no packet"),
    ("data = traffic", pcap(PACKETS)[:10], "after 0 packets"),
    ("data = traffic", pcap(PACKETS)[:-1], "after 8 packets"),
    ("data = traffic", gzip.compress(pcap(PACKETS))[:-4], "cut short"),
    ("data = traffic", pcap([b"a", b""]), "packet 2 has 0 bytes"),
    ("data = traffic", pcap([bytes(262145)], snap=8), "packet 1 has 262,145 bytes")],
    ids=lambda value: "" if isinstance(value, bytes) else None)
def test_packets_that_cannot_be_sent(tmp_path, text, content, said):
    (tmp_path / "traffic").write_bytes(content)
    message = refusal("sim", design(tmp_path, text), "-o", tmp_path / "out")
    assert said in message and ("packet_fifo.ini:" in message or "traffic:" in message)
