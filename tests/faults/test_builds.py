"""Builds that are stopped, fail or meet each other, and the cache that keeps them."""
import os
import shutil
from pathlib import Path

import pytest
from faults.commands import (HOLD, STOPS, environment, job, reader_held, script, started, stop,
                             wait_until_held)
from fifo.logs import write
from simulation import VERBOSE, configure, events, logs
from support import refusal, run

TOP = """`include "step.svh"
module top #(parameter string LABEL = "f") (input clk, rst, input [7:0] data_i, input valid_i,
    output ready_o, output [7:0] data_o, output valid_o, input ready_i);
  import "DPI-C" pure function byte base();
  stream_fifo #(.NAME(LABEL)) f(.clk, .rst, .idat(8'(base() + `STEP)), .ivld(valid_i),
      .irdy(ready_o), .odat(data_o), .ovld(valid_o), .ordy(ready_i));
endmodule
"""
HEADERS = {"step.svh": "`define STEP 2\n", "base.h": "#define BASE 40\n"}


def design(folder, text="", top="top.sv"):
    """Each of its words is 42."""
    write(folder / top, TOP)
    write(folder / "base.cpp", '#include "base.h"\nextern "C" char base() { return BASE; }\n')
    for name, content in HEADERS.items():
        write(folder / name, content)
    config = configure(folder, "top", f"{text}\n[run]\nwords = 1", f'{top}" "base.cpp')
    return ["sim", config, "--no-report", *VERBOSE]


def first_words(out):
    return {name: events(log, 0)[0][0] for name, log in logs(out).items()}


def with_cache(folder, cache=None, **programs):
    return {**environment(folder, **programs), "FLOWGAUGE_CACHE": str(cache or folder / "cache")}


def link_or_copy(source, target):
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


@pytest.fixture
def warm(tmp_path):
    """Its cache has Verilator's library already, which takes long to compile."""
    run(*job("sim", tmp_path), "--no-report", "-o", tmp_path / "warming")
    for runtime in Path(os.environ["FLOWGAUGE_CACHE"]).glob("runtime-*"):
        shutil.copytree(runtime, tmp_path / "cache" / runtime.name,
                        ignore=shutil.ignore_patterns(".*"), copy_function=link_or_copy)
    return tmp_path


def test_no_stopped_build_is_trusted_and_two_at_once_make_one(warm):
    command, env, other = design(warm), with_cache(warm), warm / "other"
    for header, content in HEADERS.items():  # They hold Verilator, and then the compiler.
        (warm / header).unlink()
        os.mkfifo(warm / header)
        for number in STOPS:
            with started(*command, "-o", warm / "out", "--jobs", 1, env=env) as build:
                with reader_held(build, warm / header) as pipe:
                    stop(build, number)
                    held = os.dup(pipe.fileno())  # or the reader would end by itself
            os.close(held)
            assert not list(warm.glob("cache/*/stamp.csv")) and os.listdir(warm / "tmp") == []
        (warm / header).unlink()
        write(warm / header, content)

    other.mkdir()
    os.mkfifo(warm / "pipe")
    env = with_cache(warm, make=f'case "$*" in *program*) cat "{warm / "pipe"}";; esac; '
                                f'exec {shutil.which("make")} "$@"')
    with started(*command, "-o", warm / "out", env=env) as first, \
            reader_held(first, warm / "pipe") as pipe, \
            started(*command, "-o", other / "out", env=with_cache(other, warm / "cache")) as second:
        assert "Waiting for another flowgauge" in second.stderr.readline()
        pipe.close()
        assert "Building" not in second.stderr.read()
        assert (first.wait(), second.wait()) == (0, 0)
    assert first_words(warm / "out") == first_words(other / "out") == {"f": 42}

    [simulator] = warm.glob("cache/*/simulator")
    os.truncate(simulator, 1000)
    assert "Building" in refusal(*command, "-o", warm / "out", env=with_cache(warm, make="exit 1"))


def test_signs_in_paths_and_parameters_reach_no_shell(warm):
    folder = warm / "`touch ran` $(touch ran) $HOME 'a\" #%;=*\\ 设计"
    label = "`touch ran` $(touch ran) $HOME;'é"
    command = design(folder, f'parameters = "LABEL={label}"', top="$HOME it's.sv")
    run(*command, "-o", folder / "out", env=with_cache(warm), cwd=folder)
    assert first_words(folder / "out") == {label: 42}
    assert not list(warm.rglob("ran"))

    failing = with_cache(warm, make="exit 1")
    run(*command, "-o", folder / "out", env=failing)
    write(folder / "step.svh", "`define STEP 3\n")
    assert "Building" in refusal(*command, "-o", folder / "out", env=failing)


def test_a_c_source_that_make_would_misread_is_refused(tmp_path):
    write(tmp_path / "`touch ran`\\.cpp", "")
    config = configure(tmp_path, "top", sources="`touch ran`\\.cpp")
    assert "rename it" in refusal("sim", config, cwd=tmp_path, env=with_cache(tmp_path))


@pytest.mark.parametrize("program, body, said", [
    ("verilator", "kill -SEGV $$", "verilator ended on the signal 'Segmentation fault'"),
    ("verilator", "exit 0", "Verilator reported no error, but"),
    ("make", "echo out of luck; exit 2", "make could not build the design:\nout of luck"),
    ("make", "exit 0", "make reported no error, but"),
    ("g++", "kill -KILL $$", "make could not build the design"),
])
def test_a_failing_tool_is_named(tmp_path, program, body, said):
    env = with_cache(tmp_path, **{"cc": "exit 1", program: body})
    assert said in refusal(*job("sim", tmp_path), "-o", tmp_path / "out", env=env)
    assert not list(tmp_path.glob("cache/*/stamp.csv")) and os.listdir(tmp_path / "out") == []


def test_a_missing_make_is_named(tmp_path):
    env = with_cache(tmp_path)
    script(tmp_path / "bin/verilator", f'PATH="{os.environ["PATH"]}" exec verilator "$@"')
    assert "'make' was not found" in refusal(*job("sim", tmp_path), "-o", tmp_path / "out",
                                             env={**env, "PATH": str(tmp_path / "bin")})


def old_build(cache, number, kind="design"):
    """Of 400 kB. A higher number was used later."""
    folder = cache / f"{kind}-{number:016x}"
    write(folder / ("simulator" if kind == "design" else "verilated.o"), bytes(400_000))
    os.utime(folder, (number, number))
    return folder


def prune(folder, cache, megabytes):
    """Any build does, even one that fails."""
    env = {**with_cache(folder, cache, verilator="exit 1"), "FLOWGAUGE_CACHE_MB": megabytes}
    return refusal(*job("sim", folder), "-o", folder / "out", env=env)


def test_the_builds_used_longest_ago_go_and_nothing_else(tmp_path):
    cache = tmp_path / "cache"
    shared = old_build(cache, 1)
    mine = [write(path, bytes(2_000_000)) for path in (
        shared / "notes", cache / "design-mine/simulator", tmp_path / "rtl/simulator")]
    (shared / "sources-0-rtl").symlink_to(tmp_path / "rtl")
    os.utime(shared, (1, 1))
    (cache / f"design-{2:016x}").symlink_to(tmp_path / "rtl")
    builds = [old_build(cache, 3, "runtime"), *(old_build(cache, n) for n in (4, 5, 6))]
    prune(tmp_path, cache, "")
    assert all(build.exists() for build in builds)
    prune(tmp_path, cache, "1")
    assert [build.exists() for build in builds] == [False, False, True, True]
    assert os.listdir(shared) == ["notes"] and all(path.exists() for path in mine)
    assert "FLOWGAUGE_CACHE_MB is '1G'" in prune(tmp_path, cache, "1G")


def test_a_build_in_progress_is_not_pruned(tmp_path):
    cache, other = tmp_path / "cache", tmp_path / "other"
    other.mkdir()
    old = old_build(cache, 1)
    with started(*job("sim", tmp_path), "-o", tmp_path / "out",
                 env=with_cache(tmp_path, make=HOLD)) as build:
        wait_until_held(build, tmp_path)
        prune(other, cache, "0")
        assert not old.exists() and list(cache.glob("*/objects/Vdesign.mk"))
        stop(build, STOPS[0])
