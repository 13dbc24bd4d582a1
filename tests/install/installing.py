"""Runs make and the installed files as a user would, with nothing of the test run around them."""
import contextlib
import os
import pwd
import re
import subprocess
import tempfile
from pathlib import Path

from support import PROGRAM, ROOT

BUILD = PROGRAM.parent
VERSION = re.search(r"^VERSION := (.*)", (ROOT / "Makefile").read_text(), re.M)[1]


def call(*command, fails=False, env=None, **options):
    """Returns standard output, or standard error if the command is meant to fail."""
    options.setdefault("timeout", 900)
    env = {"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8", **(env or {})}
    done = subprocess.run([*map(str, command)], capture_output=True, encoding="utf-8",
                          env={name: str(value) for name, value in env.items()}, **options)
    assert (done.returncode != 0) == fails, f"exit {done.returncode}\n{done.stderr}\n{done.stdout}"
    return done.stderr if fails else done.stdout


def make(*arguments, **options):
    return call("make", "-C", ROOT, f"BUILD={os.path.relpath(BUILD, ROOT)}", *arguments, **options)


def tree(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*")}


@contextlib.contextmanager
def open_folder():
    """Unlike pytest's folders, one that another user can enter."""
    with tempfile.TemporaryDirectory(prefix="flowgauge-install-") as name:
        os.chmod(name, 0o755)
        yield Path(name)


def ordinary_user(*own_folders):
    """Makes the folders, and gives the options of `call` that drop root's rights."""
    nobody = pwd.getpwnam("nobody") if os.getuid() == 0 else None
    for folder in own_folders:
        folder.mkdir()
        if nobody:
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []} if nobody else {}


def code_block(page, language, containing):
    blocks = re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)
    return next(block for block in blocks if containing in block)
