"""What gnuplot and Graphviz draw, and what happens when they cannot."""
import os
import re
import resource
import shutil
import subprocess

import pytest

from report.pictures import RED, SVG, as_rgb, colours_by_name, data, picture, texts
from report.reports import (HOSTILE, LIMIT, LINES, POINTS, bars, chain, heat_map, hostile, lines,
                            names, notes, save, timeline, whole)


def every_kind():
    return [lines(["a", "b"]), bars(["a", "b"]), heat_map(range(40), columns=8), timeline(["t"]),
            chain(["a", "b"]), lines(["a", "b"], "panels", panels=True)]


def test_users_can_edit_and_redraw_each_picture(tmp_path):
    save(tmp_path, charts=every_kind())
    for name in ("fill", "peaks", "map", "timeline", "panels"):
        with open(tmp_path / "plots" / f"{name}.gp", "r+") as script:
            edited = re.sub(r'set title "[^"]*"', 'set title "Mine"', script.read())
            script.seek(0)
            script.truncate()
            script.write(edited)
        done = subprocess.run(["gnuplot", f"{name}.gp"], cwd=tmp_path / "plots", text=True,
                              capture_output=True, check=True)
        assert done.stderr == ""
        assert "Mine" in texts(tmp_path, name)


def test_charts_name_their_axes_and_say_what_they_leave_out(tmp_path):
    keys = names(300)
    save(tmp_path, charts=[lines(keys, featured=3), bars(keys), timeline(keys, featured=2)])
    fill = texts(tmp_path, "fill")
    assert {"fill over time", "Time (cycles)", "Fill (words)"} <= set(fill)
    for name, count, things in (("fill", 3, "series"), ("peaks", 30, "rows"),
                                ("timeline", 2, "tracks")):
        shown = texts(tmp_path, name)
        assert [text for text in shown if text in keys] == keys[:count]
        assert f"Shows the first {count} of 300 {things}; report.html has them all." in shown


def test_a_limit_with_a_key_goes_with_its_series(tmp_path):
    chart = lines(["a", "b"], featured=1)
    chart["series"] += [{"label": f"limit {key}", "key": key, "style": LIMIT, "points": [[0, 50]]}
                        for key in ("a", "b", None)]
    save(tmp_path, charts=[chart])
    assert {text for text in texts(tmp_path, "fill") if "limit" in text} == {"limit a",
                                                                             "limit None"}


def test_a_key_has_one_colour_in_every_chart(tmp_path):
    keys = ["a", "b", "c"]
    stack = bars(["row"], keys[::-1], name="stack", stacked=True)
    for series in stack["series"]:
        series["key"] = series["label"]
    save(tmp_path, charts=[lines(keys), lines(keys[::-1], "back"), bars(["b", "c", "a"]), stack])
    first = colours_by_name(tmp_path, "fill")
    assert len({first[key] for key in keys}) == 3
    assert colours_by_name(tmp_path, "back") == colours_by_name(tmp_path, "stack") == first
    drawn = [box.get("fill") for box in picture(tmp_path, "peaks").iter(f"{SVG}polygon")]
    assert [re.findall(r"\d+", fill) for fill in drawn] == [
        re.findall(r"\d+", as_rgb(first[key])) for key in "bca"]


def test_each_panel_has_its_own_axis_and_a_spike_makes_it_logarithmic(tmp_path):
    chart = lines(["small", "spiky"], panels=True)
    chart["series"][0].update(points=[[0, 0], [1, 2], [2, 1]], slice_width=1)
    chart["series"][1]["points"] = [[x, 10**4 if x == 3 else 1 + x] for x in range(10)]
    save(tmp_path, charts=[chart])
    shown = [text for text in texts(tmp_path, "fill") if text]
    assert shown[:3] == ["0", "1", "2"] and {"peak 2", "100", "10000"} <= set(shown)
    assert shown.index("logarithmic axis") == shown.index("spiky") + 1
    assert shown.count("Time (cycles)") == shown.count("fill over time") == 1


def test_a_short_logarithmic_axis_has_ticks(tmp_path):
    dots = {"style": POINTS, "points": [[140_000, 7], [510_000, 9]]}
    save(tmp_path, charts=[{"kind": LINES, "name": "dots", "log_x": True, "series": [dots]}])
    assert {"200000", "300000", "500000"} <= set(texts(tmp_path, "dots"))


def test_the_wide_parts_of_a_long_stack_bear_their_names(tmp_path):
    chart = bars(["path"], [f"part {number}" for number in range(14)], stacked=True)
    chart["series"][3]["points"] = [[0, 500]]
    save(tmp_path, charts=[chart])
    assert [texts(tmp_path, "peaks").count(f"part {number}") for number in (2, 3)] == [1, 2]


def test_a_stack_ends_in_its_sum(tmp_path):
    save(tmp_path, charts=[bars(names(400), ("x", "y", "z"), stacked=True, featured=2)])
    assert {f"{6 * 400:,}", f"{6 * 399:,}"} <= set(texts(tmp_path, "peaks"))


def test_stacked_bars_start_where_the_last_of_their_sign_ended(tmp_path):
    chart = bars(["row"], stacked=True)
    chart["series"] = [{"label": str(value), "points": [[0, value]]} for value in (3, -2, 4, -1)]
    save(tmp_path, charts=[chart])
    assert data(tmp_path, "peaks") == ["1 0 3 0 -2 3 7 -2 -3".split()]


def test_spans_nest_stack_and_follow_each_other(tmp_path):
    chart = timeline(["t"])
    # 0.1 + 0.2 is a little more than 0.3.
    chart["spans"] = [{"start": start, "length": length, "label": "s"}
                      for start, length in ((0.3, 0.7), (0, 1), (0.1, 0.2), (0.5, 1), (1, 1))]
    save(tmp_path, charts=[chart])
    lanes = {float(row[0]): float(row[2]) - 0.5 for row in data(tmp_path, "timeline")[:5]}
    assert lanes == {0: 0, 1: 0, 0.1: 1, 0.3: 1, 0.5: 2}


def test_a_dense_timeline_stays_small(tmp_path):
    save(tmp_path, charts=[timeline(["t"], frames=25000)])
    assert (tmp_path / "plots" / "timeline.svg").stat().st_size < 1e6


@pytest.mark.parametrize("log", [False, True])
def test_odd_data_is_drawn(tmp_path, log):
    cases = [[0], [0, 0], [7, 7, 7], [-3, -3], [1e-9, 2e-9], [1e18, 1e18], [1e15, 1e15 + 1], [0.5]]
    charts = []
    for values in cases:
        series = [{"label": "none"}, {"label": "some", "points": list(enumerate(values))}]
        spans = [{"start": value, "length": 0} for value in values]
        charts += [{"kind": LINES, "name": "lines", "series": series, "log_x": log, "log_y": log},
                   {"kind": LINES, "name": "panels", "series": series, "log_x": log, "log_y": log,
                    "panels": True},
                   {"kind": LINES, "name": "across", "log_x": log,
                    "series": [{"points": [[value, 1] for value in values]}]},
                   {**bars(names(3), log_y=log), "series": series}, heat_map(values),
                   timeline(["t"], spans=spans)]
    save(tmp_path, charts=charts)
    assert notes(tmp_path) == ""
    assert len(list(tmp_path.glob("plots/*.svg"))) == len(charts)


def test_an_empty_chart_is_left_out(tmp_path):
    save(tmp_path, charts=[lines(["a"], points=0), bars([]), heat_map([]), timeline(["t"], 0)])
    assert not (tmp_path / "plots").exists()
    assert "<figure" not in (tmp_path / "report.html").read_text()


def test_hostile_text_stays_text(tmp_path):
    save(tmp_path, **hostile())
    expected = {text.replace("\n", " ") for text in HOSTILE}
    for name in ("fill", "peaks", "timeline", "graph", "panels"):
        assert expected <= set(texts(tmp_path, name)), name
    titles = [texts(tmp_path, path.stem) for path in tmp_path.glob("plots/*.svg")]
    for text in expected:
        assert any("a" in shown and shown.count(text) == 3 for shown in titles), text
    assert not list(tmp_path.rglob("ran"))


def test_characters_that_xml_forbids_are_replaced(tmp_path):
    keys = ["a\x01b\uffff", ""]
    save(tmp_path, charts=[lines(keys), chain(keys)])
    for name in ("fill", "graph"):
        assert any(text.endswith("a b\ufffd") for text in texts(tmp_path, name))


def test_a_graph_shows_weights_marks_and_groups(tmp_path):
    save(tmp_path, charts=[chain(list("abcd"))])
    assert {"Peak (words)", "0", "4", "loop", "slowest", "2 cycles", "▲ a"} <= set(
        texts(tmp_path, "graph"))
    edges = [picture(tmp_path, "graph").find(f".//*[@id='graph-edge-{number}']/{SVG}path")
             for number in range(4)]
    assert edges[0].get("stroke") == RED
    lightness = [sum(bytes.fromhex(edge.get("stroke")[1:])) for edge in edges[1:]]
    assert lightness == sorted(set(lightness))
    assert [bool(edge.get("stroke-dasharray")) for edge in edges] == [True, False, False, False]


def test_a_long_chain_is_folded_to_the_shape_of_a_screen(tmp_path):
    save(tmp_path, charts=[chain(names(300))])
    *_, width, height = map(float, picture(tmp_path, "graph").get("viewBox").split())
    assert 1 < width / height < 3


def test_a_large_graph_is_drawn_whole_with_stubs_between_its_columns(tmp_path):
    keys, chart = names(600), chain(names(600))
    chart["edges"] += [{"from": unit, "to": unit + 9, "label": f"skip_{unit}"}
                       for unit in range(0, 590, 3)]
    save(tmp_path, charts=[chart])
    shown = texts(tmp_path, "graph")
    assert {*keys[1:], "skip_588", "loop"} <= set(shown)
    starts = [text for text in shown if text.startswith("from unit_")]
    assert len(starts) == sum(text.startswith("to unit_") for text in shown) > 10


@pytest.mark.parametrize("subject, centre, reason", [(2000, 2000, "first findings"),
                                                     (None, 700, "largest value")])
def test_a_graph_that_is_too_large_is_drawn_around_its_findings(tmp_path, subject, centre, reason):
    keys, chart = names(3000), chain(names(3000))
    chart["nodes"][1]["mark"], chart["edges"][0]["marked"] = None, False
    chart["edges"][700]["weight"] = 10**6
    save(tmp_path, charts=[chart],
         findings=[{"kind": "full", "subject": subject and keys[subject], "message": ""}])
    shown = texts(tmp_path, "graph")
    assert set(shown) & set(keys) == set(keys[centre - 50:centre + 50])
    assert f"{centre + 50} cycles; 1 more edge" in shown
    note = f"Too large to draw whole: these are 100 of 3,000 edges, around the {reason}."
    assert note in shown and note in (tmp_path / "report.html").read_text()


def with_tools(folder, **scripts):
    """Options for a run whose PATH holds only these shell scripts."""
    folder.mkdir()
    for name, script in scripts.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    return {"env": {**os.environ, "PATH": str(folder)}}


def test_missing_programs_leave_a_note_and_no_stale_picture(tmp_path):
    out = tmp_path / "out"
    save(out, **whole(["a"]))
    save(out, options=with_tools(tmp_path / "bin"), **whole(["a"]))
    for package in ("gnuplot-nox", "graphviz"):
        assert notes(out).count(package) == 1
        assert package in (out / "report.html").read_text()
    assert {path.suffix for path in out.glob("plots/*")} == {".gp", ".dat", ".dot"}


@pytest.mark.parametrize("script, cause", [
    ("echo 'no fonts' >&2; exit 1", "no fonts"),
    ("kill -SEGV $$", "signal 11 ended it"),
    ("echo '<svg>' >fill.svg", "it ended with code 0 and no picture"),
])
def test_a_failing_program_leaves_a_note(tmp_path, script, cause):
    options = with_tools(tmp_path / "bin", gnuplot=script, dot=f'exec {shutil.which("dot")} "$@"')
    save(tmp_path / "out", options=options, charts=[lines(["a"]), chain(["a"])])
    assert notes(tmp_path / "out") == f"gnuplot could not draw plots/fill.svg: {cause}."
    assert [path.name for path in tmp_path.glob("out/plots/*.svg")] == ["graph.svg"]


@pytest.mark.parametrize("chart", [lines(["a"]), chain(list("abcde"))], ids=["gnuplot", "dot"])
def test_a_picture_that_does_not_fit_is_an_error(tmp_path, chart):
    save(tmp_path, charts=[chart])
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    size = (tmp_path / "plots" / f"{chart['name']}.svg").stat().st_size - 100
    limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}
    done = save(tmp_path, code=2, options=limit, charts=[chart])
    assert f"{chart['name']}.svg: cannot write it: File too large" in done.stderr
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before
