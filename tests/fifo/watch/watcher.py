"""Runs flowgauge watch beside a test, and reads its lines."""
import json
import subprocess
import threading

from fifo.logs import any_report
from support import PROGRAM, rows

PATIENCE = 300  # seconds, after which a watch that hangs is ended


class Watcher:
    def __init__(self, path, *arguments, **options):
        self.process = subprocess.Popen(
            [PROGRAM, "watch", path, "--interval", "0.01", *map(str, arguments)],
            stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", **options)
        self.timer = threading.Timer(PATIENCE, self.process.kill)

    def __enter__(self):
        self.timer.start()
        return self

    def __exit__(self, *failure):
        self.timer.cancel()
        self.process.kill()
        self.process.__exit__(*failure)

    def lines(self):
        return map(json.loads, self.process.stdout)

    def until(self, condition):
        for line in self.lines():
            if condition(line):
                return line
        raise AssertionError(f"it ended first: {self.process.stderr.read()}")

    def until_fifo(self, name, **expected):
        return rows(self.until(lambda line: expected.items() <= rows(line, "fifos").get(
            name, {}).items()), "fifos")[name]

    def end(self, code=0):
        lines = list(self.lines())
        assert self.process.wait() == code, self.process.stderr.read()
        return lines[-1]


def assert_as_report(last, path):
    report = any_report(path)
    assert last["command"] == "watch" and last["facts"]["finished"] is True
    assert last["tables"] == report["tables"] and last["findings"] == report["findings"]
    assert report["facts"].items() <= last["facts"].items()
