"""Seeded designs, sound or with a planted fault. The model's counts and the design's own counters
say which is which. The manual quotes the numbers of designs, which FLOWGAUGE_WHOLE_CAMPAIGN=1
asks for in full."""
import os
import random

import pytest
from simulate.campaign.networks import (DOUBLES, FIFOS, FINISHES, GOES_MUTE, HANGS, IGNORES_READY,
                                        OFFERS_ANOTHER, REPEATS_ONE, sound_network)
from simulate.campaign.paced_chains import PARTS, SLOTS, random_chain
from support import findings, rows

pytestmark = pytest.mark.once

ENOUGH = 8  # words, for any part of a network
IS_WHOLE = bool(os.environ.get("FLOWGAUGE_WHOLE_CAMPAIGN"))


def sim(network, folder):
    return network.run(folder, "sim", "--no-report")


def minimize(network, folder):
    return network.run(folder, "minimize", "--jobs", "1")


def is_minimized(seed):
    return seed % 10 == 0


def check_seeds(check, count):
    """Goes on after a wrong verdict, so that a failure shows how many there are."""
    wrong = {}
    for seed in range(count):
        try:
            check(seed)
        except AssertionError as error:
            wrong[seed] = str(error).splitlines()[0]
    assert not wrong, f"{len(wrong)} of {count}\n" + "\n".join(map(str, wrong.items()))


def assert_sound(outcome, network):
    errors = [finding for finding in outcome.report["findings"] if finding["severity"] == "error"]
    assert not outcome.failed and not errors and "not_verified" not in outcome.kinds, outcome
    assert not outcome.counters or outcome.counters["words"] == network.words_out()


def falls_behind(outcome, network):
    """Depths that keep the speed of a short run may not keep that of a longer one. And a unit that
    offers another word when refused changes the output once its FIFO fills, which for a FIFO that
    grows with the run happens at any depth."""
    swaps_words = any(unit.retry == OFFERS_ANOTHER for unit in network.units)
    return any("fall behind" in finding["message"]
               or (swaps_words and "gives wrong words" in finding["message"])
               for finding in findings(outcome.report, "not_steady"))


def sound(dice):
    network = sound_network(dice)
    if dice.random() < 0.5:
        network.give_count()
    return network


def test_sound_designs_are_verified(tmp_path):
    def check(seed):
        network = sound(random.Random(f"sound {seed}"))
        for command in [sim, minimize] if is_minimized(seed) else [sim]:
            outcome = command(network, tmp_path)
            assert_sound(outcome, network)
            assert outcome.verified or falls_behind(outcome, network), outcome.report["findings"]

    check_seeds(check, 300 if IS_WHOLE else 60)


def assert_headline(outcome, chain):
    subject, limit = outcome.report["facts"]["bottleneck"], chain.limit()
    if limit == "credits":
        assert subject.endswith("landing") and "credits" in outcome.headline, (outcome, chain)
        assert f"from {SLOTS} to {chain.slots_needed()}." in outcome.headline, (outcome, chain)
    elif limit == "source" and chain.is_from_setup:
        assert subject.startswith("logic before"), (outcome, chain)
    else:
        assert limit in subject and subject in outcome.headline, (outcome, chain)


def test_hidden_limits_get_the_right_headline_and_figures(tmp_path):
    def check(seed):
        chain = random_chain(random.Random(f"paced {seed}"), PARTS[seed % len(PARTS)])
        outcome = chain.run(tmp_path)
        counters = outcome.counters
        assert not outcome.failed and counters["words"] == chain.frames * chain.words_per_frame()
        assert_headline(outcome, chain)
        assert outcome.report["facts"]["frame_interval"] == chain.frame_interval(), chain
        fifos = {name.split(".")[-1]: row for name, row in rows(outcome.report, "fifos").items()}
        assert fifos["queue"]["mean_occupancy"] == pytest.approx(
            counters["area"] / counters["cycles"]), chain
        assert fifos["results"]["reads_while_empty"] == counters["empty_reads"], chain

    check_seeds(check, 300 if IS_WHOLE else len(PARTS))


@pytest.mark.parametrize("is_probed", [False, True])
def test_sound_designs_at_random_depths_are_blamed_only_for_real_deadlocks(tmp_path, is_probed):
    def check(seed):
        dice = random.Random(f"bounded {seed} {is_probed}")
        network = sound(dice)
        network.is_probed = is_probed
        network.depths = [dice.choice([1, 2, 3, ENOUGH, ENOUGH]) for _ in range(FIFOS)]
        outcome = sim(network, tmp_path)
        if outcome.counters["reads"] == sum(network.count()[0]) or not outcome.failed:
            assert_sound(outcome, network)
        else:
            assert "deadlock" in outcome.kinds and "words_dropped" not in outcome.kinds, outcome

    check_seeds(check, 100)


def plant(dice, fault, place):
    """A network with the fault in one unit, or None if no run could tell it from a sound one.
    `place` gives the fault's position from the count of the unit's reads or writes."""
    network = sound(dice)
    reads, writes, words_out = network.count()
    number = dice.randrange(len(network.units))
    unit, count = network.units[number], (reads if fault in (HANGS, FINISHES) else writes)[number]
    if not count:
        return None
    if fault in (DOUBLES, REPEATS_ONE):
        network.give_count()
    unit.fault, unit.fault_at = fault, place(dice, count)
    if fault in (HANGS, FINISHES):
        return network
    if "words" in network.sink:
        return network if network.words_out() != words_out else None
    # With no count, output that only thins out looks like that of a filter.
    has_stopped = network.words_out(2 * network.frames) == network.words_out() < words_out
    return network if fault == GOES_MUTE and has_stopped else None


def planted(name, seed, fault, place):
    dice = random.Random(f"{name} {seed}")
    while not (network := plant(dice, fault, place)):
        pass
    return network


def at_once(dice, count):
    return 0


def early(dice, count):
    return dice.randrange(count // 2 + 1)


def late(dice, count):
    return max(0, count - dice.randint(1, 3))


def anywhere(dice, count):
    return dice.randrange(count)


FAULTS = {
    "never read": (HANGS, at_once, {"deadlock"}),
    "stops early": (HANGS, early, {"deadlock"}),
    "stops late": (HANGS, late, {"deadlock"}),
    "no output": (GOES_MUTE, at_once, {"no_output", "deadlock"}),
    "output stops": (GOES_MUTE, anywhere, {"no_output", "deadlock"}),
    "last words missing": (GOES_MUTE, late, {"no_output", "deadlock"}),
    "doubled words": (DOUBLES, anywhere, {"data_mismatch"}),
    "one surplus word": (REPEATS_ONE, late, {"data_mismatch"}),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_planted_fault_fails_the_design(tmp_path, name):
    fault, place, kinds = FAULTS[name]

    def check(seed):
        network = planted(name, seed, fault, place)
        for command in [sim, minimize] if seed % 5 == 0 else [sim]:
            outcome = command(network, tmp_path)
            assert outcome.failed and outcome.verified is False and outcome.kinds & kinds, outcome

    check_seeds(check, 45)


def test_finish_with_input_unsent_is_never_verified(tmp_path):
    def check(seed):
        network = planted("finish", seed, FINISHES, early)
        network.source = dict(interval=12)
        outcome = sim(network, tmp_path)
        assert outcome.counters["struck"]
        assert outcome.counters["sent"] < network.words * network.frames
        assert outcome.verified is False, outcome
        if is_minimized(seed):
            assert minimize(network, tmp_path).verified is False

    check_seeds(check, 40)


def test_a_deadlock_on_the_longer_run_alone_fails_minimize(tmp_path):
    def check(seed):
        dice = random.Random(f"longer {seed}")
        network = sound(dice)
        pairs = zip(network.units, network.count()[0], network.count(2 * network.frames)[0])
        unit, reads, more = dice.choice([pair for pair in pairs if pair[1] + 1 < pair[2]])
        unit.fault, unit.fault_at = HANGS, dice.randrange(reads + 1, more)
        outcome = minimize(network, tmp_path)
        assert outcome.failed and "deadlock" in outcome.kinds, outcome

    check_seeds(check, 20)


@pytest.mark.parametrize("is_probed", [False, True])
def test_lost_words_are_reported_as_dropped(tmp_path, is_probed):
    def check(seed):
        dice = random.Random(f"drops {seed} {is_probed}")
        while True:
            network = sound(dice)
            network.is_probed, network.depths = is_probed, [ENOUGH] * FIFOS
            unit = dice.choice([unit for unit in network.units if unit.outputs])
            for each in network.units:
                each.is_constant = 0
            unit.fault, full = IGNORES_READY, dice.choice(unit.outputs)
            network.depths[full], network.sink["interval"] = 1, 9
            for reader in network.units:
                reader.interval += 8 * (full in reader.inputs)
            outcome = sim(network, tmp_path)
            if outcome.counters["lost"]:
                break
        is_shown = not is_probed or ("words" in network.sink
                                     and outcome.counters["words"] < network.words_out())
        if is_shown or outcome.failed:
            assert outcome.failed and "words_dropped" in outcome.kinds, outcome
            assert "deadlock" not in outcome.kinds and "dropped" in outcome.headline, outcome
        elif "words" not in network.sink:
            assert outcome.verified is False, outcome

    check_seeds(check, 50)
