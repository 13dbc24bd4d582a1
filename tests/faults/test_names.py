"""Awkward names, from each command's input to each of its outputs."""
import csv
import html
import io
import json
import re
import subprocess
import unicodedata
from xml.etree import ElementTree

import openpyxl
import pytest
from faults.commands import environment, job
from fifo.logs import SMALL, write
from ipu.generated import report_in
from ops.profiles import call, csv_text, write_calls
from support import rows, run, run_json

NAMES = ["=1+1", "@SUM(A1)", 'say "a", \'b\'', "`touch ran`", "$(touch ran) $1", "<b>&amp;<!--",
         "队列 очередь", "ｗｉｄｅ🙂", "e\u0301 %s \\N\\", "bell\a\x1b[31m\x9b"]
GAUGES = ['=队列 "a", `touch ran` $HOME', "-it's 100%s <i>é\\"]


def logs_named(folder, names):
    for name in names:
        write(folder / f"{name}.log", SMALL)
    write(folder / "graph.csv", csv_text(
        [{"fifo": name, "from": before, "to": name} for before, name in zip(["", *names], names)]))
    return folder


def profile_named(folder, names):
    return write_calls(folder, [call(name, 2.5, "4,8", Name=name) for name in names])


def trace_named(folder, names):
    return write(folder / "trace.json", json.dumps([
        {"ph": "X", "name": name, "cat": name, "pid": 1, "tid": 1, "ts": 10 * n, "dur": 9}
        for n, name in enumerate(names)]))


def printable(name):
    return "".join(" " if unicodedata.category(letter) == "Cc" else letter for letter in name)


def columns_of(text):
    return sum(0 if unicodedata.combining(letter) else
               2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def assert_text_in_every_file(out, table, column, names):
    assert set(names) <= set(rows(json.loads((out / "report.json").read_text()), table, column))
    cells = {row[column] for row in csv.DictReader(io.StringIO((out / f"{table}.csv").read_text()))}
    assert {"'" * (name[0] in "=+-@") + name for name in names} <= cells
    page = (out / "report.html").read_text()
    shown = {html.unescape(text) for text in re.findall(">([^<]+)<", page)}
    assert all(name in shown or printable(name) in shown for name in names)
    drawn = "\n".join(text for path in out.glob("plots/*.svg")
                      for text in ElementTree.parse(path).getroot().itertext())
    assert all(printable(name).strip() in drawn for name in names)
    assert "could not draw" not in page and not list(out.parent.rglob("ran"))


@pytest.mark.parametrize("command, named, table, column", [
    ("report", logs_named, "fifos", "name"), ("size", logs_named, "depths", "fifo"),
    ("ops", profile_named, "operators", "OP Type"), ("trace", trace_named, "events", "name")])
def test_names_stay_text(tmp_path, command, named, table, column):
    source = named(tmp_path / NAMES[3], NAMES)
    printed = run(command, source, "-o", tmp_path / NAMES[4], cwd=tmp_path).stdout
    assert not re.search("[\a\x1b\x9b]", printed)
    assert_text_in_every_file(tmp_path / NAMES[4], table, column, NAMES)


@pytest.mark.parametrize("command, table, column, depths", [
    ("sim", "fifos", "name", "peak_depths.csv"), ("minimize", "depths", "fifo", "depths.csv")])
def test_the_names_of_gauges_stay_text_and_read_back(tmp_path, command, table, column, depths):
    out, arguments = tmp_path / "out", job(command, tmp_path)
    cycles = run_json(*arguments, "-o", out, cwd=tmp_path)["facts"]["cycles"]
    assert_text_in_every_file(out, table, column, GAUGES)
    again = run_json("sim", *arguments[1:], "--depths", out / depths, "-o", tmp_path / "again",
                     env=environment(tmp_path))
    assert again["facts"]["cycles"] == cycles
    assert "gives no depth" not in again["facts"].get("notes", "")
    assert set(rows(run_json("report", tmp_path / "again"), "fifos")) == set(GAUGES)


def test_wide_and_combining_letters_keep_a_table_aligned(tmp_path):
    names = [*NAMES, "长" * 80]
    printed = run("report", logs_named(tmp_path, names), "--table", "fifos").stdout
    block = printed.split("\n\n")[0].splitlines()[1:]
    assert len(block) == 1 + len(names)
    assert len({columns_of(line) for line in block}) == 1


def test_the_package_compiles_and_gives_each_name_a_constant(tmp_path):
    names = [*NAMES, "队列", "列队", "a\n`include", "verilator lint_off X", "module", "1"]
    run("size", logs_named(tmp_path / "logs", names), "-o", tmp_path, env=environment(tmp_path))
    package = tmp_path / "fifo_depths_pkg.sv"
    assert len(set(re.findall(r"^  localparam int (\w+) = 2;", package.read_text(), re.M))) == len(
        names)
    top = write(tmp_path / "top.sv", "module top; endmodule\n")
    subprocess.run(["verilator", "--lint-only", "-Wall", package, top], check=True)


def test_names_stay_text_in_trace_events(tmp_path):
    run("report", logs_named(tmp_path / "logs", NAMES), "--timeline", "-o", tmp_path,
        env=environment(tmp_path))
    events = json.loads((tmp_path / "timeline.json").read_text())["traceEvents"]
    texts = [text for event in events for text in (event["name"], *event.get("args", {}).values())]
    assert all(any(name in str(text) for text in texts) for name in NAMES)


def test_the_names_of_an_ipu_program_stay_text(tmp_path):
    name = "=<b>`touch ran` \"队列\" $1\x1b"
    folder = report_in(tmp_path / "in", "".join(
        f"UPDATE {table} SET name = '{name}' || name;"
        for table in ("programs", "compute_sets", "vertex_types")))
    printed = run("ipu", folder, "--view", "all", "-o", tmp_path / "out", cwd=tmp_path).stdout
    assert "队列" in printed and "\x1b" not in printed
    for file in "report.json", "trace.json":
        content = json.loads((tmp_path / "out" / file).read_text())
        assert json.dumps(name)[1:-1] in json.dumps(content)
    assert "<b>`" not in (tmp_path / "out/report.html").read_text()
    assert all(ElementTree.parse(path) for path in tmp_path.glob("out/plots/*.svg"))
    assert not list(tmp_path.rglob("ran"))


def test_names_stay_text_in_a_workbook(tmp_path):
    names = [*NAMES, "<r><t>bold</t></r>", "<r>&</r>", "_x0041_", "a\uffff"]
    write_calls(tmp_path, [{**call("MatMul", 1, "4,8;8,2"), "Output Shapes": name}
                           for name in names])
    run("shapes", tmp_path, "--output", tmp_path / "calls.xlsx")
    heading, *lines = openpyxl.load_workbook(tmp_path / "calls.xlsx").active.rows
    cells = [line[[cell.value for cell in heading].index("output_shapes")] for line in lines]
    # The format writes any character as _xHHHH_, which openpyxl leaves as it is.
    assert [re.sub("_x([0-9A-F]{4})_", lambda code: chr(int(code[1], 16)), cell.value)
            for cell in cells] == names
    assert {cell.data_type for cell in cells} == {"s"}
