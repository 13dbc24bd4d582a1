"""The seeded random stimulus stays the same from release to release, since users rely on it."""
import itertools

import pytest
from simulation import VERBOSE, events, faulty, logs
from support import run

pytestmark = pytest.mark.once

MASK = 2**64 - 1
GOLDEN = 0x9E3779B97F4A7C15
WORDS = 200


def split_mix(state):
    while True:
        state = mixed = (state + GOLDEN) & MASK
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 & MASK
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB & MASK
        yield mixed ^ mixed >> 31


def hashed(content, seed):
    whole = len(content) // 8 * 8
    pieces = [int.from_bytes(content[at:at + 8], "little") for at in range(0, whole, 8)]
    for piece in len(content) + 1, *pieces, int.from_bytes(content[whole:], "big"), 0:
        seed = (seed ^ piece) * GOLDEN & MASK
        seed ^= seed >> 32
    return seed


def generators(name, run_seed, own_seed, percent):
    """A stream's words, and whether it pauses at each draw."""
    seeds = run_seed.to_bytes(8, "little") + own_seed.to_bytes(8, "little")
    data_seed, pause_seed = itertools.islice(split_mix(hashed(name.encode(), hashed(seeds, 0))), 2)
    return split_mix(data_seed), (n % 10**6 < percent * 10**4 for n in split_mix(pause_seed))


def modelled(run_seed, in_seed, out_seed, idle, backpressure):
    """Each word with its cycle, as it is sent and as it is taken, two FIFOs further on."""
    words, idles = generators("in", run_seed, in_seed, idle)
    _, refusals = generators("out", run_seed, out_seed, backpressure)
    offering = (cycle for cycle, pauses in enumerate(idles) if not pauses)
    ready = (cycle for cycle, pauses in enumerate(refusals) if not pauses)
    sent = [(next(words) & 0xFFFF, next(offering)) for _ in range(WORDS)]
    return sent, [(word, next(at for at in ready if at >= cycle + 2)) for word, cycle in sent]


def simulated(folder, run_seed, in_seed, out_seed, idle, backpressure):
    config = faulty(folder, 0, f"""
[run]
words = {WORDS}
frames = 1
seeds = {run_seed}
[stream in]
idle_percent = {idle}
seed = {in_seed}
[stream out]
words = run.words
backpressure_percent = {backpressure}
seed = {out_seed}
""")
    run("sim", config, *VERBOSE, "--no-report", "-o", folder / "out")
    written = logs(folder / "out")
    return events(written["front"], 0), events(written["back"], 1)


def test_the_model_is_split_mix_64():
    assert next(split_mix(0)) == 0xE220A8397B1DCDAF


@pytest.mark.parametrize("case", [(1, 0, 0, 0, 0), (7, 0, 0, 30, 50), (7, 5, 0, 30, 50),
                                  (7, 0, 5, 30, 50), (2**40, 9, 9, 87.5, 12.5)], ids=str)
def test_words_and_pauses_are_the_models(tmp_path, case):
    assert simulated(tmp_path, *case) == modelled(*case)


def test_the_values_of_release_0_1(tmp_path):
    sent, taken = simulated(tmp_path, 1, 0, 3, 40, 60)
    assert sent[:4] + sent[-1:] == [
        (0x1EDF, 0), (0x37EE, 1), (0x828D, 2), (0xEE98, 3), (0xFEAC, 360)]
    assert [cycle for _, cycle in taken[:8] + taken[-1:]] == [3, 4, 5, 6, 9, 11, 13, 14, 492]
