"""Probes and waveforms under the user's own bench: for `sim`, and to guide `minimize`."""
import pytest

from support import findings, refusal, rows, run_json

FIFO = """`default_nettype none
module fifo #(parameter DEPTH = 4) (
  input wire clk, input wire rst,
  input wire [7:0] s_data, input wire s_valid, output wire s_ready,
  output wire [7:0] m_data, output wire m_valid, input wire m_ready);
  reg [7:0] memory [0:DEPTH-1];
  integer head, level;
  wire push = s_valid && s_ready, pop = m_valid && m_ready;
  assign s_ready = level != DEPTH;
  assign m_valid = level != 0;
  assign m_data = memory[head];
  always @(posedge clk or posedge rst)
    if (rst) begin head <= 0; level <= 0; end
    else begin
      if (pop) head <= (head + 1) % DEPTH;
      if (push != pop) level <= push ? level + 1 : level - 1;
    end
  always @(posedge clk) if (push) memory[(head + level) % DEPTH] <= s_data;
endmodule
"""
TOP = """module top #(parameter DEPTH = 32) (
  input wire clk, input wire rst,
  input wire [7:0] s_data, input wire s_valid, output wire s_ready,
  output wire [7:0] m_data, output wire m_valid, input wire m_ready);
  fifo #(.DEPTH(DEPTH)) queue (clk, rst, s_data, s_valid, s_ready, m_data, m_valid, m_ready);
endmodule
"""
# Sends a word in each cycle, and takes none before cycle WAIT. Its time is that of the source.
BENCH = """`timescale 1ns/1ps
module tb;
  parameter WAIT = 9, WORDS = 20, ROUNDS = 1;
  reg clk = 0, rst = 1;
  reg [7:0] sent = 0, got = 0;
  integer cycle = 0, busy = 0, round = 1;
  wire [7:0] data;
  wire valid, ready;
  wire sends = !rst && sent < WORDS, takes = cycle >= WAIT;
  top dut (clk, rst, sent, sends, ready, data, valid, takes);
  always #5 clk = !clk;
  always @(posedge clk)
    if (rst) begin rst <= 0; cycle <= 0; sent <= 0; got <= 0; end
    else begin
      cycle <= cycle + 1;
      if (sends) busy <= busy + 1;
      if (sends && ready) sent <= sent + 1;
      if (valid && takes) got <= got + 1;
      if (valid && takes && data !== got) $display("ERROR: wrong word");
    end
  always @(negedge clk)
    if (!rst && got == WORDS && round < ROUNDS) begin round <= round + 1; rst <= 1; end
    else if (!rst && got == WORDS) begin $display("took %0d cycles", busy); $finish; end
endmodule
"""
WAIT, WORDS = 9, 20
ICARUS = "iverilog -g2001 -o tb.vvp tb.v top.v fifo.v && vvp tb.vvp"
DESIGN = "[design]\ntop = top\nsources = top.v\nsources = fifo.v\n[fifo fifo]\n"


def project(folder, command=ICARUS, bench=BENCH, fifo=FIFO, extra="", design=DESIGN):
    for name, text in {"fifo.v": fifo, "top.v": TOP, "tb.v": bench, "run.sh": command}.items():
        (folder / name).write_text(text)
    (folder / "design.ini").write_text(
        f"[bench]\ncommand = sh run.sh\ntime = took ([0-9]+) cycles\ntime_limit = 60\n"
        f"{extra}\n{design}")
    return folder / "design.ini", "-o", folder / "out"


def figures(fifo):
    return fifo["words_in"], fifo["max_occupancy"], fifo["latency_max"], fifo["stall_cycles"]


# The first word is on offer from cycle 1, and each leaves WAIT cycles after it came.
EXPECTED = (WORDS, WAIT, WAIT, WAIT - 1)


def test_probes_give_the_figures_and_leave_the_tree_alone(tmp_path):
    folder = tmp_path / "a 100%d folder"
    folder.mkdir()
    report = run_json("sim", *project(folder))
    assert figures(rows(report, "fifos")["queue"]) == EXPECTED
    assert (folder / "out" / "report.html").exists()
    assert (folder / "fifo.v").read_text() == FIFO
    assert sorted(path.name for path in folder.iterdir()) == [
        "design.ini", "fifo.v", "out", "run.sh", "tb.v", "top.v"]


def test_probes_pass_verilators_lint(tmp_path):
    lint = "verilator --lint-only -Wall top.v fifo.v && "
    assert "queue" in rows(run_json("sim", *project(tmp_path, lint + ICARUS)), "fifos")


def test_words_add_up_over_resets(tmp_path):
    report = run_json("sim", *project(tmp_path, bench=BENCH.replace("ROUNDS = 1", "ROUNDS = 3")))
    assert figures(rows(report, "fifos")["queue"]) == (3 * WORDS, WAIT, WAIT, 3 * (WAIT - 1))


def test_simulations_that_run_at_once_stay_apart(tmp_path):
    command = "".join(f"iverilog -Ptb.WAIT={wait} -o {wait}.vvp tb.v top.v fifo.v\n"
                      for wait in (3, 12)) + "vvp 3.vvp & vvp 12.vvp; wait"
    report = run_json("sim", *project(tmp_path, command))
    assert sorted(map(figures, report["tables"]["fifos"])) == [
        (WORDS, 3, 3, 2), (WORDS, 12, 12, 11)]


def test_a_coarse_time_format_changes_nothing(tmp_path):
    bench = BENCH.replace("always #5", 'initial $timeformat(-3, 0, " ms", 9); always #5')
    assert figures(rows(run_json("sim", *project(tmp_path, bench=bench)), "fifos")["queue"]) \
        == EXPECTED


def test_a_bench_that_fails_still_has_its_report(tmp_path):
    report = run_json("sim", *project(tmp_path, ICARUS + "; exit 3"), code=1)
    assert "exited with 3" in findings(report, "bench_failed")[0]["message"]
    assert figures(rows(report, "fifos")["queue"]) == EXPECTED


def test_an_unknown_handshake_gives_no_figure(tmp_path):
    bench = BENCH.replace("takes = cycle >= WAIT", "takes = cycle == 3 ? 1'bx : cycle >= WAIT")
    bench = bench.replace("!rst && got == WORDS", "cycle == 8")
    assert "x or z on a handshake" in refusal("sim", *project(tmp_path, bench=bench))


def test_what_sim_cannot_do_is_refused(tmp_path):
    assert "--depths sets gauges" in refusal("sim", *project(tmp_path), "--depths", "any.csv")
    assert "'waveform' in [bench]" in refusal("sim", *project(tmp_path, design=""))
    assert "wrote no gone.vcd" in refusal("sim", *project(tmp_path, extra="waveform = gone.vcd"))


def test_a_module_outside_the_root_gets_no_probe(tmp_path):
    (tmp_path / "tree").mkdir()
    (tmp_path / "fifo.v").write_text(FIFO)
    arguments = project(tmp_path / "tree", ICARUS.replace("fifo.v", str(tmp_path / "fifo.v")),
                        design=DESIGN.replace("fifo.v", "../fifo.v"))
    assert "not in the copy of the tree" in refusal("sim", *arguments)
    assert (tmp_path / "fifo.v").read_text() == FIFO


def test_a_waveform_comes_before_probes(tmp_path):
    bench = BENCH.replace("always #5", 'initial begin $dumpfile("w.vcd"); $dumpvars; end always #5')
    report = run_json("sim", *project(tmp_path, "grep flowgauge fifo.v || " + ICARUS, bench,
                                      extra="waveform = w.vcd"))
    assert figures(rows(report, "fifos")["queue"]) == EXPECTED


VHDL = """library ieee; use ieee.std_logic_1164.all;
entity fifo is
  port (clk, rst, s_valid, m_ready : in std_logic; s_ready, m_valid : out std_logic);
end;
architecture rtl of fifo is
  signal level : natural := 0;
begin
  s_ready <= '1';
  m_valid <= '1' when level > 0 else '0';
  level <= level + boolean'pos(s_valid = '1') - boolean'pos(level > 0 and m_ready = '1')
    when rising_edge(clk);
end;
library ieee; use ieee.std_logic_1164.all;
entity tb is end;
architecture sim of tb is
  signal clk, rst, sends, takes : std_logic := '0';
  signal cycle : integer := -2;
begin
  clk <= not clk after 5 ns when cycle < 40;
  cycle <= cycle + 1 when rising_edge(clk);
  rst <= '1' when cycle < 0 else '0';
  sends <= '1' when cycle >= 0 and cycle < 20 else '0';
  takes <= '1' when cycle >= 9 else '0';
  queue : entity work.fifo port map (clk, rst, sends, takes, open, open);
end;
"""


def test_vhdl_is_seen_through_its_waveform(tmp_path):
    (tmp_path / "tb.vhd").write_text(VHDL)
    command = "ghdl -a --std=08 tb.vhd && ghdl -r --std=08 tb --vcd=w.vcd && echo took 1 cycles"
    report = run_json("sim", *project(tmp_path, command, extra="waveform = w.vcd", design=""))
    assert figures(rows(report, "fifos")["queue"]) == EXPECTED


def depth_of(report):
    return report["tables"]["edits"][0]["new"]


def test_the_peak_guides_the_search(tmp_path):
    report = run_json("minimize", *project(tmp_path), "-j1")
    assert depth_of(report) == WAIT + 1  # It takes no word while full, even as one leaves.
    assert len((tmp_path / "out" / "trials.csv").read_text().splitlines()[1:]) <= 5


def test_a_bench_that_refuses_probes_runs_without(tmp_path):
    arguments = project(tmp_path, "! grep -q fopen fifo.v && " + ICARUS)
    assert "fails with probes" in refusal("sim", *arguments)
    report = run_json("minimize", *arguments)
    assert depth_of(report) == WAIT + 1
    assert "fails with probes" in report["facts"]["notes"]


def test_a_fifo_that_no_word_passed_stays(tmp_path):
    bench = BENCH.replace("WORDS = 20", "WORDS = 0").replace("!rst && got == WORDS", "cycle == 9")
    report = run_json("minimize", *project(tmp_path, bench=bench))
    assert not report["tables"].get("edits")
    assert "No word passed through queue" in str(report["findings"])


@pytest.mark.parametrize("own", [16, 32])
def test_a_depth_that_the_bench_overrides_is_refused(tmp_path, own):
    bench = BENCH.replace("top dut", f"top #(.DEPTH({own})) dut")
    message = " ".join(refusal("minimize", *project(tmp_path, bench=bench)).split())
    assert "the edits do not reach the simulation: DEPTH at " in message
    assert f"simulated it with {own}." in message and "'file' and 'match'" in message


def test_the_number_in_the_bench_can_be_sized_instead(tmp_path):
    bench = BENCH.replace("top dut", "top #(.DEPTH(16)) dut")
    design = DESIGN + "[parameter OWN]\nfile = tb.v\nmatch = DEPTH.([0-9]+)\n"
    design = design.replace("top = top", "top = top\nparameters = DEPTH=16")
    report = run_json("minimize", *project(tmp_path, bench=bench, design=design))
    assert depth_of(report) == WAIT + 1
