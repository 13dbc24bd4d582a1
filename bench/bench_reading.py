"""How fast `report` reads logs, and in how much memory."""
import json
import sys
from pathlib import Path

from measure import (
    PROGRAM,
    ROOT,
    Command,
    Result,
    interleaved,
    require_agreement,
    time_once,
    work_folder,
)
from simulations import (
    LOOPED_INPUTS,
    VERBOSE,
    busy_chain,
    empty,
    log_bytes,
    logs_in,
    result_of,
    simulation,
)

# Random pauses on both sides keep the occupancy small, and the order of lines unpredictable.
RANDOM_TRAFFIC = ("stream.i.idle_percent=40", "stream.o.backpressure_percent=25")


def report(folder: Path, *options: str) -> Command:
    return [PROGRAM, "report", folder, "--format", "json", *options]


def measure_against_others(title: str, folder: Path) -> list[Result]:
    logs = logs_in(folder)
    times = interleaved(
        {
            "report": report(folder),
            "wc": ["wc", "-l", *logs],
            "pandas": [sys.executable, ROOT / "bench/pandas_peaks.py", *logs],
        }
    )
    table = {row["name"]: row for row in result_of(times["report"])["tables"]["fifos"]}
    for log, (peak, p99) in zip(logs, json.loads(times["pandas"].stdout)):
        row = table[log.stem.rpartition("_")[0]]
        require_agreement(f"the peak of {log.name}", row["max_occupancy"], peak)
        require_agreement(
            f"whether the p99 of {log.name} is within 1%",
            abs(row["latency_p99"] - p99) <= p99 / 100,
            True,
        )
    events = sum(row["words_in"] + row["words_out"] for row in table.values())
    require_agreement("lines", events + 2 * len(logs), int(times["wc"].stdout.split()[-2]))
    ours = times["report"].seconds
    detail = f"{log_bytes(folder) / 1e6:.0f} MB; {ours:.3f} s against"
    return [
        Result(
            f"report against pandas, {title}",
            times["pandas"].seconds / ours,
            "times faster",
            at_least=20,
            detail=f"{detail} {times['pandas'].seconds:.2f} s",
        ),
        Result(
            f"report against wc -l, {title}",
            ours / times["wc"].seconds,
            "times",
            at_most=3,
            detail=f"{detail} {times['wc'].seconds:.3f} s",
        ),
    ]


def measure_one_log(work: Path) -> list[Result]:
    for name, words in ("small", 5_500_000), ("large", 55_000_000):
        time_once(
            simulation(
                busy_chain("FIFOS=1"), work / name, f"run.words={words}", *VERBOSE, *RANDOM_TRAFFIC
            )
        )
    times = interleaved(
        {
            "one": report(work / "large", "--jobs", "1"),
            "two": report(work / "large", "--jobs", "2"),
            "small": report(work / "small", "--jobs", "2"),
        }
    )
    require_agreement("the report", times["two"].stdout, times["one"].stdout)
    sizes = {name: log_bytes(work / name) for name in ("small", "large")}
    return [
        Result(
            "One 2 GB log, two threads against one",
            times["one"].seconds / times["two"].seconds,
            "times faster",
            at_least=1.5,
            detail=f"{times['two'].seconds:.2f} s against {times['one'].seconds:.2f} s",
        ),
        Result(
            "Memory of report, 200 MB",
            times["small"].peak_mib,
            "MiB",
            at_most=32,
            detail=f"{sizes['small'] / 1e6:.0f} MB",
        ),
        Result(
            "Memory of report, 2 GB",
            times["two"].peak_mib,
            "MiB",
            at_most=32,
            detail=f"{sizes['large'] / 1e6:.0f} MB",
        ),
        Result(
            "report on ten times the words",
            times["two"].seconds / times["small"].seconds,
            "times",
            at_most=11,
        ),
    ]


def run() -> list[Result]:
    work = work_folder("reading")
    try:
        time_once(simulation("off", work / "looped", LOOPED_INPUTS, *VERBOSE))
        time_once(
            simulation(busy_chain(), work / "random", "run.words=260000", *VERBOSE, *RANDOM_TRAFFIC)
        )
        return (
            measure_against_others("looped example", work / "looped")
            + measure_against_others("random traffic", work / "random")
            + measure_one_log(work)
        )
    finally:
        empty(work)
