"""Remote reports, through a private sshd on loopback. Nothing in ~/.ssh is read or written."""
import getpass
import os
import shlex
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest
from ipu.generated import report_in
from support import refusal, rows, run_json

HOST = "127.0.0.1"


def free_port():
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return probe.getsockname()[1]


def write_settings(folder, port):
    for key in ("host", "user", "stranger"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key],
                       check=True)
    (folder / "known_hosts").write_text(f"[{HOST}]:{port} {(folder / 'host.pub').read_text()}")
    (folder / "home").mkdir()
    (folder / "sshd_config").write_text(f"""
        ListenAddress {HOST}:{port}
        HostKey {folder}/host
        AuthorizedKeysFile {folder}/user.pub
        PidFile none
        StrictModes no
        UsePAM no
        PermitUserRC no
        AuthenticationMethods publickey
        DisableForwarding yes
        SetEnv HOME={folder}/home
        ForceCommand cd && echo Welcome && eval "$SSH_ORIGINAL_COMMAND"
        """)
    (folder / "ssh_config").write_text(f"""
        HostName {HOST}
        Port {port}
        IdentityFile {folder}/${{TEST_KEY}}
        IdentitiesOnly yes
        IdentityAgent none
        UserKnownHostsFile {folder}/known_hosts
        GlobalKnownHostsFile /dev/null
        StrictHostKeyChecking yes
        UpdateHostKeys no
        BatchMode yes
        """)
    # The user's own ssh is whichever is first on PATH.
    (folder / "bin").mkdir()
    command = shlex.join([shutil.which("ssh"), "-F", str(folder / "ssh_config")])
    (folder / "bin" / "ssh").write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    (folder / "bin" / "ssh").chmod(0o755)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sshd")
    write_settings(folder, free_port())
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)  # sshd needs it when root starts it
    log = folder / "log"
    log.touch()
    command = ["/usr/sbin/sshd", "-D", "-f", folder / "sshd_config", "-E", log]
    with subprocess.Popen(command) as sshd:
        try:
            deadline = time.monotonic() + 60
            while "Server listening" not in log.read_text():
                assert sshd.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            yield folder
        finally:
            sshd.terminate()


@pytest.fixture
def env(server, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("scratch")
    yield {**os.environ, "PATH": f"{server}/bin:{os.environ['PATH']}", "TMPDIR": str(scratch),
           "TEST_KEY": "user"}
    assert not list(scratch.iterdir()), "the fetched copy was left behind"


def test_a_remote_folder_gives_the_local_report(env, tmp_path):
    folder = tmp_path / "it's a $(touch trap) `run`; *"
    engine = report_in(folder / "engine")
    (engine / "profile.pop").rename(engine / "no suffix")
    (engine / "vars.capnp").write_bytes(bytes(1234))
    (engine / "weights.bin").write_bytes(bytes(5000))
    remote = f"{getpass.getuser()}@{HOST}:{folder}"
    there = run_json("ipu", remote, "-o", tmp_path / "out", env=env)
    here = run_json("ipu", folder)
    assert rows(there, "files")["no suffix"]["path"] == f"{remote}/engine/no suffix"
    for row in there["tables"]["files"] + here["tables"]["files"]:
        del row["path"]
    assert there == here and len(here["tables"]["files"]) == 3
    assert "layer0/matmul" in (tmp_path / "out" / "trace_by_tile.json").read_text()


def test_a_file_under_the_home_folder_as_baseline(env, server, tmp_path):
    report_in(server / "home" / "-old")
    report = run_json("ipu", report_in(tmp_path, table_bytes=24100), "--baseline",
                      f"{HOST}:~/-old/profile.pop", env=env)
    assert rows(report, "changes")["total_bytes"]["value_change"] == 100


def test_failures_name_the_remote_path(env, tmp_path):
    assert "no such file or folder" in refusal("ipu", f"{HOST}:{tmp_path}/absent", env=env)
    assert "holds no Graphcore report" in refusal("ipu", f"{HOST}:{tmp_path}", env=env)
    os.truncate(report_in(tmp_path) / "profile.pop", 5000)
    assert f"{HOST}:{tmp_path}/profile.pop: it is cut short" in refusal(
        "ipu", f"{HOST}:{tmp_path}", env=env)


def test_a_refused_key_shows_what_ssh_said(env, tmp_path):
    message = refusal("ipu", f"{HOST}:{tmp_path}", env={**env, "TEST_KEY": "stranger"})
    assert "Permission denied" in " ".join(message.split())
