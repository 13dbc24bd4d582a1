"""The gauge alone and under the harness, against FINN's recording and a model of our own."""
import random
import re
import subprocess
from collections import deque

import pytest

from simulation import DESIGNS, configure, configure_source, logs, settings, write_depths
from support import ROOT, refusal, run, run_json, sample

SOURCES = [
    ROOT / "rtl/fifo_gauge.sv",
    ROOT / "rtl/stream_fifo.sv",
    DESIGNS / "replay_lane.sv",
    DESIGNS / "replay_bench.sv",
]
# As in replay_bench.sv: width, depth, latency, and the largest count.
LANES = {
    "a": (72, 0, 1, 2**32),
    "b": (72, 0, 1, 2**32),
    "c": (1, 1, 1, 2**32),
    "d": (64, 5, 1, 2**32),
    "e": (33, 7, 3, 2**32),
    "f": (65, 4, 2, 2**32),
    "g": (16384, 0, 7, 2**32),
    "h": (36, 0, 1, 7),
}


def model(stimulus, lane, verbose):
    width, depth, latency, largest = LANES[lane]
    ports, lines = [], ["# data dir cycle" if verbose else "# data"]
    queue, cycle, peak, words_in, words_out = deque(), 0, 0, 0, 0

    def state():
        return not depth or len(queue) < depth, bool(queue) and queue[0][1] + latency <= cycle

    for reset, valid, bits, ready in stimulus:
        has_room, offering = state()
        if reset:
            queue, cycle, peak, words_in, words_out = deque(), 0, 0, 0, 0
        else:
            if valid and has_room:
                word = (bits | bits << max(width - 72, 0)) % 2**width
                queue.append((word, cycle))
                words_in += 1
                lines.append(f"{word:x} 0 {cycle}" if verbose else f"{word:x}")
            if ready and offering:
                words_out += 1
                lines += [f"{queue[0][0]:x} 1 {cycle}"] * verbose
                queue.popleft()
            peak, cycle = max(peak, len(queue)), cycle + 1
        has_room, offering = state()
        word = f"{queue[0][0] % 2**72:x}" if offering else "-"
        ports.append(
            f"{has_room:d} {offering:d} {word} {min(len(queue), largest)} {min(peak, largest)}"
        )
    lines.append(f"# Cycles: {cycle}; MaxFill: {peak}; Transactions: in={words_in} out={words_out}")
    return ports, lines


def random_stimulus():
    chance = random.Random(7)
    stimulus = [(1, 0, 0, 0)]
    for cycle in range(1200):
        filling = cycle // 150 % 2 == 0
        stimulus.append(
            (
                cycle == 400,
                chance.random() < (0.8 if filling else 0.3),
                chance.getrandbits(chance.randint(1, 72)),
                chance.random() < 0.55,
            )
        )
    return stimulus


def write_stimulus(folder, stimulus):
    words = [
        reset << 74 | valid << 73 | ready << 72 | bits for reset, valid, bits, ready in stimulus
    ]
    (folder / "stimulus.hex").write_text(
        "".join(f"{word:x}\n" for word in (words + [1 << 75] * 4096)[:4096])
    )


def without_place(log):
    return re.sub(r"\[.* @\d+\] ", "", log).splitlines()


@pytest.fixture(scope="module", params=["icarus", "verilator"])
def alone(request, tmp_path_factory):
    """The command that runs the bench with no harness."""
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "icarus":
        subprocess.run(["iverilog", "-g2012", "-o", folder / "bench", *SOURCES], check=True)
        return ["vvp", "-n", folder / "bench"]
    subprocess.run(
        [
            "verilator",
            "--binary",
            "-j",
            "2",
            "-Wall",
            "--top-module",
            "replay_bench",
            "--Mdir",
            folder,
            "-MAKEFLAGS",
            "OPT_FAST=-O0 OPT_GLOBAL=-O0",
            *SOURCES,
        ],
        check=True,
    )
    return [folder / "Vreplay_bench"]


def run_alone(command, folder, stimulus):
    write_stimulus(folder, stimulus)
    (folder / "logs").mkdir()
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def run_under_harness(folder, stimulus, *options):
    """The stimulus takes no notice of ready, so the bounded lanes drop words."""
    write_stimulus(folder, stimulus)
    run(
        "sim",
        configure(folder, "replay_bench", "[log]\ndebug_fifo = true"),
        "-o",
        folder / "out",
        "--depths",
        write_depths(folder, {"c": 1}),
        "--no-report",
        *options,
        code=1,
    )
    return logs(folder / "out", "stitched_ip_rtlsim")


def finn_stimulus():
    lines = sample("fifo/gauge-replay/stimulus.txt").read_text().splitlines()
    return [tuple(int(field, 16) for field in line.split()) for line in lines]


def assert_as_finn(folder, verbose_log, plain_log):
    ports = [line[2:] for line in (folder / "a.ports").read_text().splitlines()]
    assert ports == sample("fifo/gauge-replay/ports.txt").read_text().splitlines()
    assert without_place(verbose_log) == without_place(
        sample("fifo/gauge-replay/verbose.log").read_text()
    )
    assert without_place(plain_log) == without_place(
        sample("fifo/gauge-replay/plain.log").read_text()
    )


@pytest.mark.once
def test_alone_it_reproduces_finns_gauge(alone, tmp_path):
    run_alone(alone, tmp_path, finn_stimulus())
    assert_as_finn(
        tmp_path, (tmp_path / "logs/a.log").read_text(), (tmp_path / "logs/b.log").read_text()
    )


def test_under_the_harness_it_reproduces_finns_gauge(tmp_path):
    verbose = run_under_harness(tmp_path, finn_stimulus(), *settings("log.fifo_log_verbose=true"))
    assert_as_finn(tmp_path, verbose["a"], run_under_harness(tmp_path, finn_stimulus())["a"])


@pytest.mark.once
def test_alone_it_follows_the_model_and_the_analyser_reads_it(alone, tmp_path):
    stimulus = random_stimulus()
    printed = run_alone(alone, tmp_path, stimulus)
    report = run_json("report", tmp_path / "logs")
    for lane, row in zip(LANES, report["tables"]["fifos"]):
        ports, lines = model(stimulus, lane, lane != "b")
        log = (tmp_path / f"logs/{lane}.log").read_text()
        assert (tmp_path / f"{lane}.ports").read_text().splitlines() == ports, lane
        assert without_place(log) == lines, lane
        assert f"replay_bench.{lane}.fifo @" in log
        assert (row["complete"], row["resets"]) == (True, 1)
        assert row["words_in"] == sum(line.count(" ") == 0 or " 0 " in line for line in lines[1:-1])
    assert not {"data_mismatch", "summary_mismatch"} & {
        found["kind"] for found in report["findings"]
    }
    assert printed.count("too many for COUNT_WIDTH = 3") == 1


@pytest.mark.parametrize("verbose", [True, False])
def test_both_writers_and_gzip_give_the_models_bytes(tmp_path, verbose):
    stimulus = random_stimulus()
    form = f"log.fifo_log_verbose={verbose}"
    fast = run_under_harness(tmp_path, stimulus, *settings(form))
    for lane in LANES:
        ports, lines = model(stimulus, lane, verbose)
        assert (tmp_path / f"{lane}.ports").read_text().splitlines() == ports, lane
        assert without_place(fast[lane]) == lines, lane
    for other in (
        "log.writer=fwrite",
        "log.fifo_log_gzip=true",
        "log.fifo_log_flush=1",
        "log.fifo_log_flush_cycles=3",
    ):
        assert run_under_harness(tmp_path, stimulus, *settings(form, other)) == fast, other


@pytest.mark.once
def test_a_log_that_cannot_be_opened_is_an_error(alone, tmp_path):
    write_stimulus(tmp_path, random_stimulus())
    done = subprocess.run(alone, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode != 0
    assert re.search(r"cannot open the log logs/\w\.log", done.stdout + done.stderr)


def test_a_missing_memory_file_stops_the_run(tmp_path):
    message = refusal("sim", configure(tmp_path, "replay_bench"), "-o", tmp_path / "out")
    assert "stimulus.hex: the design reads this memory file" in message


def test_a_top_that_drives_itself_and_ignores_ready_is_sized_but_not_verified(tmp_path):
    write_stimulus(tmp_path, random_stimulus())
    report = run_json(
        "sim", configure(tmp_path, "replay_bench"), "-o", tmp_path / "out", "--no-report"
    )
    peak = max(int(line.split()[3]) for line in model(random_stimulus(), "a", True)[0])
    assert report["tables"]["fifos"][0]["max_occupancy"] == peak
    assert report["facts"]["verified"] is False and report["facts"]["verified_cycles"]
    assert any("never looks at ready" in finding["message"] for finding in report["findings"])


@pytest.mark.parametrize("latency, memory", [(1, "RAM64M|RAM128X1D"), (2, "RAMB18")])
@pytest.mark.once
def test_yosys_synthesizes_stream_fifo(latency, memory):
    script = (
        f'read_verilog -sv "{ROOT}/rtl/stream_fifo.sv"; '
        f"chparam -set DEPTH {100 * latency**3} -set WIDTH 16 -set LATENCY {latency} stream_fifo; "
        "synth_xilinx -top stream_fifo; check -assert; stat"
    )
    done = subprocess.run(["yosys", "-p", script], check=True, capture_output=True, text=True)
    assert re.search(memory, done.stdout.rpartition("Printing statistics")[2])


def test_names_may_be_string_parameters(tmp_path):
    source = """module top (input clk, rst, input [7:0] idat, input ivld, output irdy,
                            output [7:0] odat, output ovld, input ordy);
      localparam string NAME = "held", FROM = "writer";
      localparam string TO = "reader";
      stream_fifo #(.NAME(NAME), .FROM(FROM), .TO(TO)) queue (.*);
    endmodule"""
    config = configure_source(tmp_path, source, "[log]\ndebug_fifo = true")
    run("sim", config, "--no-report", "-o", tmp_path)
    graph = (tmp_path / "debug/fifo_logs/fifo_sizing/graph.csv").read_text()
    assert graph.splitlines()[1] == "held,writer,reader,8,4096"


def test_slips_in_wiring_are_pointed_out(tmp_path):
    source = """module top (input clk, rst, input [15:0] idat, input ivld, output irdy,
                            output [15:0] odat, output ovld, input ordy);
      stream_fifo #(.TO("lonely")) queue (.idat(idat), .odat(odat), .*);
    endmodule"""
    config = configure_source(tmp_path, source, "[stream o]\nwords = 16384")
    done = run("sim", config, "-o", tmp_path, code=1)
    printed = " ".join(done.stdout.split())
    assert "'idat' expects 8 bits" in done.stderr
    assert "'words' counts a frame" in printed and "lonely. If one is neither" in printed
