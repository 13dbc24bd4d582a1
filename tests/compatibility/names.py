"""Prints the names that users' programs may rely on. See docs/reference/compatibility.md."""
import itertools
import json
import re
import tempfile
from pathlib import Path

from support import COMMANDS, ROOT, finding_kinds, options_of, run

EXAMPLES = ROOT / "docs" / "examples"
STORED = Path(__file__).parent / "0.1"
STORED_0_2 = STORED.with_name("0.2")
STORED_0_3 = STORED.with_name("0.3")
LIBRARY_HEADERS = ["analyzer/tracepoint/tracepoint.h", "sim/writer.h"]
REPORTS = [
    ["sim", "residual"],
    ["minimize", "residual", "--also-slack", "any", "--set", "run.words=64"],
    ["report", STORED / "verbose", "--baseline", STORED / "report.json"],
    ["sim", STORED_0_2 / "crossing.ini"],
    ["minimize", STORED_0_2 / "crossing.ini", "--cost", "fpga"],
    ["minimize", STORED_0_2 / "modelled.ini"],
    ["sim", STORED_0_3 / "fetch.ini"],
    ["minimize", STORED_0_3 / "fetch.ini"],
    ["watch", STORED / "verbose"],
    ["size", STORED / "verbose"],
    ["ops", EXAMPLES / "ops/decoder", "--baseline", EXAMPLES / "ops/decoder"],
    ["shapes", EXAMPLES / "ops/decoder"],
    ["ipu", EXAMPLES / "ipu/report", "--view", "all", "--baseline", EXAMPLES / "ipu/smaller"],
    ["ipu", EXAMPLES / "ipu/report", "--tile", "5"],
    ["trace", STORED / "trace.json", "--baseline", STORED / "trace.json"],
]


def of_commands():
    for command in COMMANDS:
        yield from ((f"{command} options", option) for option in options_of(command))
        yield from ((f"{command} findings", kind) for kind in finding_kinds(command))


def of_report(arguments, folder):
    command = arguments[0]
    run(*arguments, "-o", folder)
    report = json.loads((folder / "report.json").read_text())
    yield from ((f"{command} facts", fact) for fact in report["facts"])
    for table, rows in report["tables"].items():
        yield from ((f"{command} table {table}", column) for row in rows[:1] for column in row)


def of_sources():
    settings = (ROOT / "analyzer/config/settings.c").read_text()
    for section, key in re.findall(r"^    (?:KEY|LIST)\((\w+), (\w+),", settings, re.M):
        yield f"settings of {section}", key
    for module in "fifo_gauge", "fifo_probe", "stream_fifo":
        source = re.sub(r"//.*|/\*.*?\*/", "", (ROOT / "rtl" / f"{module}.sv").read_text())
        head = re.search(rf"^module {module} #\((.*?)^\) \((.*?)^\);", source, re.S | re.M)
        yield from ((f"{module} parameters", name) for name in re.findall(r"(\w+) *=", head[1]))
        yield from ((f"{module} ports", name) for name in re.findall(r"(\w+)\s*(?:,|\Z)", head[2]))
    for header in LIBRARY_HEADERS:
        declared = re.findall(r"^\w[^(\n]*?(\w+)\([^(]", (ROOT / header).read_text(), re.M)
        yield from (("C functions", name) for name in declared)


def current():
    """Pairs of a group and a name."""
    names = {*of_commands(), *of_sources()}
    for arguments in REPORTS:
        with tempfile.TemporaryDirectory() as folder:
            names.update(of_report(arguments, Path(folder)))
    return names


def parse(text):
    groups = (line.split(": ") for line in text.splitlines())
    return {(group, name) for group, names in groups for name in names.split(" | ")}


if __name__ == "__main__":
    for group, pairs in itertools.groupby(sorted(current()), lambda pair: pair[0]):
        print(f"{group}: {' | '.join(name for _, name in pairs)}")
