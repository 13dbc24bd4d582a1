"""What logging costs a simulation."""
import gzip
import subprocess
from pathlib import Path

from measure import ROOT, Command, Result, interleaved, require_agreement, time_once, work_folder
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

LOGGED_WORDS = 400_000
UNLOGGED_WORDS = 3_000_000


def build_bare(name: str, logs: bool) -> Path:
    """With the optimisation that the harness uses."""
    folder = work_folder(name)
    subprocess.run(
        [
            "verilator",
            "--cc",
            "--exe",
            "--build",
            "-j",
            "2",
            "-O3",
            "-MAKEFLAGS",
            "OPT_FAST=-O2 OPT_GLOBAL=-O2",
            "--Mdir",
            folder,
            f"-GPLAIN_LOGS=1'b{logs:d}",
            "--top-module",
            "busy_chain",
            *(
                ROOT / "bench" / file
                for file in ("busy_chain.sv", "plain_gauge.sv", "bare_loop.cpp")
            ),
        ],
        check=True,
        stdout=subprocess.DEVNULL,
    )
    return folder / "Vbusy_chain"


def event_lines(path: Path) -> list[bytes]:
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [line for line in content.splitlines() if not line.startswith(b"#")]


def measure_chain(work: Path) -> list[Result]:
    def chain(name: str, words: int, *settings: str) -> Command:
        return simulation(
            busy_chain(), work / name, f"run.words={words}", "stream.i.pattern=count", *settings
        )

    time_once(chain("verbose", LOGGED_WORDS, *VERBOSE))
    blocks = log_bytes(work / "verbose") >> 18
    commands: dict[str, Command] = {
        "off": chain("off", LOGGED_WORDS),
        "verbose": chain("verbose", LOGGED_WORDS, *VERBOSE),
        "fwrite": [
            "env",
            "-C",
            work / "fwrite",
            build_bare("bare_fwrite", True),
            str(LOGGED_WORDS),
        ],
        "dd": ["dd", "if=/dev/zero", f"of={work}/dd/zeros", "bs=256k", f"count={blocks}"],
        "long": chain("long", UNLOGGED_WORDS),
        "bare": [build_bare("bare", False), str(UNLOGGED_WORDS)],
    }
    times = interleaved(commands, prepare=lambda name: empty(work / name))
    require_agreement(
        "cycles", result_of(times["long"])["facts"]["cycles"], int(times["bare"].stdout)
    )
    for theirs in logs_in(work / "fwrite")[::8]:
        [ours] = (work / "verbose").rglob(f"{theirs.stem}_*.log")
        require_agreement(
            f"whether {theirs.name} is the same", event_lines(ours) == event_lines(theirs), True
        )
    seconds = {name: timing.seconds for name, timing in times.items()}

    def against(a: str, b: str) -> str:
        return f"{seconds[a]:.3f} s against {seconds[b]:.3f} s"

    return [
        Result(
            "Verbose logging against a plain $fwrite gauge",
            seconds["fwrite"] / seconds["verbose"],
            "times faster",
            at_least=15,
            detail=against("verbose", "fwrite"),
        ),
        Result(
            "Verbose logging against off, 24 busy FIFOs",
            seconds["verbose"] / seconds["off"],
            "times",
            at_most=2,
            detail=f"{against('verbose', 'off')}; {log_bytes(work / 'verbose') / 1e6:.0f} MB",
        ),
        Result("Writing as many bytes with dd", seconds["dd"], "s"),
        Result(
            "Logging off against a bare loop and queue",
            seconds["long"] / seconds["bare"],
            "times",
            at_most=1.25,
            detail=against("long", "bare"),
        ),
    ]


def measure_looped(work: Path) -> list[Result]:
    modes: dict[str, tuple[str, ...]] = {"off": ()}
    for form, settings in ("plain", VERBOSE[:1]), ("verbose", VERBOSE):
        for flush in 1, 1000, 65536:
            modes[f"{form}, flush {flush}"] = (*settings, f"log.fifo_log_flush={flush}")
    modes["verbose, gzip"] = (*VERBOSE, "log.fifo_log_gzip=true")
    modes["verbose, writer = fwrite"] = (*VERBOSE, "log.writer=fwrite")
    time_once(simulation("off", work / "off"))
    times = interleaved(
        {
            name: simulation("off", work / name, LOOPED_INPUTS, *settings)
            for name, settings in modes.items()
        },
        prepare=lambda name: empty(work / name),
    )
    for name, timing in times.items():
        require_agreement(
            f"the figures of {name}",
            result_of(timing)["tables"]["fifos"],
            result_of(times["off"])["tables"]["fifos"],
        )
    require_agreement(
        "whether gzip keeps the lines",
        event_lines(logs_in(work / "verbose, gzip")[0])
        == event_lines(logs_in(work / "verbose, writer = fwrite")[0]),
        True,
    )
    ratio = times["verbose, flush 65536"].seconds / times["off"].seconds
    return [
        Result("Verbose logging against off, looped example", ratio, "times", at_most=1.5),
        *(
            Result(
                f"Looped example, {name}",
                timing.seconds,
                "s",
                detail=f"{log_bytes(work / name) / 2**20:.0f} MiB",
            )
            for name, timing in times.items()
        ),
    ]


def run() -> list[Result]:
    work = work_folder("logging")
    try:
        return measure_chain(work) + measure_looped(work)
    finally:
        empty(work)
