"""`flowgauge ops` against the shortest pandas pivot, on 200 MB of calls, and its memory on a
database of a million."""
import json
import random
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from measure import PROGRAM, Result, interleaved, require_agreement, time_once, work_folder

SIZE = 200_000_000
DATABASE_CALLS = 1_000_000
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


# As in the profiler's export, the counters have no index and are stored one name after another.
# Strings 0 to 9 are the types, 10 the core, 100 to 163 the shapes, and 200 on the counters.
DATABASE = f"""
CREATE TABLE TASK (startNs, endNs, deviceId, connectionId, globalTaskId, streamId);
CREATE TABLE COMPUTE_TASK_INFO (name, globalTaskId INTEGER PRIMARY KEY, blockDim, taskType, opType,
                                inputShapes);
CREATE TABLE TASK_PMU_INFO (globalTaskId, name, value);
CREATE TABLE CANN_API (startNs, connectionId INTEGER PRIMARY KEY);
CREATE TABLE STEP_TIME (id, startNs, endNs);
WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < {DATABASE_CALLS})
INSERT INTO TASK SELECT 1760000000000000000 + 100000 * i,
    1760000000000001000 + 100000 * i + i * 7919 % 90001, 0, i, i, 2 FROM n;
CREATE INDEX TaskIndex ON TASK (startNs, globalTaskId);
INSERT INTO COMPUTE_TASK_INFO SELECT globalTaskId % 10, globalTaskId, 20, 10, globalTaskId % 10,
    100 + globalTaskId / 10 % 64 FROM TASK;
INSERT INTO TASK_PMU_INFO SELECT globalTaskId, id, (globalTaskId + id) % 97 / 100.0
    FROM STRING_IDS CROSS JOIN TASK WHERE id >= 200;
INSERT INTO CANN_API SELECT startNs, connectionId FROM TASK;
INSERT INTO STEP_TIME SELECT globalTaskId / 10000, min(startNs), max(endNs) FROM TASK GROUP BY 1;
"""


def write_database(path: Path) -> dict[str, float]:
    """Gives each type's total time, by SQL."""
    shapes = [f'"{128 * (i + 1)},1024;1024,1024"' for i in range(64)]
    counters = [f"{pipe}_{unit}" for pipe in PIPES for unit in ("time", "ratio")]
    counters += ["aic_total_time", "aiv_total_time"]
    path.unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA journal_mode = OFF")
        database.execute("CREATE TABLE STRING_IDS (id INTEGER PRIMARY KEY, value)")
        database.executemany("INSERT INTO STRING_IDS VALUES (?, ?)", [
            *enumerate(TYPES + ["AI_CORE"]), *enumerate(shapes, 100), *enumerate(counters, 200)])
        database.executescript(DATABASE)
        return dict(database.execute("""
            SELECT value, sum(endNs - startNs) / 1000.0 FROM TASK
            JOIN COMPUTE_TASK_INFO USING (globalTaskId) JOIN STRING_IDS ON id = opType
            GROUP BY 1"""))


def measure_database() -> Result:
    path = work_folder("ops") / "ascend_pytorch_profiler.db"
    try:
        expected = write_database(path)
        megabytes = path.stat().st_size / 1e6
        ours = time_once([PROGRAM, "ops", path, "--format", "json"])
    finally:
        path.unlink(missing_ok=True)
    found = {row["OP Type"]: round(row["total_us"], 3)
             for row in json.loads(ours.stdout)["tables"]["operators"]}
    require_agreement("the totals", found, expected)
    return Result("ops on a database of a million calls, peak memory", ours.peak_mib, "MiB",
                  at_most=64, detail=f"{megabytes:.0f} MB in {ours.seconds:.1f} s")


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
        measure_database(),
    ]
