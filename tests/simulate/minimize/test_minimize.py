"""The search, held against plain runs of `sim --depths`."""
import csv
import itertools
import json
import os
import signal
import subprocess
import sys

import pytest

from simulation import VERBOSE, faulty, running, settings, small_graph, wait_for, write_depths
from support import PROGRAM, ROOT, findings, refusal, rows, run, run_json

WANTS_ROOM, GROWS = 4, 8


def depths_of(report):
    return {row["fifo"]: row["depth"] for row in report["tables"]["depths"]}


def cycles_at(folder, config, depths, options=()):
    """Infinite for a run that fails."""
    done = subprocess.run(
        [
            PROGRAM,
            "sim",
            config,
            "--depths",
            write_depths(folder, depths),
            "--no-report",
            *options,
            "--format",
            "json",
            "-o",
            folder / "check",
        ],
        capture_output=True,
        text=True,
    )
    assert done.returncode in (0, 1), done.stderr
    report = json.loads(done.stdout)
    return (
        float("inf")
        if done.returncode or findings(report, "left_over")
        else report["facts"]["cycles"]
    )


def assert_guarantee(folder, config, report, limit, options=(), fixed=()):
    depths = depths_of(report)
    assert cycles_at(folder, config, depths, options) == report["facts"]["cycles"] <= limit
    for name, depth in depths.items():
        if depth > 1 and name not in fixed:
            assert cycles_at(folder, config, {**depths, name: depth - 1}, options) > limit, name


@pytest.mark.parametrize(
    "shape, extra",
    [
        ("chain", ""),
        ("fork", ""),
        ("burst", ""),
        ("rate", ""),
        ("fork", "[gauge *]\nlatency = 3"),
        (
            "two",
            (
                "[stream b]\ninterval = 2\nstallable = false\nwords = 4\nframe_gap = 2\n[stream"
                " a]\nwords = 4"
            ),
        ),
    ],
)
def test_against_brute_force(tmp_path, shape, extra):
    config = small_graph(tmp_path, shape, extra)
    report = run_json("minimize", config, cwd=tmp_path)
    limit = run_json("sim", config, "--no-report", cwd=tmp_path)["facts"]["cycles"]
    assert report["facts"]["cycles_unbounded"] == limit
    assert_guarantee(tmp_path, config, report, limit)
    # These designs have no arbiter, so if no split of one word fewer passes, none of fewer does.
    fewer = sum(depths_of(report).values()) - 1
    for x, y in itertools.product(range(1, fewer), repeat=2):
        if x + y < fewer:
            assert cycles_at(tmp_path, config, {"x": x, "y": y, "z": fewer - x - y}) > limit


@pytest.mark.parametrize("config", ["residual", "off"])
@pytest.mark.threads
def test_the_examples(tmp_path, config):
    small = settings("run.words=64", "run.idle_cycles=500", "log.debug_fifo=false",
                     "run.stress=false")
    report = run_json("minimize", config, *small, "--jobs", 1, cwd=tmp_path)
    assert_guarantee(tmp_path, config, report, report["facts"]["cycles_unbounded"], small)
    assert report["facts"]["runs"] <= 10 * len(depths_of(report)) and report["facts"]["verified"]
    assert depths_of(run_json("minimize", config, *small, "--jobs", 5, cwd=tmp_path)) == depths_of(
        report
    )
    skip = "skip" if config == "residual" else "FINNLoop_0_StreamingFIFO_rtl_3"
    assert (
        depths_of(run_json("minimize", config, *small, "--slack", "any", cwd=tmp_path))[skip] >= 32
    )  # a block
    tried = [(row["bits"], row["verdict"]) for row in report["tables"]["trials"]]
    assert (report["facts"]["total_bits"], "passed") in tried


def test_slack_trades_cycles_for_words(tmp_path):
    config = small_graph(tmp_path, "fork")
    report = run_json("minimize", config, "--slack", "10", "--also-slack", "50,any", cwd=tmp_path)
    assert_guarantee(tmp_path, config, report, report["facts"]["cycles_unbounded"] * 1.1)
    words = [row["words"] for row in report["tables"]["tradeoff"]]
    assert (
        words == sorted(words, reverse=True) and words[-1] == 1 + 1 + 4
    )  # z holds what `second` gathers
    assert "out of order" in refusal("minimize", config, "--slack", "10", "--also-slack", "5")


def test_a_source_that_cannot_wait_needs_more(tmp_path):
    config = faulty(tmp_path, GROWS, "[run]\nwords = 32")
    waiting = run_json("minimize", config, cwd=tmp_path)
    assert depths_of(waiting)["front"] == 1 and rows(waiting, "streams")["in"]["stall_cycles"] > 0
    strict = run_json("minimize", config, *settings("stream.in.stallable=false"), cwd=tmp_path)
    assert (
        depths_of(strict)["front"] == 65
    )  # Half of the 128 words stay, and a place is free for the last.
    assert rows(strict, "streams")["in"]["stall_cycles"] == 0
    assert (
        "source_refused" in findings(strict, "not_steady")[0]["message"]
    )  # No depth would do for ever.


def test_depths_that_fall_behind_on_twice_the_frames_are_not_verified(tmp_path):
    report = run_json(
        "minimize",
        small_graph(tmp_path, "burst", "[stream a]\nwords = 6\n[run]\nframes = 1"),
        cwd=tmp_path,
    )
    assert depths_of(report)["x"] == 1 and report["facts"]["verified"] is False
    assert "fall behind" in findings(report, "not_steady")[0]["message"]


def test_a_unit_that_looks_at_ready_gets_more_than_its_peak(tmp_path):
    [row] = [
        row
        for row in run_json("minimize", faulty(tmp_path, WANTS_ROOM), cwd=tmp_path)["tables"][
            "depths"
        ]
        if row["fifo"] == "back"
    ]
    assert (row["peak_depth"], row["depth"]) == (1, 2)


def test_every_seed_and_stimulus_is_required(tmp_path):
    config = small_graph(
        tmp_path,
        "fork",
        (
            "seeds = 1 2 3\n[stream out]\nbackpressure_percent = 50\n"
            "[stimulus sparse]\nrun.seeds = 4\nstream.a.idle_percent = 60"
        ),
    )
    depths = depths_of(run_json("minimize", config, cwd=tmp_path))
    cases = [settings(f"run.seeds={seed}") for seed in (1, 2, 3)] + [
        settings("run.seeds=4", "stream.a.idle_percent=60")
    ]
    limits = [
        run_json("sim", config, "--no-report", *case, cwd=tmp_path)["facts"]["cycles"]
        for case in cases
    ]

    def passes(chosen):
        return all(
            cycles_at(tmp_path, config, chosen, case) <= limit for case, limit in zip(cases, limits)
        )

    assert passes(depths)
    assert not any(
        passes({**depths, name: depth - 1}) for name, depth in depths.items() if depth > 1
    )


def test_fixed_depths_floors_and_parameters(tmp_path):
    config = small_graph(
        tmp_path, "fork", "[gauge x]\ndepth = 9\n[gauge y]\nmin_depth = 6\nparameter_pow2 = true"
    )
    report = run_json("minimize", config, cwd=tmp_path)
    table = rows(report, "depths", "fifo")
    assert (table["x"]["depth"], table["y"]["depth"], table["y"]["parameter"]) == (9, 6, 8)
    assert_guarantee(tmp_path, config, report, report["facts"]["cycles_unbounded"], fixed="xy")
    assert (
        findings(
            run_json("minimize", config, *settings("gauge.z.depth=3"), cwd=tmp_path, code=1),
            "deadlock",
        )[0]["subject"]
        == "z"
    )
    assert findings(
        run_json("minimize", config, *settings("gauge.y.depth=1"), cwd=tmp_path, code=1),
        "not_verified",
    )


def test_a_fifo_that_counts_bytes_gets_its_parameter_in_bytes(tmp_path):
    config = faulty(
        tmp_path,
        0,
        (
            "[gauge front]\nparameter_unit = bytes\n[gauge back]\nparameter_unit ="
            " bytes\nparameter_min = 50\nparameter_multiple = 16"
        ),
    )
    run("minimize", config, "-o", tmp_path / "out")
    written = {
        row["fifo"]: (row["depth"], row["parameter"])
        for row in csv.DictReader((tmp_path / "out/depths.csv").open())
    }
    assert written == {"front": ("2", "4"), "back": ("2", "64")}
    assert "FRONT_PARAMETER = 4;" in (tmp_path / "out/fifo_depths_pkg.sv").read_text()


def test_what_would_be_counted_wrongly_is_refused(tmp_path):
    """The words of `residual` have 32 bits and a tlast."""
    in_bytes = ["minimize", "residual", "-o", tmp_path, *settings("gauge.*.parameter_unit=bytes")]
    assert "'word_bytes' in [gauge " in refusal(*in_bytes)
    report = run_json(*in_bytes, *settings("gauge.*.word_bytes=4"))
    assert rows(report, "depths", "fifo")["skip"]["parameter"] == 32 * 4
    config = faulty(tmp_path, 0, "[fifo stream_fifo]")
    assert "would count each twice" in refusal("sim", config, "-o", tmp_path / "out")


@pytest.mark.once
def test_a_trial_that_starts_from_a_checkpoint_is_the_same_as_one_from_the_start(tmp_path):
    """The design reads a pause from a file for each word, and only a late one is not 0."""
    words, pause = 60000, 40
    (tmp_path / "pauses.txt").write_text("0\n" * (words - 5000) + f"{pause}\n" + "0\n" * 4999)
    (tmp_path / "top.sv").write_text("""
      module top(input clk, rst, s_valid, m_ready, input [7:0] s_data,
                 output s_ready, m_valid, output [7:0] m_data);
        int file, rest, next; wire has;
        initial file = $fopen("pauses.txt", "r");
        assign m_valid = has && rest == 0;
        fifo_gauge #(.WIDTH(8)) f(.clk, .rst, .idat(s_data), .ivld(s_valid), .irdy(s_ready),
          .odat(m_data), .ovld(has), .ordy(m_ready && rest == 0), .count(), .maxcount());
        always @(posedge clk)
          if (rest != 0) rest <= rest - 1;
          else if (m_valid && m_ready) if ($fscanf(file, "%d", next) == 1) rest <= next;
      endmodule""")
    (tmp_path / "top.ini").write_text(
        f"[design]\ntop = top\nsources = top.sv\n[run]\nwords = {words}\nframes = 1\n"
        "stress = false\n[stream s]\ninterval = 2\n[stream m]\nwords = run.words\n")
    resumed, whole = (run_json("minimize", "top.ini", "--jobs", 1, *options, cwd=tmp_path)
                      for options in ([], ["--launcher", "env"]))
    assert_guarantee(tmp_path, tmp_path / "top.ini", resumed, 2 * words)
    assert resumed["tables"]["trials"] == whole["tables"]["trials"]
    assert resumed["facts"]["simulated_cycles"] < whole["facts"]["simulated_cycles"] - 2 * words


@pytest.mark.once
def test_trials_that_are_given_up_decide_nothing(tmp_path):
    subprocess.run([sys.executable, ROOT / "bench/networks.py", "20", "1", tmp_path], check=True)
    config = tmp_path / "network.ini"
    one, many = (run_json("minimize", config, "--jobs", jobs, *settings("run.stress=false"),
                          cwd=tmp_path) for jobs in (1, 3))
    assert "behind" in {row["verdict"] for row in one["tables"]["trials"]}
    assert one["tables"]["depths"] == many["tables"]["depths"]
    depths, limit = depths_of(one), one["facts"]["cycles"]
    for row in one["tables"]["depths"]:
        if row["cycles_lost"] and not row["reason"].startswith(("about", "at least")):
            lower = {**depths, row["fifo"]: row["depth"] - 1}
            assert cycles_at(tmp_path, config, lower) == limit + row["cycles_lost"], row


def launcher(folder, body):
    """Counts its calls in `n`."""
    script = folder / "my launcher"
    script.write_text(
        f'#!/bin/sh\ncd "{folder}"\necho >> calls\nn=$(wc -l < calls)\n{body}\nexec "$@"\n'
    )
    script.chmod(0o755)
    return ["--launcher", f'"{script}"', "--jobs", 1]


def test_a_lost_trial_is_tried_again_and_is_no_verdict(tmp_path):
    config = small_graph(tmp_path, "fork")
    flaky = launcher(tmp_path, "case $((n % 4)) in 1) kill -9 $$;; 2) exit 1;; esac")
    assert depths_of(run_json("minimize", config, *flaky, cwd=tmp_path)) == depths_of(
        run_json("minimize", config, cwd=tmp_path)
    )
    message = refusal(
        "minimize", config, *launcher(tmp_path, "echo no such partition; exit 1"), cwd=tmp_path
    )
    assert "gave no result, 4 times over" in message and "no such partition" in message


def test_ctrl_c_keeps_the_best_depths_and_the_search_resumes(tmp_path):
    config, out = small_graph(tmp_path, "fork"), tmp_path / "out"
    whole = run_json("minimize", config, "--jobs", 1, cwd=tmp_path)
    stalling = launcher(tmp_path, '[ "$n" -lt 9 ] || { touch stalled; exec sleep 600; }')
    with running("minimize", config, "-o", out, "--format", "json", *stalling) as process:
        wait_for((tmp_path / "stalled").exists)
        process.send_signal(signal.SIGINT)
        partial = json.loads(process.communicate()[0])
    assert process.returncode == -signal.SIGINT and partial["facts"]["minimal"] is False
    kept = {row["fifo"]: int(row["depth"]) for row in csv.DictReader((out / "depths.csv").open())}
    assert cycles_at(tmp_path, config, kept) == whole["facts"]["cycles"]
    assert sum(kept.values()) < whole["facts"]["peak_words"]

    progress = (out / "minimize_progress.csv").read_text()
    assert (
        run_json("minimize", config, "-o", out, *settings("run.seeds=2"))["facts"]["resumed_trials"]
        == 0
    )
    (out / "minimize_progress.csv").write_text(progress + "0,0,12,1 1")  # torn, as by a crash
    resumed = run_json("minimize", config, "-o", out, "--jobs", 1)
    assert depths_of(resumed) == depths_of(whole)
    assert (
        resumed["facts"]["runs"] == whole["facts"]["runs"] - 7
    )  # The first of the 8 was the reference.


@pytest.mark.parametrize("latency", [1, 3])
@pytest.mark.once
def test_real_fifos_with_the_exported_package_take_the_promised_cycles(tmp_path, latency):
    report = run_json(
        "minimize",
        "residual",
        *settings("run.words=256", f"gauge.*.latency={latency}"),
        "-o",
        tmp_path / "out",
    )
    choice = " : ".join(f'NAME == "{name}" ? {name.upper()}_DEPTH' for name in depths_of(report))
    (tmp_path / "real.sv").write_text(
        f"""
      module example_fifo import fifo_depths_pkg::*; #(parameter string NAME = "",
          FROM = "", TO = "")
          (input clk, rst, input [32:0] idat, input ivld, output irdy, output [32:0] odat,
              output ovld, input ordy);
        stream_fifo #(.WIDTH(33), .DEPTH({choice} : 0), .LATENCY({latency})) fifo(.*);
      endmodule
      module bench;
        logic clk = 0, rst = 1, ready, valid;
        int cycle = 0, sent = 0, taken = 0;
        always #1 clk = !clk;
        residual dut(.clk, .rst, .s_axis_tdata(sent), .s_axis_tlast(sent % 256 == 255),
            .s_axis_tvalid(sent < 1024),
                     .s_axis_tready(ready), .m_axis_tdata(), .m_axis_tlast(),
                         .m_axis_tvalid(valid), .m_axis_tready(1'b1));
        always @(posedge clk) begin
          rst <= 0;
          if (!rst) begin
            cycle <= cycle + 1; sent <= sent + int'(ready); taken <= taken + int'(valid);
            if ((valid && taken == 1023) || cycle == 100000) begin $display("cycles %0d",
                cycle + 1); $finish; end
          end
        end
      endmodule"""
    )
    sources = [
        ROOT / f"rtl/examples/{name}.sv"
        for name in ("example_pkg", "affine_unit", "centre_unit", "residual_graph", "residual")
    ]
    subprocess.run(
        [
            "verilator",
            "--binary",
            "-j",
            "2",
            "-Wno-fatal",
            "--top-module",
            "bench",
            "-MAKEFLAGS",
            "OPT_FAST=-O0 OPT_GLOBAL=-O0",
            "out/fifo_depths_pkg.sv",
            *sources,
            ROOT / "rtl/stream_fifo.sv",
            "real.sv",
        ],
        cwd=tmp_path,
        check=True,
    )
    printed = subprocess.run(
        ["obj_dir/Vbench"], cwd=tmp_path, check=True, capture_output=True, text=True
    ).stdout
    assert f"cycles {report['facts']['cycles']}\n" in printed


def test_with_tracing_on_it_records_its_runs(tmp_path):
    options = json.dumps({"enable": True, "directory": str(tmp_path / "traces")})
    report = run_json(
        "minimize",
        small_graph(tmp_path, "fork"),
        *settings("run.stress=false"),
        cwd=tmp_path,
        env={**os.environ, "FLOWGAUGE_TRACE": options},
    )
    calls = {
        name: row["calls"]
        for name, row in rows(run_json("trace", *(tmp_path / "traces").iterdir()), "events").items()
    }
    assert calls["unbounded run"] == 2 and calls["search"] == 1
    assert calls["bounded run"] == report["facts"]["runs"] - 2


def test_a_baseline_may_be_a_folder_with_a_report_or_with_logs(tmp_path):
    config = small_graph(tmp_path, "chain")
    run("sim", config, *VERBOSE, "-o", tmp_path / "logs")
    peaks = depths_of(run_json("size", tmp_path / "logs"))
    smallest = depths_of(run_json("minimize", config, "-o", tmp_path / "saved"))
    for folder, expected in ("saved", smallest), ("logs", peaks):
        report = run_json("minimize", config, "--baseline", tmp_path / folder, "-o", tmp_path / "o")
        assert {name: row["depth_baseline"]
                for name, row in rows(report, "changes", "fifo").items()} == expected
