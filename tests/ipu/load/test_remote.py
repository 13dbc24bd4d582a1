"""What ssh is given, and what is made of its answer. The ssh here is a script: nothing connects."""
import signal

import pytest
from support import refusal, run


@pytest.fixture
def ssh(tmp_path):
    """Makes the script the only program on PATH, and gives the environment for it."""
    def install(script):
        (tmp_path / "ssh").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "ssh").chmod(0o755)
        return {"PATH": str(tmp_path), "TMPDIR": str(tmp_path), "ASAN_OPTIONS": "exitcode=99"}

    yield install
    assert [path.name for path in tmp_path.iterdir()] == ["ssh"]


@pytest.mark.parametrize("operand, host", [("me@pod:a:b", "me@pod"), ("me@[::1]:a", "me@::1"),
                                           ("-V:a", "-V")])
def test_the_host_is_never_an_option(ssh, operand, host):
    message = refusal("ipu", "--", operand, env=ssh('echo "<$2 $3>" >&2; exit 255'))
    assert f"<-- {host}>" in message


@pytest.mark.parametrize("answer, cause", [
    ("This account is restricted", "not understood"),
    (r"flowgauge-files-follow folder\n9 9 ./profile.pop\000SQL", "only part of it arrived"),
    (r"flowgauge-files-follow folder\n1 9 ./profile.pop\000", "not understood")])
def test_a_broken_answer(ssh, answer, cause):
    assert cause in refusal("ipu", "pod:report", env=ssh(f"printf '{answer}'"))


def test_an_interrupt_leaves_no_copy(ssh):
    run("ipu", "pod:report", env=ssh("kill -TERM $PPID; exec /bin/sleep 60"), code=-signal.SIGTERM)
