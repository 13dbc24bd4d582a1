"""Random designs whose limit is known by construction: one part needs clearly the most cycles."""
import random

from fifo.dataflow import Design, Unit

LOOP_TURNS = 3

SHAPES = {
    "chain": "source a b c d sink",
    "branches": "source a b d sink, a c d",
    "rates": "source a b c d sink",  # a triples the words, and c thirds them
    "lanes": "source a b d sink, a c d",  # a deals words out in turn, and d collects them
    "two_sources": "source a c d sink, source2 b c",
    "two_sinks": "source a b c sink, b d sink2",
    "loop": "source a b c d sink, d a",  # each frame of 32 words goes round three times
}


def traffic(shape):
    """The words that each part reads for one that enters."""
    passes = dict.fromkeys(["source", *"abcd", "sink"], 1)
    return {**passes, **{"rates": dict(b=3, c=3), "lanes": dict(b=0.5, c=0.5),
                         "two_sources": dict(source2=1), "two_sinks": dict(sink2=1),
                         "loop": dict.fromkeys("abcd", LOOP_TURNS)}.get(shape, {})}


def plan(shape, slowest, seed, words=192, is_random=False):
    """The units. Each takes `pace` cycles for a word that enters, or at most 3/4 of that."""
    dice = random.Random(f"{shape}{slowest}{seed}")
    pace = dice.choice([6, 8, 12]) if shape in ("rates", "loop") else dice.choice([3, 4, 6])
    units = {}
    for name, passes in traffic(shape).items():
        most = pace / passes
        interval = most if name == slowest else dice.choice(
            [1, 1, max(1, int(most * 0.5)), max(1, int(most * 0.75))])
        units[name] = Unit(interval, latency=dice.choice([1, 1, 2, 5]), is_random=is_random,
                           words=words * name.startswith("source"))
    if shape == "rates":
        units["a"].gives, units["a"].latency, units["c"].takes = 3, 1, 3
    if shape == "lanes":
        units["a"].write_turns = units["d"].read_turns = (0, 1)
    if shape == "loop":
        units["a"].read_turns = (0,) * 32 + (1,) * 32 * (LOOP_TURNS - 1)
        units["d"].write_turns = (1,) * 32 * (LOOP_TURNS - 1) + (0,) * 32
    return units


def build(shape, units, depth=0, latency=1, depths=None):
    depths = {**({"d_a": 32} if shape == "loop" and depth else {}), **(depths or {})}
    return Design(SHAPES[shape], depth, latency, depths, **units).run(idle=100)
