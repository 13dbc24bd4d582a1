"""Saving the report of a large graph."""
import random
import re
from pathlib import Path

from measure import PROGRAM, Result, time_once, work_folder

LONGEST_SKIP, WORDS = 12, 20


def write_design(folder: Path, fifos: int) -> Path:
    """A chain of units, of which every third also reads one up to 12 before it."""
    chance, unit = random.Random(1), 0
    links: list[tuple[int, int]] = []
    while len(links) < fifos:
        links.append((unit, unit + 1))
        unit += 1
        if unit % 3 == 0 and unit > LONGEST_SKIP and len(links) < fifos:
            links.append((unit - chance.randint(2, LONGEST_SKIP), unit))
    (folder / "graph.csv").write_text("fifo,from,to,width\n" + "".join(
        f"fifo_{number},unit_{writer},unit_{reader},8\n"
        for number, (writer, reader) in enumerate(links)))
    for number, (writer, reader) in enumerate(links):
        events = sorted((start + word, way) for word in range(WORDS)
                        for way, start in enumerate((2 * writer, 2 * reader - 1)))
        (folder / f"fifo_{number}.log").write_text(
            "# data dir cycle\n" + "".join(f"0 {way} {cycle}\n" for cycle, way in events))
    return folder


def fifos_drawn(out: Path) -> int:
    return len(set(re.findall(r"fifo_\d+", (out / "plots" / "graph.svg").read_text())))


def measure(fifos: int) -> Result:
    out = work_folder("graphs/out")
    timing = time_once([PROGRAM, "report", write_design(work_folder(f"graphs/{fifos}"), fifos),
                        "-o", out])
    return Result(f"A report on {fifos:,} FIFOs, with its graph", timing.seconds, "s", at_most=10,
                  detail=f"{fifos_drawn(out)} FIFOs drawn")


def run() -> list[Result]:
    return [measure(1000), measure(10000)]
