"""Past each limit of docs/reference/limits.md the refusal is clear, quick and small."""
import gzip
import json
import os
import resource

import cbor2
import pytest
from fifo.logs import SMALL, write
from fifo.onnx_models import chain
from onnx_writer import field, fifo, model
from support import SANITIZED, refusal, rows, run_json

KIB, MIB = 1 << 10, 1 << 20
HANDSHAKES = "".join(f"$var wire 1 {code} {name} $end\n" for code, name in enumerate(
    ["clk", "s_valid", "s_ready", "m_valid", "m_ready"]))
VCD = f"$scope module f $end\n{HANDSHAKES}$enddefinitions $end\n"


def capped(mebibytes=200, seconds=20):
    """Options for a run. The time is the processor's, so a busy machine changes nothing."""
    def set_limits():
        resource.setrlimit(resource.RLIMIT_CPU, (seconds * (5 if SANITIZED else 1),) * 2)
        if not SANITIZED:
            resource.setrlimit(resource.RLIMIT_AS, (mebibytes * MIB,) * 2)

    # ASan reserves terabytes of addresses, so it watches its resident memory itself.
    watch = f"{os.environ['ASAN_OPTIONS']}:hard_rss_limit_mb={3 * mebibytes + 500}"
    return {"preexec_fn": set_limits, "env": {**os.environ, "ASAN_OPTIONS": watch}}


def packed(content):
    return gzip.compress(content.encode() if isinstance(content, str) else content, 1)


def endless(start, repeated):
    """A small gzip file that unpacks to 4 GiB."""
    return packed(start) + gzip.compress((repeated * (MIB // len(repeated))).encode()) * 4096


def long_names(start, before, after, length, count):
    """As many distinct names of that length."""
    rest = gzip.compress(b"n" * length) + packed(after)
    return packed(start) + b"".join(packed(f"{before}{i}") + rest for i in range(count))


def lines(start, template, count):
    return start + "".join(map(template.format, range(count)))


def nested_loops(depth):
    return chain("FINNLoop_0", body=nested_loops(depth - 1)) if depth else chain(fifo(0))


COMMANDS = {
    "f.log": ["report"], "run.vcd": ["report"], "design.ini": ["sim"], "trace.json": ["trace"],
    "graph.csv": ["report", "small.log", "--graph"], "m.onnx": ["report", "small.log", "--graph"],
    "folding.json": ["size", "small.log", "-o", "out", "--folding"], "kernel_details.csv": ["ops"],
    "report.json": ["size", "small.log", "--baseline"], "graph.json": ["ipu"], "app.json": ["ipu"],
}
CALLS = "Type,Duration(us),Device_id,Input Shapes\n"
TARGET = '{"target": {"numTiles": 1}, "memory": {}, "graph": {}, '

# The file, its content, the words that the refusal must hold, and the MiB that it may take.
PAST_A_LIMIT = {
    "log line": ("f.log", lambda: endless("1 0 0\n", "a"), ":2: the line is longer than", 200),
    "VCD line": ("run.vcd", lambda: endless(VCD + "b", "1"), "limit of 16 MiB", 800),
    "VCD nesting": ("run.vcd", lambda: endless("", "$scope module a $end\n"),
                    ":1025: scopes nest deeper than the limit of 1,024", 200),
    "VCD scope": ("run.vcd", lambda: endless("", f"$scope module {'a' * 9000} $end\n"),
                  ":2: this scope's path is longer than the limit of 16 KiB", 200),
    "VCD name": ("run.vcd", lambda: f"$var wire 1 {'!' * 17000} clk $end\n",
                 ":1: this signal's path is longer than the limit of 16 KiB", 200),
    "VCD width": ("run.vcd", lambda: f"$var wire {2**24 + 1} ! s_data $end\n",
                  "limit of 16,777,216 bits", 200),
    "VCD names": ("run.vcd",
                  lambda: lines("", "$var wire 1 ! {}" + "/a" * 8000 + "/clk $end\n", 20),
                  "256 MiB together", 500),
    "configuration": ("design.ini", lambda: endless("", "; a\n"), "limit of 16.0 MiB", 200),
    "entries": ("design.ini", lambda: lines("", "[gauge g{}]\ndepth = 2\n", 25001),
                ":50001: it has more sections and keys than the limit of 50,000", 200),
    "section": ("design.ini", lambda: f"[gauge {'a' * 5000}]\n", "limit of 4 KiB", 200),
    "CSV row": ("graph.csv", lambda: endless("fifo,from,to\n", "a"),
                ":2: this row is longer than the limit of 1 MiB", 200),
    "CSV title": ("graph.csv", lambda: endless("", "a title\n"), "first 1,000 lines", 200),
    "cut header": ("graph.csv", lambda: "t" * (64 * KIB - 13) + "\nfifo,from,to,depth\nf,a,b,4\n",
                   "and 64 KiB", 200),
    "graph names": ("graph.csv", lambda: f"fifo,from,to\nf,{'a' * 17000},\n", "16 KiB", 200),
    "graph FIFOs": ("graph.csv", lambda: lines("fifo,from,to\n", "f{},,\n", 100001),
                    ":100002: there are more FIFOs than the limit of 100,000", 200),
    "ONNX FIFOs": ("m.onnx", lambda: model(field(1, field(4, "StreamingFIFO")) * 100001),
                   "more FIFOs than the limit of 100,000", 200),
    "ONNX nodes": ("m.onnx", lambda: model(field(1, b"") * 20_000_000), "limit of 256 MiB", 600),
    "ONNX nesting": ("m.onnx", lambda: model(nested_loops(17)), "deeper than the limit of 16", 200),
    "folding": ("folding.json", lambda: endless("{", " "), "unpacks to more than the limit of 64",
                300),
    "folding nesting": ("folding.json", lambda: "[" * 100000, "maximum parsing depth", 200),
    "saved report": ("report.json", lambda: endless("{", " "), "limit of 256.0 MiB", 800),
    "types": ("kernel_details.csv", lambda: lines(CALLS, "t{},1,0,\n", 100001),
              ":100002: the profile has more operator types than the limit of 100,000", 300),
    "devices": ("kernel_details.csv", lambda: lines(CALLS, "t,1,{},\n", 100001),
                ":100002: the profile has more devices than the limit of 100,000", 200),
    "shapes": ("kernel_details.csv", lambda: long_names(CALLS, "t,1,0,", "\n", 500 * KIB, 2000),
               "distinct shapes or names pass the limit", 500),
    "event": ("trace.json", lambda: endless('[\n{"name": "', "a"),
              ":2: what starts here has no end within the limit of 64 MiB", 300),
    "event nesting": ("trace.json", lambda: '[{"a": ' + "[" * 100000 + "]" * 100000 + "}]",
                      "maximum parsing depth", 200),
    "IPU nesting": ("graph.json", lambda: endless('{"a": ', "["), "limit of 2,048 levels", 200),
    "IPU string": ("graph.json", lambda: endless('{"a": "', "a"), "limit of 32 MiB", 200),
    "CBOR string": ("graph.json", lambda: cbor2.dumps({"a": "a" * 33 * MIB}), "limit of 32 MiB",
                    200),
    "IPU value": ("app.json", lambda: endless("[", f'"{"a" * 1000}",'), "limit of 32 MiB", 200),
    "IPU parts": ("app.json", lambda: endless("[", "[],"), "limit of 1,048,576", 300),
    "tiles": ("graph.json", lambda: TARGET.replace("1", str(2**20 + 1)) + '"a": 1}',
              "1 to 1048576 are possible", 200),
}


def command_for(folder, name, content):
    write(folder / "small.log", SMALL)
    write(folder / name, content)
    return [*COMMANDS[name], name, "--jobs", 1]


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_past_a_limit(tmp_path, limit):
    name, content, cause, mebibytes = PAST_A_LIMIT[limit]
    message = refusal(*command_for(tmp_path, name, content()), cwd=tmp_path, **capped(mebibytes))
    assert name in message and cause in message


@pytest.mark.parametrize("name, arguments, size, cause", [
    ("m.onnx", COMMANDS["m.onnx"], 2048 * MIB, "limit of 2.0 GiB"),
    ("page.html", ["shapes", "kernel_details.csv", "--html-file"], 256 * MIB, "256.0 MiB")])
def test_a_file_that_is_too_large_is_not_read(tmp_path, name, arguments, size, cause):
    write(tmp_path / "small.log", SMALL)
    write(tmp_path / "kernel_details.csv", CALLS + 'MatMul,1,0,"2,3;3,4"\n')
    os.truncate(write(tmp_path / name, ""), size + 1)
    assert cause in refusal(*arguments, name, "--jobs", 1, cwd=tmp_path, **capped())


@pytest.mark.once
def test_more_fifos_in_a_waveform_than_the_limit(tmp_path):
    scopes = lines("", "$scope module f{} $end\n" + HANDSHAKES + "$upscope $end\n", 100001)
    command = command_for(tmp_path, "run.vcd", scopes + "$enddefinitions $end\n")
    assert "more FIFOs than the limit" in refusal(*command, cwd=tmp_path, **capped(400))


@pytest.mark.once
def test_more_names_in_a_trace_than_the_limit(tmp_path):
    content = long_names("[", '{"ph": "i", "ts": 0, "name": "', '"},', 500 * KIB, 2000)
    command = command_for(tmp_path, "trace.json", content)
    assert "distinct names pass the limit" in refusal(*command, cwd=tmp_path, **capped(500))


def test_the_widest_word_of_a_log(tmp_path):
    word = "f" * (1_000_000 // 4)
    path = write(tmp_path / "f.log", f"{word} 0 0\n{word} 1 3\n")
    assert rows(run_json("report", path, "--jobs", 1, **capped()), "fifos")["f"]["latency_max"] == 3


def test_a_graph_of_as_many_fifos_as_the_limit(tmp_path):
    """It is a row of rings, from each of which all the later ones can be reached."""
    links = "".join(f"a{i},u{i},v{i}\nb{i},v{i},u{i}\nc{i},v{i},u{i + 1}\n" for i in range(33333))
    command = command_for(tmp_path, "graph.csv", f"fifo,from,to\nsmall,,u0\n{links}")
    report = run_json(*command, cwd=tmp_path, **capped(400, 5))
    assert rows(report, "units")["u0"]["loop"] == "loop 1"


def test_spans_nest_without_limit(tmp_path):
    depth = 50000
    events = [{"ph": "X", "name": "f", "ts": i, "dur": 2 * (depth - i)} for i in range(depth)]
    command = command_for(tmp_path, "trace.json", json.dumps(events))
    report = run_json(*command, "--table", "events", cwd=tmp_path, **capped())
    assert rows(report, "events")["f"]["self_us"] == 2 * depth


@pytest.mark.skipif(SANITIZED, reason="ASan cannot run under a limit on addresses")
def test_running_out_of_memory_is_a_refusal(tmp_path):
    command = command_for(tmp_path, "f.log", endless("", "0 0 0\n"))
    assert "out of memory" in refusal(*command, cwd=tmp_path, **capped())
