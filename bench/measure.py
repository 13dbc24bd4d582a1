"""Times whole commands against each other. Each bench_<part>.py has `run() -> list[Result]`."""
import os
import resource
import statistics
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("FLOWGAUGE", ROOT / "build" / "flowgauge"))
WORK = ROOT / "build" / "bench"
ROUNDS = int(os.environ.get("ROUNDS", "5"))
RELEASE_0_2 = "c67f729"

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_mib: float
    stdout: str


@dataclass(frozen=True)
class Result:
    measure: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None
    detail: str = ""

    @property
    def met(self) -> bool:
        return ((self.at_least is None or self.value >= self.at_least)
                and (self.at_most is None or self.value <= self.at_most))


def work_folder(name: str) -> Path:
    folder = WORK / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def release_program() -> Path:
    """Release 0.2: from FLOWGAUGE_0_2, or else built from the history."""
    if given := os.environ.get("FLOWGAUGE_0_2"):
        return Path(given)
    folder = work_folder("release")
    if not (folder / "build/flowgauge").exists():
        files = subprocess.run(["git", "-C", ROOT, "archive", RELEASE_0_2], check=True,
                               stdout=subprocess.PIPE).stdout
        subprocess.run(["tar", "-x", "-C", folder], input=files, check=True)
        subprocess.run(["make", "-C", folder, "build/flowgauge"], check=True, capture_output=True)
    return folder / "build/flowgauge"


def processor_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def time_once(command: Command, env: Mapping[str, str] | None = None) -> Timing:
    # GNU time reports the child's own peak; wait4 would include what Python held at the fork.
    peak = work_folder("") / f"peak-{os.getpid()}"
    start = time.perf_counter()
    done = subprocess.run(["/usr/bin/time", "-f", "%M", "-o", peak, *command], text=True,
                          capture_output=True, env={**os.environ, **(env or {})})
    seconds = time.perf_counter() - start
    if done.returncode != 0:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    peak_kib = int(peak.read_text())
    peak.unlink()
    return Timing(seconds, peak_kib / 1024, done.stdout)


def interleaved(commands: Mapping[str, Command], rounds: int = ROUNDS,
                prepare: Callable[[str], object] = lambda name: None) -> dict[str, Timing]:
    """Median time and largest memory of each. They take turns, so that noise falls on all alike."""
    runs: dict[str, list[Timing]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            prepare(name)
            runs[name].append(time_once(command))
    return {name: Timing(statistics.median(run.seconds for run in timings),
                         max(run.peak_mib for run in timings), timings[-1].stdout)
            for name, timings in runs.items()}


def require_agreement(what: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        raise RuntimeError(f"the compared programs disagree on {what}: {ours!r} != {theirs!r}")
