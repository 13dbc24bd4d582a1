"""The layers of docs/architecture.md."""
import re

from support import ROOT

ANALYSES = {"fifo", "ops", "ipu", "trace"}
BELOW = {
    "cli": ANALYSES | {"simulate", "report", "base"},
    "simulate": {"fifo", "report", "base"},
    **{part: {"report", "base"} for part in ANALYSES},
    "report": {"base"},
    "base": set(),
    "tracepoint": set(),
}
SOURCES = sorted((ROOT / "analyzer").glob("*/*.[ch]*"))


def includes(path):
    """Ours, in quotes or not."""
    names = re.findall(r'^\s*#\s*include\s*([<"])(.*?)[>"]', path.read_text(), re.M)
    return [name for mark, name in names if mark == '"' or (ROOT / "analyzer" / name).exists()]


def part_of(path, name):
    return name.split("/")[0] if "/" in name else path.parent.name


def test_includes_point_down():
    assert {path.parent.name for path in SOURCES} == set(BELOW)
    upward = [
        (path.relative_to(ROOT), name)
        for path in SOURCES
        for name in includes(path)
        if ".." in name
        or part_of(path, name) not in BELOW[path.parent.name] | {path.parent.name, "tracepoint"}
    ]
    assert upward == []


def test_the_harness_shares_no_code_with_the_analyser():
    names = [name for path in (ROOT / "sim").glob("*.[ch]*") for name in includes(path)]
    assert names and [name for name in names if "/" in name] == []


def test_only_cli_exits_or_prints():
    """A child that could not start may `_exit`, and the tracepoint library stands alone."""
    loud = re.compile(r"(?<![\w.>])(?:exit|printf|puts|putchar|perror)\(|\bstd(?:out|err)\b")
    offenders = {
        path.parent.name
        for path in SOURCES
        if path.suffix in (".c", ".h")
        and loud.search(re.sub(r'/\*.*?\*/|"(?:\\.|[^"\\\n])*"', "", path.read_text(), flags=re.S))
    }
    assert offenders - {"tracepoint"} == {"cli"}
