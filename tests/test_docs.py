"""The manual tells the truth.

A `console` block is run as typed, and each passage between its `...` lines must be printed. An `sh`
block stands for the reader's own files, so only its options can be checked.
"""
import re
import shlex
import subprocess

import pytest

from manual import TASKS, blocks, follow, steps
from support import COMMANDS, PROGRAM, ROOT, finding_kinds, options_of, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
MANUAL = "".join(page.read_text() for page in PAGES)
# These are followed under tests/simulate, by tests that build their designs anyway.
FOLLOWED_ELSEWHERE = [TASKS / name for name in ("hls.md", "finn.md", "generated-fifos.md")]
WORKED = [page for page in PAGES if steps(page) and page not in FOLLOWED_ELSEWHERE]
REFERENCE = ROOT / "docs/reference"
PROFILERS = {"ops": "ascend.md", "shapes": "ascend.md", "ipu": "ipu.md", "trace": "traces.md"}


def name_of(page):
    return str(page.relative_to(ROOT))


@pytest.mark.once
@pytest.mark.parametrize("page", WORKED, ids=name_of)
def test_commands_print_what_is_shown(page, tmp_path):
    follow(page, tmp_path)


def test_examples_are_copied_where_they_mix_with_no_sources():
    """The reader is at the top of the checkout, where git ignores only build/."""
    targets = re.findall(r"cp -r [^&\n]* ([^&\s]+)", "".join(blocks(MANUAL, "console")))
    assert targets and [target for target in targets if not target.startswith("build/")] == []


@pytest.mark.parametrize("command", COMMANDS)
def test_examples_use_real_options(command):
    examples = "".join(blocks(MANUAL, "(?:sh|console)")) + run(command, "--help").stdout
    lines = re.findall(rf"(?:^ *|\$ )flowgauge {command} ([^|\n]*)", examples, re.M)
    words = [word for line in lines for word in shlex.split(line, comments=True)]
    assert lines and {word for word in words if re.match("-.", word)} <= options_of(command)


@pytest.mark.parametrize("page", ["commands.md", "keys.md"])
def test_generated_pages_follow_the_programs_tables(page):
    template = ROOT / "analyzer/cli/describe" / f"{page}.in"
    written = subprocess.check_output([PROGRAM.with_name("describe"), template], encoding="utf-8")
    assert (REFERENCE / page).read_text() == written, "run 'make reference'"


def test_every_key_is_under_its_section():
    table = (ROOT / "analyzer/config/settings.c").read_text()
    keys = re.findall(r"^    (?:KEY|LIST)\((\w+), (\w+),", table, re.M)
    page = (REFERENCE / "keys.md").read_text()
    sections = dict(re.findall(r"^## `\[(\w+)(.*?)(?=^## |\Z)", page, re.S | re.M))
    assert len(keys) == table.count(".help =") > 100
    assert [key for section, key in keys if f"`{key}`" not in sections[section]] == []


@pytest.mark.parametrize("command", [command for command in COMMANDS if command != "init"])
def test_every_finding_is_described(command):
    page = ROOT / "docs/profilers" / PROFILERS[command] if command in PROFILERS else None
    text = (page or REFERENCE / "findings.md").read_text()
    first_cells = "".join(re.findall(r"^\| (.*?) \|", text, re.M))
    kinds = finding_kinds(command)
    assert kinds and [kind for kind in kinds if f"`{kind}`" not in first_cells] == []


def declared_columns(folder):
    sources = "".join(path.read_text() for path in (ROOT / "analyzer" / folder).rglob("*.c"))
    lists = "".join(re.findall(r"struct column \w+\[\w*\] = \{(.*?)\};", sources, re.S))
    return set(re.findall(r'(?:\{|\.name = |\b[A-Z_]+\()"([^"]+)"', lists))


@pytest.mark.parametrize(
    "folder, page",
    [("fifo", "reference/tables.md"), ("simulate", "reference/tables.md"),
     ("ops", "profilers/ascend.md"), ("trace", "profilers/traces.md")],
)
def test_every_column_is_described(folder, page):
    """A page may give a suffix such as `_ns` once, for several columns."""
    named = set(re.findall(r"(?<=`)[^`\n]+(?=`)", (ROOT / "docs" / page).read_text()))
    named |= {name + suffix for name in named for suffix in named if suffix.startswith("_")}
    columns = declared_columns(folder)
    assert len(columns) > 20 and columns - named == set()


def test_every_fact_of_a_search_is_described():
    source = (ROOT / "analyzer/simulate/present/present.c").read_text()
    facts = re.findall(r'report_set_fact\(\s*report,\s*"(\w+)"', source)
    page = (REFERENCE / "tables.md").read_text().partition("## Facts")[2]
    assert len(facts) > 10 and [fact for fact in facts if f"`{fact}`" not in page] == []


def test_make_targets_exist():
    targets = set(
        re.findall(r"make ([\w-]+)", subprocess.check_output(["make", "help"], cwd=ROOT, text=True))
    )
    typed = re.findall(r"(?:`|^|sudo )make((?: [a-z][a-z-]*(?![\w/=]))+)", MANUAL, re.M)
    assert typed and set(" ".join(typed).split()) <= targets


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{path}#{anchor}"


def test_the_index_has_every_page():
    index = ROOT / "docs/README.md"
    linked = {index.parent / path for path in re.findall(r"\]\(([^)#]+)", index.read_text())}
    assert linked == set(PAGES[1:]) - {index}
