"""A real small file system, in a mount namespace of its own."""
import itertools
import os
import subprocess
from pathlib import Path

import pytest
from faults.commands import contents, environment, job, report_in
from support import PROGRAM, REPORTING

PAGE = os.sysconf("SC_PAGE_SIZE")


class Disk:
    """Programs that it runs see it at `path`, and the test at `view`."""

    def __init__(self, path, holder):
        self.path, self.holder = path, holder
        self.view = Path(f"/proc/{holder}/root{path}")

    def leave_free(self, pages):
        with open(self.view / "ballast", "wb") as ballast:
            free = os.statvfs(self.view).f_bavail
            if free > pages:
                os.posix_fallocate(ballast.fileno(), 0, (free - pages) * PAGE)

    def run(self, *arguments, env):
        enter = ["nsenter", "-t", self.holder, "-U", "-m", "--preserve-credentials"]
        return subprocess.run(list(map(str, [*enter, PROGRAM, *arguments])), env=env,
                              capture_output=True, encoding="utf-8", timeout=600)


@pytest.fixture
def disk(tmp_path):
    path = tmp_path / "disk"
    path.mkdir()
    mount = 'mount -t tmpfs -o size=8m none "$0" && echo && read -r end'
    with subprocess.Popen(["unshare", "-rm", "sh", "-c", mount, path], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("this machine allows no private mount")
        yield Disk(path, holder.pid)


def growing():
    """Pages, from none, in ever longer steps."""
    return itertools.accumulate(itertools.count(), lambda pages, _: pages + 1 + pages // 3)


@pytest.mark.parametrize("command", REPORTING)
def test_with_any_room_the_report_is_the_old_or_the_new(tmp_path, disk, command):
    env, where = environment(tmp_path), ["--jobs", 1, "-o", disk.path / "out"]
    assert disk.run(*job(command, tmp_path), *where, env=env).returncode == 0
    old, arguments = report_in(disk.view / "out"), job(command, tmp_path, 200)
    for pages in growing():
        disk.leave_free(pages)
        done = disk.run(*arguments, *where, env=env)
        if done.returncode == 0:
            break
        assert done.returncode == 2 and done.stdout == "", done.stderr
        assert "No space left on device; free some space" in done.stderr
        assert report_in(disk.view / "out") == old
        assert [name for name in contents(disk.view / "out") if "/." in f"/{name}"] == [
            ".flowgauge-files"]
    assert disk.run(*arguments, "--jobs", 1, "-o", tmp_path / "clean", env=env).returncode == 0
    new, clean = report_in(disk.view / "out"), report_in(tmp_path / "clean")
    assert pages > 0 and new != old and new.keys() == clean.keys()
    assert all(new[name] == clean[name] for name in new if name.endswith((".csv", ".svg")))


@pytest.mark.parametrize("setting", ["writer=dpi", "writer=fwrite", "fifo_log_gzip=true"])
def test_a_disk_that_fills_while_logging(tmp_path, disk, setting):
    env = environment(tmp_path)
    disk.leave_free(150)
    done = disk.run(*job("sim", tmp_path, 30000), "--set", f"log.{setting}", "--set",
                    "run.verify=false", "--set", "stream.out.words=run.words",
                    "-o", disk.path / "out", env=env)
    assert done.returncode == 2 and ".log" in done.stderr and "free some space" in done.stderr
    assert report_in(disk.view / "out") == {}


@pytest.mark.parametrize("ending", ["csv", "json", "xlsx"])
def test_a_file_of_rows_that_does_not_fit(tmp_path, disk, ending):
    env, where = environment(tmp_path), ["--output", disk.path / f"out/rows.{ending}"]
    assert disk.run(*job("shapes", tmp_path), *where, env=env).returncode == 0
    before = contents(disk.view / "out")
    disk.leave_free(2)
    done = disk.run(*job("shapes", tmp_path, 2000), *where, env=env)
    assert done.returncode == 2 and f"rows.{ending}: cannot write" in done.stderr
    assert contents(disk.view / "out") == before


def test_a_full_cache_is_named_and_keeps_no_build(tmp_path, disk):
    env = {**environment(tmp_path), "FLOWGAUGE_CACHE": str(disk.path / "cache")}
    for pages in 0, 35, 50:
        disk.leave_free(pages)
        done = disk.run(*job("sim", tmp_path), "-o", tmp_path / "out", env=env)
        assert done.returncode == 2 and "set FLOWGAUGE_CACHE" in done.stderr, done.stderr
        assert not list(disk.view.glob("cache/*/stamp.csv"))
