"""Runs flowgauge as a user would."""
import functools
import json
import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("FLOWGAUGE", ROOT / "build" / "flowgauge"))
SANITIZED = "sanitized" in PROGRAM.parts
REPORTING = ["sim", "minimize", "report", "watch", "size", "ops", "shapes", "ipu", "trace"]
COMMANDS = ["init", *REPORTING]

os.environ["FLOWGAUGE_CACHE"] = str(ROOT / "build" / "test-cache")
# Benches that Verilator builds by itself then share its runtime.
os.environ.setdefault("OBJCACHE", "ccache")
# A sanitizer's own exit code must not pass for one of ours. UBSan traps with SIGILL.
os.environ.setdefault("ASAN_OPTIONS", "exitcode=99:handle_sigill=1")
os.environ.setdefault("TSAN_OPTIONS", "exitcode=99")
os.environ.setdefault("UBSAN_OPTIONS", "exitcode=99:print_stacktrace=1")

ONE_AS_PLURAL = re.compile(
    r"1 (?<![\w.,:/#-]1 )(?<!and 1 )(?:are|were|entries|stimuli|(?:FIFO|LUT|word|cycle|frame|packet"
    r"|bit|byte|beat|value|run|call|tile|row|column|step|span|task|log|file|event|thread|rank)s)\b")


def run(*arguments, code=0, **options):
    """Runs the program, checks its exit code, and returns the finished process."""
    options.setdefault("timeout", 600)
    done = subprocess.run(
        [PROGRAM, *map(str, arguments)], capture_output=True, encoding="utf-8", **options
    )
    assert done.returncode == code, f"exit {done.returncode}\n{done.stderr}\n{done.stdout[:4000]}"
    slip = ONE_AS_PLURAL.search(done.stdout) or ONE_AS_PLURAL.search(done.stderr)
    assert not slip, f"a plural after 1: {slip.string[max(slip.start() - 60, 0):slip.end() + 20]}"
    return done


def options_of(command):
    return set(re.findall(r"(?:^  |, )(--?[\w-]+)", run(command, "--help").stdout, re.M))


@functools.cache
def finding_kinds(command):
    """Those that `--fail-on` takes."""
    listed = run(command, "--help").stdout.partition("Finding kinds")[2]
    return re.findall(r"\w+", listed.split("\n\n")[0])


def run_json(*arguments, **options):
    report = json.loads(run(*arguments, "--format", "json", **options).stdout)
    for finding in report["findings"]:
        assert finding["kind"] in finding_kinds(report["command"]), "--fail-on cannot name it"
    return report


def refusal(*arguments, **options):
    """The message of a run that must end with exit code 2 and print no result."""
    done = run(*arguments, code=2, **options)
    assert done.stdout == ""
    return done.stderr


def rows(report, table, key="name"):
    return {row[key]: row for row in report["tables"][table]}


def findings(report, kind):
    return [finding for finding in report["findings"] if finding["kind"] == kind]


def sample(relative_path):
    """A file that another program wrote. These are kept outside the project."""
    folder = os.environ.get("FLOWGAUGE_SAMPLES")
    if not folder:
        pytest.skip("FLOWGAUGE_SAMPLES does not name the folder of sample files")
    return Path(folder).resolve() / relative_path
