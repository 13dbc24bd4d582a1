"""Which of a waveform's signals are taken for a FIFO's, and what is said of the others."""
import json
import random
import re

import pytest
from fifo.waveform.waves import AXIS, check, read, save, simulate, vcd
from support import findings, refusal, rows, run, run_json

RUN = simulate()
NOISE = (1, [cycle // 3 % 2 for cycle in range(200)])


def beside(names, scope="tb.dut"):
    return {f"{scope}.{name}": NOISE for name in names.split()}


def notes(report):
    return report["facts"].get("notes") or ""


@pytest.mark.parametrize("wires", [
    "m_axis_tvalid_out m_axis_tready_out m_axis_tvalid_pipe m_axis_tready_pipe",
    "s_axis_tvalid_in s_axis_tready_in", "wr_valid wr_ready rd_valid rd_ready",
    "in_valid in_ready out_valid out_ready", "skid_out_valid skid_out_ready",
    "s_axi_awvalid s_axi_awready s_axi_wvalid s_axi_wready", "full empty wr_en rd_en",
    "gate_clock clk_en"])
def test_inner_wires_hide_no_fifo(tmp_path, wires):
    check(read(tmp_path, vcd(RUN.signals() | beside(wires))), RUN)


def test_an_inner_copy_of_the_clock_or_reset_hides_nothing(tmp_path):
    text = vcd(RUN.signals()).replace(
        "$var wire 1 ! clk $end", '$var wire 1 ! clk $end $var wire 1 ! clk_i $end '
        '$var wire 1 " reset $end')
    check(read(tmp_path, text), RUN)


@pytest.mark.parametrize("name", [
    "in_first", "first_i", "burst", "s_axi_awburst", "worst_in", "preset", "rst_done", "reset_busy",
    "rst_cnt", "reset_value", "count_reset", "stats_rst", "reset_overflow", "rst_o", "wr_rst_busy"])
def test_what_is_no_reset(tmp_path, name):
    text = vcd(RUN.signals() | beside(name), timed=["tb", "tb.dut"])
    head, _, tail = text.rpartition('$var wire 1 " rst $end')
    check(read(tmp_path, head + tail), RUN)


@pytest.mark.parametrize("name", ["sys_rst", "core_reset_n", "HRESETn", "rst_core", "first_rst"])
def test_what_is_a_reset(tmp_path, name):
    check(read(tmp_path, vcd(RUN.signals(), reset=name)), RUN)


@pytest.mark.parametrize("names", [
    "w_en w_rdy w_data r_rdy r_en r_data", "i_v i_r i_d o_v o_r o_d",
    "enq__en enq__rdy enq__msg deq__rdy deq__en deq__ret",
    "wvalid_i wready_o wdata_i rvalid_o rready_i rdata_o"])
def test_sets_of_ports(tmp_path, names):
    signals = RUN.signals("tb.fifo", names.split())
    check(read(tmp_path, vcd(signals, timed=["tb.fifo"])), RUN, "fifo")
    signals[f"tb.fifo.{names.split()[5]}"] = (8, [0] * 200)
    assert findings(read(tmp_path, vcd(signals, timed=["tb.fifo"])), "data_mismatch")


def test_values_as_pymtl3_writes_them(tmp_path):
    long_run = simulate(12000, width=70)
    text = re.sub(r"(?m)^b", "b0b", vcd(long_run.signals(width=70)))
    check(read(tmp_path, re.sub(r"(?m)^([01])", r"b0b\1 ", text)), long_run)


def test_a_ghw_file_is_named(tmp_path):
    (tmp_path / "wave").write_bytes(b"GHDLwave\n\x10\x00\x01\x01\x04\x01\x00")
    assert "this is a GHW file" in refusal("report", tmp_path / "wave")


@pytest.mark.parametrize("wires, reason", [
    ("arvalid arready wvalid wready rvalid rready", "memory-mapped AXI"),
    ("io_aw_valid io_aw_ready io_w_valid io_w_ready io_r_valid io_r_ready", "memory-mapped AXI"),
    ("s0_valid s0_ready s1_valid s1_ready m_valid m_ready", "several inputs or outputs"),
    ("full empty", "no write and read")])
def test_what_is_left_out_is_listed(tmp_path, wires, reason):
    other = beside(wires, "tb.other")
    report = read(tmp_path, vcd(RUN.signals() | other, timed=["tb.dut", "tb.other"]))
    assert list(rows(report, "fifos")) == ["dut"]
    assert re.search(f"Left out other: [^.]*{reason}", notes(report))
    assert reason in refusal(*save(tmp_path, vcd(other, timed=["tb.other"])))


def test_a_fifo_with_no_clock_or_unknown_names_is_listed(tmp_path):
    signals = RUN.signals() | RUN.signals("tb.unclocked")
    said = notes(read(tmp_path, vcd(signals, timed=["tb.dut", "tb.odd_fifo"])))
    assert "Left out unclocked: it has no clock" in said
    assert "Left out odd_fifo: the signals' names" in said


def test_a_unit_alone_is_not_blamed(tmp_path):
    signals = RUN.signals() | {"tb.dut.m_axis_tdata": (8, [word ^ 1 for word in RUN.pins[5]])}
    assert "Left out dut: it changes its words" in refusal(*save(tmp_path, vcd(signals)))


def test_a_scope_that_moves_no_word_is_a_fifo_only_by_its_name(tmp_path):
    still = {f"tb.{scope}.{name}": (1, [0]) for scope in ("unit", "fifo") for name in AXIS}
    report = read(tmp_path, vcd(RUN.signals() | still, timed=["tb.dut", "tb.unit", "tb.fifo"]))
    assert [finding["subject"] for finding in findings(report, "never_used")] == ["fifo"]
    assert "Left out unit: no word passed it" in notes(report)


def test_a_fifo_that_stays_in_reset_is_not_called_unused(tmp_path):
    report = read(tmp_path, vcd(RUN.signals(), resets=range(200)))
    assert findings(report, "incomplete_log") and not findings(report, "never_used")


@pytest.mark.parametrize("write, read_name, inner", [
    ("wr_en", "rd_en", "write_enable"), ("wr_en", "rd_en", "push"), ("push", "pull", "wr_en"),
    ("push", "pop", "rd_en"), ("if_write", "if_read", "push pop")])
def test_inner_strobes_do_not_replace_the_ports(tmp_path, write, read_name, inner):
    calm = simulate(depth=64)
    signals = calm.signals(names=[write, "full_n", "din", "empty_n", read_name, "dout"])
    check(read(tmp_path, vcd(signals | beside(inner))), calm)


def test_either_of_two_resets_empties_it(tmp_path):
    cleared = simulate(flushes=[100])
    assert cleared.flushed
    signals = cleared.signals() | {"tb.dut.srst": (1, [int(c == 100) for c in range(200)])}
    report = read(tmp_path, vcd(signals, reset="aresetn"))
    assert rows(report, "fifos")["dut"]["resets"] == 1 and not findings(report, "data_mismatch")


FLUSHES = (17, 63, 64, 130)


@pytest.mark.parametrize("name, signal_map", [
    ("flush", None), ("flush_i", None), ("clr_i", None), ("clear", None), ("sclr", None),
    ("flush_n", None), ("kill", "[fifo dut]\nflush = kill")])
def test_a_flush_empties_it(tmp_path, name, signal_map):
    flushed = simulate(flushes=FLUSHES)
    pulses = [int((cycle in FLUSHES) != name.endswith("_n")) for cycle in range(200)]
    signals = flushed.signals() | {f"tb.dut.{name}": (1, pulses)}
    report = read(tmp_path, vcd(signals), signal_map)
    check(report, flushed)
    assert rows(report, "fifos")["dut"]["words_flushed"] == flushed.flushed > 4


def test_a_flush_in_the_timeline_and_in_a_window(tmp_path):
    flushed = simulate(flushes=FLUSHES)
    text = vcd(flushed.signals() | {"tb.dut.flush": (1, [int(c in FLUSHES) for c in range(200)])})
    row = rows(read(tmp_path, text, None, "--from", 30, "--to", 99), "fifos")["dut"]
    assert row["mean_occupancy"] == pytest.approx(sum(flushed.fills[30:100]) / 70)
    read(tmp_path, text, None, "--timeline", "-o", tmp_path / "out")
    [path] = (tmp_path / "out").glob("timeline*.json")
    counted = {event["ts"]: event["args"]["words"]
               for event in json.loads(path.read_text())["traceEvents"] if event["ph"] == "C"}
    assert len(counted) > 50 and all(flushed.fills[int(at)] == n for at, n in counted.items())


def test_a_clear_that_empties_nothing_can_be_turned_off(tmp_path):
    check(read(tmp_path, vcd(RUN.signals() | beside("clear")), "[fifo dut]\nflush = none"), RUN)


@pytest.mark.parametrize("clocks", ["wr_clk rd_clk", "s_clk m_clk", "wclk rclk", "clk rd_clk",
                                    "src_clk_i dst_clk_i", "s_axis_aclk m_axis_aclk"])
def test_two_clock_ports_with_one_clock(tmp_path, clocks):
    first, second = clocks.split()
    text = vcd(RUN.signals()).replace("! clk $end", f"! {first} $end $var wire 1 ~ {second} $end")
    same = re.sub(r"(?m)^([01])!$", r"\1!\n\1~", text)
    check(read(tmp_path, same), RUN)


def test_two_widths_beside_a_read(tmp_path):
    signals = {"wr_en": (1, [1, 1] + [0] * 98), "din": (8, [1, 2]), "full": (1, [0]),
               "rd_en": (1, [0, 0, 1, 0]), "empty": (1, [1, 1, 0, 1]), "dout": (16, [0x201])}
    text = vcd({f"tb.dut.{name}": signal for name, signal in signals.items()})
    [row] = read(tmp_path, text)["tables"]["fifos"]
    assert [row[key] for key in ("words_in", "words_out", "out_width", "max_occupancy",
                                 "final_occupancy")] == [2, 1, 16, 2, 0]
    assert "differ in width" in refusal(*save(tmp_path, text.replace("wire 16 ", "wire 12 ")))


def test_packets_and_one_that_is_dropped(tmp_path):
    """Of 2, 4 and 1 words, the second never leaves."""
    signals = {"in_valid": (1, [1] * 7 + [0] * 93), "in_ready": (1, [1]),
               "in_data": (8, list(range(1, 8))), "in_last": (1, [0, 1, 0, 0, 0, 1, 1]),
               "out_valid": (1, [0] * 8 + [1, 1, 1, 0]), "out_ready": (1, [1]),
               "out_data": (8, [0] * 8 + [1, 2, 7]), "out_last": (1, [0] * 9 + [1])}
    text = vcd({f"tb.dut.{name}": signal for name, signal in signals.items()})
    [row] = read(tmp_path, text)["tables"]["fifos"]
    assert [row[key] for key in ("packets_in", "packets_out", "packets_dropped", "words_dropped",
                                 "largest_packet")] == [3, 2, 1, 4, 4]


def written_by(writer, depth=4):
    """A slowly read FIFO's signals, and the offers that it refused. `writer` is told whether its
    last offer was taken, and gives the next, or None."""
    pins, held, taken, refused = [[] for _ in AXIS], [], True, 0
    for cycle in range(400):
        word = writer(taken) if cycle < 300 or not taken and cycle < 304 else None
        room, reads = len(held) < depth, cycle % 3 == 0
        for values, value in zip(pins, (word is not None, room, word or 0, bool(held), reads,
                                        held[0] if held else 0)):
            values.append(int(value))
        taken = word is not None and room
        refused += word is not None and not room
        held = held[reads:] + [word] * taken
    return {f"tb.dut.{name}": (16 if name.endswith("data") else 1, values)
            for name, values in zip(AXIS, pins)}, refused


def test_a_writer_that_counts_on_loses_words(tmp_path):
    count = iter(range(1000))
    signals, refused = written_by(lambda taken: next(count))
    [finding] = findings(read(tmp_path, vcd(signals)), "words_dropped")
    assert f"It dropped {refused} words" in finding["message"]


def random_writer():
    dice = random.Random(1)
    return lambda taken: dice.getrandbits(16)


def test_words_that_another_fifo_let_go_of_are_lost(tmp_path):
    signals, refused = written_by(random_writer())
    valid, words = signals["tb.dut.s_axis_tvalid"][1], signals["tb.dut.s_axis_tdata"][1]
    front = [(1, valid[1:]), (1, [1]), (16, words[1:]), (1, [0] + valid[1:]), (1, [1]), (16, words)]
    signals |= {f"tb.front.{name}": signal for name, signal in zip(AXIS, front)}
    [finding] = findings(read(tmp_path, vcd(signals, ["tb.dut", "tb.front"])), "words_dropped")
    assert finding["subject"] == "dut" and f"It dropped {refused} words" in finding["message"]


def test_a_writer_that_makes_up_words_is_only_doubted(tmp_path):
    signals, refused = written_by(random_writer())
    report = read(tmp_path, vcd(signals))
    assert not findings(report, "words_dropped")
    assert f"withdrew {refused} words" in notes(report) and "cannot tell" in notes(report)


@pytest.mark.parametrize("sources", [2, 4, 7])
def test_an_arbiter_is_not_blamed(tmp_path, sources):
    heads, turn = list(range(sources)), 0

    def arbiter(taken):
        nonlocal turn
        heads[turn] += sources * taken
        turn = (turn + 1) % sources
        return heads[turn]

    signals, refused = written_by(arbiter)
    report = read(tmp_path, vcd(signals))
    assert refused > 100 and not findings(report, "words_dropped")
    assert "withdrew" not in notes(report)


def test_words_that_another_fifo_took_are_not_lost(tmp_path):
    count = iter(range(1000))
    signals, _ = written_by(lambda taken: next(count))
    offers, rooms, words = (signals[f"tb.dut.{name}"][1] for name in AXIS[:3])
    spilled = [(1, [int(o and not r) for o, r in zip(offers, rooms)]), (1, [1]), (16, words)]
    signals |= {f"tb.spill.{name}": signal for name, signal in zip(AXIS, spilled * 2)}
    assert not findings(read(tmp_path, vcd(signals, ["tb.dut", "tb.spill"])), "words_dropped")


def test_oversized_says_what_a_waveform_cannot_show(tmp_path):
    straight_through = [(1, RUN.pins[0]), (1, [1]), (8, RUN.pins[2])] * 2
    signals = {f"tb.dut.{name}": signal for name, signal in zip(AXIS, straight_through)}
    report = read(tmp_path, vcd(signals), "[fifo dut]\ndepth = 64")
    assert "credits or almost-full" in findings(report, "oversized")[0]["message"]
    assert report["facts"]["headline"] == "The FIFO is larger than this run needed."


def test_an_unfinished_packet_is_not_a_loss(tmp_path):
    """Six words enter, and the fourth ends a packet. Those four leave."""
    offers = [0] * 4 + [1] * 4 + [0] * 200
    pins = [(1, [1] * 6 + [0]), (1, [1]), (8, [5]), (1, offers), (1, [1]), (8, [5])]
    signals = {f"tb.dut.{name}": pin for name, pin in zip(AXIS, pins)}
    signals[f"tb.dut.{AXIS[0].replace('valid', 'last')}"] = (1, [0] * 3 + [1, 0])
    signals[f"tb.dut.{AXIS[3].replace('valid', 'last')}"] = (1, [0] * 7 + [1, 0])
    report = run_json(*save(tmp_path, vcd(signals), "[fifo dut]\ndepth = 8"))
    assert not findings(report, "words_dropped")
    assert report["tables"]["fifos"][0]["final_occupancy"] == 2


def test_a_wrong_depth_is_pointed_out_above_the_tables(tmp_path):
    def printed(ready, offers):
        pins = [(1, [1] * 20 + [0]), (1, ready), (8, [5]), (1, offers), (1, [0] * 200), (8, [5])]
        signals = {f"tb.dut.{name}": pin for name, pin in zip(AXIS, pins)}
        return run(*save(tmp_path, vcd(signals), "[fifo dut]\ndepth = 8")).stdout

    text = printed(ready=[1], offers=[0, 1])
    assert text.index("check: dut held 20 words") < text.index("\nFIFOs\n") < text.index("note: ")
    # One that is full and drops its words has no known peak to hold against its depth.
    text = printed(ready=[1] * 8 + [0], offers=[0])
    assert "or kept back 8 words" in text and "dut held" not in text


def test_a_unit_is_starved_after_its_input_was_flushed(tmp_path):
    """A word in every fourth cycle passes at once. One more enters and is flushed in cycle 102."""
    def passing(scope, delay):
        enters = [int(cycle < 180 and cycle % 4 == delay) for cycle in range(200)]
        return {f"tb.{scope}.{name}": (1, values) for name, values in [
            ("ivld", enters), ("irdy", [1]), ("ovld", [0] + enters[:-1]), ("ordy", [1])]}

    def units(signals):
        text = vcd(signals, timed=["tb.a", "tb.b"])
        return rows(read(tmp_path, text, None, "--graph", tmp_path / "graph.csv"), "units")

    (tmp_path / "graph.csv").write_text("fifo,from,to\na,,unit\nb,unit,\n")
    signals = passing("a", 0) | passing("b", 1)
    plain = units(signals)
    signals["tb.a.ivld"][1][102] = 1
    signals["tb.a.flush"] = (1, [int(cycle == 102) for cycle in range(200)])
    assert units(signals) == plain and list(plain) == ["unit"]
