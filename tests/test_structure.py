"""The layers of docs/development/architecture.md."""
import re

import pytest

from support import ROOT

ANALYZER = ROOT / "analyzer"
MOST_SOURCES = 20
# Each part's folders, lowest first. A folder may use itself and those before it.
FOLDERS = {
    "tracepoint": ".",
    "base": ". os input csv",
    "report": ". style terminal data plot html folder",
    "rtl": ". netlist signals topology source legality families",
    "config": ".",
    "fifo": "graph model replay log vcd waveform load analysis latency present sizing watch",
    "simulate": "design trial search size present build stimulus bus init run failure"
                " effects assumptions harness command sim",
    "ops": "dimensions read section shapes .",
    "ipu": "model container read load view .",
    "trace": "model read analysis section .",
    "cli": ". describe",
}
COMMON = ["tracepoint", "base", "report"]
# The other parts that each may use.
USES = {
    "tracepoint": [],
    "base": ["tracepoint"],
    "report": ["tracepoint", "base"],
    "rtl": COMMON,
    "config": COMMON + ["rtl"],
    "fifo": COMMON + ["rtl"],
    "simulate": COMMON + ["rtl", "config", "fifo"],
    "ops": COMMON,
    "ipu": COMMON,
    "trace": COMMON + ["ops"],
    "cli": [part for part in FOLDERS if part != "cli"],
}
SOURCES = sorted(path for path in ANALYZER.rglob("*") if path.suffix in (".c", ".h", ".hpp"))


def folders_of(part):
    return [ANALYZER / part / name for name in FOLDERS[part].split()]


def part_of(path):
    return path.relative_to(ANALYZER).parts[0]


def includes(path):
    """Ours, in quotes or not."""
    names = re.findall(r'^\s*#\s*include\s*([<"])(.*?)[>"]', path.read_text(), re.M)
    return [name for mark, name in names if mark == '"' or (ANALYZER / name).exists()]


def points_down(path, name):
    own = folders_of(part_of(path))
    allowed = own[: own.index(path.parent) + 1]
    allowed += [folder for part in USES[part_of(path)] for folder in folders_of(part)]
    return "/" not in name or (ANALYZER / name).parent in allowed


def test_every_folder_has_its_layer():
    assert {path.parent for path in SOURCES} == {f for part in FOLDERS for f in folders_of(part)}


def test_no_folder_is_a_heap():
    sizes = {
        folder: len(list(folder.glob("*.c"))) for part in FOLDERS for folder in folders_of(part)
    }
    assert {folder: size for folder, size in sizes.items() if size > MOST_SOURCES} == {}


def test_includes_point_down():
    assert [
        (str(path.relative_to(ROOT)), name)
        for path in SOURCES
        for name in includes(path)
        if not points_down(path, name)
    ] == []


@pytest.mark.parametrize(
    "source, header",
    [
        ("fifo/model/fifo.c", "fifo/log/log_reader.h"),
        ("report/report.c", "report/html/html.h"),
        ("report/html/html.c", "fifo/model/fifo.h"),
        ("simulate/size/size.c", "simulate/harness/harness.h"),
        ("simulate/present/present.c", "simulate/run/testbench.h"),
        ("ops/ops.c", "ipu/model/model.h"),
        ("base/text.c", "base/../cli/options.h"),
    ],
)
def test_an_include_that_points_up_is_noticed(source, header):
    assert not points_down(ANALYZER / source, header)


def test_the_harness_shares_no_code_with_the_analyser():
    own = {path.resolve() for path in (ROOT / "sim").rglob("*.[ch]*")}
    included = {(path.parent / name).resolve() for path in own for name in includes(path)
                if "/" in name}
    assert included and included <= own


def test_only_cli_exits_or_prints():
    """A child that could not start may `_exit`, and the tracepoint library stands alone."""
    loud = re.compile(r"(?<![\w.>])(?:exit|printf|puts|putchar|perror)\(|\bstd(?:out|err)\b")
    offenders = {
        part_of(path)
        for path in SOURCES
        if loud.search(re.sub(r'/\*.*?\*/|"(?:\\.|[^"\\\n])*"', "", path.read_text(), flags=re.S))
    }
    assert offenders - {"tracepoint"} == {"cli"}
