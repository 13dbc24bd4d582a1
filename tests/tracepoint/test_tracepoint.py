"""Compiles and runs programs against the library, and reads their traces back."""
import json
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from support import PROGRAM, ROOT, SANITIZED, findings, rows, run_json

BUILD = PROGRAM.parent
PROGRAMS = Path(__file__).parent / "programs"
STATIC = [BUILD / "lib" / "libflowgauge_tracepoint.a", "-ljansson", "-pthread"]
SHARED = [f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lflowgauge_tracepoint"]
THREADS, SPANS, FORKS = 4, 5000, 10


def compile_program(folder, compiler, *arguments):
    program = folder / "program"
    sanitizers = ["-fsanitize=address,undefined"] if SANITIZED else []
    subprocess.run([compiler, "-Wall", "-Wextra", "-Werror", f"-I{BUILD}/include", *sanitizers,
                    *arguments, "-o", program], check=True)
    return program


@pytest.fixture(scope="module")
def scenarios(tmp_path_factory):
    return compile_program(tmp_path_factory.mktemp("c"), "cc", f"-I{ROOT}/analyzer",
                           PROGRAMS / "scenarios.c", PROGRAMS / "small_disk.c", *STATIC,
                           "-Wl,--wrap=pwrite,--wrap=fstatfs")


@pytest.fixture(params=[{}, {"DISK_COPIES_ON_WRITE": "1"}], ids=["mapped", "written"])
def disk(request):
    return request.param


def execute(folder, *command, options="{}", code=0, env=None, **more):
    """Runs it in the folder, and gives the process and the traces that it left."""
    env = {**os.environ, "PVTI_OPTIONS": None, **(env or {}), "FLOWGAUGE_TRACE": options}
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120,
                          env={name: value for name, value in env.items() if value is not None},
                          **more)
    assert done.returncode == code, done.stderr
    return done, sorted(folder.rglob("*.trace.json"))


def calls(report):
    return {row["name"]: row["calls"] for row in report["tables"]["events"]}


def arguments(trace):
    return {event["name"]: event["args"] for event in json.loads(trace.read_text())
            if event["ph"] in "Bi" and "args" in event}


def outline(report):
    return sorted((row["depth"], row["name"]) for row in report["tables"]["call_tree"])


def test_spans_instants_and_names_come_back(scenarios, tmp_path, disk):
    done, [trace] = execute(tmp_path, scenarios, "basic", env=disk,
                            options='{"enable": "true", "directory": "new/traces"}')
    assert (done.stdout, done.stderr) == (f"{trace}\n", "")
    assert trace.parent == tmp_path / "new" / "traces"
    assert [event["ph"] for event in json.loads(trace.read_text())] == list("MMBBEiEM")
    report = run_json("trace", trace)
    assert outline(report) == [(0, "step"), (1, "sleep")]
    assert rows(report, "events")["sleep"]["total_us"] >= 20000
    assert rows(report, "events")["sleep"]["category"] == "io"
    assert rows(report, "instants")["woke"]["count"] == 1
    assert rows(report, "threads", "thread")["main"]["process"] == "program"
    assert report["findings"] == []


@pytest.mark.parametrize("options", [None, "", "0", "false", '{"enable": false}',
                                     '{"enable": "false", "directory": "traces"}'])
def test_off_leaves_nothing(scenarios, tmp_path, options):
    done, _ = execute(tmp_path, scenarios, "basic", options=options)
    assert (done.stdout, done.stderr, list(tmp_path.iterdir())) == ("none\n", "", [])


@pytest.mark.parametrize("options, names, complaint", [
    ("1", {"step", "sleep"}, ""),
    ('{"channels": []}', {"step", "sleep"}, ""),
    ('{"channels": ["io"]}', {"sleep"}, ""),
    ('{"channels": "io"}', {"step", "sleep"}, '"channels" is ignored'),
    ('{"dir": "x"}', {"step", "sleep"}, '"dir" is ignored'),
    ("{enable: true}", {"step", "sleep"}, "is not a JSON object"),
])
def test_options(scenarios, tmp_path, options, names, complaint):
    done, [trace] = execute(tmp_path, scenarios, "basic", options=options)
    assert set(calls(run_json("trace", trace))) == names
    assert complaint in done.stderr and bool(complaint) == bool(done.stderr)


@pytest.mark.parametrize("options, expected", [(None, [{"sleep"}]), ("1", [{"step", "sleep"}]),
                                               ("0", []), ("", [])])
def test_pvti_options_count_only_where_ours_are_unset(scenarios, tmp_path, options, expected):
    done, traces = execute(tmp_path, scenarios, "basic", options=options,
                           env={"PVTI_OPTIONS": '{"enable": "true", "channels": ["io"], "x": 1}'})
    assert [set(calls(run_json("trace", trace))) for trace in traces] == expected
    assert ('PVTI_OPTIONS: "x" is ignored' in done.stderr) == (options is None)


def test_arguments_and_counters_come_back(scenarios, tmp_path, disk):
    _, [trace] = execute(tmp_path, scenarios, "values", env=disk)
    cut, whole = arguments(trace).values()
    assert whole == {"file": 'a"b\n', "least": -2**63, "tenth": 0.1, "third": 1e-300 / 3,
                     "loss": "NaN", "": ""}
    assert cut["first"] == '"' * 510 and len(json.dumps(cut)) <= 2048
    report = run_json("trace", trace, "--group-by", "tenth")
    assert rows(report, "events")["read"]["group"] == "0.1"
    assert rows(report, "counters")["queue"].items() >= {
        "series": "value", "samples": 2, "max": 3, "last": -0.5}.items()
    assert report["findings"] == []


def test_switching_inside_a_span_keeps_the_nesting(scenarios, tmp_path):
    done, [trace] = execute(tmp_path, scenarios, "switches")
    report = run_json("trace", trace)
    assert done.stdout == "01"
    assert outline(report) == [(0, "after"), (0, "began on"), (1, "first"), (1, "second")]
    assert report["tables"]["instants"] == report["findings"] == []


def test_a_program_cannot_switch_on_what_the_options_leave_out(scenarios, tmp_path):
    done, [trace] = execute(tmp_path, scenarios, "switches", options='{"channels": ["io"]}')
    assert (done.stdout, calls(run_json("trace", trace))) == ("00", {"after": 1})


def test_any_label_makes_valid_json(scenarios, tmp_path):
    _, [trace] = execute(tmp_path, scenarios, "labels")
    begins = [event for event in json.loads(trace.read_bytes().decode()) if event["ph"] == "B"]
    assert [event["name"] for event in begins] == [
        'quote" slash\\ line\n é 😀', "bad \ufffd \ufffd\ufffd\ufffd \ufffd", "€" * 340, ""]
    assert begins[-1]["cat"] == 'a"b'


def test_nothing_is_recorded_after_closing(scenarios, tmp_path):
    done, [trace] = execute(tmp_path, scenarios, "closing")
    report = run_json("trace", trace)
    assert (done.stdout, calls(report), report["findings"]) == (f"{trace}\n", {"before": 1}, [])


def test_threads_lose_nothing(scenarios, tmp_path, disk):
    _, [trace] = execute(tmp_path, scenarios, "threads", env=disk)
    assert len(json.loads(trace.read_text())) == THREADS * (4 * SPANS + 1) + 2
    report = run_json("trace", trace)
    assert outline(report) == [(0, "outer"), (1, "inner")]
    assert [(row["thread"], row["spans"]) for row in report["tables"]["threads"]] == [
        ("worker", 2 * SPANS)] * THREADS


def test_exit_with_threads_at_work_leaves_valid_json(scenarios, tmp_path):
    _, [trace] = execute(tmp_path, scenarios, "exit_while_busy")
    assert len(json.loads(trace.read_text())) > 4 * SPANS


def test_each_forked_child_has_its_own_file(scenarios, tmp_path, disk):
    _, traces = execute(tmp_path, scenarios, "forks", env=disk)
    report = run_json("trace", *traces)
    assert len(traces) == len(rows(report, "processes", "pid")) == FORKS + 1
    assert calls(report) == {"parent": 1, "child": FORKS, "outer": THREADS * SPANS,
                             "inner": THREADS * SPANS}
    assert report["findings"] == []


def test_a_kill_loses_nothing(scenarios, tmp_path, disk):
    _, [trace] = execute(tmp_path, scenarios, "killed", env=disk, code=-signal.SIGKILL)
    report = run_json("trace", trace)
    assert calls(report) == {"outer": SPANS, "inner": SPANS, "hung": 1}
    assert findings(report, "incomplete_trace")
    assert "'hung'" in findings(report, "unfinished_span")[0]["message"]


def test_a_kill_among_busy_threads_leaves_a_readable_trace(scenarios, tmp_path):
    _, [trace] = execute(tmp_path, scenarios, "killed_while_busy", code=-signal.SIGKILL)
    assert calls(run_json("trace", trace))["inner"] >= SPANS


@pytest.mark.parametrize("room", [30, 100_000])
def test_a_full_disk_stops_only_the_trace(scenarios, tmp_path, disk, room):
    done, [trace] = execute(tmp_path, scenarios, "threads", env={**disk, "DISK_BYTES": str(room)})
    assert done.stdout == "survived\n"
    assert done.stderr.count("No space left on device") == len(done.stderr.splitlines()) == 1
    report = run_json("trace", trace)
    assert findings(report, "incomplete_trace") and bool(calls(report)) == (room > 30)


def test_a_file_size_limit_stops_only_the_trace(scenarios, tmp_path):
    done, [trace] = execute(tmp_path, scenarios, "threads", preexec_fn=lambda: resource.setrlimit(
        resource.RLIMIT_FSIZE, (100_000, 100_000)))
    assert done.stdout == "survived\n" and "File too large" in done.stderr
    assert calls(run_json("trace", trace))["outer"] > 0


def test_a_folder_that_cannot_be_made_is_reported(scenarios, tmp_path):
    (tmp_path / "file").touch()
    done, _ = execute(tmp_path, scenarios, "basic", options='{"directory": "file/traces"}')
    assert done.stdout == "none\n" and f"cannot create {tmp_path}/file/traces/" in done.stderr


def test_a_file_that_took_our_descriptor_is_left_alone(scenarios, tmp_path, disk):
    execute(tmp_path, scenarios, "reused_descriptor", env=disk)
    assert (tmp_path / "own.txt").read_text() == "mine"


def test_cpp_scopes_end_on_exceptions_and_at_exit(tmp_path):
    program = compile_program(tmp_path, "g++", "-std=c++11", PROGRAMS / "scopes.cpp", *SHARED)
    _, [trace] = execute(tmp_path, program)
    report = run_json("trace", trace)
    assert outline(report) == [(0, "all"), (0, "at exit"), (1, "next"), (1, "throws")]
    assert (list(rows(report, "instants")), report["findings"]) == (["caught"], [])
    assert arguments(trace) == {"caught": {"what": "xy", "zero": 0, "most": 2.0**64},
                                "next": {"n": -10, "rate": 0.5, "by": "recursion"}}
    assert rows(report, "counters")["failures"]["last"] == 1


@pytest.mark.parametrize("library", [STATIC, SHARED], ids=["static", "shared"])
def test_instrumented_functions_have_their_names(tmp_path, library):
    program = compile_program(tmp_path, "g++", "-finstrument-functions", PROGRAMS / "scopes.cpp",
                              *library)
    _, [trace] = execute(tmp_path, program, options='{"channels": ["functions"]}')
    report = run_json("trace", trace)
    # Computing F(n) by recursion takes 2 F(n + 1) - 1 calls.
    expected = {"main": 1, "model::fail()": 1, "model::fibonacci(int)": 2 * 89 - 1}
    assert expected.items() <= calls(report).items()
    assert not any("flowgauge::" in name for name in calls(report))
    assert report["findings"] == []

    trace.unlink()
    subprocess.run(["strip", program], check=True)
    _, [trace] = execute(tmp_path, program)
    assert [name[:10] for name, count in calls(run_json("trace", trace)).items()
            if count == 2 * 89 - 1] == ["program+0x"]


def python(folder, *arguments, **more):
    env = {"PYTHONPATH": str(BUILD / "python")}
    if SANITIZED:
        runtime = subprocess.check_output(["cc", "-print-file-name=libasan.so"], text=True)
        env.update(LD_PRELOAD=runtime.strip(), ASAN_OPTIONS="detect_leaks=0")
    return execute(folder, sys.executable, "-B", *arguments, env=env, **more)


def test_python_spans_threads_and_processes(tmp_path):
    done, traces = python(tmp_path, PROGRAMS / "pipeline.py")
    assert len(traces) == 3 and Path(done.stdout.strip()) in traces
    report = run_json("trace", *traces)
    assert calls(report) == {"all": 1, "double": 2, "failing é": 1, "load": 3}
    assert outline(report) == [(0, "all"), (0, "load"), (1, "double"), (1, "failing é")]
    assert [row["thread"] for row in report["tables"]["threads"]].count("loader") == 3
    assert rows(report, "instants")["loaded"]["count"] == 3


def test_python_arguments_and_counters(tmp_path):
    _, [trace] = python(tmp_path, "-c", """import flowgauge_tracepoint as t
io = t.Channel("io")
with io.span("read", {"file": "é", "bytes": 2**40, "rate": 0.25, "shape": (2, 3), "big": 2**70}):
    io.instant("retry", {"final": True})
    io.counter("queue", 7)""")
    assert arguments(trace) == {"retry": {"final": "True"}, "read": {
        "file": "é", "bytes": 2**40, "rate": 0.25, "shape": "(2, 3)", "big": str(2**70)}}
    assert rows(run_json("trace", trace), "counters")["queue"]["last"] == 7


def test_python_with_tracing_off(tmp_path):
    done, traces = python(tmp_path, PROGRAMS / "pipeline.py", options=None)
    assert (done.stdout, traces) == ("None\n", [])


def test_python_refuses_to_time_a_generator(tmp_path):
    done, _ = python(tmp_path, "-c", "import flowgauge_tracepoint as t\n"
                     "@t.Channel('a').traced\ndef items(): yield", code=1)
    assert "TypeError: items returns before its body runs" in done.stderr


@pytest.mark.parametrize("language", ["c", "cpp", "python"])
def test_the_examples_in_the_docs(tmp_path, language):
    source = tmp_path / f"example.{language}"
    manual = (ROOT / "docs/profilers/tracepoints.md").read_text()
    source.write_text(manual.split(f"```{language}\n")[1].split("```")[0])
    if language == "python":
        _, traces = python(tmp_path, source)
    else:
        compiler = "cc" if language == "c" else "g++"
        _, traces = execute(tmp_path, compile_program(tmp_path, compiler, source, *STATIC))
    assert calls(run_json("trace", *traces))["load"] == 1
