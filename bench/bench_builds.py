"""The time to build a new design once any other has been built."""
import shutil
import statistics
from pathlib import Path

from measure import ROUNDS, Result, require_agreement, time_once, work_folder
from simulations import busy_chain, result_of, simulation


def build(cache: Path, gauges: int) -> float:
    """The seconds of a run of one word, with only the runtime cached."""
    for design in cache.glob("design-*"):
        shutil.rmtree(design)
    command = simulation(busy_chain(f"FIFOS={gauges}"), cache.parent / "out", "run.words=1")
    timing = time_once(command, {"FLOWGAUGE_CACHE": str(cache), "CCACHE_DISABLE": "1"})
    words = [row["words_out"] for row in result_of(timing)["tables"]["fifos"]]
    require_agreement("the words through each gauge", words, [1] * gauges)
    return timing.seconds


def run() -> list[Result]:
    shutil.rmtree(work_folder("builds"))
    cache = work_folder("builds") / "cache"
    return [
        Result("The first build of all", build(cache, 2), "s"),
        *(Result(f"Building {gauges} gauges",
                 statistics.median(build(cache, gauges) for _ in range(ROUNDS)), "s")
          for gauges in (4, 163)),
        Result("Building 3,000 gauges", build(cache, 3000), "s", at_most=120),
    ]
