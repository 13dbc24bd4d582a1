"""Reports described in JSON, for report_from_json to save."""
import json
import subprocess

from support import PROGRAM

LINES, BARS, HEAT_MAP, GRAPH, TIMELINE = range(5)
LINE, STEPS, POINTS, LIMIT = range(4)
BAD = 3
PERCENT, BYTES = 1, 2

HOSTILE = [
    'say "1" or \'2\'', "`touch ran`", "a\\nb \\N \\G c\\", "two\nlines", "<b>&amp;</b> ]]> <!--",
    "</script><img src=x onerror=alert(1)>", "@data x^2_y {z} ~a", "100%s %d #1; $1",
    "队列 очередь é", "@COLUMNHEAD0001@", '\\" @data `touch ran` \\\\',
]


def save(folder, code=0, options=None, **report):
    done = subprocess.run([PROGRAM.with_name("report_from_json"), folder], input=json.dumps(report),
                          capture_output=True, encoding="utf-8", **(options or {}))
    assert done.returncode == code, done.stderr
    return done


def notes(folder):
    return json.loads((folder / "report.json").read_text())["facts"].get("notes", "")


def names(count):
    return [f"FINNLoop_0_StreamingFIFO_rtl_{number}" for number in range(count)]


def lines(keys, name="fill", points=20, **more):
    series = [{"label": key, "key": key, "style": STEPS,
               "points": [[x * 1000, (x * 7 + number) % (len(keys) - number + 9)]
                          for x in range(points)]} for number, key in enumerate(keys)]
    return {"kind": LINES, "name": name, "title": f"{name} over time", "x_label": "Time (cycles)",
            "y_label": "Fill (words)", "series": series, **more}


def bars(keys, parts=("peak",), name="peaks", **more):
    series = [{"label": part, "points": [[x, (len(keys) - x) * (number + 1)]
                                         for x in range(len(keys))]}
              for number, part in enumerate(parts)]
    return {"kind": BARS, "name": name, "title": "Peak by queue", "x_label": "Queue",
            "y_label": "Peak (words)", "series": series,
            "categories": [{"label": key, "key": key} for key in keys], **more}


def heat_map(values, **more):
    return {"kind": HEAT_MAP, "name": "map", "title": "Bytes by cell", "scale_label": "Bytes",
            "series": [{"label": "bytes", "points": list(enumerate(values))}], **more}


def chain(keys, **more):
    """Edge n runs from unit n to unit n + 1. Unit 1 and edge 0 are marked."""
    nodes = [{"label": f"unit_{number}", "key": f"unit_{number}", "detail": f"{number} cycles",
              "group": "loop" if 1 <= number <= 2 else None, "outside": number == 0,
              "mark": "slowest" if number == 1 else None} for number in range(len(keys) + 1)]
    edges = [{"from": number, "to": number + 1, "label": key, "key": key, "marked": number == 0,
              "weight": len(keys) - number} for number, key in enumerate(keys)]
    return {"kind": GRAPH, "name": "graph", "title": "Dataflow", "scale_label": "Peak (words)",
            "nodes": nodes, "edges": edges, **more}


def timeline(tracks, frames=2, **more):
    """On each track, frame n lasts from 100 n for 80, and holds a step from 100 n + 20 for 40."""
    spans = [{"track": track, "start": 100 * frame + offset, "length": length,
              "label": f"{kind} {frame}", "kind": kind, "detail": f"on track {track}"}
             for track in range(len(tracks)) for frame in range(frames)
             for kind, offset, length in (("frame", 0, 80), ("step", 20, 40))]
    return {"kind": TIMELINE, "name": "timeline", "title": "Timeline", "x_label": "Time (us)",
            "categories": [{"label": track} for track in tracks], "spans": spans, **more}


def table(keys, **more):
    """Row n has the peak 1000 n, which is bad in the last row."""
    columns = [{"name": "name"}, {"name": "peak", "help": "The most words held"},
               {"name": "size", "style": BYTES}]
    rows = [{"key": key, "cells": [key, [1000 * number, BAD if key == keys[-1] else 0],
                                   2000 // number if number else None]}
            for number, key in enumerate(keys)]
    return {"name": "queues", "title": "Queues", "columns": columns, "rows": rows, **more}


def whole(keys):
    return {"headline": "One queue holds most of the words.",
            "findings": [{"kind": "full", "severity": 1, "subject": keys[-1],
                          "message": "It fills. Make it deeper."}],
            "facts": [{"label": "Cycles", "value": 12345}], "notes": ["A note."],
            "tables": [table(keys, rank_by="peak")],
            "charts": [chain(keys), lines(keys), lines(keys, "wait"), bars(keys)]}


def hostile():
    """Every text of every part is hostile."""
    charts = [lines(HOSTILE, featured=99), bars(HOSTILE, HOSTILE, stacked=True), chain(HOSTILE),
              timeline(HOSTILE), heat_map([1, 2, 3]),
              lines(HOSTILE, "panels", featured=99, panels=True, note=HOSTILE[1])]
    for node, text in zip(charts[2]["nodes"], HOSTILE):
        node.update(label=text, detail=text, group=text, mark=text)
    for span in charts[3]["spans"]:
        span.update(dict.fromkeys(("label", "kind", "detail"), HOSTILE[span["track"]]))
    charts += [lines(["a"], text, title=text, x_label=text, y_label=text) for text in HOSTILE]
    return {"headline": " ".join(HOSTILE), "notes": HOSTILE, "charts": charts,
            "facts": [{"label": text, "value": text} for text in HOSTILE],
            "findings": [{"kind": text, "subject": text, "message": text} for text in HOSTILE],
            "tables": [table(HOSTILE, title=HOSTILE[5], note=HOSTILE[5])]}
