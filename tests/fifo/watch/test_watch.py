"""flowgauge watch. Each test waits for a state to show, so none depends on how long that takes."""
import gzip
import os
import pty
import resource
import signal
import subprocess
import zlib

import pytest
from fifo.dataflow import Design, Unit
from fifo.logs import SMALL, events_of, kinds, served, summary, verbose_log, write, write_graph
from fifo.watch.watcher import Watcher, assert_as_report
from support import PROGRAM, findings, refusal, rows, run, run_json

OPENING = "# data dir cycle\na 0 0\nb 0 1\n"
CLOSING = "a 1 8\nb 1 9\n" + summary(10, 2, 2, 2)


def append(path, content):
    with path.open("ab") as file:
        file.write(content.encode() if isinstance(content, str) else content)


def test_a_folder_that_does_not_exist_yet_and_torn_lines(tmp_path):
    folder = tmp_path / "out/logs"
    with Watcher(folder) as watcher:
        assert "Waiting" in watcher.until(lambda line: True)["facts"]["headline"]
        path = write(folder / "f.log", OPENING + "a 1 1")
        row = watcher.until_fifo("f", words_in=2)
        assert (row["occupancy"], row["last_cycle"], row["words_per_cycle"]) == (2, 1, 1)
        append(path, "2\nc 0 1")
        assert watcher.until_fifo("f", words_out=1)["last_cycle"] == 12
        late = write(folder / "deeper/g.log", "# data\n1\n")
        assert watcher.until_fifo("g", words_in=1)["occupancy"] is None
        append(path, "3\n" + summary(20, 2, 3, 1))
        watcher.until_fifo("f", complete=True)
        append(late, summary(20, 1, 1, 1).rstrip())
        last = watcher.end()
    assert_as_report(last, folder)
    assert last["facts"]["bytes_read"] == path.stat().st_size + late.stat().st_size


@pytest.mark.parametrize("again", ["shorter", "longer", "replaced"])
def test_a_log_that_starts_again(tmp_path, again):
    path = write(tmp_path / "f.log", verbose_log(served(range(50), 2)))
    with Watcher(tmp_path) as watcher:
        watcher.until_fifo("f", words_in=50)
        content = SMALL if again == "shorter" else verbose_log(served(range(200), 1), 300)
        if again == "replaced":
            write(tmp_path / "new", content).replace(path)
        else:
            write(path, content)
        assert_as_report(watcher.end(), tmp_path)


def test_a_log_that_goes_is_forgotten(tmp_path):
    write(tmp_path / "f.log", SMALL)
    write(tmp_path / "tool.log", "INFO: started\n")
    doomed = write(tmp_path / "g.log", OPENING)
    with Watcher(tmp_path) as watcher:
        assert list(rows(watcher.until(lambda line: True), "fifos")) == ["f", "g"]
        doomed.unlink()
        assert_as_report(watcher.end(), tmp_path)


@pytest.mark.parametrize("watched", [".", "debug/fifo_logs/_live", "debug/fifo_logs/_live/"])
@pytest.mark.parametrize("renames", [True, False])
def test_logs_that_move_out_of_live(tmp_path, watched, renames):
    name = "StreamingFIFO_rtl_0"
    live = write(tmp_path / f"debug/fifo_logs/_live/{name}_abcd1234.log", OPENING)
    final = write(tmp_path / "debug/fifo_logs/fifo_sizing/main/note", "").with_name(live.name)
    with Watcher(f"{tmp_path}/{watched}") as watcher:
        watcher.until_fifo(name, words_in=2)
        if renames:
            live.rename(final)
        else:
            write(final, OPENING)
            live.unlink()
        watcher.until_fifo(name, phase="fifo_sizing")
        append(final, CLOSING)
        last = watcher.end()
    assert_as_report(last, tmp_path)
    assert not renames or last["facts"]["bytes_read"] == final.stat().st_size


def test_a_gzip_log(tmp_path):
    packer = zlib.compressobj(wbits=31)
    path = write(tmp_path / "f.log.gz", packer.compress(OPENING.encode())
                 + packer.flush(zlib.Z_SYNC_FLUSH))
    with Watcher(path) as watcher:
        watcher.until_fifo("f", words_in=2)
        member = gzip.compress("".join(f"c 0 {cycle}\n" for cycle in range(2, 90000)).encode())
        append(path, packer.flush() + member[:1000])
        watcher.until(lambda line: rows(line, "fifos")["f"]["words_in"] > 2)
        append(path, member[1000:] + gzip.compress(summary(90000, 90000, 90000, 0).encode()))
        last = watcher.end()
    assert_as_report(last, path)
    assert last["facts"]["bytes_read"] == path.stat().st_size


def test_alerts_and_ctrl_c(tmp_path):
    write(tmp_path / "f.log", verbose_log(events_of(range(500), range(1, 500, 2))))
    with Watcher(tmp_path, "--idle", 0.05) as watcher:
        line = watcher.until(lambda line: "quiet" in kinds(line))
        assert "Words wait in f (250)" in findings(line, "quiet")[0]["message"]
        assert "grows by 0.500 words" in findings(line, "accumulating")[0]["message"]
        watcher.process.send_signal(signal.SIGINT)
        last = watcher.end(-signal.SIGINT)
    assert last["facts"]["finished"] is False and "incomplete_log" in kinds(last)
    assert last["tables"] == run_json("report", tmp_path)["tables"]


def test_fail_on_quiet_ends_it(tmp_path):
    write(tmp_path / "f.log", OPENING)
    done = run("watch", tmp_path, "--interval", 0.01, "--idle", 0.03, "--fail-on", "quiet", code=1)
    assert '"kind": "quiet"' in done.stdout.splitlines()[-1]


@pytest.mark.parametrize("graph_comes_late", [False, True])
def test_a_deadlock_ends_as_in_report(tmp_path, graph_comes_late):
    Design("source a b d sink, a d", 4, 2, source=Unit(words=64),
           b=Unit(takes=16, gives=16)).run().save(tmp_path)
    whole = {path: path.read_text() for path in (tmp_path / "a_d.log", tmp_path / "graph.csv")}
    write(tmp_path / "a_d.log", whole[tmp_path / "a_d.log"][:30])
    if graph_comes_late:
        write(tmp_path / "graph.csv", "fifo,fr")
    with Watcher(tmp_path) as watcher:
        watcher.until(lambda line: True)
        for path in reversed(whole):
            write(path, whole[path])
        assert_as_report(watcher.end(1), tmp_path)


def test_thousands_of_logs_with_few_descriptors(tmp_path):
    for i in range(2500):
        write(tmp_path / f"f{i}.log", SMALL if i else OPENING)
    write_graph(tmp_path, [(f"f{i}", f"u{i}", f"u{i + 1}") for i in range(2500)])
    with Watcher(tmp_path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE,
                                                                 (64, 64))) as watcher:
        watcher.until_fifo("f0", words_in=2)
        append(tmp_path / "f0.log", CLOSING)
        assert_as_report(watcher.end(), tmp_path)


def test_bad_input(tmp_path):
    path = write(tmp_path / "f.log", OPENING + "what\n")
    with Watcher(tmp_path) as watcher:
        assert f"{path}:4: " in watcher.process.communicate()[1]
        assert watcher.process.returncode == 2
    assert "flowgauge report -" in refusal("watch", "-")
    assert "--interval" in refusal("watch", tmp_path, "--interval", 0)
    assert "absent.csv" in refusal("watch", tmp_path, "--graph", tmp_path / "absent.csv")


def test_another_format_gets_only_the_last_report(tmp_path):
    write(tmp_path / "f.log", SMALL)
    assert run("watch", tmp_path, "--format", "csv").stdout == run(
        "report", tmp_path, "--format", "csv").stdout


def test_a_terminal_gets_a_table_and_is_put_back(tmp_path):
    path = write(tmp_path / "f.log", OPENING)
    ours, theirs = pty.openpty()
    with subprocess.Popen([PROGRAM, "watch", tmp_path, "--interval", "0.01"], stdout=theirs,
                          env={**os.environ, "TERM": "xterm", "NO_COLOR": "1"}) as process:
        os.close(theirs)
        shown = b""
        while b"last cycle" not in shown:
            shown += os.read(ours, 4096)
        append(path, CLOSING)
        while b"--graph" not in shown:
            shown += os.read(ours, 4096)
    os.close(ours)
    assert process.returncode == 0 and shown.startswith(b"\033[?1049h")
    assert b"needs a depth of 2" in shown.split(b"\033[?1049l")[1]
