"""Saving the report of a large graph, beside release 0.1."""
import random
import re
from pathlib import Path

from measure import (PROGRAM, ROUNDS, Result, interleaved, release_program, require_agreement,
                     time_once, work_folder)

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


def run() -> list[Result]:
    logs = write_design(work_folder("graphs/1000"), 1000)
    ours = work_folder("graphs/ours")
    theirs = work_folder("graphs/release")
    times = interleaved({"ours": [PROGRAM, "report", logs, "-o", ours],
                         "theirs": [release_program(), "report", logs, "-o", theirs]},
                        rounds=min(ROUNDS, 3))
    require_agreement("the FIFOs drawn", fifos_drawn(ours), fifos_drawn(theirs))
    large = time_once([PROGRAM, "report", write_design(work_folder("graphs/10000"), 10000),
                       "-o", ours])
    return [
        Result("A report on 1,000 FIFOs against release 0.1",
               times["ours"].seconds / times["theirs"].seconds, "times",
               at_most=1 / 3,
               detail=f"{times['ours'].seconds:.2f} s against {times['theirs'].seconds:.2f} s"),
        Result("A report on 10,000 FIFOs, with its graph", large.seconds, "s", at_most=10,
               detail=f"{fifos_drawn(ours)} FIFOs drawn"),
    ]
