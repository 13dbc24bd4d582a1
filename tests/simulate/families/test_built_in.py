"""FIFOs whose depth a generator has built in: by a model, and by generating again."""
import json
import shutil
import subprocess
import sys

import pytest

from manual import TASKS, follow
from queues import instance, queue
from simulate.resize.own_designs import apply, top
from simulation import GENERATORS, settings
from support import ROOT, refusal, rows, run, run_json

QUICK = settings("run.words=60", "run.frames=1", "run.idle_cycles=100", "stream.*_out.words=60")
STROBED = """module strobed_fifo(input clk, rst, wr_en, rd_en, input [7:0] din,
    output full, empty, output reg [7:0] dout);
  reg [7:0] memory[0:7];
  reg [3:0] head, tail;
  assign full = tail == (head ^ 8), empty = tail == head;
  always @(posedge clk) begin
    if (wr_en && !full) {memory[tail[2:0]], tail} <= {din, tail + 4'd1};
    if (rd_en && !empty) {dout, head} <= {memory[head[2:0]], head + 4'd1};
    if (rst) {head, tail} <= 0;
  end
endmodule
"""
STAGED = """module staged_fifo #(parameter WORDS = 11) (input clk, rst, input [7:0] idat,
    input ivld, output irdy, output reg [7:0] odat, output reg ovld, input ordy);
  reg [7:0] memory[0:WORDS-1];
  reg [3:0] head, tail, held;
  wire put = ivld && irdy, get = held != 0 && (ordy || !ovld);
  assign irdy = held != WORDS;
  always @(posedge clk) begin
    if (put) memory[tail] <= idat;
    if (put) tail <= (tail + 1) % WORDS;
    if (get) odat <= memory[head];
    if (get) head <= (head + 1) % WORDS;
    held <= held + put - get;
    ovld <= get || ovld && !ordy;
    if (rst) {head, tail, held, ovld} <= 0;
  end
endmodule
"""
LANES = """
  wire full, empty, read = !empty && (!strobed_out_valid || strobed_out_ready);
  reg was_read;
  assign strobed_in_ready = !full, strobed_out_valid = was_read;
  always @(posedge clk) was_read <= !rst && (read || was_read && !strobed_out_ready);
  strobed_fifo strobed(clk, rst, strobed_in_valid && !full, read, strobed_in_data, full, empty,
                       strobed_out_data);
  staged_fifo staged(clk, rst, staged_in_data, staged_in_valid, staged_in_ready,
                     staged_out_data, staged_out_valid, staged_out_ready);
"""


def through_yosys(folder):
    """It leaves no parameter."""
    (folder / "staged.in").write_text(STAGED)
    script = "read_verilog staged.in; proc; opt; write_verilog -noattr staged.v"
    subprocess.run(["yosys", "-qq", "-p", script], cwd=folder, check=True)


@pytest.mark.once
def test_a_table_of_depths_from_measured_models(tmp_path):
    through_yosys(tmp_path)
    (tmp_path / "top.sv").write_text(
        queue("Queue9_Beat", 9)
        + queue("Queue5_Beat", 5, flow=1)
        + queue("Queue4_Beat", 4, pipe=1)
        + queue("Queue7_Beat", 7)
        + STROBED
        + top(
            ["late", "prompt", "flowing", "piped", "counted", "strobed", "staged"],
            instance("Queue9_Beat", "late")
            + instance("Queue9_Beat", "prompt")
            + instance("Queue5_Beat", "flowing")
            + instance("Queue4_Beat", "piped")
            + instance("Queue7_Beat", "counted", "level")
            + LANES,
        ).replace("clk, rst,", "clk, rst, output [7:0] level,", 1)
    )
    (tmp_path / "design.ini").write_text(run("init", ".", cwd=tmp_path).stdout)
    late = settings("stream.late_in.stallable=false", "stream.late_out.start=6", "run.stress=false")
    few = settings("stream.late_in.words=6", "stream.late_out.words=6")
    report = run_json("minimize", "design.ini", "-o", "out", *QUICK, *late, *few, cwd=tmp_path)
    facts = report["facts"]
    assert facts["verified"] and not facts["rebuilt"] and "edits" not in report["tables"]
    assert "Queue7_Beat, since in counted the design reads an output" in facts["notes"]
    assert {
        name: (row["depth_as_written"], row["depth"], row["latency"])
        for name, row in rows(report, "depths", "fifo").items()
    } == {
        "late": (9, 7, 1),  # Six words wait, and on more frames a seventh comes as one leaves.
        "prompt": (9, 2, 1),
        "flowing": (5, 1, 1),
        "piped": (4, 1, 1),
        "strobed": (8, 2, 1),
        "staged": (12, 3, 2),
    }


SHORTCUTS = """module bench;
  bit clk, rst = 1, ivld, ordy;
  bit [7:0] idat;
  wire irdy, ovld, ready, valid, gauge_ivld, gauge_irdy, gauge_ovld, gauge_ordy;
  wire [7:0] odat, word, gauge_idat, gauge_odat;
  int words;
  queue written(clk, rst, ivld, ordy, ready, valid, idat[7:4], idat[3:0], word[3:0], word[7:4], );
  fifo_shortcuts #(8, {flow}, {pipe}) shortcuts(.*);
  stream_fifo #(8, {depth}) gauge(clk, rst, gauge_idat, gauge_ivld, gauge_irdy,
                                  gauge_odat, gauge_ovld, gauge_ordy);
  initial begin
    for (int cycle = 0; cycle < 1000; cycle++) begin
      #1 if (!rst && (ready !== irdy || valid !== ovld || valid && word !== odat)) $fatal;
      words += !rst && valid && ordy;
      clk = 1;
      #1 {{clk, rst, idat}} = {{2'b00, 8'($urandom)}};
      ivld = $urandom % 8 < 1 + cycle / 40 % 8;
      ordy = $urandom % 3 != 0;
    end
    $display("%0d", words);
  end
endmodule
"""


@pytest.mark.once
@pytest.mark.parametrize("depth", [1, 2, 3])
@pytest.mark.parametrize("flow, pipe", [(1, 0), (0, 1), (1, 1)])
def test_a_bypass_and_a_refill_agree_in_every_cycle(tmp_path, depth, flow, pipe):
    (tmp_path / "bench.sv").write_text(
        queue("queue", depth, flow, pipe) + SHORTCUTS.format(depth=depth, flow=flow, pipe=pipe)
    )
    ours = [ROOT / "rtl/models/fifo_shortcuts.sv", ROOT / "rtl/stream_fifo.sv"]
    subprocess.check_call(["iverilog", "-g2012", "-o", "bench", "bench.sv", *ours], cwd=tmp_path)
    assert int(subprocess.check_output(["vvp", "bench"], cwd=tmp_path)) > 300


@pytest.fixture
def generated(tmp_path):
    shutil.copy(GENERATORS / "queues.py", tmp_path)
    subprocess.run([sys.executable, "queues.py"], cwd=tmp_path, check=True)
    (tmp_path / "design.ini").write_text(
        run("init", "rtl", cwd=tmp_path).stdout + (GENERATORS / "queues.ini").read_text()
    )
    return tmp_path


@pytest.mark.once
def test_a_patch_of_the_generator_whose_module_changes_its_name(tmp_path):
    follow(TASKS / "generated-fifos.md", tmp_path)
    generated = tmp_path / "build/generators"
    report = json.loads((generated / "build/design/report.json").read_text())
    [edit] = report["tables"]["edits"]
    assert (edit["file"], edit["old"], edit["new"]) == ("queues.py", 24, 3)
    assert edit["reason"] == "is illegal at 2" and "generate again" in report["facts"]["headline"]
    assert report["facts"]["verified"] and report["facts"]["rebuilt"]
    assert sorted(path.name for path in generated.glob("rtl/*")) == ["Queue24_Beat.sv", "top.sv"]

    apply(generated, generated / "build/design/depths.patch", "patch", "-p1")
    assert "builds other hardware than the sources" in refusal("sim", "design.ini", cwd=generated)
    for command, message in ("true", "writes none of"), ("echo oh; exit 3", "exits with 3: oh"):
        given = settings(f"design.generate={command}")
        assert message in refusal("sim", "design.ini", *given, cwd=generated)


@pytest.mark.once
def test_a_generator_that_reaches_out_of_its_copy_is_stopped_before_any_edit(
    generated, tmp_path_factory
):
    outside = tmp_path_factory.mktemp("outside") / "rtl"
    shutil.move(generated / "rtl", outside)
    (generated / "rtl").symlink_to(outside)
    before = {path: path.read_text() for path in outside.iterdir()}
    assert f"your own {outside}/" in refusal("minimize", "design.ini", cwd=generated)
    assert {path: path.read_text() for path in outside.iterdir()} == before


def test_init_names_a_module_as_yosys_derives_it(tmp_path):
    name = "$paramod\\staged_fifo\\WORDS=s32'1011"
    (tmp_path / "top.sv").write_text(STAGED.replace("staged_fifo", f"\\{name} ") + top("a", f"""
      \\{name} queue(clk, rst, a_in_data, a_in_valid, a_in_ready, a_out_data, a_out_valid,
        a_out_ready);"""))
    (tmp_path / "design.ini").write_text(run("init", "top.sv", cwd=tmp_path).stdout)
    report = run_json("sim", "design.ini", *QUICK, cwd=tmp_path)
    assert rows(report, "fifos")["queue"]["words_out"] == 60
