"""Follows the advice of the finding `bottleneck` on random networks, and sees what it gains.

Run from tests/, `python3 -m simulate.campaign.bottlenecks SEEDS` prints the counts that
docs/development/testing.md quotes."""
import copy
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from simulate.campaign.networks import FIFOS, PLAIN_PARTS, UNIT_NAMES, Network, wire
from support import findings, rows, run_json

DEPTHS = ["unbounded", "minimal", "random"]
DEEP = 100000


def cycles(network, folder):
    """By the design's own counter."""
    quiet = copy.copy(network)
    quiet.is_logged = False
    outcome = quiet.run(folder, "sim", "--no-report", "--set", "run.verify=false")
    return float("inf") if outcome.failed else outcome.counters["cycles"]


def sped_up(network, part):
    faster = copy.deepcopy(network)
    if part == "source":
        faster.source = {}
    elif part == "sink":
        faster.sink = dict(words=network.sink["words"])
    else:
        unit = faster.units[UNIT_NAMES.index(part)]
        unit.interval, unit.pause = 1, 0
    return faster


def deepened(network, message):
    deeper = copy.deepcopy(network)
    named = re.search(r"Deepen (.*?)(\. The run takes|, and compare)", message)[1]
    deeper.depths = [DEEP if network.fifo_name(fifo) in named else depth
                     for fifo, depth in enumerate(network.depths)]
    return deeper


def make_network(depths, seed, folder):
    dice = random.Random(f"bottleneck {depths} {seed}")
    while True:
        network = Network(wire(dice, PLAIN_PARTS), words=64,
                          source=dice.choice([{}, {}, dict(interval=2), dict(interval=4)]),
                          sink=dice.choice([{}, {}, dict(interval=2), dict(interval=3)]))
        if network.words_out() > 512 or not network.give_count():
            continue
        if depths == "minimal":
            found = rows(network.run(folder, "minimize", "--jobs", "1").report, "depths", "fifo")
            network.depths = [found[network.fifo_name(fifo)]["depth"] for fifo in range(FIFOS)]
        elif depths == "random":
            network.depths = [dice.choice([1, 2, 2, 3, 4, 8, 16]) for _ in range(FIFOS)]
        if depths != "random" or cycles(network, folder) < float("inf"):
            network.is_logged = True
            return network


def judge(network, report, before, folder):
    """The kind of advice, whether it is a guess, and whether it cuts the cycles by 1% or more."""
    def gains(changed):
        return cycles(changed, folder) <= 0.99 * before

    [finding] = findings(report, "bottleneck")
    tone = "guess" if "is a guess" in finding["message"] else "stated"
    if "Deepen" in finding["message"]:
        return "deepen", tone, "right" if gains(deepened(network, finding["message"])) else "wrong"
    if gains(sped_up(network, finding["subject"])):
        return "speed up", tone, "right"
    parts = ["source", "sink", *UNIT_NAMES[:len(network.units)]]
    can_gain = any(gains(sped_up(network, part)) for part in parts)
    return "speed up", tone, "wrong" if can_gain else "no one part gains"


def measure(depths, seeds, folder):
    """Counts (command, advice, tone, result)."""
    counts = Counter()
    for seed in seeds:
        network = make_network(depths, seed, folder)
        outcome = network.run(folder, "sim", "-o", folder / "out")
        reports = dict(sim=outcome.report)
        if network.depths:
            reports["report"] = run_json("report", folder / "out")
        for command, report in reports.items():
            counts[command, *judge(network, report, outcome.counters["cycles"], folder)] += 1
    return counts


if __name__ == "__main__":
    for choice in DEPTHS:
        with tempfile.TemporaryDirectory() as scratch:
            measured = measure(choice, range(int(sys.argv[1])), Path(scratch))
        for key, count in sorted(measured.items()):
            print(choice, *key, count, sep="\t")
