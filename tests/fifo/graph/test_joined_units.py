"""Rows of a graph file that join units directly, and ends that are no units."""
import pytest

from support import findings, refusal, rows, run_json


def write_log(path, ins, outs):
    events = sorted((cycle, way, word) for way, cycles in enumerate([ins, outs])
                    for word, cycle in enumerate(cycles))
    path.write_text("# data dir cycle\n" + "".join(f"{w:x} {way} {c}\n" for c, way, w in events))


def report(folder, graph):
    (folder / "graph.csv").write_text("fifo,from,to\n" + graph)
    return run_json("report", folder)


@pytest.mark.parametrize("graph, units", [
    ("a,,mux\n,mux,widen\nb,widen,\n", ["mux+widen"]),
    ("a,,mux\nb,widen,\n", ["mux", "widen"]),
    ("a,,(wire 1)\nb,(wire 1),\n", []),
])
def test_wires_are_not_blamed_for_a_slow_source(tmp_path, graph, units):
    """A word comes in every second cycle, and nothing keeps it waiting."""
    write_log(tmp_path / "a.log", range(0, 2000, 2), range(1, 2001, 2))
    write_log(tmp_path / "b.log", range(1, 2001, 2), range(2, 2002, 2))
    found = report(tmp_path, graph)
    assert found["facts"]["bottleneck"] == "source"
    assert sorted(row["name"] for row in found["tables"].get("units", [])) == units


@pytest.mark.parametrize("graph, blamed", [
    ("a,,x\n,y,z\nb,z,u\n,x,y\n", "x+y+z limits the throughput"),
    ("a,,(unknown)\nb,(unknown),u\n", "The limit lies "),
])
def test_what_logs_cannot_tell_apart_is_blamed_together(tmp_path, graph, blamed):
    write_log(tmp_path / "a.log", range(500), range(1, 2001, 4))
    write_log(tmp_path / "b.log", range(2, 2002, 4), range(3, 2003, 4))
    found = report(tmp_path, graph)
    assert findings(found, "bottleneck")[0]["message"].startswith(blamed)
    assert "u" in rows(found, "units") and "unknown" not in rows(found, "units")


@pytest.mark.parametrize("row", [",,a", ",a,", ",a,(unknown)", ",x,y\na,,u"])
def test_a_row_with_no_fifo_needs_two_units(tmp_path, row):
    write_log(tmp_path / "a.log", [0], [1])
    (tmp_path / "graph.csv").write_text(f"fifo,from,to\n{row}\n")
    assert "graph.csv:2: the FIFO has no name" in refusal("report", tmp_path)
