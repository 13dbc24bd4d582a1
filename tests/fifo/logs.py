"""Writes FIFO logs and graphs as a gauge and the harness would."""
import json
import subprocess
from collections import deque

from support import PROGRAM, rows, run_json

IN, OUT = 0, 1


def summary(cycles, peak, words_in, words_out):
    return (f"# [top.f.inst.fifo @{10 * cycles}] Cycles: {cycles}; MaxFill: {peak}; "
            f"Transactions: in={words_in} out={words_out}\n")


def event_lines(events):
    """For (cycle, direction) in order. The words count up."""
    counts, lines = [0, 0], []
    for cycle, direction in events:
        lines.append(f"{counts[direction] * 0x9e37 % 0x10000:x} {direction} {cycle}\n")
        counts[direction] += 1
    return "".join(lines)


def summary_of(events, cycles):
    fill, fills = 0, {}
    for cycle, direction in events:
        fills[cycle] = fill = fill + 1 - 2 * direction
    words_out = sum(direction for _, direction in events)
    return summary(cycles, max(fills.values(), default=0), len(events) - words_out, words_out)


def verbose_log(events, cycles=None):
    """It has no summary without `cycles`."""
    return "# data dir cycle\n" + event_lines(events) + (
        "" if cycles is None else summary_of(events, cycles))


def events_of(entries, exits):
    return sorted([(cycle, IN) for cycle in entries] + [(cycle, OUT) for cycle in exits])


def served(entries, interval):
    """The events of a FIFO whose reader needs `interval` cycles a word."""
    exits = deque([-interval])
    for cycle in entries:
        exits.append(max(cycle + 1, exits[-1] + interval))
    exits.popleft()
    return events_of(entries, exits)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def write_graph(folder, links):
    """Each link is (fifo, from, to), and perhaps depth and latency."""
    lines = [",".join(map(str, (*link, "", "")[:5])) + "\n" for link in links]
    return write(folder / "graph.csv", "fifo,from,to,depth,latency\n" + "".join(lines))


def any_report(*arguments):
    """Of a design that may or may not fail. The exit code is under "code"."""
    done = subprocess.run([PROGRAM, "report", "--format", "json", *map(str, arguments)],
                          capture_output=True, encoding="utf-8", timeout=600)
    assert done.returncode in (0, 1), done.stderr
    return {**json.loads(done.stdout), "code": done.returncode}


def kinds(report):
    return sorted({finding["kind"] for finding in report["findings"]})


def names(*arguments, **options):
    return list(rows(run_json("report", *arguments, **options), "fifos"))


# Three words wait 1, 4 and 4 cycles; two are there at once from cycle 3.
SMALL_EVENTS = events_of([0, 2, 3], [1, 6, 7])
SMALL = verbose_log(SMALL_EVENTS, 10)
