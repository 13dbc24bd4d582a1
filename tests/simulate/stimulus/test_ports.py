"""Finding clocks, resets and streams, and what is driven on them."""
import pytest

from simulation import VERBOSE, configure, configure_source, events, faulty, logs, settings
from support import refusal, rows, run, run_json

STYLES = (
    "[ports]\noffset = 0x2_0000_0000_0000_0001\n[clock clk2x]\nmultiple = 2\n[run]\nwords ="
    " 5\nframes = 3\nidle_cycles = 50\n"
)
WIDE = '=wide_"<b>`x`'


def test_every_usual_style_is_driven(tmp_path):
    (tmp_path / "wide.hex").write_text(f"// one frame\n0x{2**99:X}\n7\n")
    (tmp_path / "wide_out.hex").write_text(f"{2**99 + 2**65 + 1:x}\n{2**65 + 8:x}\n")
    (tmp_path / "lane.hex").write_text("1f\n0\n15\n")
    config = configure(
        tmp_path,
        "port_styles",
        STYLES
        + "[stream s_axis]\npattern = count\n"
        "[stream in0_V]\ndata = wide.hex\n[stream out0_V]\nexpect = wide_out.hex\n"
        "[stream in.1]\ndata = lane.hex\n[stream out.1]\nexpect = lane.hex\n",
    )
    report = run_json("sim", config, *VERBOSE, "-o", tmp_path / "out")
    assert report["facts"]["verified"] is True
    assert {name: row["words"] for name, row in rows(report, "streams").items()} == {
        "s_axis": 15,
        "m_axis": 15,
        "in0_V": 6,
        "out0_V": 6,
        "i": 15,
        "o": 15,
        "in.0": 15,
        "in.1": 9,
        "in.2": 15,
        "out.0": 15,
        "out.1": 9,
        "out.2": 15,
    }
    written = logs(tmp_path / "out")
    # No word is dropped, so tkeep was all ones; tlast marks each fifth word; tuser is 0,
    # and said to be.
    assert events(written["axis"], 0) == [
        ((cycle % 5 == 4) << 16 | cycle, cycle) for cycle in range(15)
    ]
    assert "s_axis_tuser" in report["facts"]["notes"]
    assert {word for word, _ in events(written["fast"], 0)} == {2}

    names = list(rows(report, "fifos"))
    assert WIDE in names and len([name for name in names if name.startswith("lane_")]) == 3
    assert set(
        rows(run_json("report", tmp_path / "out/debug/fifo_logs/fifo_sizing"), "fifos")
    ) == set(names)
    run(
        "sim",
        config,
        "--depths",
        tmp_path / "out/peak_depths.csv",
        "--no-report",
        "-o",
        tmp_path / "out",
    )


def test_a_sideband_can_come_from_the_file_and_is_compared(tmp_path):
    (tmp_path / "in.hex").write_text("a 1\nb 0\n")
    (tmp_path / "out.hex").write_text("a 0 1\nb 1 1\n")  # data, tlast, tuser
    config = configure(
        tmp_path,
        "port_styles",
        STYLES
        + "[stream s_axis]\npayload = s_axis_tdata s_axis_tuser\n"
        "data = in.hex\n[stream m_axis]\nexpect = out.hex\n",
    )
    assert (
        "is b 1 0 where its expect file has b 1 1"
        in run_json("sim", config, "--no-report", cwd=tmp_path, code=1)["findings"][0]["message"]
    )


def test_no_input_is_driven_by_accident(tmp_path):
    assert "nothing drives the inputs clk2x and offset" in refusal(
        "sim", configure(tmp_path, "port_styles"), cwd=tmp_path
    )


def test_memory_mapped_ports_are_not_taken_for_streams_and_any_port_can_be_named(tmp_path):
    source = """module top(input tick, input go, input [7:0] x, input put, output can,
        output [7:0] y, output has,
        input ctl_awvalid, output ctl_awready, input ctl_wvalid, input [7:0] ctl_wdata,
            output ctl_wready);
      stream_fifo f(.clk(tick), .rst(!go), .idat(x), .ivld(put), .irdy(can), .odat(y),
          .ovld(has), .ordy(1'b1));
    endmodule"""
    named = (
        "clock = tick\nreset = go\nreset_active = low\n[stream feed]\nvalid = put\nready ="
        " can\npayload = x\nwords = 9\n[stream result]\nvalid = has\npayload = y\n"
    )
    assert "ctl_awvalid, ctl_wvalid and ctl_wdata" in refusal(
        "sim", configure_source(tmp_path, source, named), cwd=tmp_path
    )
    report = run_json(
        "sim",
        configure_source(tmp_path, source, named + "[ports]\nctl_* = 0"),
        "--no-report",
        cwd=tmp_path,
    )
    assert rows(report, "streams")["result"]["words"] == 36
    assert (report["facts"]["cycles"], report["facts"]["verified"]) == (37, True)


def arrivals(folder, *assignments, fifo="front", direction=0):
    run(
        "sim",
        faulty(folder, 0),
        "--no-report",
        "-o",
        folder / "out",
        *VERBOSE,
        *settings("run.verify=false", *assignments),
    )
    return events(logs(folder / "out")[fifo], direction)


def test_pacing(tmp_path):
    paced = arrivals(
        tmp_path,
        "run.words=3",
        "run.frames=2",
        "stream.in.start=5",
        "stream.in.interval=4",
        "stream.in.frame_gap=100",
        "run.idle_cycles=20",
    )
    assert [cycle for _, cycle in paced] == [
        5,
        9,
        13,
        117,
        121,
        125,
    ]  # and a pause is not a deadlock
    taken = arrivals(
        tmp_path,
        "run.words=1",
        "stream.out.start=50",
        "stream.out.interval=30",
        "run.idle_cycles=20",
        fifo="back",
        direction=1,
    )
    assert [cycle for _, cycle in taken] == [50, 80, 110, 140]


@pytest.mark.parametrize(
    "setting, where",
    [
        ("stream.in.idle_percent=75", {}),
        ("stream.out.backpressure_percent=75", {"fifo": "back", "direction": 1}),
    ],
)
def test_random_pauses_are_seeded_and_leave_the_words_alone(tmp_path, setting, where):
    steady, paused = arrivals(tmp_path, **where), arrivals(tmp_path, setting, **where)
    assert [word for word, _ in paused] == [word for word, _ in steady]
    assert paused[-1][1] == pytest.approx(4 * 16384, rel=0.03)
    assert (
        arrivals(tmp_path, setting, **where)
        == paused
        != arrivals(tmp_path, setting, "run.seeds=2", **where)
    )
