"""The simulations that the FIFO benchmarks share."""
import json
import shutil
from pathlib import Path
from typing import Any

from measure import PROGRAM, ROOT, Command, Timing, work_folder

VERBOSE = ("log.debug_fifo=true", "log.fifo_log_verbose=true")
NO_STRESS = ("--set", "run.stress=false")
LOOPED_INPUTS = "run.words=65536"  # in each of 4 frames


def busy_chain(parameters: str = "") -> Path:
    path = work_folder("chain") / f"chain {parameters}.ini"
    path.write_text(
        f'[design]\ntop = busy_chain\nsources = "{ROOT}/bench/busy_chain.sv"\nparameters ='
        f" {parameters}\nverilator_flags = --unroll-count 4096\n[run]\nframes = 1\n[stream"
        " o]\nwords = run.words\n"
    )
    return path


def simulation(config: str | Path, out: Path, *settings: str, program: Path = PROGRAM) -> Command:
    """One unbounded run, which reads no log."""
    options = [word for setting in ("run.verify=false", *settings) for word in ("--set", setting)]
    return [program, "sim", config, "--no-report", "--format", "json", "-o", out, *options]


def result_of(timing: Timing) -> Any:
    return json.loads(timing.stdout)


def logs_in(folder: Path) -> list[Path]:
    return sorted(folder.rglob("*.log*"))


def log_bytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in logs_in(folder))


def empty(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
