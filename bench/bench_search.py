"""The search on networks of the sizes in FIFOS, beside release 0.2's."""
import os
import shlex
import statistics
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from measure import (PROGRAM, ROOT, Result, processor_seconds, release_program,
                     require_agreement, time_once, work_folder)
from networks import Network
from simulations import NO_STRESS, empty, result_of, simulation

SEEDS = {40: 4, 160: 3, 600: 1}
SIZE_WITH_TARGETS = 160
DEVICE = {"total_luts": 230400, "total_bram18": 624, "total_uram": 96}
SEARCHES = "--cost fpga", "--max-runs 40", "default", "--keep interval"


@dataclass(frozen=True)
class Search:
    fifos: int
    runs: int
    simulated_cycles: int
    seconds: float  # of the processor, without the build
    bits: int
    device_percent: float
    cycles: int  # of the answer


def search(program: Path, config: Path, options: list[str]) -> Search:
    """Release 0.2 has no stress traffic, and does not count its cycles, so a launcher does."""
    out, counts = config.parent / "out", config.parent / "cycles.txt"
    time_once(simulation(config, out, program=program))
    empty(out)
    launcher = "--launcher", shlex.join([str(ROOT / "bench/count_cycles.sh"), str(counts)])
    counts.write_text("")
    before = processor_seconds()
    report = result_of(time_once([program, "minimize", config, *options, "--jobs", "1", "-o", out,
                                  "--format", "json",
                                  *(NO_STRESS if program == PROGRAM else launcher)]))
    facts = report["facts"]
    return Search(len(report["tables"]["depths"]), facts["runs"],
                  facts.get("simulated_cycles") or sum(map(int, counts.read_text().split())),
                  processor_seconds() - before, facts["total_bits"],
                  100 * sum(facts[name] / count for name, count in DEVICE.items()), facts["cycles"])


def search_in_every_way(size: int, seed: int) -> dict[str, Search]:
    config = Network(size, seed).save(work_folder(f"search/{size}-{seed}"))
    found = {name: search(PROGRAM, config, name.split() if name.startswith("--") else [])
             for name in SEARCHES if name != "--keep interval" or size < SIZE_WITH_TARGETS}
    if size == SIZE_WITH_TARGETS:
        found["0.2"] = search(release_program(), config, [])
    for name, one in found.items():
        print(f"{size} FIFOs, seed {seed}, {name}: {one}", file=sys.stderr)
        if name != "--keep interval":
            require_agreement("the cycles", one.cycles, found["default"].cycles)
    return found


def summarize(title: str, searches: list[Search]) -> Result:
    def mean(figure: str) -> float:
        return statistics.fmean(getattr(one, figure) for one in searches)

    return Result(title, mean("runs"), "runs", detail=(
        f"{mean('runs'):,.0f} runs for {mean('fifos'):.0f} FIFOs, "
        f"{mean('simulated_cycles') / 1e6:.2f} million cycles, {mean('seconds'):.1f} s, "
        f"{mean('bits'):,.0f} bits, {mean('device_percent'):.3f}% of the device, "
        f"an answer of {mean('cycles'):,.0f} cycles"))


def against_targets(networks: list[dict[str, Search]]) -> list[Result]:
    def each(figure: Callable[[dict[str, Search]], float]) -> list[float]:
        return [figure(found) for found in networks]

    def over_release(figure: str) -> float:
        ours, theirs = (sum(getattr(found[name], figure) for found in networks)
                        for name in ("default", "0.2"))
        return float(ours / theirs)

    return [
        Result("--cost fpga: most runs", max(each(lambda n: n["--cost fpga"].runs)), "runs",
               at_most=45),
        Result("--max-runs 40: most bits over the final ones",
               max(each(lambda n: n["--max-runs 40"].bits / n["default"].bits)), "times",
               at_most=2),
        Result("Default: simulated cycles over 0.2's", over_release("simulated_cycles"), "times",
               at_most=0.5),
        Result("Default: bits over 0.2's", over_release("bits"), "times", at_most=1),
    ]


def run() -> list[Result]:
    results = []
    for size in map(int, os.environ.get("FIFOS", "40 160").split()):
        networks = [search_in_every_way(size, seed) for seed in range(1, SEEDS.get(size, 1) + 1)]
        results += [summarize(f"About {size} FIFOs, {name}", [found[name] for found in networks])
                    for name in networks[0]]
        results += against_targets(networks) if size == SIZE_WITH_TARGETS else []
    return results
