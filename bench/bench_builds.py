"""The time to build a new design once any other has been built, beside release 0.1's."""
import shutil
import statistics
from pathlib import Path

from measure import (PROGRAM, ROUNDS, Result, processor_seconds, release_program,
                     require_agreement, time_once, work_folder)
from simulations import busy_chain, result_of, simulation


def build(program: Path, cache: Path, gauges: int) -> tuple[float, float]:
    """Elapsed and processor seconds of a run of one word, with only the runtime cached."""
    for design in cache.glob("design-*"):
        shutil.rmtree(design)
    command = simulation(busy_chain(f"FIFOS={gauges}"), cache.parent / "out", "run.words=1",
                         program=program)
    before = processor_seconds()
    timing = time_once(command, {"FLOWGAUGE_CACHE": str(cache), "CCACHE_DISABLE": "1"})
    words = [row["words_out"] for row in result_of(timing)["tables"]["fifos"]]
    require_agreement("the words through each gauge", words, [1] * gauges)
    return timing.seconds, processor_seconds() - before


def compare(programs: dict[Path, Path], gauges: int, at_most: float | None) -> Result:
    rounds = [[build(program, cache, gauges) for program, cache in programs.items()]
              for _ in range(ROUNDS)]
    ours, theirs = ([statistics.median(times[side][kind] for times in rounds) for kind in (0, 1)]
                    for side in (0, 1))
    return Result(f"Building {gauges} gauges, over 0.1's time", ours[0] / theirs[0], "times",
                  at_most=at_most,
                  detail=f"{ours[0]:.1f} s against {theirs[0]:.1f}; "
                         f"processor {ours[1]:.1f} s against {theirs[1]:.1f}")


def run() -> list[Result]:
    shutil.rmtree(work_folder("builds"))
    work = work_folder("builds")
    programs = {PROGRAM: work / "ours", release_program(): work / "theirs"}
    first = [build(program, cache, 2)[0] for program, cache in programs.items()]
    results = [
        Result("The first build of all", first[0], "s", detail=f"0.1: {first[1]:.1f} s"),
        compare(programs, 4, None),
        compare(programs, 163, 0.5),
    ]
    elapsed, processor = build(PROGRAM, work / "ours", 3000)
    return [*results, Result("Building 3,000 gauges", elapsed, "s", at_most=120,
                             detail=f"processor {processor:.0f} s")]
