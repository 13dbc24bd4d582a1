"""Ctrl-C, SIGKILL and closed pipes, at each stage after the build."""
import json
import os
import shutil
import signal
import subprocess

import pytest
from faults.commands import (HOLD, STOPS, contents, environment, job, processes_of,
                             reader_held, report_in, script, started, stop, wait_until_held)
from simulation import events, logs, wait_for
from support import PROGRAM, REPORTING, findings, run, run_json


def halting_in_run(folder, number, hold=HOLD):
    """An environment in which the design holds its nth run, or every later one too."""
    halt = script(folder / "halt", f'cd "{folder}"; echo >> runs\n'
                                   f'[ "$(wc -l < runs)" -lt {number} ] || {{ {hold}; }}')
    return {**environment(folder), "HALT": str(halt)}


@pytest.mark.parametrize("number", STOPS)
@pytest.mark.parametrize("phase", [1, 2])
def test_a_stopped_phase_keeps_the_report_and_no_earlier_log(tmp_path, phase, number):
    out, plain = tmp_path / "out", environment(tmp_path)
    run(*job("sim", tmp_path, 100), "-o", out, env=plain)
    before = report_in(out)
    halting = halting_in_run(tmp_path, {1: 1, 2: 3}[phase])  # The second run checks the first.
    with started(*job("sim", tmp_path, 50), "-o", out, env=halting) as sim:
        wait_until_held(sim, tmp_path)
        assert stop(sim, number)[0] == ""
    assert report_in(out) == before
    phases = ["fifo_sizing", "stitched_ip_rtlsim"][:phase]
    assert sorted(os.listdir(out / "debug/fifo_logs")) == phases
    assert all(0 < len(events(log, 0)) <= 4 * 50 for log in logs(out, phases[-1]).values())
    assert findings(run_json("report", out / "debug/fifo_logs" / phases[-1]), "incomplete_log")

    for folder in out, tmp_path / "clean":
        run(*job("sim", tmp_path), "-o", folder, env=plain)
    assert contents(out).keys() == contents(tmp_path / "clean").keys()
    assert logs(out) == logs(tmp_path / "clean")


def test_a_killed_search_resumes(tmp_path):
    command, out = [*job("minimize", tmp_path), "--jobs", 2], tmp_path / "out"
    with started(*command, "-o", out, env=halting_in_run(tmp_path, 4)) as search:
        wait_until_held(search, tmp_path)
        wait_for(lambda: (out / "minimize_progress.csv").read_text().count("\n") > 1)
        stop(search, signal.SIGKILL)
    assert report_in(out) == {}
    resumed, whole = (run_json(*command, "-o", folder, env=environment(tmp_path))
                      for folder in (out, tmp_path / "clean"))
    assert resumed["facts"]["resumed_trials"] > 0
    assert resumed["tables"]["depths"] == whole["tables"]["depths"]
    assert contents(out).keys() == contents(tmp_path / "clean").keys()


def test_what_ignores_sigterm_is_ended_before_the_folder_is_free(tmp_path):
    out, env = tmp_path / "out", halting_in_run(tmp_path, 1, f"trap '' TERM; {HOLD}")
    with started(*job("sim", tmp_path), "-o", out, env=env) as sim:
        wait_until_held(sim, tmp_path)
        stop(sim, signal.SIGKILL)
        run(*job("shapes", tmp_path), "-o", out)
        assert processes_of(env) == []


def test_what_a_program_leaves_running_is_ended(tmp_path):
    env = environment(tmp_path, dot="sleep 600 & exit 1")
    run(*job("report", tmp_path), "-o", tmp_path / "out", env=env)
    assert processes_of(env) == []


def test_a_program_that_closed_its_output_can_be_stopped(tmp_path):
    env = environment(tmp_path, dot=f"exec >&- 2>&-; {HOLD}")
    with started(*job("report", tmp_path), "-o", tmp_path / "out", env=env) as process:
        wait_until_held(process, tmp_path)
        stop(process, signal.SIGINT)


@pytest.mark.parametrize("command, program", [
    *((command, "gnuplot") for command in REPORTING if command != "shapes"), ("report", "dot")])
def test_stopped_while_plotting(tmp_path, command, program):
    out = tmp_path / "out"
    run(*job(command, tmp_path), "-o", out, env=environment(tmp_path))
    before, names = report_in(out), contents(out).keys()
    for number in STOPS:
        env = environment(tmp_path, **{program: HOLD})
        with started(*job(command, tmp_path, 20), "-o", out, "--jobs", 1, env=env) as process:
            wait_until_held(process, tmp_path)
            assert "Wrote" not in stop(process, number)[1]
        assert report_in(out) == before
    run(*job(command, tmp_path, 20), "-o", out, env=environment(tmp_path))
    assert report_in(out) != before and contents(out).keys() == names
    assert os.listdir(tmp_path / "tmp") == []


@pytest.mark.parametrize("number", STOPS)
@pytest.mark.parametrize("command", ["report", "size", "trace"])
def test_stopped_while_reading(tmp_path, command, number):
    out, env = tmp_path / "out", environment(tmp_path)
    run(*job(command, tmp_path), "-o", out, env=env)
    before = contents(out)
    os.mkfifo(tmp_path / "pipe")
    with started(command, tmp_path / "pipe", "-o", out, env=env) as process:
        with reader_held(process, tmp_path / "pipe"):
            assert stop(process, number)[0] == ""
    assert contents(out) == before and os.listdir(tmp_path / "tmp") == []


def test_a_second_ctrl_c_ends_a_run_that_is_stuck(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with started(*job("sim", tmp_path), "--depths", tmp_path / "pipe", "-o", tmp_path / "out",
                 env=environment(tmp_path)) as sim, reader_held(sim, tmp_path / "pipe"):
        wait_for(lambda: sim.send_signal(signal.SIGINT) or sim.poll() is not None, 60)
        assert sim.returncode == -signal.SIGINT


def test_ctrl_c_while_a_printed_page_is_drawn(tmp_path):
    env = environment(tmp_path, dot=HOLD)
    with started(*job("report", tmp_path), "--format", "html", env=env) as process:
        wait_until_held(process, tmp_path)
        assert stop(process, signal.SIGINT)[0] == ""
    assert os.listdir(tmp_path / "tmp") == []


def test_ctrl_c_while_the_reader_of_the_output_waits(tmp_path):
    with started(*job("shapes", tmp_path, 2000), "--format", "json", "-o", tmp_path / "out",
                 env=environment(tmp_path)) as process:
        os.read(process.stdout.fileno(), 1)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT


def into_closed_pipe(arguments, stream, env):
    reader, writer = os.pipe()
    os.close(reader)
    with started(*arguments, env=env, **{stream: writer}) as process:
        os.close(writer)
        printed = process.communicate()
        assert process.returncode == -signal.SIGPIPE, printed


@pytest.mark.parametrize("command", REPORTING)
def test_a_closed_pipe_costs_no_file(tmp_path, command):
    out, env = tmp_path / "out", environment(tmp_path)
    into_closed_pipe([*job(command, tmp_path), "--format", "html", "-o", out], "stdout", env)
    assert json.loads((out / "report.json").read_text())["command"] == command
    assert os.listdir(tmp_path / "tmp") == []


def test_a_closed_pipe_for_messages_ends_a_simulation(tmp_path):
    out = tmp_path / "out"
    into_closed_pipe([*job("sim", tmp_path), "-o", out], "stderr", environment(tmp_path))
    assert report_in(out) == {}


def test_a_closed_pipe_ends_a_watch(tmp_path):
    into_closed_pipe(["watch", tmp_path / "no logs yet"], "stdout", environment(tmp_path))


def test_no_file_takes_the_place_of_a_closed_stream(tmp_path):
    command, env = job("minimize", tmp_path), environment(tmp_path)
    run(*command, "-o", tmp_path / "clean", "--jobs", 1, env=env)
    done = subprocess.run([shutil.which("sh"), "-c", 'exec "$@" <&- >&- 2>&-', "-", PROGRAM,
                           *command, "-o", tmp_path / "out", "--jobs", "1"], env=env)
    assert done.returncode == 2
    assert report_in(tmp_path / "out") == report_in(tmp_path / "clean")
