"""`flowgauge ops` against the shortest pandas pivot, on 200 MB of calls."""
import json
import random
import sys
from pathlib import Path

from measure import PROGRAM, Result, interleaved, require_agreement, work_folder

SIZE = 200_000_000
CUBE = ["mac", "scalar", "mte1", "mte2", "fixpipe"]
VECTOR = ["vec", "scalar", "mte2", "mte3"]
PIPES = [f"aic_{pipe}" for pipe in CUBE] + [f"aiv_{pipe}" for pipe in VECTOR]
FIGURES = ["Duration(us)"] + [f"{pipe}_ratio" for pipe in PIPES]
PRODUCTS = ["MatMulV2", "MatMulV3"]
TYPES = PRODUCTS + ["Add", "Mul", "Cast", "Gelu", "Transpose", "Slice", "ConcatD", "ReduceSum"]

HEADER = (
    "Step Id,Device_id,Model ID,Task ID,Stream ID,Name,Type,OP State,Accelerator Core,"
    "Start Time(us),Duration(us),Wait Time(us),Block Dim,Mix Block Dim,HF32 Eligible,Input Shapes,"
    "Input Data Types,Input Formats,Output Shapes,Output Data Types,Output Formats,Context ID,"
    "aicore_time(us),aic_total_cycles,aic_icache_miss_rate,aiv_time(us),aiv_total_cycles,"
    "aiv_icache_miss_rate," + "".join(f"{pipe}_time(us),{pipe}_ratio," for pipe in PIPES)
    + "cube_utilization(%)\n")

PANDAS = f"""
import sys, pandas
keys = ["Type", "Input Shapes"]
calls = pandas.read_csv(sys.argv[1], usecols=keys + {FIGURES})
print(calls.groupby(keys).mean().reset_index().to_json(orient="records"))
"""


def make_call(chance: random.Random) -> tuple[str, str]:
    """The cells before a row's start time, and those after it, as a 910B writes them."""
    kind = chance.choice(TYPES)
    on_cube = kind in PRODUCTS
    m, k, n = (1024 * chance.randint(1, 4) for _ in range(3))
    inputs = f"{m},{k};{k},{n}" if on_cube else f"{m},{k},{n};{m},{k},{n}"
    duration = chance.lognormvariate(4, 1)
    busy, idle = f"{duration * 0.9:.3f},{int(duration * 30000)},0.001", "0.0,0,0.0"
    ratios = [chance.random() if pipe.startswith("aic") == on_cube else 0 for pipe in PIPES]
    pipes = "".join(f"{duration * r:.3f},{r:.3f}," if r else "0.0,0.0," for r in ratios)
    return (f"aclnn{kind}_{kind}AiCore_{kind},{kind},dynamic,"
            f"{'AI_CORE' if on_cube else 'AI_VECTOR_CORE'}",
            f'{duration:.3f},{chance.random() * 9:.6f},20,0,NO,"""{inputs}""",DT_BF16;DT_BF16,'
            f'ND;ND,"""{m},{n}""",DT_BF16,ND,N/A,{busy if on_cube else idle},'
            f"{idle if on_cube else busy},{pipes}{90 * on_cube:.3f}")


def write_calls(path: Path) -> None:
    chance = random.Random(1)
    calls = [make_call(chance) for _ in range(20011)]
    with path.open("w") as out:
        size, task = out.write(HEADER), 0
        while size < SIZE:
            before, after = calls[task % len(calls)]
            size += out.write(f"1,0,4294967295,{task % 65536},2,{before},"
                              f"{1760000000000000 + 97 * task}.250\t,{after}\n")
            task += 1


def check_agreement(ours: str, theirs: str) -> None:
    mine = {(row["OP Type"], row["Input Shapes"]): row
            for row in json.loads(ours)["tables"]["op_analysis_details"]}
    other = {(row["Type"], row["Input Shapes"].strip('"')): row for row in json.loads(theirs)}
    require_agreement("the shapes", sorted(mine), sorted(other))
    require_agreement("the means", [(key, figure) for key in mine for figure in FIGURES
                                    if abs(mine[key][figure] - other[key][figure]) > 1e-5], [])


def run() -> list[Result]:
    calls = work_folder("ops") / "kernel_details.csv"
    write_calls(calls)
    try:
        timings = interleaved({
            "ours": [PROGRAM, "ops", calls.parent, "--top-n", str(len(TYPES)), "--format", "json"],
            "pandas": [sys.executable, "-c", PANDAS, calls],
        })
    finally:
        calls.unlink()
    ours, pandas = timings["ours"], timings["pandas"]
    check_agreement(ours.stdout, pandas.stdout)
    return [
        Result("ops on 200 MB, speed against a pandas pivot", pandas.seconds / ours.seconds, "x",
               at_least=2, detail=f"{ours.seconds:.2f} s against {pandas.seconds:.2f} s"),
        Result("ops on 200 MB, peak memory", ours.peak_mib, "MiB", at_most=64,
               detail=f"pandas: {pandas.peak_mib:.0f} MiB"),
    ]
