"""Simulation, logging and `report`, beside release 0.1's."""
from pathlib import Path

from measure import (PROGRAM, Command, Result, interleaved, release_program, require_agreement,
                     time_once, work_folder)
from simulations import LOOPED_INPUTS, VERBOSE, busy_chain, result_of, simulation


def compare(title: str, commands: dict[str, Command]) -> Result:
    for command in commands.values():
        time_once(command)  # builds the design
    times = interleaved(commands)
    ours, theirs = ([(row["name"], row["words_in"], row["max_occupancy"])
                     for row in result_of(times[side])["tables"]["fifos"]] for side in commands)
    require_agreement("the words and peaks", ours, theirs)
    return Result(f"{title}, over 0.1's time", times["ours"].seconds / times["theirs"].seconds,
                  "times", at_most=1,
                  detail=f"{times['ours'].seconds:.2f} s against {times['theirs'].seconds:.2f} s")


def run() -> list[Result]:
    work = work_folder("release")
    programs = {"ours": PROGRAM, "theirs": release_program()}

    def simulations(config: str | Path, *settings: str) -> dict[str, Command]:
        return {side: simulation(config, work / side, *settings, program=program)
                for side, program in programs.items()}

    return [
        compare("sim of a busy chain", simulations(busy_chain(), "run.words=3000000")),
        compare("sim of a busy chain with verbose logs",
                simulations(busy_chain(), "run.words=400000", *VERBOSE)),
        compare("sim of the looped example", simulations("off", LOOPED_INPUTS)),
        compare("sim of the looped example with verbose logs",
                simulations("off", LOOPED_INPUTS, *VERBOSE)),
        compare("report on those logs",
                {side: [program, "report", work / "theirs", "--format", "json"]
                 for side, program in programs.items()}),
    ]
