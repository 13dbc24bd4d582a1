"""Follows a page of the manual as its reader would."""
import os
import re
import subprocess
import textwrap

from support import PROGRAM, ROOT

TASKS = ROOT / "docs/tasks"


def blocks(text, language):
    found = re.findall(rf"^ *```{language}\n(.*?)^ *```", text, re.S | re.M)
    return [textwrap.dedent(block) for block in found]


def steps(page):
    """Each command that the page types, with the output that it shows."""
    typed = "".join(blocks(page.read_text(), "console"))
    return [step.split("\n", 1) for step in re.split(r"^\$ ", typed, flags=re.M)[1:]]


def missing_passages(shown, printed):
    return [passage for passage in shown.split("...\n") if passage.strip("\n") not in printed]


def follow(page, folder):
    """Types its commands in that folder, and checks what they print."""
    (folder / "docs").symlink_to(ROOT / "docs")
    (folder / "build").mkdir(exist_ok=True)
    script = "".join(f"{typed}\nprintf '\\0%s\\0' $?\n" for typed, _ in steps(page))
    done = subprocess.run(
        ["bash", "-c", script],
        cwd=folder,
        env={**os.environ, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"},
        capture_output=True,
        encoding="utf-8",
    )
    pieces = done.stdout.split("\0")
    assert len(pieces) == 2 * len(steps(page)) + 1
    for (typed, shown), printed, code in zip(steps(page), pieces[::2], pieces[1::2]):
        assert int(code) == ("error [deadlock]" in printed), f"{typed}\n{done.stderr}"
        assert missing_passages(shown, printed) == [], f"{typed}\n{printed}"
