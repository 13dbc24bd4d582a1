"""What `sim` tells the user to do must cut the cycles."""
import pytest
from simulate.campaign.bottlenecks import measure
from simulate.campaign.networks import FIFOS, Network, Unit
from support import findings, run_json


@pytest.mark.once
@pytest.mark.parametrize("depths, advice", [("minimal", "speed up"), ("random", "deepen")])
def test_advice_that_is_no_guess_is_right(tmp_path, depths, advice):
    counts = measure(depths, range(4), tmp_path)
    assert counts["sim", advice, "stated", "right"]
    assert not [key for key in counts if key[0] == "sim" and key[2] == "guess"]
    assert not [key for key in counts if key[2:] == ("stated", "wrong")]


def chain(tmp_path, interval):
    """A depth of 1 passes a word in two cycles, and only the third FIFO is so shallow."""
    units = [Unit(fifo, out_a=fifo + 1) for fifo in range(FIFOS - 1)]
    units[0].interval = interval
    network = Network(units, words=64, sink=dict(words=64), depths=[4, 4, 1, 4, 4, 4, 4, 4],
                      is_logged=True)
    outcome = network.run(tmp_path, "sim", "-o", tmp_path / "out")
    [from_logs] = findings(run_json("report", tmp_path / "out"), "bottleneck")
    assert "Deepen x,y" in from_logs["message"] and "is a guess" in from_logs["message"]
    return findings(outcome.report, "bottleneck")[0], outcome.counters["cycles"]


def test_a_depth_that_halves_the_rate_is_named_with_its_cost(tmp_path):
    finding, cycles = chain(tmp_path, interval=1)
    unbounded = 256 + 2 * FIFOS - 1  # a cycle in each FIFO and each unit
    assert finding["message"].startswith(
        f"Deepen x,y. The run takes {cycles} cycles, and {unbounded} with that FIFO unbounded.")


def test_a_depth_as_slow_as_the_slowest_unit_costs_nothing(tmp_path):
    finding, _ = chain(tmp_path, interval=2)
    assert finding["subject"] == "scale" and "The depths cost no cycles" in finding["message"]
    assert "Deepen" not in finding["message"]
