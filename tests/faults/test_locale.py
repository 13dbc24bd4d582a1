"""A locale with decimal commas."""
import os
import subprocess

import pytest
from faults.commands import environment, job, report_in
from support import REPORTING, run, run_json


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locales")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", folder / "de_DE"], check=True)
    (folder / "leaks").write_text("leak:argz_add_sep\n")  # glibc loses its copy of LOCPATH
    settings = {"LOCPATH": str(folder), "LC_ALL": "de_DE", "LANG": "de_DE",
                "LSAN_OPTIONS": f"suppressions={folder / 'leaks'}"}
    shown = subprocess.run(["printf", "%.1f", "2"], env={**os.environ, **settings},
                           capture_output=True, text=True)
    assert shown.stdout == "2,0"
    return settings


@pytest.mark.parametrize("command", [command for command in REPORTING if command != "watch"])
def test_every_output_is_as_in_the_c_locale(tmp_path, german, command):
    arguments, results = [*job(command, tmp_path), "--jobs", 1], []
    if command == "size":
        arguments += ["--margin", "12.5"]
    for name, settings in ("c", {"LC_ALL": "C"}), ("german", german):
        (tmp_path / name).mkdir()
        env = {**environment(tmp_path, gnuplot=None, dot=None), **settings}
        printed = run(*arguments, "-o", "out", cwd=tmp_path / name, env=env).stdout
        results.append((printed, report_in(tmp_path / name / "out")))
    assert results[0] == results[1]
    assert command == "shapes" or any(name.endswith(".svg") for name in results[1][1])


def test_watch_takes_and_gives_decimal_points(tmp_path, german):
    command = [*job("watch", tmp_path), "--interval", "0.5"]
    report = run_json(*command, env={**os.environ, **german})
    assert report["tables"] == run_json(*command)["tables"]
