"""What every command shares."""
import subprocess

import pytest

from support import COMMANDS, PROGRAM, options_of, refusal, run


@pytest.fixture
def log(tmp_path):
    (tmp_path / "f.log").write_text("# data dir cycle\n1 0 0\n")
    return tmp_path / "f.log"


@pytest.mark.parametrize("command", COMMANDS)
def test_help_fits_and_has_examples(command):
    text = run(command, "--help").stdout
    assert f"  flowgauge {command} " in text and max(map(len, text.splitlines())) <= 100
    assert f"\n  {command} " in run("--help").stdout


@pytest.mark.parametrize("command, lacks", [
    ("init", {"--format", "--table", "-o", "--output-dir", "--baseline", "--fail-on"}),
    ("shapes", {"--baseline"}),
    ("report", set()),
])
def test_help_lists_only_the_common_options_that_are_of_use(command, lacks):
    assert options_of("help") - options_of(command) == lacks


@pytest.mark.parametrize(
    "arguments, expected",
    [
        ([], "name a command"),
        (["reprot"], "did you mean report?"),
        (["-q", "sim", "off", "--set", "a=b"], "write 'flowgauge sim -q ...'"),
        (["report"], "too few arguments"),
        (["sim", "a", "b"], "too many arguments"),
        (["report", "x", "--fromat=csv"], "did you mean --format?"),
        (["report", "x", "--format", "xml"], "choose from text, json, csv, html"),
        (["report", "x", "-o"], "needs a value"),
        (["shapes", "x", "-o", "x.xlsx"], "-o takes a folder"),
        (["report", "x", "--jobs", "0"], "1 or more"),
        (["report", "x", "--fail-on", "dedlock"], "did you mean deadlock?"),
    ],
)
def test_bad_usage(arguments, expected):
    assert expected in refusal(*arguments)


def test_output_that_cannot_be_written_is_an_error(log):
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [PROGRAM, "report", log], stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert done.returncode == 2 and "standard output: cannot write" in done.stderr


def test_a_file_that_is_not_ours_is_not_replaced(log, tmp_path):
    out = tmp_path / "out"
    out.mkdir()
    (out / "report.json").write_text("mine")
    assert "report.json: flowgauge did not write this file" in refusal("report", log, "-o", out)
    assert [(path.name, path.read_text()) for path in out.iterdir()] == [("report.json", "mine")]


def test_a_name_cannot_turn_its_row_around(log):
    printed = run("report", log.rename(log.with_name("a\u202eb.log"))).stdout
    assert "\na b " in printed and "\u202e" not in printed
