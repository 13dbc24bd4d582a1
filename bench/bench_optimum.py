"""How near the search comes to the fewest bits of small designs, which brute force finds."""
import os
import statistics

import small_networks
from measure import PROGRAM, Result, require_agreement, time_once, work_folder
from simulations import NO_STRESS, result_of


def run() -> list[Result]:
    work = work_folder("optimum")
    brute_force = small_networks.build_brute_force(work)
    designs = int(os.environ.get("DESIGNS", "300"))
    percents = []
    for seed in range(designs):
        units = small_networks.random_units(seed)
        cycles, bits, _ = small_networks.optimum(brute_force, units)
        facts = result_of(time_once([PROGRAM, "minimize", small_networks.save(units, work), "-o",
                                     work / "out", "--jobs", "1", "--format", "json",
                                     *NO_STRESS]))["facts"]
        require_agreement("the cycles", facts["cycles"], cycles)
        require_agreement("the fewest bits", min(facts["total_bits"], bits), bits)
        percents.append(100 * (facts["total_bits"] / bits - 1))
    return [Result("Designs over 10% off the fewest bits", sum(x > 10 for x in percents),
                   f"of {designs}",
                   detail=f"{percents.count(0)} exact, {statistics.fmean(percents):.2f}% off on "
                          f"average, {max(percents):.0f}% at worst")]
