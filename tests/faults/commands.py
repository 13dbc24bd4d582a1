"""A small job for each command, and ways to hold one at a stage and see what it leaves."""
import contextlib
import errno
import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

from fifo.logs import served, verbose_log, write, write_graph
from ipu.generated import EXAMPLES
from ops.profiles import call, write_calls
from simulation import VERBOSE, configure, wait_for
from support import PROGRAM

STOPS = [signal.SIGINT, signal.SIGKILL]
INPUTS = {"sim": "halting.ini", "minimize": "halting.ini", "ops": "kernel_details.csv",
          "shapes": "kernel_details.csv", "ipu": "profile.pop", "trace": "trace.json",
          **dict.fromkeys(["report", "size", "watch"], "main/b.log")}
# The script's own child does the waiting, and so is a grandchild of flowgauge.
HOLD = 'sleep 600 & echo > "$TMPDIR/../held"; wait'


def job(command, folder, size=8):
    """Writes the input, of which INPUTS names one file. Each size gives another report."""
    folder = folder / "in"
    folder.mkdir(exist_ok=True)
    if command in ("sim", "minimize"):
        return [command, configure(folder, "halting", f"[run]\nwords = {size}"), *VERBOSE]
    if command == "trace":
        events = [{"ph": "X", "name": "step", "pid": 1, "tid": 1, "ts": 10.5 * n, "dur": 2.25}
                  for n in range(size)]
        return [command, write(folder / "trace.json", json.dumps(events))]
    if command == "ipu":
        shutil.copytree(EXAMPLES / "report", folder, dirs_exist_ok=True)
        return [command, folder, "--top-n", size]
    if command in ("ops", "shapes"):
        write_calls(folder, [call("MatMul", 2.25 + n, "4,8;8,2", "4,2") for n in range(size)])
        return [command, folder]
    for name, interval in ("a", 2), ("b", 3):
        write(folder / f"main/{name}.log", verbose_log(served(range(size), interval), 4 * size))
    write_graph(folder, [("a", "", "unit"), ("b", "unit", "")])
    return [command, folder]


def script(path, body):
    write(path, f"#!/bin/sh\n{body}\n").chmod(0o755)
    return path


def environment(folder, **programs):
    """With a TMPDIR in `folder`, which also marks the run's processes, and these scripts on PATH.
    gnuplot and dot are quick stand-ins, unless they are given; None is the real one."""
    picture = "echo '<svg width=\"1\" height=\"1\"></svg>' >"
    programs = {"gnuplot": picture + '"${2%.gp}.svg"', "dot": picture + '"$4"', **programs}
    shutil.rmtree(folder / "bin", ignore_errors=True)
    for name, body in programs.items():
        if body:
            script(folder / "bin" / name, body)
    (folder / "tmp").mkdir(exist_ok=True)
    return {**os.environ, "TMPDIR": str(folder / "tmp"),
            "PATH": f"{folder / 'bin'}:{os.environ['PATH']}"}


def processes_of(env):
    found, mark = [], f"TMPDIR={env['TMPDIR']}".encode()
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if mark in (process / "environ").read_bytes().split(b"\0"):
                found.append(int(process.name))
    return found


@contextlib.contextmanager
def started(*arguments, env, **options):
    """In a process group of its own, as a shell starts it. None of its processes may stay."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    with subprocess.Popen([PROGRAM, *map(str, arguments)], env=env, encoding="utf-8",
                          process_group=0, **options) as process:
        try:
            yield process
            wait_for(lambda: not processes_of(env), 60)
        finally:
            for stray in processes_of(env):
                with contextlib.suppress(ProcessLookupError):
                    os.kill(stray, signal.SIGKILL)


def wait_while_running(process, condition):
    wait_for(lambda: condition() or process.poll() is not None)
    assert process.poll() is None, process.stderr.read()


def wait_until_held(process, folder):
    wait_while_running(process, (folder / "held").exists)
    (folder / "held").unlink()


@contextlib.contextmanager
def reader_held(process, pipe):
    """Waits until the named pipe has a reader, which then waits for what is written here."""
    opened = []

    def has_reader():
        try:
            opened.append(os.open(pipe, os.O_WRONLY | os.O_NONBLOCK))
        except OSError as error:
            assert error.errno == errno.ENXIO
        return opened

    wait_while_running(process, has_reader)
    with open(opened[0], "w") as end:
        yield end


def stop(process, number):
    """Signals its whole group, as a terminal does. Gives what it printed."""
    os.killpg(process.pid, number)
    printed = process.communicate(timeout=60)
    assert process.returncode == -number, printed
    return printed


def contents(folder):
    """Every file, the hidden ones too."""
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


def report_in(folder):
    return {name: content for name, content in contents(folder).items()
            if not name.startswith((".", "debug/", "minimize_progress"))}
