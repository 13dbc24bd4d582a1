"""minimize through a real one-node Slurm, which the test starts on loopback."""
import contextlib
import getpass
import json
import os
import re
import shlex
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from simulation import small_graph, wait_for
from support import PROGRAM, ROOT, run_json


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def slurm_configuration(folder):
    return f"""
ClusterName=flowgauge
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={free_port()}
SlurmdPort={free_port()}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={getpass.getuser()}
SlurmdUser={getpass.getuser()}
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
JobCompType=jobcomp/filetxt
JobCompLoc={folder}/jobs.txt
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=100
SchedulerParameters=sched_min_interval=0
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 RealMemory=1000
PartitionName=test Nodes=localhost Default=YES State=UP
"""


@contextlib.contextmanager
def daemon(folder, environment, *command):
    with (folder / f"{Path(command[0]).name}.log").open("w") as log:
        with subprocess.Popen(command, env=environment, stdout=log, stderr=log) as process:
            try:
                yield
            finally:
                process.terminate()


@pytest.fixture
def slurm():
    """Its folder, and the environment that reaches it."""
    with tempfile.TemporaryDirectory() as name, contextlib.ExitStack() as daemons:
        folder = Path(name)
        folder.chmod(0o755)
        for inner in "state", "spool":
            (folder / inner).mkdir()
        (folder / "munge.key").write_bytes(os.urandom(128))
        (folder / "munge.key").chmod(0o600)
        (folder / "slurm.conf").write_text(slurm_configuration(folder))
        environment = {**os.environ, "SLURM_CONF": str(folder / "slurm.conf")}
        daemons.enter_context(
            daemon(
                folder,
                environment,
                "/usr/sbin/munged",
                "--foreground",
                *(
                    f"--{option}={folder}/munge.{file}"
                    for option, file in [
                        ("socket", "socket"),
                        ("key-file", "key"),
                        ("pid-file", "pid"),
                        ("seed-file", "seed"),
                    ]
                ),
            )
        )
        wait_for((folder / "munge.socket").exists, 30)
        daemons.enter_context(daemon(folder, environment, "/usr/sbin/slurmctld", "-D"))
        daemons.enter_context(
            daemon(folder, environment, "/usr/sbin/slurmd", "-D", "-N", "localhost")
        )
        wait_for(
            lambda: subprocess.run(
                ["sinfo", "-h", "-o", "%T"], env=environment, capture_output=True, text=True
            ).stdout
            == "idle\n",
            60,
        )
        yield folder, environment


def test_slurm_gives_the_local_answer_although_a_job_is_cancelled(slurm, tmp_path):
    folder, environment = slurm
    config = small_graph(tmp_path, "fork")
    wrapper = tmp_path / "cancel_third"
    wrapper.write_text(
        '#!/bin/sh\n[ "$SLURM_JOB_ID" != 3 ] || { scancel 3; exec sleep 60; }\nexec "$@"\n'
    )
    wrapper.chmod(0o755)
    remote = run_json(
        "minimize",
        config,
        "--launcher",
        f"srun -n1 {wrapper}",
        "--jobs",
        3,
        cwd=tmp_path,
        env=environment,
    )
    assert (
        remote["tables"]["depths"] == run_json("minimize", config, cwd=tmp_path)["tables"]["depths"]
    )
    wait_for(
        lambda: len((folder / "jobs.txt").read_text().splitlines()) == remote["facts"]["runs"], 30
    )
    assert (folder / "jobs.txt").read_text().count("JobState=CANCELLED") == 1


def test_trials_overlap_inside_an_allocation_with_the_manuals_command(slurm, tmp_path):
    """Each trial waits a moment for company, and notes how many are there."""
    _, environment = slurm
    [(allocation, launcher)] = re.findall(r"^(salloc .*?) flowgauge .*\n? *--launcher '(.*?)'",
                                          (ROOT / "docs/tasks/large-designs.md").read_text(), re.M)
    allocation = allocation.replace("-n16", "-n3").replace("2G", "200M")
    config, present = small_graph(tmp_path, "fork"), tmp_path / "present"
    present.mkdir()
    wrapper = tmp_path / "count"
    wrapper.write_text(f'#!/bin/sh\ncd "{present}"\ntouch $$\nsleep 1\nls | wc -l >> ../counts\n'
                       'rm $$\nexec "$@"\n')
    wrapper.chmod(0o755)
    done = subprocess.run(
        [*shlex.split(allocation), PROGRAM, "minimize", config, "--format", "json", "--jobs", "3",
         "--launcher", f"{launcher} {wrapper}"],
        cwd=tmp_path, env=environment, check=True, stdout=subprocess.PIPE)
    assert max(map(int, (tmp_path / "counts").read_text().split())) == 3
    assert (json.loads(done.stdout)["tables"]["depths"]
            == run_json("minimize", config, cwd=tmp_path)["tables"]["depths"])
