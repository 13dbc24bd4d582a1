"""`make install` and `make uninstall`, and the installed libraries."""
import json
import re
import shlex
import sys

import pytest
import yaml

from install.installing import VERSION, call, code_block, make, tree
from support import ROOT


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Staged in one place and then moved, to one with a blank."""
    folder = tmp_path_factory.mktemp("installed")
    make("install", f"DESTDIR={folder}", "PREFIX=/opt/flowgauge")
    return (folder / "opt/flowgauge").rename(folder / "my tools")


def test_uninstall_removes_only_what_was_installed(tmp_path):
    stage = tmp_path / "a $tage's `name`"
    root = stage / "opt/my tools & more"
    where = f"DESTDIR={stage}", "PREFIX=/opt/my tools & more"
    (root / "include").mkdir(parents=True)
    (root / "bin").mkdir()
    (root / "bin/other").write_text("mine")
    make("install", *where)
    assert {"bin/flowgauge", "share/man/man1/flowgauge.1", "share/flowgauge/sim/harness.mk",
            "share/bash-completion/completions/flowgauge"} <= tree(root)
    make("install", *where)
    (root / "share/flowgauge/config/mine.ini").write_text("mine")
    call(sys.executable, "-c", "import flowgauge_tracepoint",
         env={"PYTHONPATH": root / "lib/python3/dist-packages"})
    make("uninstall", *where)
    assert tree(root) == {"include", "bin", "bin/other", "share", "share/flowgauge",
                          "share/flowgauge/config", "share/flowgauge/config/mine.ini"}
    assert "has put nothing here" in make("uninstall", *where, fails=True)


def test_a_new_install_drops_the_files_of_an_old_one(tmp_path):
    make("install", "PREFIX=~/local", env={"HOME": tmp_path})
    root = tmp_path / "local"
    whole = tree(root)
    (root / "share/flowgauge/sim/retired.c").touch()
    with open(root / "share/flowgauge/installed.txt", "a") as listed:
        listed.write("share/flowgauge/sim/retired.c\n")
    make("install", f"PREFIX={root}/")
    assert tree(root) == whole
    make("uninstall", f"PREFIX={root}")
    assert tree(root) == set()


def test_install_replaces_no_file_of_anothers(tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/flowgauge").write_text("mine")
    assert "bin/flowgauge: 'make install' did not put" in make("install", f"PREFIX={tmp_path}",
                                                               fails=True)
    assert tree(tmp_path) == {"bin", "bin/flowgauge"}
    assert (tmp_path / "bin/flowgauge").read_text() == "mine"
    assert "starts with /" in make("install", "PREFIX=here", fails=True)


def test_the_module_goes_where_python_looks(tmp_path):
    make("install", "PREFIX=~/.local", env={"HOME": tmp_path})
    found = call(sys.executable, "-c", "import flowgauge_tracepoint as m; print(m.__file__)",
                 env={"HOME": tmp_path})
    assert found.startswith(f"{tmp_path}/.local/lib/")


@pytest.mark.parametrize("language", ["c", "cpp", "c --static", "python"])
def test_the_manuals_tracepoints_record(prefix, tmp_path, language):
    language, *static = language.split()
    source = tmp_path / f"program.{language}"
    source.write_text(code_block("profilers/tracepoints.md", language, '"load"'))
    env = {"FLOWGAUGE_TRACE": "1"}
    if language == "python":
        call(sys.executable, source, cwd=tmp_path,
             env={**env, "PYTHONPATH": prefix / "lib/python3/dist-packages"})
    else:
        flags = call("pkg-config", "--cflags", "--libs", *static, "flowgauge-tracepoint",
                     env={"PKG_CONFIG_PATH": prefix / "lib/pkgconfig"})
        call("cc" if language == "c" else "c++", source, *["-static"] * len(static),
             *shlex.split(flags), "-o", tmp_path / "program")
        call(tmp_path / "program", cwd=tmp_path, env={**env, "LD_LIBRARY_PATH": prefix / "lib"})
    [trace] = tmp_path.glob("*.trace.json")
    report = json.loads(call(prefix / "bin/flowgauge", "trace", trace, "--format", "json"))
    assert {row["name"]: row["calls"] for row in report["tables"]["events"]}["load"] == 1


def test_the_installed_manuals_links_lead_somewhere(prefix):
    pages = list((prefix / "share/doc/flowgauge").rglob("*.md"))
    assert len(pages) == 1 + len(list((ROOT / "docs").rglob("*.md")))
    for page in pages:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_the_core_and_the_file_list_name_every_module(prefix):
    rtl = prefix / "share/flowgauge/rtl"
    header, text = (rtl / "flowgauge.core").read_text().split("\n", 1)
    core = yaml.safe_load(text)
    assert (header, core["name"]) == ("CAPI=2:", f"::flowgauge:{VERSION}")

    def files(target):
        names = [re.sub(r".*\((.*)\)", r"\1", name) for name in core["targets"][target]["filesets"]]
        return [file for name in names for file in core["filesets"][name]["files"]]

    listed = re.findall(r"^\w\S*", (rtl / "flowgauge.f").read_text(), re.M)
    assert files("default") == listed
    assert set(listed) == {path.name for path in (ROOT / "rtl").glob("*.sv")}
    lint = core["targets"]["lint"]
    call("verilator", "--lint-only", *lint["tools"]["verilator"]["verilator_options"],
         "--top-module", lint["toplevel"], *files("lint"), cwd=rtl)
    for name in listed:
        call("verilator", "--lint-only", "-Wall", "-F", rtl / "flowgauge.f", "--top-module",
             name.removesuffix(".sv"))
