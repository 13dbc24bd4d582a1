"""Flows from host to device, and what a device's idle time waits for."""
import json
from collections import Counter
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import findings, run_json, sample
from trace_events import analyse, cells, mark, span


def flow(number, launch, start, stream=7, pid=0, cat="ac2g"):
    return [mark("s", launch, cat=cat, id=number),
            mark("f", start, cat=cat, id=number, pid=pid, tid=stream, bp="e")]


def kernel(name, ts, dur, stream=7, cat="kernel"):
    return span(name, ts, dur, stream, 0, cat=cat)


def metadata(kind, pid, **args):
    return {"ph": "M", "name": kind, "pid": pid, "args": args}


# The device works in 20-40, 42-70, 130-140 and 150-155.
TRAINING = [
    metadata("process_labels", 0, labels="GPU 0"),
    span("mm", 0, 30), span("launch", 5, 4), *flow(1, 5, 20), kernel("gemm", 20, 20),
    span("launch", 15, 4), *flow(2, 15, 42, stream=8), kernel("bias", 42, 28, stream=8),
    span("load batch", 60, 50), span("decode", 80, 25),
    span("relu", 115, 20), span("launch", 122, 4), *flow(3, 122, 130), kernel("clamp", 130, 10),
    kernel("orphan", 150, 5),
    kernel("forward", 20, 120, cat="gpu_user_annotation"),
    kernel("Stream Sync", 75, 30, stream=8, cat="cuda_sync"),
    mark("s", 1, cat="fwdbwd", id=1), mark("f", 61, cat="fwdbwd", id=1, bp="e"),
]


@pytest.mark.parametrize("order", [1, -1])
def test_launches_and_gaps_of_a_known_trace(order):
    report = analyse(TRAINING[::order])
    assert cells(report, "launches", "delay_us", "launch_us", "call", "caller", "kernel",
                 "kernel_us", "stream") == [(27, 15, "launch", "mm", "bias", 28, 8),
                                            (15, 5, "launch", "mm", "gemm", 20, 7),
                                            (8, 122, "launch", "relu", "clamp", 10, 7)]
    assert cells(report, "devices", "device", "busy_us", "idle_us", "before_launch_us",
                 "after_launch_us", "unexplained_us") == [("GPU 0", 63, 72, 56, 6, 10)]
    assert cells(report, "device_gaps", "gap_us", "start_us", "before_launch_us", "kernel",
                 "caller") == [(60, 70, 56, "clamp", "relu"), (10, 140, None, "orphan", None),
                               (2, 40, 0, "bias", "mm")]
    assert cells(report, "host_waits", "name", "idle_us", "gaps") == [
        ("decode", 25, 1), ("load batch", 15, 1), ("relu", 7, 1), ("(outside any span)", 5, 1),
        ("launch", 4, 1)]
    assert report["facts"].items() >= {"launches": 3, "median_launch_delay_us": 15,
                                       "unused_events": 2}.items()
    assert report["facts"]["headline"].endswith(
        "idle for 72.0 µs, 53% of the time; 78% of that is before the host's next launch.")


def test_a_slow_launch_is_the_hosts_time():
    report = analyse([kernel("a", 0, 10), span("launch", 5, 90), *flow(1, 5, 80),
                      kernel("b", 80, 1)])
    assert cells(report, "host_waits", "name", "idle_us") == [("launch", 70)]


def test_a_window_clips_the_gaps_and_patterns_choose_the_launches():
    report = analyse(TRAINING, "--from", 100, "--to", 135)
    assert cells(report, "devices", "busy_us", "idle_us", "before_launch_us") == [(5, 30, 26)]
    assert cells(report, "launches", "kernel") == [("clamp",)]
    report = analyse(TRAINING, "--name", "gemm")
    assert cells(report, "launches", "kernel", "call") == [("gemm", "launch")]
    assert cells(report, "devices", "idle_us") == [(72,)]


def test_graphs_reused_ids_unbound_ends_and_early_starts():
    report = analyse([span("graph", 0, 5), *flow(1, 0, 10), flow(1, 0, 20)[1],
                      kernel("a", 10, 5), kernel("b", 20, 5),
                      span("again", 30, 5), *flow(1, 30, 33), kernel("c", 33, 1),
                      span("loose", 40, 1), flow(2, 40, 0)[0],
                      mark("f", 42, cat="ac2g", id=2, pid=0, tid=7), kernel("d", 44, 1),
                      span("late", 52, 1), *flow(3, 52, 50), kernel("e", 50, 1)])
    assert cells(report, "launches", "call", "kernel", "delay_us") == [
        ("graph", "b", 20), ("graph", "a", 10), ("loose", "d", 4), ("again", "c", 3),
        ("late", "e", -2)]
    assert "1 of 5 tasks" in findings(report, "clock_skew")[0]["message"]


def test_ascend_has_two_flows_to_a_task_and_two_processes_to_a_device():
    report = analyse([
        metadata("process_name", 5, name="Ascend Hardware"),
        metadata("process_name", 6, name="HCCL"),
        metadata("process_name", 7, name="Overlap Analysis"), span("Free", 0, 900, pid=7),
        span("Add", 0, 10, 2, 5), span("allReduce", 5, 15, 0, 6), span("EVENT_WAIT", 10, 40, 2, 5),
        span("aclnnMul", 15, 10), span("Node@launch", 44, 2, tid=3), span("Mul", 50, 5, 2, 5),
        *flow(50, 15, 50, 2, 5, "async_npu"), flow(9, 0, 50, 2, 5, "HostToDevice")[1],
        mark("s", 44, cat="HostToDevice", id=9, tid=3)])
    assert cells(report, "launches", "call", "kernel", "delay_us") == [("aclnnMul", "Mul", 35)]
    assert cells(report, "devices", "device", "busy_us", "before_launch_us", "after_launch_us") == [
        ("NPU", 25, 26, 4)]
    assert "Free" not in report["facts"]["headline"]


def test_ranks_do_not_share_flows_or_devices(tmp_path):
    for rank, delay in enumerate([3, 8]):
        (tmp_path / f"rank{rank}.json").write_text(json.dumps(
            [span("launch", 10 - delay, 1), *flow(1, 10 - delay, 10), kernel("k", 10, 1)]))
    report = run_json("trace", tmp_path)
    assert cells(report, "launches", "file", "delay_us") == [("rank1.json", 8), ("rank0.json", 3)]
    assert len(report["tables"]["devices"]) == 2


def test_every_launch_is_listed_on_request():
    events = [event for i in range(1200) for event in (*flow(i, i, 2 * i), kernel("k", 2 * i, 1))]
    assert cells(analyse(events), "launches", "delay_us") == [(i,) for i in range(1199, 199, -1)]
    assert len(analyse(events, "--table", "launches")["tables"]["launches"]) == 1200


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 50), st.integers(0, 20)),
                max_size=12),
       st.dictionaries(st.integers(0, 60), st.tuples(st.integers(1, 6), st.integers(0, 9)),
                       min_size=1, max_size=8))
def test_host_waits_against_a_count_of_microseconds(calls, tasks):
    events = [span("epoch", -10, 0), *(span(name, ts + 0.5, dur) for name, ts, dur in calls)]
    for start, (length, delay) in tasks.items():
        events += [kernel("k", start, length, start), *flow(start, start - delay, start, start)]
    expected = Counter()
    for now in (half / 2 for half in range(2 * min(tasks), 2 * max(tasks))):
        following = min(start for start in tasks if start > now)
        busy = any(start <= now < start + length for start, (length, _) in tasks.items())
        if not busy and now < following - tasks[following][1]:
            running = [(ts, -dur, i) for i, (_, ts, dur) in enumerate(calls)
                       if ts <= now - 0.5 < ts + dur]
            expected[calls[max(running)[2]][0] if running else "(outside any span)"] += 0.5
    assert dict(cells(analyse(events), "host_waits", "name", "idle_us")) == expected


def test_the_launches_of_a_real_ascend_trace():
    path = sample("trace/trace_view.json")
    flows = [event for event in json.loads(path.read_text()) if event.get("cat") == "async_npu"]
    starts = {event["id"]: Decimal(event["ts"]) for event in flows if event["ph"] == "s"}
    delays = Counter(float(Decimal(event["ts"]) - starts[event["id"]])
                     for event in flows if event["ph"] == "f")
    report = run_json("trace", path)
    assert Counter(row["delay_us"] for row in report["tables"]["launches"] if row["call"]) == delays
    assert sum(row["idle_us"] for row in report["tables"]["host_waits"]) == pytest.approx(
        report["tables"]["devices"][0]["before_launch_us"])
