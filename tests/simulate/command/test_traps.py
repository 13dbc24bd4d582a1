"""Ways in which a user's bench passes, and proves nothing."""
import os
import subprocess
from pathlib import Path

import pytest

from simulate.command.benches import (
    BURST_DEPTH, DESIGN, ICARUS, NEEDS_11, TIME, apply_patch, edits, minimize, reasons,
    script_project, section, snapshot, verilog_bench, verilog_project, write)
from support import findings, refusal

UNREACHED = "the edits do not reach the simulation"


def left(report):
    return {each["subject"]: each["message"] for each in findings(report, "left_as_written")}


def test_an_absolute_path_to_the_sources(tmp_path):
    command = ICARUS.replace("rtl/", f"{tmp_path}/rtl/")
    verilog_project(tmp_path, verilog_bench(""), command)
    said = refusal("minimize", "design.ini", cwd=tmp_path)
    assert UNREACHED in said and "BURST_DEPTH at top.v:1" in said


def test_a_command_that_leaves_the_copy_is_not_run(tmp_path):
    config = script_project(tmp_path, "echo > litter")
    before = snapshot(tmp_path)
    assert UNREACHED in refusal("minimize", config.name, "--set",
                                f"bench.command=cd {tmp_path} && sh run.sh", cwd=tmp_path)
    assert snapshot(tmp_path) == before


def test_a_number_that_the_bench_overrides_or_never_feels_stays(tmp_path):
    report = minimize(script_project(tmp_path, f"B=16; test $B -ge 8 && {NEEDS_11}",
                                     values="A=64\nB=64\n", sections=section("A") + section("B")))
    assert edits(report) == {"A": 11} and "-G" in left(report)["B"]


@pytest.mark.parametrize("script", [
    f"test $A -ge 2 && {NEEDS_11.replace('A < 11', '0')}",
    'test $A -ge 8 || echo "f.vhd:3:1:@0ms:(assertion failure): small"; echo took 9 cycles',
    'echo "took $((1000 + A)) cycles"'])
def test_a_guard_or_a_sooner_end_does_not_show_that_a_fifo_is_used(tmp_path, script):
    report = minimize(script_project(tmp_path, script))
    assert edits(report) == {} and list(left(report)) == ["A"]


def test_git_gives_a_script_the_top_of_the_copy(tmp_path):
    config = script_project(tmp_path, "")
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    write(tmp_path, {"run.sh": "cd $(git rev-parse --show-toplevel); . ./sim_build.sh",
                     "sim_build.sh": f"echo > litter; . ./depths.sh\n{NEEDS_11}"})
    assert edits(minimize(config)) == {"A": 11} and not (tmp_path / "litter").exists()


def test_a_pattern_for_failure_does_not_excuse_a_printed_one(tmp_path):
    config = script_project(tmp_path, f"echo TEST FAILED; {NEEDS_11}", f"{TIME}fail = mismatch\n")
    assert "TEST FAILED" in findings(minimize(config, code=1), "bench_failed")[0]["message"]


def test_an_edited_file_is_newer_than_what_was_built_from_it(tmp_path):
    config = script_project(tmp_path, "")
    write(tmp_path, {"Makefile": "built.sh: depths.sh\n\tcp $< $@\n", "built.sh": "A=64\n",
                     "run.sh": f"make -s; . ./built.sh\n{NEEDS_11}"})
    os.utime(tmp_path / "depths.sh", (1e9, 1e9))
    assert edits(minimize(config)) == {"A": 11}


@pytest.mark.parametrize("on_stall", ['$error("stalled");', '$display("Mismatch at %0d", cycle);'])
def test_vvp_exits_with_0_after_a_failure(tmp_path, on_stall):
    config = verilog_project(tmp_path, verilog_bench(on_stall), more=(
        f"{TIME}[parameter D]\nfile = rtl/top.v\nmatch = DEPTH = ([0-9]+)\n"))
    assert edits(minimize(config)) == {"D": BURST_DEPTH}


@pytest.mark.parametrize("good, bad, bench", [
    ("0 errors", "3 errors", ""),
    ("errors: 0", "errors: 2", ""),
    ("running test_error_flag", "\\033[31mFAILED\\033[0m", ""),
    ("UVM_ERROR :    0", "UVM_ERROR tb.sv(3) @ 5: lost", ""),
    ("", "# ** Error: lost a word", ""),
    ("simulation finished", "ghdl:info: simulation stopped by --stop-time", ""),
    ("TEST PASSED", "", ""),
    ("alles gut", "", "pass = alles gut\n"),
    ("12 passed, 0 failed", "Test 0 FAILED", ""),
    ("FAIL=0", "ERROR: 0 words received", ""),
    ("", "# UVM_ERROR tb.sv(12) @ 100: lost", ""),
    ("", "TEST_FAILED", ""),
    ("", "tb.vhd:3:1:@9ns:(report note): data mismatch", ""),
    ("done", "", ""),
    ("ERROR injected, gut", "ERROR injected, gut\\nERROR", "pass = gut\n"),
    ("tb.vhd:3:1:@9ns:(report failure): gut", "", "pass = gut\n"),
    ("", "kaputt", "fail = kaputt\n")])
def test_a_verdict_that_is_only_printed(tmp_path, good, bad, bench):
    script = f"if test $A -ge 20; then printf '{good}\\n'; else printf '{bad}\\n'; fi\n{NEEDS_11}"
    assert edits(minimize(script_project(tmp_path, script, TIME + bench))) == {"A": 20}


def case(name, time=1000, inside=""):
    return f'<testcase name="{name}" sim_time_ns="{time}">{inside}</testcase>'


def results(*cases):
    return f"<testsuites><testsuite>{''.join(cases)}</testsuite></testsuites>"


GOOD = results(case("short", 100), case("long", 100_000))


@pytest.mark.parametrize("bad, reason", [
    (results(case("short", 100, "<failure/>"), case("long", 100_000)), "fails its bench"),
    (results(case("short", 100, "<skipped/>"), case("long", 100_000)), "fails its bench"),
    (results(case("long", 100_000)), "fails its bench"),
    (GOOD[:70], "fails its bench"),
    (None, "fails its bench"),
    (results(case("short", 101), case("long", 99_990)), "1 ns slower")])
def test_a_results_file_decides_test_by_test(tmp_path, bad, reason):
    config = script_project(tmp_path, "if test $A -ge 20; then cp good results.xml; "
                            "elif test -e bad; then cp bad results.xml; fi", "")
    write(tmp_path, {"good": GOOD, "results.xml": GOOD} | ({"bad": bad} if bad else {}))
    assert reasons(minimize(config)) == {"A": f"{reason} at 19"}


def test_every_test_skipped(tmp_path):
    config = script_project(tmp_path, "cp skipped results.xml", "")
    write(tmp_path, {"skipped": results(case("only", 0, "<skipped/>"))})
    assert "skipped every test" in findings(minimize(config, code=1), "bench_failed")[0]["message"]


def test_a_hung_trial_is_ended_with_its_children(tmp_path):
    children = tmp_path / "children"
    script = f"test $A -ge 32 || {{ sleep 600 & echo $! >> {children}; wait; }}\n{NEEDS_11}"
    report = minimize(script_project(tmp_path / "project", script,
                                     sections=section("A", "values = 16 32 64\n")))
    assert reasons(report) == {"A": "never ends at 16"}
    for child in children.read_text().split():
        status = Path(f"/proc/{child}/stat")
        assert not status.exists() or status.read_text().split()[2] == "Z"


def test_a_bench_that_hangs_as_written_has_a_limit_too(tmp_path):
    config = script_project(tmp_path, f"test $A -ge 100 || sleep 600\n{NEEDS_11}",
                            f"{TIME}time_limit = 1\n", sections=section("A", "values = 64 128\n"))
    assert edits(minimize(config)) == {"A": 128}


def test_a_random_bench_is_confirmed_on_several_seeds(tmp_path):
    script = ('test $SEED = $COCOTB_RANDOM_SEED -a $SEED = $RANDOM_SEED && '
              'test $A -ge $((10 * SEED)) && echo "took $((100 + SEED)) cycles"')
    config = script_project(tmp_path, script)
    assert edits(minimize(config)) == {"A": 30}
    assert edits(minimize(script_project(tmp_path / "small", script, values="A=4\n"))) == {"A": 30}
    assert edits(minimize(config, "--set", "run.seeds=5 2")) == {"A": 50}


def test_a_bench_that_does_not_repeat_itself(tmp_path):
    config = script_project(tmp_path, 'echo "took $$ cycles"')
    assert "is not repeatable" in refusal("minimize", config.name, cwd=tmp_path)


def test_traffic_that_follows_the_depth(tmp_path):
    report = minimize(script_project(tmp_path, 'echo "took $((4 * A + 10)) cycles"'))
    assert edits(report) == {} and "sends less traffic" in left(report)["A"]


def test_with_no_time_nothing_is_lowered_unless_any_speed_will_do(tmp_path):
    config = script_project(tmp_path, "test $A -ge 5", "")
    report = minimize(config)
    assert edits(report) == {} and "--slack any" in left(report)["A"]
    assert edits(minimize(config, "--slack", "any")) == {"A": 5}


@pytest.mark.once
def test_a_number_that_the_bench_sets_is_the_parameter_of_its_name(tmp_path):
    bench = verilog_bench("", '$display("took %0d cycles", stalls + 1);').replace(
        "top dut", "top #(`DEPTH) dut")
    config = verilog_project(
        tmp_path, bench, ICARUS.replace("-g2012", "-g2012 -DDEPTH=40"),
        TIME + DESIGN + "[design]\nparameters = BURST_DEPTH=40\n"
        "[parameter BURST_DEPTH]\nfile = run.sh\nmatch = -DDEPTH=([0-9]+)\n")
    report = minimize(config)
    assert [(row["file"], row["fifos"], row["new"]) for row in report["tables"]["edits"]] == [
        ("run.sh", "burst", BURST_DEPTH)]
    assert report["facts"]["total_bits"] == 8 * BURST_DEPTH and not left(report)
    apply_patch(tmp_path)
    assert "but 40 in 'parameters'" in refusal("minimize", config.name, cwd=tmp_path)
