"""The manual tells the truth.

A `console` block is run as typed, and each passage between its `...` lines must be printed. An `sh`
block stands for the reader's own files, so only its options can be checked.
"""
import os
import re
import shlex
import subprocess
import textwrap

import pytest

from support import COMMANDS, PROGRAM, ROOT, options_of, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
MANUAL = "".join(page.read_text() for page in PAGES)


def blocks(text, language):
    found = re.findall(rf"^ *```{language}\n(.*?)^ *```", text, re.S | re.M)
    return [textwrap.dedent(block) for block in found]


def steps(page):
    """Each command that the page types, with the output that it shows."""
    typed = "".join(blocks(page.read_text(), "console"))
    return [step.split("\n", 1) for step in re.split(r"^\$ ", typed, flags=re.M)[1:]]


def missing_passages(shown, printed):
    return [passage for passage in shown.split("...\n") if passage.strip("\n") not in printed]


@pytest.mark.once
@pytest.mark.parametrize(
    "page", [page for page in PAGES if steps(page)], ids=lambda page: page.name
)
def test_commands_print_what_is_shown(page, tmp_path):
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    (tmp_path / "build").mkdir()
    script = "".join(f"{typed}\nprintf '\\0%s\\0' $?\n" for typed, _ in steps(page))
    done = subprocess.run(
        ["bash", "-c", script],
        cwd=tmp_path,
        env={**os.environ, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"},
        capture_output=True,
        encoding="utf-8",
    )
    pieces = done.stdout.split("\0")
    assert len(pieces) == 2 * len(steps(page)) + 1
    for (typed, shown), printed, code in zip(steps(page), pieces[::2], pieces[1::2]):
        assert int(code) == ("error [deadlock]" in printed), f"{typed}\n{done.stderr}"
        assert missing_passages(shown, printed) == [], f"{typed}\n{printed}"


def test_the_readme_shows_real_output(tmp_path):
    shown = blocks(PAGES[0].read_text(), "text")[0]
    printed = run("sim", "enriched", cwd=tmp_path).stdout.splitlines()
    assert [line for line in shown.splitlines() if line not in printed + ["..."]] == []


@pytest.mark.parametrize("command", COMMANDS)
def test_examples_use_real_options(command):
    examples = "".join(blocks(MANUAL, "(?:sh|console)")) + run(command, "--help").stdout
    lines = re.findall(rf"(?:^ *|\$ )flowgauge {command} ([^|\n]*)", examples, re.M)
    words = [word for line in lines for word in shlex.split(line, comments=True)]
    assert lines and {word for word in words if re.match("-.", word)} <= options_of(command)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_in_the_manual(command):
    named = set(re.findall(r"--[\w-]+", MANUAL))
    assert {option for option in options_of(command) if option.startswith("--")} <= named


def test_make_targets_exist():
    targets = set(
        re.findall(r"make ([\w-]+)", subprocess.check_output(["make", "help"], cwd=ROOT, text=True))
    )
    typed = re.findall(r"(?:`|^|sudo )make((?: [a-z][a-z-]*(?![\w/=]))+)", MANUAL, re.M)
    assert typed and set(" ".join(typed).split()) <= targets


def test_every_setting_is_in_the_manual():
    table = (ROOT / "analyzer/config/settings.c").read_text()
    keys = re.findall(r"^    (?:KEY|LIST)\(\w+, (\w+),", table, re.M)
    assert len(keys) > 40 and [key for key in keys if f"`{key}`" not in MANUAL] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    links = [
        (page.parent / path if path else page, anchor)
        for page in PAGES
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())
    ]
    assert links and [target for target, _ in links if not target.exists()] == []
    assert [link for link in links if link[1] and link[1] not in anchors(link[0])] == []


def test_the_index_has_every_page():
    index = set(re.findall(r"^\| \[.*?\]\(docs/(.*?)\)", PAGES[0].read_text(), re.M))
    assert index == {
        str(page.relative_to(ROOT / "docs")) for page in PAGES[1:] if "examples" not in page.parts
    }
