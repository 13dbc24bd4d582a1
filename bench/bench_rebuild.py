"""A rebuild after one depth has changed, in a design that is slow to build."""
import json
import os
import shutil
import statistics

from measure import PROGRAM, ROOT, Result, require_agreement, time_once, work_folder
from simulations import result_of

LAYERS = int(os.environ.get("LAYERS", "80"))


def run() -> list[Result]:
    shutil.rmtree(work_folder("rebuild"))
    work = work_folder("rebuild")
    (work / "dense.ini").write_text(
        f'[design]\ntop = dense_layers\nsources = "{ROOT}/bench/own_fifos/dense_layers.sv" '
        f'"{ROOT}/docs/examples/packets/rtl/sync_fifo.sv"\nparameters = LAYERS={LAYERS}\n'
        "[run]\nwords = 256\n[stream m]\nwords = run.words\n[fifo sync_fifo]\n")
    cold = {"FLOWGAUGE_CACHE": str(work / "cache"), "CCACHE_DISABLE": "1"}
    time_once([PROGRAM, "sim", "residual", "-o", work / "runtime"], cold)
    tracing = {"FLOWGAUGE_TRACE": json.dumps({"directory": str(work), "channels": ["build"]})}
    report = result_of(time_once([PROGRAM, "minimize", work / "dense.ini", "--jobs", "1", "-o",
                                  work / "out", "--format", "json"], cold | tracing))
    require_agreement("verified", report["facts"]["verified"], True)
    [trace] = work.glob("*.trace.json")
    times: dict[str, list[float]] = {"verilate": [], "compile": []}
    marks = [event for event in json.loads(trace.read_text()) if event["ph"] in "BE"]
    for begin, end in zip(marks[::2], marks[1::2]):
        times[begin["name"]].append((end["ts"] - begin["ts"]) / 1e6)
    verilator, compiler = times.values()
    first, *rebuilds = (one + other for one, other in zip(verilator, compiler))
    rebuild = statistics.median(rebuilds)
    return [Result("A rebuild over the first build", rebuild / first, "times", at_most=1 / 3,
                   detail=f"{rebuild:.0f} s against {first:.0f}, with one job; Verilator takes "
                          f"{statistics.median(verilator):.0f} s of each")]
