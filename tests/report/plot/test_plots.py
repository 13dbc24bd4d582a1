"""What gnuplot and Graphviz draw, and what happens when they cannot."""
import os
import re
import resource
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from report.reports import (HOSTILE, LIMIT, LINES, bars, chain, heat_map, hostile, lines, names,
                            notes, save, timeline, whole)

SVG = "{http://www.w3.org/2000/svg}"


def picture(folder, name):
    return ElementTree.parse(folder / "plots" / f"{name}.svg").getroot()


def texts(folder, name):
    return ["".join(text.itertext()).replace("\u2060", "").strip()
            for text in picture(folder, name).iter(f"{SVG}text")]


def data(folder, name):
    rows = (line.split("#")[0].split()
            for line in (folder / "plots" / f"{name}.dat").read_text().splitlines())
    return [row for row in rows if row]


def every_kind():
    return [lines(["a", "b"]), bars(["a", "b"]), heat_map(range(40), columns=8), timeline(["t"]),
            chain(["a", "b"])]


def test_users_can_edit_and_redraw_each_picture(tmp_path):
    save(tmp_path, charts=every_kind())
    for name in ("fill", "peaks", "map", "timeline"):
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
    for name in ("fill", "peaks", "timeline", "graph"):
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
    lightness = [sum(bytes.fromhex(edge.get("stroke")[1:])) for edge in edges]
    assert lightness == sorted(set(lightness))
    assert [bool(edge.get("stroke-dasharray")) for edge in edges] == [True, False, False, False]


def test_a_long_chain_is_folded_to_the_shape_of_a_screen(tmp_path):
    save(tmp_path, charts=[chain(names(300))])
    *_, width, height = map(float, picture(tmp_path, "graph").get("viewBox").split())
    assert 1 < width / height < 3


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
