"""Replacing a report, and two runs into one folder."""
import itertools
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from faults.commands import (HOLD, contents, environment, job, reader_held, report_in, started,
                             stop, wait_until_held)
from support import PROGRAM, refusal, run


@pytest.fixture(scope="module")
def failing_rename(tmp_path_factory):
    library = tmp_path_factory.mktemp("preload") / "failing_rename.so"
    subprocess.run(["cc", "-shared", "-fPIC", Path(__file__).with_name("failing_rename.c"),
                    "-o", library], check=True)
    return {"LD_PRELOAD": str(library),
            "ASAN_OPTIONS": os.environ["ASAN_OPTIONS"] + ":verify_asan_link_order=0"}


@pytest.mark.parametrize("kills", [False, True], ids=["failed", "killed"])
def test_a_fault_at_any_step_of_writing_mixes_no_reports(tmp_path, failing_rename, kills):
    out, env = tmp_path / "out", environment(tmp_path)
    command = job("size", tmp_path)
    run(*command, "--baseline", tmp_path / "in", "-o", tmp_path / "old", env=env)
    run(*job("size", tmp_path, 20), "-o", tmp_path / "new", env=env)
    old, new = report_in(tmp_path / "old"), report_in(tmp_path / "new")
    assert old.keys() > new.keys()
    faulty = {**env, **failing_rename, **({"FAULT_KILLS": "1"} if kills else {})}
    for step in itertools.count(1):
        shutil.rmtree(out, ignore_errors=True)
        shutil.copytree(tmp_path / "old", out)
        done = subprocess.run([PROGRAM, *command, "-o", out], capture_output=True, text=True,
                              env={**faulty, "FAULT_AT": str(step)})
        left = report_in(out)
        if done.returncode == 0:
            break
        if kills:
            assert done.returncode == -signal.SIGKILL
            assert left.items() <= old.items() or left.items() <= new.items()
            assert "report.json" not in left or left in (old, new)
            run(*command, "-o", out, env=env)
            assert report_in(out) == new
        else:
            assert done.returncode == 2 and "No space left" in done.stderr
            assert contents(out).keys() == contents(tmp_path / "old").keys() and left == old
    assert left == new and step > len(old) + len(new)


def test_a_folder_in_the_place_of_a_file_stays(tmp_path):
    out, env = tmp_path / "out", environment(tmp_path)
    run(*job("report", tmp_path), "-o", out, env=env)
    (out / "units.csv").unlink()
    (out / "units.csv").mkdir()
    (out / "units.csv/mine").write_text("mine")
    before = contents(out)
    assert "units.csv: cannot write it" in refusal(*job("report", tmp_path, 9), "-o", out, env=env)
    assert contents(out) == before


def test_a_search_is_kept_until_its_report_is_saved(tmp_path):
    out, env = tmp_path / "out", environment(tmp_path)
    out.mkdir()
    (out / "depths.csv").write_text("mine")
    assert "did not write this file" in refusal(*job("minimize", tmp_path), "-o", out, env=env)
    (out / "depths.csv").unlink()
    assert "Resuming" in run(*job("minimize", tmp_path), "-o", out, env=env).stderr
    assert not (out / "minimize_progress.csv").exists()


def test_a_second_report_waits_and_says_so(tmp_path):
    out, second = tmp_path / "out", tmp_path / "second"
    second.mkdir()
    os.mkfifo(tmp_path / "pipe")
    env = environment(tmp_path, dot=f'cat "{tmp_path / "pipe"}"')
    later = [*job("report", second, 9), "-o"]
    with started(*job("report", tmp_path), "-o", out, env=env) as first, \
            reader_held(first, tmp_path / "pipe") as pipe:
        with started(*later, out, env=environment(second)) as impatient:
            assert "Waiting for another flowgauge" in impatient.stderr.readline()
            stop(impatient, signal.SIGINT)
        with started(*later, out, env=environment(second)) as patient:
            assert "Waiting for another flowgauge" in patient.stderr.readline()
            pipe.close()
            assert (first.wait(), patient.wait()) == (0, 0)
    run(*later, tmp_path / "clean", env=environment(second))
    assert report_in(out) == report_in(tmp_path / "clean")


def test_a_second_simulation_is_refused_until_the_report_is_written(tmp_path):
    out, command = tmp_path / "out", job("sim", tmp_path)
    with started(*command, "-o", out, "--jobs", 1, env=environment(tmp_path, dot=HOLD)) as first:
        wait_until_held(first, tmp_path)
        before = contents(out)
        assert "another flowgauge is writing here" in refusal("minimize", *command[1:], "-o", out)
        assert contents(out) == before
        stop(first, signal.SIGINT)
