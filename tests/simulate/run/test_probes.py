"""Probes, and one design seen in every way. The tests share their builds."""
import subprocess

import pytest
from simulation import DESIGNS, VERBOSE, configure, events, logs, settings, write_depths
from support import ROOT, findings, refusal, rows, run, run_json

PROBED = "[fifo probe_axis_fifo]\n"
STYLES = """
[fifo probe_through_fifo]
[fifo probe_strobe_fifo]
[fifo probe_slice]
[fifo probe_token_fifo]
clock = tick
reset = !run
in_valid = give
in_ready = !busy
out_valid = some
out_ready = take
depth = PLACES
"""
GRAPH = "fifo,from,to\npart.front,,slow\npart.middle,slow,wire\ntail,wire,\n"


def sim(folder, top, text, *arguments):
    """One of the styles of FIFO is overrun by its writer."""
    return run_json("sim", configure(folder, top, text), "-o", folder / "out", *arguments,
                    code=int(top == "probe_styles"))


def figures(report):
    """Icarus does not dump parameters, so it cannot give a capacity. Logs of one clock do not name
    it, nor show what was dropped, and only a waveform has times."""
    unlike = ("phase", "capacity", "_clock", "words_dropped", "_ns")
    return {
        name: {key: value for key, value in row.items() if not key.endswith(unlike)}
        for name, row in rows(report, "fifos").items()
    }


def icarus(folder, *sources):
    subprocess.run(
        [
            "iverilog",
            "-g2012",
            "-y",
            DESIGNS,
            "-Y",
            ".sv",
            "-o",
            folder / "bench",
            ROOT / "rtl" / "fifo_gauge.sv",
            *sources,
        ],
        check=True,
    )
    subprocess.run(["vvp", "bench", "+dump=icarus.vcd"], cwd=folder, check=True)


def test_every_way_gives_the_same_figures(tmp_path):
    (tmp_path / "graph.csv").write_text(GRAPH)
    depths = write_depths(tmp_path, {"part.front": 4, "part.middle": 32})
    reports = {
        "gauges": sim(
            tmp_path,
            "probe_bench",
            f"parameters = GAUGES=1\ngraph = graph.csv\n{PROBED}",
            "--depths",
            depths,
            *VERBOSE,
        ),
        "probes": sim(tmp_path, "probe_bench", f"graph = graph.csv\n{PROBED}", *VERBOSE),
        "their logs": run_json("report", tmp_path / "out"),
    }
    icarus(tmp_path, "-s", "probe_bench", DESIGNS / "probe_bench.sv")
    subprocess.run(
        [
            "verilator",
            "--binary",
            "--trace",
            "-Wno-fatal",
            "-j",
            "2",
            "-MAKEFLAGS",
            "OPT_FAST=-O0 OPT_GLOBAL=-O0",
            "-y",
            DESIGNS,
            "-y",
            ROOT / "rtl",
            DESIGNS / "probe_bench.sv",
        ],
        cwd=tmp_path,
        check=True,
    )
    subprocess.run(["obj_dir/Vprobe_bench", "+dump=verilator.vcd"], cwd=tmp_path, check=True)
    for name in "icarus.vcd", "verilator.vcd":
        reports[name] = run_json("report", tmp_path / name, "--graph", tmp_path / "graph.csv")

    expected = figures(reports["gauges"])
    assert [row["words_out"] for row in expected.values()] == [300] * 3
    assert expected["part.front"]["full_cycles"] and expected["part.middle"]["transit_cycles"]
    for way, report in reports.items():
        assert figures(report) == expected, way
        assert report["facts"]["bottleneck"] == "slow", way
    assert rows(reports["verilator.vcd"], "fifos")["part.middle"]["capacity"] == 32


def test_probes_alone_run_once_and_judge_sizes(tmp_path):
    report = sim(tmp_path, "probe_bench", PROBED, *VERBOSE)
    assert report["facts"]["verified"] is None
    assert [path.name for path in (tmp_path / "out/debug/fifo_logs").iterdir()] == [
        "stitched_ip_rtlsim"
    ]
    assert [f["subject"] for f in findings(report, "oversized")] == ["part.middle"]
    assert "part.front" in [f["subject"] for f in findings(report, "ran_full")]
    assert [f["subject"] for f in findings(report, "bottleneck")] == ["slow"]
    (tmp_path / "no_units.csv").write_text("fifo,from,to\npart.front,,\npart.middle,,\ntail,,\n")
    nameless = sim(tmp_path, "probe_bench", f"graph = no_units.csv\n{PROBED}", *VERBOSE)
    assert [f["subject"] for f in findings(nameless, "bottleneck")] == ["part.front"]
    unlogged = rows(sim(tmp_path, "probe_bench", PROBED), "fifos")
    for name, row in rows(report, "fifos").items():
        for key in "words_in", "max_occupancy", "depth", "full_cycles", "capacity":
            assert unlogged[name][key] == row[key]


@pytest.mark.parametrize("verbose", ["true", "false"])
@pytest.mark.parametrize("top, text", [("probe_bench", PROBED), ("probe_styles", STYLES)])
def test_both_writers_give_the_same_bytes(tmp_path, top, text, verbose):
    written = []
    for writer in "dpi", "fwrite":
        sim(
            tmp_path,
            top,
            text,
            *settings(
                "log.debug_fifo=true", f"log.fifo_log_verbose={verbose}", f"log.writer={writer}"
            ),
        )
        written.append(logs(tmp_path / "out", "stitched_ip_rtlsim"))
    assert written[0] == written[1] and len(written[0]) >= 3


def test_a_probe_placed_by_hand_needs_no_harness(tmp_path):
    (tmp_path / "watcher.sv").write_text(
        """
        module watcher;
          probe_bench b();
          fifo_probe #(.WIDTH(72), .DATA_LOGFILE("tail.log"), .LOG_VERBOSE(1)) probe (
            .clk(b.clk), .rst(b.rst), .idat(b.d_word), .ivld(b.d_go), .irdy(b.d_room),
            .odat(b.e_word), .ovld(b.e_go), .ordy(b.e_room));
        endmodule"""
    )
    bench = (DESIGNS / "probe_bench.sv").read_text().replace("$dumpvars(0, probe_bench)", "")
    (tmp_path / "bench.sv").write_text(bench)
    icarus(
        tmp_path,
        "-s",
        "watcher",
        ROOT / "rtl" / "fifo_probe.sv",
        tmp_path / "watcher.sv",
        tmp_path / "bench.sv",
    )
    left = events((tmp_path / "tail.log").read_text(), 1)
    assert [word & 0xFFFFFFFF for word, _ in left] == list(range(1, 301))
    assert rows(run_json("report", tmp_path / "tail.log"), "fifos")["tail"]["complete"]


@pytest.mark.parametrize("logging", [VERBOSE, []])
def test_styles_of_fifo(tmp_path, logging):
    report = sim(tmp_path, "probe_styles", STYLES, *logging)
    assert {
        name: (row["words_in"], row["words_out"], row["max_occupancy"], row["capacity"])
        for name, row in rows(report, "fifos").items()
    } == {
        "direct": (20, 20, 0, 8),
        "lossy": (20, 16, None, 32),
        "overrun": (16, 16, 16, 16),
        "roomy": (20, 20, 20, 64),
        "tokens": (5, 5, 5, 5),
        "slice": (1, 1, 1, 1),
    }
    assert rows(report, "fifos")["slice"]["width"] == 16
    assert rows(report, "fifos")["tokens"]["full_cycles"] == 31 - 5
    dropped = {f["subject"]: f["message"] for f in findings(report, "words_dropped")}
    assert sorted(dropped) == ["lossy", "overrun", "slice", "tokens"]  # No writer reads a ready.
    assert f"{20 - 5} words" in dropped["tokens"] and f"{20 - 1} words" in dropped["slice"]
    assert "took 20 words and dropped 4 of them." in dropped["lossy"]
    assert "4 words written while it was full, the first in cycle 16" in dropped["overrun"]
    assert not findings(report, "data_mismatch") and not findings(report, "left_over")
    if logging:
        assert rows(report, "fifos")["direct"]["latency_max"] == 0


def test_only_gauges_take_depths_from_a_file(tmp_path):
    config = configure(tmp_path, "probe_bench", PROBED)
    assert "--depths can change only" in refusal(
        "sim", config, "-o", tmp_path / "out", "--depths", write_depths(tmp_path, {"tail": 9})
    )


@pytest.mark.parametrize("mark", ["output = true\n", "[gauge tail]\noutput = true\n"])
def test_a_probe_as_the_output_of_a_top_that_drives_itself(tmp_path, mark):
    config = configure(tmp_path, "probe_bench", f"parameters = GAUGES=1\n{PROBED}{mark}")
    facts = run_json("sim", config, "-o", tmp_path / "out", *VERBOSE)["facts"]
    last_word = events(logs(tmp_path / "out")["tail"], 1)[-1]
    assert (facts["verified"], facts["cycles"]) == (True, last_word[1] + 1)
    assert "tail" not in (tmp_path / "out" / "peak_depths.csv").read_text()

    found = run_json("minimize", config, "-o", tmp_path / "least")
    depths = {row["fifo"]: row["depth"] for row in found["tables"]["depths"]}
    assert sorted(depths) == ["part.front", "part.middle"]
    for name, depth in [(None, 0), *((n, d - 1) for n, d in depths.items() if d > 1)]:
        chosen = write_depths(tmp_path, depths | ({name: depth} if name else {}))
        again = run_json("sim", config, "-o", tmp_path / "out", "--depths", chosen)
        cycles = again["facts"]["cycles"]
        assert cycles > facts["cycles"] if name else cycles <= facts["cycles"]


@pytest.mark.parametrize(
    "text, message",
    [
        ("[fifo probe_style]", "did you mean probe_styles?"),
        (
            "[fifo probe_token_fifo]",
            "which is in_valid or write; name it. Its ports are tick, run,",
        ),
        ("[fifo probe_strobe_fifo]\nfull = ful", "has no signal 'ful'; did you mean full?"),
        (STYLES.replace("clock = tick", ""), "which is clock"),
        (STYLES.replace("reset = !run", ""), "which is reset"),
    ],
)
def test_bad_sections_are_refused_before_the_build(tmp_path, text, message):
    said = refusal("sim", configure(tmp_path, "probe_styles", text), "-o", tmp_path / "out")
    assert message in said and "probe_styles.ini:" in said


def test_a_probed_build_is_cached(tmp_path):
    arguments = [
        "sim",
        configure(tmp_path, "probe_bench", PROBED),
        "-o",
        tmp_path / "out",
        "--no-report",
    ]
    run(*arguments)
    assert "Building" not in run(*arguments, "--set", "fifo.probe_axis_fifo.output=true").stderr
