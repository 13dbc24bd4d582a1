"""A report names each encoding that it assumed, and --encoding overrides the guess."""
import json

import pytest
from fifo.logs import SMALL, write
from support import COMMANDS, refusal, rows, run_json


def graph_report(folder, encoding, *options, unit="Größe"):
    for name in "ab":
        write(folder / f"{name}.log", SMALL)
    write(folder / "graph.csv", f"fifo,from,to\na,,{unit}\nb,{unit},\n".encode(encoding))
    report = run_json("report", folder, *options)
    notes = report["facts"].get("notes") or ""
    return list(rows(report, "units")), [n for n in notes.split("\n") if "was read as" in n]


def test_a_guess_is_named(tmp_path):
    units, [note] = graph_report(tmp_path, "cp1252")
    assert units == ["Größe".encode("cp1252").decode("gb18030")]
    assert "graph.csv was read as GB18030, which is a guess" in note and "--encoding" in note


@pytest.mark.parametrize("encoding, name, unit", [
    ("cp1252", "windows-1252", "Größe"), ("koi8-r", "KOI8-R", "блок"),
    ("utf-32-le", "UTF-32LE", "Größe")])
def test_the_option_overrides_the_guess(tmp_path, encoding, name, unit):
    assert graph_report(tmp_path, encoding, "--encoding", name, unit=unit) == (
        [unit], [f"{tmp_path / 'graph.csv'} was read as {name}."])


@pytest.mark.parametrize("encoding, options, unit", [
    ("utf-8", [], "Größe"), ("utf-8-sig", ["--encoding", "cp1252"], "Größe"),
    ("ascii", ["--encoding", "cp1252"], "size")])
def test_utf_8_gets_no_note(tmp_path, encoding, options, unit):
    assert graph_report(tmp_path, encoding, *options, unit=unit) == ([unit], [])


def test_our_own_files_are_not_converted(tmp_path):
    for _ in range(2):  # The second run reads the list of files that the first wrote.
        assert graph_report(tmp_path, "utf-32-le", "--encoding", "UTF-32LE", "-o",
                            tmp_path / "out")[0] == ["Größe"]


@pytest.mark.parametrize("command, name, content", [
    ("ops", "op_statistic.csv", "OP Type,Count,Total Time(us)\nGröße,2,9\n"),
    ("trace", "t.json", '[{"ph": "X", "name": "Größe", "ts": 0, "dur": 1}]')])
def test_other_commands(tmp_path, command, name, content):
    path = write(tmp_path / name, content.encode("cp1252"))
    report = run_json(command, path, "--encoding", "cp1252")
    assert '"Größe"' in json.dumps(report["tables"], ensure_ascii=False)
    assert f"{path} was read as cp1252." in report["facts"]["notes"]


def test_a_configuration(tmp_path):
    path = write(tmp_path / "c.ini", "[Größe]\nx = 1\n".encode("cp1252"))
    assert "[größe]" in refusal("sim", path, "--encoding", "cp1252", cwd=tmp_path)


def test_a_file_that_is_not_in_the_named_encoding(tmp_path):
    path = write(tmp_path / "op_statistic.csv", "OP Type\nGröße\n".encode("cp1252"))
    assert "starts as UTF-8 but is not" in refusal("ops", path, "--encoding", "UTF-8")


@pytest.mark.parametrize("command", COMMANDS)
def test_an_unknown_name(command):
    assert "--encoding is 'klingon'" in refusal(command, "x", "--encoding", "klingon")
