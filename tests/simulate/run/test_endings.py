"""How runs end, and what is on disk afterwards."""
import resource
import signal

import pytest

from simulation import (
    VERBOSE,
    configure,
    configure_source,
    events,
    faulty,
    logs,
    running,
    settings,
    wait_for,
    write_depths,
)
from support import findings, refusal, rows, run, run_json

FATAL, STOPS, LEAKS_READY, WANTS_ROOM, ENDLESS, GATED_CLOCK, LATE_RESET, GROWS = range(1, 9)
WRITERS = ["log.writer=dpi", "log.writer=fwrite"]
FOR_EVER = settings("run.words=1000000000", "stream.in.interval=50", "log.fifo_log_flush=0")


def test_a_run_ends_at_its_count_or_after_idle_cycles(tmp_path):
    config = faulty(tmp_path, 0, "[run]\nwords = 10\nidle_cycles = 500")
    # The 40th word enters in cycle 39, and takes a cycle through each of the two FIFOs.
    for extra, logged in ([], 42 + 500), (["stream.out.words=10"], 42):
        report = run_json("sim", config, "--no-report", *settings(*extra), cwd=tmp_path)
        assert report["facts"]["cycles"] == report["facts"]["verified_cycles"] == 42
        assert rows(report, "fifos")["back"]["cycles"] == logged


def test_expected_words_that_never_come_are_a_deadlock(tmp_path):
    config = faulty(tmp_path, STOPS, "[run]\nwords = 50")
    report = run_json(
        "sim", config, "--no-report", *settings("stream.out.words=run.words"), cwd=tmp_path, code=1
    )
    [stuck] = findings(report, "deadlock")
    assert (
        "out had given 100 of 200 words" in stuck["message"] and "idle_cycles" in stuck["message"]
    )


def test_depths_runs_only_the_bounded_phase(tmp_path):
    report = run_json(
        "sim",
        faulty(tmp_path, 0),
        "--depths",
        write_depths(tmp_path, {"front": "1.0"}),
        *VERBOSE,
        "-o",
        tmp_path / "out",
    )
    assert (
        report["facts"]["cycles"] == 2 * 16384 + 1
    )  # a FIFO of one word takes one every other cycle
    assert rows(report, "streams")["in"]["stall_cycles"] == 16383
    assert rows(report, "fifos")["front"]["full_cycles"] == 16384
    assert "no depth for back" in report["facts"]["notes"]
    assert [path.name for path in (tmp_path / "out/debug/fifo_logs").iterdir()] == [
        "stitched_ip_rtlsim"
    ]


def test_other_words_at_the_chosen_depths_fail_the_design(tmp_path):
    report = run_json("sim", faulty(tmp_path, LEAKS_READY), "--no-report", cwd=tmp_path, code=1)
    assert report["facts"]["verified"] is False
    assert "where the unbounded run gave" in findings(report, "data_mismatch")[0]["message"]


def test_the_same_words_later_are_not_verified(tmp_path):
    report = run_json("sim", faulty(tmp_path, WANTS_ROOM), "--no-report", cwd=tmp_path)
    assert report["facts"]["verified"] is False
    assert report["facts"]["verified_cycles"] > report["facts"]["cycles"]
    assert findings(report, "not_verified")


def test_a_source_that_cannot_wait_fails_at_its_first_refusal(tmp_path):
    command = [
        "sim",
        faulty(tmp_path, 0),
        "--depths",
        write_depths(tmp_path, {"front": 1}),
        "--no-report",
    ]
    report = run_json(*command, *settings("stream.in.stallable=false"), cwd=tmp_path, code=1)
    assert "word 1 was refused in cycle 1" in findings(report, "source_refused")[0]["message"]


def test_one_frame_is_not_steady(tmp_path):
    assert findings(
        run_json("sim", faulty(tmp_path, 0, "[run]\nframes = 1"), "--no-report", cwd=tmp_path),
        "not_steady",
    )


def test_a_late_reset_loses_no_word(tmp_path):
    report = run_json("sim", faulty(tmp_path, LATE_RESET), "--no-report", cwd=tmp_path)
    assert rows(report, "streams")["out"]["words"] == 16384 and report["facts"]["verified"]


def test_a_design_that_never_stops_is_stopped(tmp_path):
    assert "getting no closer to an end" in refusal("sim", faulty(tmp_path, ENDLESS), cwd=tmp_path)
    assert "after 5,000 cycles" in refusal(
        "sim", faulty(tmp_path, ENDLESS, "[run]\nmax_cycles = 5000"), cwd=tmp_path
    )


def test_a_gauge_on_another_clock_is_refused(tmp_path):
    assert "faulty.back.fifo is not on the main clock" in refusal(
        "sim", faulty(tmp_path, GATED_CLOCK), cwd=tmp_path
    )


def test_a_design_with_no_gauge_is_refused(tmp_path):
    assert "knows of no FIFO" in refusal(
        "sim", configure_source(tmp_path, "module top(input clk); endmodule"), cwd=tmp_path
    )


@pytest.mark.parametrize("writer", WRITERS + ["log.fifo_log_gzip=true"])
def test_after_fatal_every_line_is_on_disk(tmp_path, writer):
    report = run_json(
        "sim", faulty(tmp_path, FATAL), *VERBOSE, *settings(writer), "-o", tmp_path / "out", code=1
    )
    assert "the thousandth cycle" in findings(report, "assertion_failed")[0]["message"]
    assert [cycle for _, cycle in events(logs(tmp_path / "out")["front"], 0)] == list(range(1000))
    assert rows(report, "fifos")["front"]["complete"] is False


def log_sizes(out):
    return [path.stat().st_size for path in out.glob("debug/fifo_logs/*/*/*.log")]


def processes_in(folder):
    found = []
    for process in folder.parents[-1].glob("proc/[0-9]*"):
        try:
            found += [process] * (str(folder).encode() in (process / "cmdline").read_bytes())
        except OSError:
            pass
    return found


@pytest.mark.parametrize(
    "writer, stop",
    [(WRITERS[0], signal.SIGINT), (WRITERS[1], signal.SIGINT), (WRITERS[0], signal.SIGKILL)],
)
def test_after_a_signal_every_line_is_on_disk_and_no_child_stays(tmp_path, writer, stop):
    out = tmp_path / "out"
    with running(
        "sim", faulty(tmp_path, 0), "-o", out, *VERBOSE, *FOR_EVER, *settings(writer)
    ) as process:
        wait_for(lambda: any(log_sizes(out)))
        assert "another flowgauge is writing here" in refusal(
            "sim", tmp_path / "faulty.ini", "-o", out
        )
        process.send_signal(stop)
        assert process.wait() == -stop
    wait_for(lambda: not processes_in(out))
    written = logs(out)
    assert all(log.endswith("\n") for log in written.values())
    assert (
        events(written["front"], 1) == events(written["back"], 0) != []
    )  # Each has its own buffer.
    assert not (out / "report.html").exists()


@pytest.mark.parametrize("writer", WRITERS)
def test_a_log_that_cannot_be_written_is_an_error_and_the_old_report_stays(tmp_path, writer):
    command = [
        "sim",
        faulty(tmp_path, 0),
        "-o",
        tmp_path / "out",
        *VERBOSE,
        *settings(writer, "run.verify=false"),
    ]
    run(*command, *settings("run.words=10"))
    before = (tmp_path / "out/report.json").read_bytes()
    message = refusal(
        *command,
        *settings("run.words=100000"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2**21, 2**21)),
    )
    assert ".log: cannot write the log" in message
    assert (tmp_path / "out/report.json").read_bytes() == before


def test_files_that_are_not_ours_stay(tmp_path):
    command = ["sim", faulty(tmp_path, 0), "-o", tmp_path / "out", *settings("run.words=10")]
    run(*command, *VERBOSE)
    mine = tmp_path / "out/debug/fifo_logs/fifo_sizing/main/mine.log"
    mine.write_text("mine")
    run(*command)
    assert list((tmp_path / "out/debug").rglob("*.*")) == [mine]


def test_more_gauges_than_descriptors(tmp_path):
    def few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (20, 20))

    config = configure(
        tmp_path, "many_gauges", "[run]\nwords = 5000\n[stream o]\nwords = run.words"
    )
    report = run_json(
        "sim", config, *VERBOSE, "-o", tmp_path / "out", "--jobs", 2, preexec_fn=few_files
    )
    assert [(row["words_out"], row["latency_max"]) for row in report["tables"]["fifos"]] == [
        (20000, 1)
    ] * 24
    assert report["facts"]["cycles"] == 20000 + 24
    assert [finding["subject"] for finding in report["findings"]] == ["source"]


@pytest.mark.parametrize("sanitizer", ["thread", "address,undefined"])
@pytest.mark.once
def test_the_harness_is_clean_under_sanitizers(tmp_path, sanitizer):
    flags = f"-fsanitize={sanitizer} -g1 -fno-sanitize-recover=all"
    config = configure(
        tmp_path,
        "many_gauges",
        (
            f'parameters = GAUGES=3 WIDTH=70\nverilator_flags = -CFLAGS "{flags} -O0" -LDFLAGS'
            f' "{flags}"\n[run]\nwords = 10000\n[stream o]\nwords = run.words\nbackpressure_percent'
            " = 30\n[log]\nfifo_log_flush = 30000"
        ),
    )
    for extra in "log.fifo_log_gzip=false", "log.fifo_log_gzip=true":
        done = run("sim", config, *VERBOSE, *settings(extra), "--no-report", "-o", tmp_path / "out")
        assert "Sanitizer" not in done.stderr and "depths below are verified" in " ".join(
            done.stdout.split()
        )
