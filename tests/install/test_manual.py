"""The manual page as man shows it, and the completion in a real bash."""
import os
import pty
import re
import select
import subprocess

import pytest

from install.installing import BUILD, call, make
from support import ROOT, refusal, run

COMMANDS = re.findall(r"^  (\w+) ", run("--help").stdout.split("Common options")[0], re.M)


def helped_options(command):
    """Each option's names and argument, and its text."""
    text = re.sub(r"\n {20,}", " ", run(command, "--help").stdout)
    return re.findall(r"^  ((?:-\w, )?--\S+(?: [A-Z][A-Z.,=]*(?:\|\w+)?(?= ))?) +(.*)", text, re.M)


def offered(*words):
    script = """source "$1"; shift; COMP_WORDS=(flowgauge "$@"); COMP_CWORD=$#
                _flowgauge flowgauge "${@: -1}"; printf '%s\\n' "${COMPREPLY[@]}" """
    return set(call("bash", "-uc", script, "bash", BUILD / "flowgauge.bash", *words).split())


@pytest.fixture(scope="module")
def page():
    done = subprocess.run(["man", "--warnings=w", "-l", BUILD / "flowgauge.1"], encoding="utf-8",
                          capture_output=True, check=True,
                          env={"PATH": os.environ["PATH"], "MANWIDTH": "100", "LC_ALL": "C.UTF-8"})
    assert done.stderr == "" and not re.search("@[A-Z_]+@", done.stdout)
    return done.stdout


@pytest.mark.parametrize("command", COMMANDS)
def test_the_page_has_all_that_help_has(page, command):
    own = re.search(rf"^   {command} .*?(?=^ {{0,3}}\S)", page, re.M | re.S)[0]
    shown = "".join((own + page.split("COMMON OPTIONS")[1]).split())
    examples = re.findall(r"^  (flowgauge .*)", run(command, "--help").stdout, re.M)
    wanted = examples + [" ".join(option) for option in helped_options(command)]
    assert len(wanted) > 10
    assert [text for text in wanted if "".join(text.split()) not in shown] == []


@pytest.mark.parametrize("command", COMMANDS)
def test_completion_offers_the_options_and_kinds_of_help(command):
    names = re.findall(r"-[-\w]+", " ".join(term for term, _ in helped_options(command)))
    assert offered(command, "-") == set(names)
    kinds = re.findall(r"\w+", run(command, "--help").stdout.partition("Finding kinds")[2])
    assert offered(command, "--fail-on", "") == set(kinds)


def test_completion_offers_the_choices_that_the_program_takes():
    choices = {"--format": "report", "--policy": "size", "--view": "ipu", "--cost": "minimize",
               "--keep": "minimize"}
    sources = "".join(path.read_text() for path in (ROOT / "analyzer/cli").glob("*.c"))
    assert set(re.findall(r'option_choice\([^,]*,\s*"(.*?)"', sources)) == set(choices)
    for option, command in choices.items():
        taken = refusal(command, "x", option, "?").lower().split("choose from")[1]
        assert offered(command, option, "") == set(re.findall(r"\w+", taken))
    assert offered("") == {*COMMANDS, "help"} and "sim" in COMMANDS
    assert offered("sim", "") >= {path.stem for path in (ROOT / "config").glob("*.ini")}


def after_tab(typed, folder, setup):
    """The arguments that flowgauge gets when a user types this, then Tab and Enter."""
    (folder / "rc").write_text(f"{setup}\nflowgauge() {{ printf '%s\\n' \"$@\" >got; exit; }}\n")
    ours, theirs = pty.openpty()
    env = {"PATH": os.environ["PATH"], "HOME": str(folder), "TERM": "dumb", "INPUTRC": "/dev/null"}
    with subprocess.Popen(["bash", "--rcfile", "rc", "-i"], cwd=folder, env=env, stdin=theirs,
                          stdout=theirs, stderr=theirs, start_new_session=True) as bash:
        try:
            assert select.select([ours], [], [], 60)[0]
            os.write(ours, f"flowgauge {typed}\t\n".encode())
            bash.wait(60)
        finally:
            bash.kill()
            os.close(ours)
            os.close(theirs)
    return (folder / "got").read_text().splitlines()


@pytest.mark.parametrize(
    "typed, expected",
    [
        ("mini", ["minimize"]),
        ("help sha", ["help", "shapes"]),
        ("sim enr", ["sim", "enriched"]),
        ("sim my\\ d", ["sim", "my design.ini"]),
        ("sim 'my d", ["sim", "my design.ini"]),
        ("sim --no-r", ["sim", "--no-report"]),
        ("sim --no-report resi", ["sim", "--no-report", "residual"]),
        ("sim --set a=enr", ["sim", "--set", "a=enr"]),
        ("report --format j", ["report", "--format", "json"]),
        ("report --format=j", ["report", "--format=json"]),
        ("report --graph=my\\ d", ["report", "--graph=my design.ini"]),
        ("report --fail-on deadlock,acc", ["report", "--fail-on", "deadlock,accumulating"]),
        ("report -o my", ["report", "-o", "my logs/"]),
        ("report my\\ l", ["report", "my logs/"]),
        ("report --jobs my", ["report", "--jobs", "my"]),
    ],
)
def test_tab_in_bash(tmp_path, typed, expected):
    (tmp_path / "my design.ini").touch()
    (tmp_path / "my logs").mkdir()
    assert after_tab(typed, tmp_path, f"source '{BUILD}/flowgauge.bash'") == expected


def test_bash_completion_finds_the_installed_file(tmp_path):
    make("install", "PREFIX=~/.local", env={"HOME": tmp_path})
    assert after_tab("mini", tmp_path, "source /usr/share/bash-completion/bash_completion") == [
        "minimize"
    ]
