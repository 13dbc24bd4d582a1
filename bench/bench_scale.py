"""Many gauges, deep FIFOs, wide words and long runs."""
from pathlib import Path

from measure import PROGRAM, Result, interleaved, require_agreement, time_once, work_folder
from simulations import VERBOSE, busy_chain, empty, log_bytes, result_of, simulation

FEW_FILES = ("prlimit", "--nofile=1024:1024")


def simulate_and_report(
    title: str, folder: Path, config: Path, words: int, peak: int, *settings: str
) -> list[Result]:
    time_once(simulation(config, folder, "run.words=1"))
    simulated = time_once(
        [*FEW_FILES, *simulation(config, folder, f"run.words={words}", *VERBOSE, *settings)]
    )
    reported = time_once([*FEW_FILES, PROGRAM, "report", folder, "--format", "json"])
    for timing in simulated, reported:
        figures = {
            (row["words_out"], row["max_occupancy"]) for row in result_of(timing)["tables"]["fifos"]
        }
        require_agreement(title, figures, {(words, peak)})
    size = f"{log_bytes(folder) / 1e6:.0f} MB of logs"
    empty(folder)
    return [
        Result(f"{title}: {name}", timing.seconds, "s", detail=f"{size}; {timing.peak_mib:.0f} MiB")
        for name, timing in (("sim", simulated), ("report", reported))
    ]


def run() -> list[Result]:
    work = work_folder("scale")
    time_once(simulation("off", work))
    times = interleaved(
        {
            str(words): simulation("off", work / str(words), f"run.words={words}", *VERBOSE)
            for words in (26214, 262140)
        },
        prepare=lambda name: empty(work / name),
    )
    empty(work)
    return [
        Result(
            "sim on ten times the words",
            times["262140"].seconds / times["26214"].seconds,
            "times",
            at_most=11,
        ),
        *simulate_and_report(
            "3,000 gauges, 1,024 open files", work, busy_chain("FIFOS=3000"), 2000, 1
        ),
        *simulate_and_report(
            "A FIFO holding 10 million words",
            work,
            busy_chain("FIFOS=1"),
            10**7,
            10**7,
            "stream.o.start=10000000",
        ),
        *simulate_and_report("4,096-bit words", work, busy_chain("FIFOS=2 WIDTH=4096"), 50000, 1),
    ]
