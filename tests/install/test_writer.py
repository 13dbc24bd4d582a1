"""The fast log writer in a user's own Verilator test bench, against $fwrite in the same bench."""
import gzip
import json
import os
import resource
import shutil
import subprocess
from pathlib import Path

import pytest

from install.installing import call, code_block, make
from support import ROOT

HERE = Path(__file__).parent
QUICKLY = "OPT_FAST=-O0 OPT_GLOBAL=-O0"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    make("install", f"PREFIX={folder}")
    return folder


@pytest.fixture(scope="module")
def env(prefix):
    return {"PKG_CONFIG_PATH": prefix / "lib/pkgconfig",
            "PATH": f"{prefix}/bin:{os.environ['PATH']}", "MAKEFLAGS": QUICKLY}


@pytest.fixture(scope="module")
def benches(prefix, env, tmp_path_factory):
    """The bench with $fwrite, and with the fast writer."""
    def build(file_list):
        folder = tmp_path_factory.mktemp("bench")
        for name in "own_bench.sv", "own_bench.cpp":
            shutil.copy(HERE / name, folder)
        call("verilator", "--cc", "--exe", "--build", "-j", "2", "--top-module", "own_bench",
             "own_bench.sv", "own_bench.cpp", "-F", prefix / "share/flowgauge/rtl" / file_list,
             "-CFLAGS", call("pkg-config", "--cflags", "flowgauge-writer", env=env).strip(),
             "-LDFLAGS", call("pkg-config", "--libs", "flowgauge-writer", env=env).strip(),
             cwd=folder, env=env)
        return folder / "obj_dir/Vown_bench"

    return build("flowgauge.f"), build("flowgauge_writer.f")


def logs_of(bench, folder, *arguments, **options):
    folder.mkdir()
    call(bench, *arguments, cwd=folder, **options,
         preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CORE, (0, 0)))
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def fast_logs(benches, folder, *arguments, **options):
    logs = logs_of(benches[1], folder / "fast", *arguments, **options)
    return {**logs, "packed.log.gz": gzip.decompress(logs["packed.log.gz"])}


@pytest.fixture(scope="module")
def expected(benches, tmp_path_factory):
    return logs_of(benches[0], tmp_path_factory.mktemp("fwrite") / "logs", "final")


def differing(logs, wanted):
    return sorted(name for name in {*logs, *wanted} if logs.get(name) != wanted.get(name))


def test_the_parameters_decide_logs_and_depths(benches, tmp_path):
    logs = fast_logs(benches, tmp_path, "final")
    assert len(logs) == 6 and logs["plain.log"].startswith(b"# data\n")
    for name, depth in {"wide.log": 5, "plain.log": 2, "slow.log": 9, "probe.log": 3}.items():
        assert f"MaxFill: {depth};".encode() in logs[name]
    assert b"Cycles: 39499;" in logs["unbounded.log"]  # those after the reset in cycle 500
    assert len(logs["unbounded.log"]) > 512 << 10  # more than its buffers hold


@pytest.mark.parametrize("ending", ["final", "destructor"])
def test_the_same_bytes_as_fwrite(benches, expected, tmp_path, ending):
    assert differing(fast_logs(benches, tmp_path, ending), expected) == []


@pytest.mark.parametrize(
    "arguments", [["return"], ["flush"], ["final", "+fatal=30000"]], ids=lambda words: words[-1]
)
def test_every_line_is_kept_without_final(benches, expected, tmp_path, arguments):
    logs = fast_logs(benches, tmp_path, *arguments, fails=len(arguments) > 1)
    wanted = {name: log[:log.rindex(b"# [")] for name, log in expected.items()}
    if len(arguments) > 1:
        assert all(wanted[name].startswith(log) and log[-1:] == b"\n" for name, log in logs.items())
        lines = wanted["unbounded.log"].splitlines(keepends=True)
        late = next(i for i, line in enumerate(lines) if i and int(line.split()[2]) >= 30000 - 501)
        assert logs["unbounded.log"] == b"".join(lines[:late])
    else:
        assert differing(logs, wanted) == []


@pytest.mark.parametrize("ending", ["final", "return"])
def test_a_log_that_cannot_be_written_fails_the_run(benches, tmp_path, ending):
    (tmp_path / "slow.log").symlink_to("/dev/full")
    done = subprocess.run([benches[1], ending], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2 and "slow.log" in done.stderr and "No space" in done.stderr


def test_the_manuals_commands(env, tmp_path):
    shutil.copy(ROOT / "docs/examples/your-design/logged.sv", tmp_path)
    call("sh", "-ec", code_block("reference/logs.md", "sh", "flowgauge-writer"),
         cwd=tmp_path, env=env)
    assert "flowgauge_edge" in call("nm", tmp_path / "obj_dir/Vlogged")
    report = call("flowgauge", "report", "feed.log", "--format", "json", cwd=tmp_path, env=env)
    [fifo] = json.loads(report)["tables"]["fifos"]
    assert (fifo["words_out"], fifo["max_occupancy"], fifo["complete"]) == (1000, 8, True)


def test_the_library_takes_no_name_of_the_users(prefix):
    names = call("nm", "--extern-only", "--defined-only", "--format=just-symbols",
                 prefix / "lib/libflowgauge_writer.a").split()
    assert "flowgauge_open" in names
    assert [name for name in names if not name.startswith("flowgauge_")] == []
