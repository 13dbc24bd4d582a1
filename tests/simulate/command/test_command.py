"""minimize with the user's own bench. test_traps.py has the ways in which one passes falsely."""
import os
import subprocess

import pytest

from simulate.command.benches import (
    BURST_DEPTH, DESIGN, FIFO, ICARUS, NEEDS_11, TIME, TOP, apply_patch, edits, minimize, reasons,
    script_project, section, snapshot, verilog_bench, verilog_project, write)
from support import findings, refusal, run


def test_from_init_to_a_patch_under_icarus(tmp_path):
    verilog_project(tmp_path, verilog_bench('$display("FAIL: stalled");'))
    made = run("init", "rtl/", "--bench", ICARUS, cwd=tmp_path).stdout
    config = write(tmp_path, {"design.ini": made.replace("[bench]\n", f"[bench]\n{TIME}")})
    before = snapshot(tmp_path)
    report = minimize(config)
    assert edits(report) == {"BURST_DEPTH": BURST_DEPTH} and report["facts"]["verified"]
    assert reasons(report) == {"BURST_DEPTH": f"fails its bench at {BURST_DEPTH - 1}"}
    assert report["facts"]["total_bits"] == 8 * BURST_DEPTH
    assert "FAIL: stalled" in (tmp_path / "build/design/bench_output.txt").read_text()
    assert snapshot(tmp_path) == before
    apply_patch(tmp_path)
    printed = subprocess.run(ICARUS, shell=True, cwd=tmp_path, check=True, capture_output=True)
    assert b"FAIL" not in printed.stdout and b"took" in printed.stdout


CPP_BENCH = r"""#include "Vtop.h"
#include <cstdio>
int main() {
    Vtop top;
    int sent = 0, got = 0, cycle = -2;
    for (; got < 20; cycle++) {
        top.rst = cycle < 0, top.s_valid = !top.rst && sent < 20, top.m_ready = cycle % 4 == 0;
        top.clk = 0, top.eval();
        if (top.s_valid && !top.s_ready) return 1;
        sent += top.s_valid, got += !top.rst && top.m_valid && top.m_ready;
        top.clk = 1, top.eval();
    }
    printf("took %d cycles\n", cycle);
}
"""


@pytest.mark.once
def test_a_cpp_bench_with_an_old_build_in_the_tree(tmp_path):
    build = "verilator --cc --exe --build -MAKEFLAGS OPT_FAST=-O0 --top-module top rtl/*.v tb.cpp"
    config = verilog_project(tmp_path, "", f"test -d obj_dir || {build}; obj_dir/Vtop",
                             f"{TIME}{DESIGN}values = 15 16 64\n")
    write(tmp_path, {"tb.cpp": CPP_BENCH, "obj_dir/Vtop": "#!/bin/sh\necho took 80 cycles\n"})
    (tmp_path / "obj_dir/Vtop").chmod(0o755)
    assert edits(minimize(config)) == {"BURST_DEPTH": BURST_DEPTH}


VHDL = """entity lane is
  generic (DEPTH : positive := 4); port (busy : out boolean); end;
architecture sim of lane is
  signal memory : bit_vector(0 to DEPTH - 1);
begin
  process variable level, sent, got, cycle : natural := 0; variable reads : boolean; begin
    reads := level > 0 and cycle mod 4 = 0;
    if sent < 20 then
      assert level < DEPTH report "stalled" severity error;
      if level < DEPTH then level := level + 1; sent := sent + 1; end if;
    end if;
    if reads then level := level - 1; got := got + 1; end if;
    cycle := cycle + 1;
    wait for 10 ns;
    if got = 20 then std.env.finish; end if;
  end process;
end;
entity tb is end;
architecture sim of tb is begin u : entity work.lane generic map (DEPTH => 64); end;
"""


def test_vhdl_under_ghdl_which_exits_with_0_after_an_error(tmp_path):
    write(tmp_path, {"lane.vhd": VHDL})
    command = "ghdl -a --std=08 lane.vhd && ghdl -r --std=08 tb"
    made = run("init", ".", "--bench", command, cwd=tmp_path).stdout
    config = write(tmp_path, {"design.ini": made})
    report = minimize(config)
    assert list(edits(report).values()) == [BURST_DEPTH]
    # The reader takes its words on edges 4 to 80.
    assert (report["facts"]["cycles"], report["facts"]["time_unit"]) == (810, "ns")
    assert report["facts"]["total_bits"] is None and "16 words" in report["facts"]["headline"]


def test_a_bisection_finds_each_number(tmp_path):
    config = script_project(tmp_path, f"test $B -ge 37 || exit 1\n{NEEDS_11}",
                            values="A=1024\nB=1024\n", sections=section("A") + section("B"))
    report = minimize(config, "--jobs", "1")
    assert edits(report) == {"A": 11, "B": 37}
    assert reasons(report) == {"A": "5 cycles slower at 10", "B": "fails its bench at 36"}
    assert len(report["tables"]["trials"]) <= 2 * (10 + 1) + 1
    assert edits(minimize(config, "--slack", "10")) == {"A": 9, "B": 37}


def test_what_fails_as_written_is_raised(tmp_path):
    report = minimize(script_project(tmp_path, f"test $A -ge 300 || exit 1\n{NEEDS_11}"))
    assert edits(report) == {"A": 300}
    assert "original RTL has 64 and fails its bench" in report["facts"]["headline"]


def test_what_fails_at_every_value_shows_its_last_lines(tmp_path):
    report = minimize(script_project(tmp_path, "seq 100; echo the licence ran out; exit 3"), code=1)
    [finding] = findings(report, "bench_failed")
    assert "exited with 3" in finding["message"] and "the licence ran out" in finding["message"]
    assert "| 50\n" not in finding["message"] and "original" in report["facts"]["headline"]
    assert "\n50\n" in (tmp_path / "build/design/bench_output.txt").read_text()
    assert not (tmp_path / "build/design/depths.patch").exists()


@pytest.mark.parametrize("want, written, passes, answer, reason", [
    ("highest", 28, "-le 23", 23, "fails its bench at 24"),
    ("highest", 5, "-le 23", 23, "fails its bench at 24"),
    ("lowest", 2, "-ge 6", 6, "fails its bench at 5"),
    ("lowest", 30, "-ge 6", 6, "fails its bench at 5")])
def test_a_threshold(tmp_path, want, written, passes, answer, reason):
    config = script_project(tmp_path, f"test $A {passes}", "", f"A={written}\n",
                            section("A", f"want = {want}\nvalues = 1..32\n"))
    report = minimize(config)
    assert (edits(report), reasons(report)) == ({"A": answer}, {"A": reason})
    apply_patch(tmp_path)
    assert (tmp_path / "depths.sh").read_text() == f"A={answer}\n"


def test_a_limit_on_runs_then_resuming_through_a_launcher(tmp_path):
    project, log = tmp_path / "project", tmp_path / "launched"
    config = script_project(project, NEEDS_11, values="A=4096\n")
    write(tmp_path, {"launch": f'echo >> {log}; exec "$@"'})
    first = minimize(config, "--max-runs", "8", "--jobs", "1")
    assert not first["facts"]["minimal"] and 11 < edits(first)["A"] < 4096
    second = minimize(config, "--launcher", f"sh {tmp_path}/launch", "--jobs", "3")
    assert edits(second) == {"A": 11} and second["facts"]["resumed_trials"] > 0
    assert len(log.read_text()) == second["facts"]["runs"]


def test_another_bench_does_not_resume(tmp_path):
    config = script_project(tmp_path, NEEDS_11, values="A=4096\n")
    minimize(config, "--max-runs", "8", "--jobs", "1")
    script_project(tmp_path, f"test $A -ge 2000 || exit 1\n{NEEDS_11}", values="A=4096\n")
    report = minimize(config)
    assert edits(report) == {"A": 2000} and report["facts"]["resumed_trials"] == 0


@pytest.mark.parametrize("saved", [b"\xef\xbb\xbf# x\r\nA=64\r\n", b"# caf\xe9\nA=64"])
def test_a_file_as_people_save_it(tmp_path, saved):
    config = script_project(tmp_path, "")
    reader = f"""A=$(tr -d '\\r' < depths.sh | LC_ALL=C sed -n 's/^A=//p')\n{NEEDS_11}"""
    write(tmp_path, {"depths.sh": saved, "run.sh": reader})
    assert edits(minimize(config)) == {"A": 11}
    subprocess.run("patch -p1 --binary < build/design/depths.patch", shell=True, cwd=tmp_path,
                   check=True)
    assert (tmp_path / "depths.sh").read_bytes() == saved.replace(b"64", b"11")


def test_a_link_within_the_tree_leads_to_the_copy(tmp_path):
    config = script_project(tmp_path, "")
    write(tmp_path, {"run.sh": f". ./linked/depths.sh; echo > linked/litter\n{NEEDS_11}"})
    os.symlink(tmp_path, tmp_path / "linked")
    assert edits(minimize(config)) == {"A": 11} and not (tmp_path / "litter").exists()


@pytest.mark.parametrize("values, sections, said", [
    ("B=1\n", section("A"), "design.ini:6: '^A=([0-9]+)' matches nothing"),
    ("A=8\n\nA=9\n", section("A"), "matches lines 1 and 3"),
    ("A=16_384\n", section("A"), "only a part of the number"),
    ("A=0\n", section("A"), "1 or more"),
    ("A=64\n".encode("utf-16"), section("A"), "UTF-16"),
    ("A=64\n", section("A").replace("[0-9]+", "[0-9]"), "only a part of the number"),
    ("A=64\n", section("A").replace("depths.sh", "none.sh"), "none.sh"),
    ("A=64\n", section("A", "want = highest\n"), "values = 1..64"),
    ("A=64\n", "", "nothing to size"),
    ("A=64\n", "root = tb\n" + section("A"), "lies outside")])
def test_a_number_that_cannot_be_found(tmp_path, values, sections, said):
    config = script_project(tmp_path, NEEDS_11, values=values, sections=sections)
    (tmp_path / "tb").mkdir()
    assert said in refusal("minimize", config.name, cwd=tmp_path)


def self_driving(folder, bench):
    return write(folder, {"fifo.v": FIFO, "top.v": TOP, "tb.sv": bench, "design.ini":
                          "[design]\ntop = tb\nsources = fifo.v top.v tb.sv\n[fifo lane_fifo]\n"})


@pytest.mark.once
def test_under_our_harness_a_printed_failure_is_a_failure(tmp_path):
    verdict = 'if (stalls == 0) $display("TEST PASSED"); else $display("TEST FAILED");'
    config = self_driving(tmp_path, verilog_bench("", verdict))
    assert edits(minimize(config)) == {"BURST_DEPTH": BURST_DEPTH}
    report = minimize(config, "--set", "bench.fail=PASSED", code=1)
    assert "TEST PASSED" in findings(report, "bench_failed")[0]["message"]


@pytest.mark.once
def test_under_our_harness_random_words_are_left_to_the_bench(tmp_path):
    bench = verilog_bench("", "assert (sent == got);").replace("sent[7:0]", "word").replace(
        "  top dut", "reg [7:0] word = 0; always @(posedge clk) word <= 8'($urandom); top dut")
    assert edits(minimize(self_driving(tmp_path, bench), "--slack", "any")) == {"BURST_DEPTH": 1}
