"""A real profile's summary, and every view of generated profiles 20 and 100 times its size."""
import json
import os
import shutil
from pathlib import Path

from ipu_design import Design
from ipu_files import write_report
from measure import PROGRAM, Command, Result, interleaved, require_agreement, work_folder

SAMPLE_BYTES = 3_305_472
LAYERS_IN_SAMPLE_BYTES = 10


def design_of(scale: int) -> Design:
    return Design(ipus=1, tiles_per_ipu=1472, layers=LAYERS_IN_SAMPLE_BYTES * scale, repeats=25,
                  bytes_per_tile=638_976, weight_bytes=32)


def generate(scale: int) -> Path:
    return write_report(design_of(scale), work_folder("ipu") / f"x{scale}", 2000 * scale)


def summary() -> Result:
    samples = os.environ.get("FLOWGAUGE_SAMPLES")
    report = Path(samples) / "ipu" / "compiled" if samples else generate(1)
    timing = interleaved({"summary": [PROGRAM, "ipu", report]})["summary"]
    return Result("ipu: summary of a 3 MB profile", timing.seconds, "s", at_most=0.2,
                  detail="a real one" if samples else "generated; FLOWGAUGE_SAMPLES is not set")


def all_views() -> list[Result]:
    # Both are above the size up to which a file is checked whole, so they get the same work.
    reports = {scale: generate(scale) for scale in (20, 100)}
    sizes = {scale: (report / "profile.pop").stat().st_size for scale, report in reports.items()}
    commands: dict[str, Command] = {
        str(scale): [PROGRAM, "ipu", report, "--view", "all", "--format", "json",
                     "-o", work_folder("ipu") / "out"] for scale, report in reports.items()}
    timings = interleaved({**commands, **{
        name + " without files": command[:-2] for name, command in commands.items()}}, rounds=3)
    design, facts = design_of(100), json.loads(timings["100"].stdout)["facts"]
    require_agreement("the peak", facts["peak_not_always_live_bytes"],
                      max(design.not_always_live(range(design.tiles))))
    require_agreement("the cycles", facts["cycles"], sum(span.cycles for span in design.spans()))
    # Plots and the page take about as long at any size, which would flatter this ratio.
    growth = timings["100 without files"].seconds / timings["20 without files"].seconds
    return [
        Result("ipu: size of the large profile", sizes[100] / SAMPLE_BYTES, "x the real one",
               at_least=100, detail=f"{sizes[100] / 1e6:.0f} MB"),
        Result("ipu: memory for all its views, page and traces", timings["100"].peak_mib, "MiB",
               at_most=256, detail=f"in {timings['100'].seconds:.1f} s"),
        Result("ipu: time per byte, against a fifth of its size", growth * sizes[20] / sizes[100],
               "x", at_most=1.25, detail="1 is linear"),
    ]


def run() -> list[Result]:
    try:
        return [summary(), *all_views()]
    finally:
        shutil.rmtree(work_folder("ipu"))
