"""The example, run by an ordinary user from the package, and from a clone that is gone."""
import json
import re
import shutil
from pathlib import Path

import pytest

from install.installing import BUILD, VERSION, call, make, open_folder, ordinary_user, tree


@pytest.fixture
def place():
    with open_folder() as folder:
        yield folder


@pytest.fixture(scope="module")
def package():
    make("deb")
    return BUILD / f"flowgauge_{VERSION}_{call('dpkg', '--print-architecture').strip()}.deb"


def check_the_example(program, place, home_name):
    home, work = place / home_name, place / "my designs"
    user = ordinary_user(home, work)
    # A home with a blank cannot hold the cache, and the fallback in /tmp would outlive the test.
    env = {"HOME": home}
    if " " in home_name:
        ordinary_user(place / "cache")
        env["XDG_CACHE_HOME"] = place / "cache"
    printed = call(program, "sim", "enriched", "--format", "json", cwd=work, env=env, **user)
    report = json.loads(printed)
    # enriched.ini sends 4 frames of 4,096 words.
    assert [row["words"] for row in report["tables"]["streams"]] == [4 * 4096] * 2
    assert report["facts"]["verified"] is True
    assert {"report.html", "plots/latency.svg"} <= tree(work / "build/enriched")
    assert (work / "build").stat().st_uid != 0


def test_the_package_runs_the_example(package, place):
    call("dpkg-deb", "--extract", package, place / "root")
    check_the_example(place / "root/usr/bin/flowgauge", place, "home")


def test_the_package_depends_on_what_it_links_and_runs(package, place):
    field = call("dpkg-deb", "--field", package, "Depends")
    depends = {item.split()[0] for item in field.split(",")}
    assert {"verilator", "gcc", "g++", "make", "zlib1g-dev"} <= depends
    call("dpkg-deb", "--extract", package, place)
    needed = re.findall(r"NEEDED +(\S+)", call("objdump", "-p", place / "usr/bin/flowgauge"))
    assert len(needed) > 5
    for library in needed:
        owners = re.findall(r"^[^:]+", call("dpkg", "--search", f"*/{library}"), re.M)
        assert depends & set(owners), library


def test_the_package_is_roots_and_readable_by_all(package):
    entries = [line.split() for line in call("dpkg-deb", "--contents", package).splitlines()]
    assert {entry[1] for entry in entries} == {"root/root"}
    assert {entry[0] for entry in entries} == {"drwxr-xr-x", "-rwxr-xr-x", "-rw-r--r--"}
    # With that list, `make uninstall` would remove dpkg's files.
    assert "installed.txt" not in {Path(entry[5]).name for entry in entries}


def test_a_clone_of_the_tarball_installs_and_is_then_not_needed(place):
    """Going by the tarball tries it too, and takes in what is not committed yet."""
    make("dist", env={"HOME": Path.home()})
    tarball = f"flowgauge-{VERSION}.tar.gz"
    call("tar", "-xf", BUILD / tarball, "-C", place)
    origin, clone = place / f"flowgauge-{VERSION}", place / "a clone"
    call("make", "dist", cwd=origin)
    assert call("tar", "-tf", origin / "build" / tarball) == call("tar", "-tf", BUILD / tarball)

    call("git", "init", cwd=origin)
    call("git", "add", ".", cwd=origin)
    call("git", "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m", "All",
         cwd=origin)
    call("git", "clone", origin.as_uri(), clone)
    call("make", "install", "CFLAGS=-O0", f"PREFIX={place}/my tools", cwd=clone, umask=0o077)
    shutil.rmtree(origin)
    shutil.rmtree(clone)
    check_the_example(place / "my tools/bin/flowgauge", place, "my home")
