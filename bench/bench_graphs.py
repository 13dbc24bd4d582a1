"""Saving the report of a large graph. FLOWGAUGE_BASELINE names an earlier release's program."""
import os
import random
import re
from pathlib import Path

from measure import (PROGRAM, ROUNDS, Command, Result, interleaved, require_agreement, time_once,
                     work_folder)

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


def baseline(logs: Path, out: Path) -> tuple[str, Command]:
    """Without an earlier release: Graphviz alone, on the bare graph with its labels."""
    if program := os.environ.get("FLOWGAUGE_BASELINE"):
        return "the earlier release", [program, "report", logs, "-o", out]
    rows = (line.split(",") for line in (logs / "graph.csv").read_text().splitlines()[1:])
    (out / "plots").mkdir(exist_ok=True)
    (out / "plain.dot").write_text("digraph {\n" + "".join(
        f"{writer} -> {reader} [label={fifo}]\n" for fifo, writer, reader, _ in rows) + "}\n")
    return "Graphviz alone", ["dot", "-Tsvg", out / "plain.dot", "-o", out / "plots" / "graph.svg"]


def run() -> list[Result]:
    logs = write_design(work_folder("graphs/1000"), 1000)
    ours = work_folder("graphs/ours")
    theirs = work_folder("graphs/" + ("release" if os.environ.get("FLOWGAUGE_BASELINE") else "dot"))
    name, command = baseline(logs, theirs)
    times = interleaved({"ours": [PROGRAM, "report", logs, "-o", ours], "theirs": command},
                        rounds=min(ROUNDS, 3))
    require_agreement("the FIFOs drawn", fifos_drawn(ours), fifos_drawn(theirs))
    large = time_once([PROGRAM, "report", write_design(work_folder("graphs/10000"), 10000),
                       "-o", ours])
    return [
        Result(f"A report on 1,000 FIFOs against {name}",
               times["ours"].seconds / times["theirs"].seconds, "times",
               at_most=1 / 3 if os.environ.get("FLOWGAUGE_BASELINE") else None,
               detail=f"{times['ours'].seconds:.2f} s against {times['theirs'].seconds:.2f} s"),
        Result("A report on 10,000 FIFOs, with its graph", large.seconds, "s", at_most=10,
               detail=f"{fifos_drawn(ours)} FIFOs drawn"),
    ]
