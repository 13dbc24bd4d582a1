"""`flowgauge trace` against Python's json.load, and the cost of a tracepoint."""
import json
import random
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from measure import (PROGRAM, ROOT, ROUNDS, Result, interleaved, require_agreement, time_once,
                     work_folder)

TRACE_BYTES = 200_000_000
SPANS_ON = 250_000
SPANS_OFF = 50_000_000


def profiler_events(with_arguments: bool) -> Iterator[str]:
    """Operators, three deep on four threads, spelled as the Ascend profiler spells them."""
    chance = random.Random(1)
    now = 1_736_405_443_863_674_400
    while True:
        thread = chance.randrange(4)
        start, length = now, chance.randrange(4_000, 400_000)
        now += length + chance.randrange(5_000)
        for depth in range(3):
            operator = chance.randrange(200)
            arguments = "" if not with_arguments else (
                f', "args": {{"Sequence number": {now % 9973}, "Fwd thread id": 0, '
                f'"Input Dims": "{operator},64,56,56;\\r\\n64", "Input type": "float;\\r\\nint"}}')
            yield (f'{{"ph": "X", "name": "aten::op_{depth}_{operator}", "pid": 3016828, '
                   f'"tid": {3016828 + thread}, "ts": "{start // 1000}.{start % 1000:03}", '
                   f'"dur": {length / 1000}, "cat": "cpu_op"{arguments}}}')
            start, length = start + length // 4, length // 2


def launch_events() -> Iterator[str]:
    """An operator, its launch, its kernel and the flow between them, as PyTorch spells them."""
    chance = random.Random(1)
    for number in count():
        now, operator = 4_203_669_603_000 + 50 * number, chance.randrange(200)
        start = now + chance.randrange(10, 30)
        host, device = '"pid": 597913, "tid": 597913', '"pid": 0, "tid": 7'
        for category, name, place, time, length in [
                ("cpu_op", f"aten::op_{operator}", host, now, 40),
                ("cuda_runtime", "cudaLaunchKernel", host, now + 5, 8),
                ("kernel", f"kernel_{operator}", device, start, chance.randrange(1, 20))]:
            yield (f'{{"ph": "X", "cat": "{category}", "name": "{name}", {place}, "ts": {time}, '
                   f'"dur": {length}, "args": {{"External id": {number}, '
                   f'"correlation": {number}}}}}')
        flow = f'"id": {number}, "cat": "ac2g", "name": "ac2g"'
        yield f'{{"ph": "s", {flow}, {host}, "ts": {now + 5}}}'
        yield f'{{"ph": "f", {flow}, {device}, "ts": {start}, "bp": "e"}}'


def write_trace(path: Path, events: Iterator[str]) -> None:
    with path.open("w") as file:
        size = file.write('{"traceEvents": [')
        for event in events:
            if size >= TRACE_BYTES:
                file.write(event + "]}")
                return
            size += file.write(event + ", ")


def measure_reading(folder: Path, shape: str, events: Iterator[str]) -> list[Result]:
    path = folder / "trace.json"
    write_trace(path, events)
    timings = interleaved({
        "ours": [PROGRAM, "trace", path, "--format", "json", "--table", "events"],
        "python": [sys.executable, ROOT / "bench" / "trace_baseline.py", path],
    }, rounds=min(ROUNDS, 3))
    path.unlink()
    ours, python = timings["ours"], timings["python"]
    require_agreement(
        "calls and nanoseconds by name",
        {row["name"]: (row["calls"], round(row["total_us"] * 1000))
         for row in json.loads(ours.stdout)["tables"]["events"]},
        {name: (calls, round(total * 1000))
         for name, (calls, total) in json.loads(python.stdout).items()})
    return [
        Result(f"trace, 200 MB {shape}: speed against json.load", python.seconds / ours.seconds,
               "x", at_least=1, detail=f"{ours.seconds:.2f} s against {python.seconds:.2f} s"),
        Result(f"trace, 200 MB {shape}: memory against json.load", ours.peak_mib / python.peak_mib,
               "x", at_most=0.25,
               detail=f"{ours.peak_mib:.0f} MiB against {python.peak_mib:.0f} MiB"),
    ]


def tracepoint_costs(program: Path, spans: int, switch: str, traces: Path | None) -> list[float]:
    """Medians of what the program prints. With the channel on, every span must be in the file."""
    rounds = []
    for _ in range(ROUNDS):
        options = json.dumps({"directory": str(traces)}) if traces else ""
        printed = time_once([program, str(spans), switch], {"FLOWGAUGE_TRACE": options}).stdout
        rounds.append([float(figure) for figure in printed.split()])
        if traces and switch == "on":
            report = time_once([PROGRAM, "trace", *traces.iterdir(), "--format", "json"]).stdout
            require_agreement("the spans recorded", json.loads(report)["facts"]["spans"], spans)
            shutil.rmtree(traces)
    return [statistics.median(figures) for figures in zip(*rounds)]


def measure_tracepoints(folder: Path) -> list[Result]:
    program, traces = folder / "tracepoint_cost", folder / "traces"
    shutil.rmtree(traces, ignore_errors=True)
    subprocess.run(["cc", "-O2", "-I", ROOT / "analyzer", ROOT / "bench" / "tracepoint_cost.c",
                    PROGRAM.parent / "lib" / "libflowgauge_tracepoint.a", "-ljansson", "-pthread",
                    "-o", program], check=True)
    unset, _ = tracepoint_costs(program, SPANS_OFF, "on", None)
    switched_off, _ = tracepoint_costs(program, SPANS_OFF, "off", traces)
    on, clock = tracepoint_costs(program, SPANS_ON, "on", traces)
    return [
        Result("tracepoint, tracing off", unset, "ns", at_most=5),
        Result("tracepoint, channel switched off", switched_off, "ns", at_most=5),
        Result("tracepoint, on, less the clock", on - clock, "ns", at_most=150,
               detail=f"{on:.0f} ns of CPU time in all, the kernel's included; "
                      f"reading the clock takes {clock:.0f} ns"),
    ]


def run() -> list[Result]:
    folder = work_folder("trace")
    return (measure_tracepoints(folder)
            + measure_reading(folder, "with arguments", profiler_events(True))
            + measure_reading(folder, "of bare events", profiler_events(False))
            + measure_reading(folder, "of launches", launch_events()))
