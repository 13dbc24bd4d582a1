"""The default search on the examples: its runs, its time, and what it saves."""
from measure import PROGRAM, Result, interleaved, require_agreement, time_once, work_folder
from simulations import result_of, simulation


def run() -> list[Result]:
    work = work_folder("minimize")
    results = []
    for title, config in ("residual", "residual"), ("the looped example", "off"):
        time_once(simulation(config, work))
        times = interleaved({jobs: [PROGRAM, "minimize", config, "--jobs", jobs, "--format", "json",
                                    "-o", work] for jobs in "12"})
        alone, report = result_of(times["1"]), result_of(times["2"])
        facts = report["facts"]
        require_agreement("the depths", report["tables"]["depths"], alone["tables"]["depths"])
        require_agreement("the cycles", facts["cycles"], facts["cycles_unbounded"])
        results += [
            Result(f"minimize on {title}: time with two jobs", times["2"].seconds, "s", at_most=60,
                   detail=f"{facts['runs']} runs; with one job {times['1'].seconds:.1f} s and "
                          f"{alone['facts']['runs']} runs"),
            Result(f"minimize on {title}: memory saved", 100 * facts["memory_saved"], "%",
                   detail=f"{facts['total_words']:,} words against {facts['peak_words']:,}"),
        ]
    return results
