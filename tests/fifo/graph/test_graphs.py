"""The graph, from graph.csv and from FINN's ONNX models."""
import re

import pytest
from fifo.dataflow import Design, Unit
from fifo.logs import SMALL, kinds, served, verbose_log, write, write_graph
from fifo.onnx_models import chain
from onnx_writer import fifo, model
from support import findings, refusal, rows, run, run_json, sample


def write_logs(folder, names, slow_readers_at):
    """Of FIFOs in a row, with a cycle of latency in each unit."""
    entries = range(100)
    for name in names:
        events = served(entries, slow_readers_at.get(name, 1))
        write(folder / f"{name}_abcd1234.log", verbose_log(events, 1000))
        entries = [cycle + 1 for cycle, direction in events if direction]


def test_the_sample_model(tmp_path):
    path = sample("fifo/step_set_fifo_depths.onnx")
    names = list(dict.fromkeys(map(bytes.decode, re.findall(
        rb'\x1a.(StreamingFIFO\w*?_\d+)"', path.read_bytes(), re.S))))
    write_logs(tmp_path, names, {names[3]: 4})
    report = run_json("report", tmp_path, "--graph", path)
    assert len(names) == 8 and "name_mismatch" not in kinds(report)
    assert all(row["width"] for row in report["tables"]["fifos"])
    units = [row for row in report["tables"]["units"] if row["latency"] is not None]
    assert [row["latency"] for row in units] == [1] * 7
    assert report["facts"]["bottleneck"] == units[3]["name"]


@pytest.mark.parametrize("data_type, bits", [
    ("INT4", 4), ("UINT8", 8), ("BIPOLAR", 1), ("BINARY", 1), ("TERNARY", 2), ("FLOAT32", 32),
    ("FIXED<8,4>", 8)])
def test_widths(tmp_path, data_type, bits):
    write_logs(tmp_path, [fifo(0)], {})
    path = write(tmp_path / "m.onnx", model(chain(fifo(0), "MVAU_0", data_type=data_type)))
    assert run_json("report", tmp_path, "--graph", path)["tables"]["fifos"][0]["width"] == 3 * bits


def test_fifos_in_series_have_no_unit_between_them(tmp_path):
    write_logs(tmp_path, map(fifo, range(4)), {fifo(2): 3})
    path = write(tmp_path / "m.onnx",
                 model(chain(fifo(0), "Pool_0", fifo(1), fifo(2), "MVAU_0", fifo(3))))
    report = run_json("report", tmp_path, "--graph", path)
    assert list(rows(report, "units")) == ["Pool_0", "MVAU_0"]
    assert report["facts"]["bottleneck"] == "MVAU_0"


BODY = chain(fifo(0), "MVAU_0", fifo(1))
LOOPED = model(chain(fifo(0), "FINNLoop_0", fifo(1), body=BODY))
INNER = [f"FINNLoop_0_{fifo(0)}", f"FINNLoop_0_{fifo(1)}"]


def test_a_loop_body_in_the_stitched_model(tmp_path):
    write_logs(tmp_path / "debug/fifo_logs/stitched_ip_rtlsim/main", [fifo(0), *INNER, fifo(1)],
               {INNER[0]: 3})
    write(tmp_path / "intermediate_models/step_create_stitched_ip.onnx", LOOPED)
    report = run_json("report", tmp_path, "-o", tmp_path / "out")
    assert "name_mismatch" not in kinds(report)
    assert rows(report, "units")["FINNLoop_0_MVAU_0"]["loop"] == "FINNLoop_0"
    assert report["facts"]["bottleneck"] == "FINNLoop_0_MVAU_0"
    picture = (tmp_path / "out/plots/graph.svg").read_text()
    assert all(words in picture for words in ("cluster", "bottleneck", "latency 1 cycle"))


def test_each_scope_has_its_own_model(tmp_path):
    phase = tmp_path / "debug/fifo_logs/fifo_sizing"
    write_logs(phase / "main", [fifo(0), fifo(1)], {fifo(0): 2})
    write_logs(phase / "FINNLoop_0", INNER, {INNER[0]: 3})
    write(phase / "main/intermediate_models/pre_fifosim.onnx", LOOPED)
    write(phase / "FINNLoop_0/intermediate_models/FINNLoop_0_pre_fifosim.onnx", model(BODY))
    report = run_json("report", tmp_path)
    assert "name_mismatch" not in kinds(report)
    assert {name: row["interval"] for name, row in rows(report, "units").items()} == {
        "FINNLoop_0": 2, "FINNLoop_0_MVAU_0": 3}


def test_a_truncated_model_is_refused(tmp_path):
    log = write(tmp_path / "f.log", SMALL)
    for length in range(0, len(LOOPED), 13):
        path = write(tmp_path / "m.onnx", LOOPED[:length])
        assert f"{path}: this is not a whole ONNX model" in refusal("report", log, "--graph", path)


def test_names_that_do_not_match_are_listed(tmp_path):
    for name in "both", "only_log":
        write(tmp_path / f"{name}.log", SMALL)
    write_graph(tmp_path, [("both", "", "u"), ("only_graph", "u", "")])
    report = run_json("report", tmp_path)
    first, second = (finding["message"] for finding in findings(report, "name_mismatch"))
    assert "only_log" in first and "only_graph" in second and "both" not in first + second
    assert rows(report, "units")["u"]["latency"] is None


def test_a_slip_in_a_units_name_shows(tmp_path):
    for name in "f", "g":
        write(tmp_path / f"{name}.log", SMALL)
    write_graph(tmp_path, [("f", "", "add"), ("g", "adder", "")])
    assert "sources or sinks: add and adder" in run("report", tmp_path).stdout
    write_graph(tmp_path, [("f", "", "add"), ("g", "add", "")])
    assert "sources or sinks" not in run("report", tmp_path).stdout


def test_without_a_graph_the_report_says_how_to_give_one(tmp_path):
    assert "--graph" in run("report", write(tmp_path / "f.log", SMALL)).stdout


@pytest.mark.parametrize("content, place, cause", [
    ("fifo,from\nf,a\n", "graph.csv", "to"), ("fifo,from,to\nf,a,b\nf,b,c\n", ":3: ", "twice"),
    ("fifo,from,to,depth\nf,a,b,deep\n", ":2: ", "'deep'"),
    ("fifo,from,to,depth\nf,a,b,1.000\n", ":2: ", "'1.000'"),
    ("fifo,from,to,depth\nf,a,b,2.5\n", ":2: ", "'2.5'"),
    ("fifo,from,to\n,a,b\n", ":2: ", "no name")], ids=range(6))
def test_a_bad_graph_file(tmp_path, content, place, cause):
    write(tmp_path / "f.log", SMALL)
    write(tmp_path / "graph.csv", content)
    message = refusal("report", tmp_path)
    assert place in message and cause in message


def test_a_graph_as_a_spreadsheet_saves_it(tmp_path):
    write(tmp_path / "f.log", SMALL)
    write(tmp_path / "graph.csv", '\ufeffTo;FIFO;From;Width\r\n"a;b";f;;8.0\r\n;;;\r\n')
    report = run_json("report", tmp_path)
    assert list(rows(report, "units")) == ["a;b"] and rows(report, "fifos")["f"]["width"] == 8


def test_a_ring_of_units_is_a_loop(tmp_path):
    report = Design("source a b c d sink, c b", source=Unit(words=4), b=Unit(read_turns=(0, 1)),
                    c=Unit(write_turns=(1, 0))).run().report(tmp_path)
    assert {name: row["loop"] for name, row in rows(report, "units").items()} == dict(
        a=None, b="loop 1", c="loop 1", d=None)
