"""Makes small traces, and reads their reports."""
import json

from support import run_json


def span(name, ts, dur, tid=1, pid=1, **more):
    return {"ph": "X", "name": name, "ts": ts, "dur": dur, "pid": pid, "tid": tid, **more}


def mark(phase, ts, name=None, **more):
    return {"ph": phase, "ts": ts, "pid": 1, "tid": 1, **({"name": name} if name else {}), **more}


def analyse(events, *options):
    return run_json("trace", "-", *options,
                    input=events if isinstance(events, str) else json.dumps(events))


def times(report):
    return {row["name"]: (row["calls"], row["total_us"], row["self_us"])
            for row in report["tables"]["events"]}


def cells(report, table, *columns):
    return [tuple(row[column] for column in columns) for row in report["tables"][table]]
