"""A project of Vitis HLS, from init to the next synthesis. The tests share its builds."""
import json
import shutil
import subprocess

import pytest

from hls_project import BLOCK, FIFO, RTL, SOURCE, fifo_module, synthesize
from manual import TASKS, follow
from simulate.resize.own_designs import apply
from simulation import GENERATORS, configure_source, settings, write_depths
from support import findings, refusal, rows, run, run_json

QUICK = settings("run.idle_cycles=500")
WITH_SOURCE = ["--hls-source", "firmware/kernel.cpp"]


def init(folder, *paths):
    (folder / "design.ini").write_text(run("init", *(paths or "."), cwd=folder).stdout)
    return folder


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return init(synthesize(tmp_path_factory.mktemp("project") / "build/kernel"))


def report_of(command, project, out, *options, **keywords):
    return run_json(command, "design.ini", "-o", out, *QUICK, *options, cwd=project, **keywords)


@pytest.mark.once
def test_the_manuals_example(project):
    follow(TASKS / "hls.md", project.parents[1])


def test_sim_makes_a_call_for_each_frame_and_names_the_processes(project, tmp_path):
    report = report_of("sim", project, tmp_path)
    assert {name: row["words"] for name, row in rows(report, "streams").items()} == {
        "x": 4 * BLOCK,
        "y": 4 * BLOCK,
        "ap_start": 4,
    }
    assert {name: row["capacity"] for name, row in rows(report, "fifos").items()} == {
        "feed_V_V_U": 16,
        "skip_U": 400,
        "sums_i_U": 16,
        "start_for_join_U0_U": 2,
    }
    assert rows(report, "fifos")["skip_U"]["latency_min"] >= 2
    assert sorted(rows(report, "units")) == ["join_U0+y", "summer_U0", "x+split_U0"]
    assert report["facts"]["bottleneck"] == "summer_U0"
    assert report["facts"]["frame_interval"] == 2 * BLOCK
    assert not any("start_for" in finding["subject"] for finding in report["findings"])
    assert "start_for" not in str(report["tables"]["latency_path"])


def test_the_next_synthesis_takes_the_promised_cycles(project, tmp_path):
    out = tmp_path / "out"
    report = report_of("minimize", project, out, *WITH_SOURCE)
    facts, depths = report["facts"], rows(report, "depths", "fifo")
    assert facts["verified"] and not facts["rebuilt"] and not report["findings"]
    assert facts["bits_as_written"] == (400 + 16 + 16) * 16 + 2
    # A word that enters and one that leaves need two entries, and skip must hold a block.
    assert [depths[name]["depth"] for name in ("feed_V_V_U", "sums_i_U")] == [2, 2]
    skip = depths["skip_U"]
    assert skip["depth"] in range(BLOCK, BLOCK + 4) and skip["latency"] == 2
    assert depths["start_for_join_U0_U"]["depth"] == 2
    assert facts["memory_saved"] == pytest.approx(
        1 - ((skip["depth"] + 2 + 2) * 16 + 2) / facts["bits_as_written"]
    )
    assert sorted((out / "stream_depths.tcl").read_text().splitlines()[1:]) == [
        f"set_directive_stream -depth {skip['depth']} kernel skip",
        "set_directive_stream -depth 2 kernel feed",
        "set_directive_stream -depth 2 kernel sums",
    ]
    assert json.loads((out / "fifo_depths.json").read_text())["feed"] == {
        "initial": 16,
        "optimized": 2,
    }

    copy = tmp_path / "copy"
    shutil.copytree(project / "firmware", copy / "firmware")
    apply(copy, out / "depths.patch", "git", "apply")
    assert (copy / "firmware/kernel.cpp").read_bytes().decode() == SOURCE.replace(
        "=400", f"={skip['depth']}"
    ).replace("4 * 4", "2").replace("=16 dim", "=2 dim")
    shutil.copytree(out, copy / "build/design")
    assert "\ntop = kernel\n" in run("init", ".", cwd=synthesize(copy)).stdout
    assert cycles_under_icarus(copy) == facts["cycles"] == facts["cycles_as_written"]
    for lower in {"skip": skip["depth"] - 1}, {"feed": 1}, {"sums": 1}:
        assert cycles_under_icarus(synthesize(copy, **lower)) > facts["cycles"], lower


BENCH = f"""module bench;
  logic clk = 0, rst_n = 0, started, valid;
  int cycle = 0, calls = 0, taken = 0;
  always #1 clk = !clk;
  kernel dut(.ap_clk(clk), .ap_rst_n(rst_n), .ap_start(rst_n && calls < 4), .ap_ready(started),
             .ap_continue(1'b1), .x_dout(16'd1), .x_empty_n(1'b1),
             .y_TVALID(valid), .y_TREADY(1'b1));
  always @(posedge clk) begin
    rst_n <= 1;
    if (rst_n) begin
      cycle <= cycle + 1; calls <= calls + started; taken <= taken + valid;
      if ((valid && taken == {4 * BLOCK - 1}) || cycle == 3000) begin
        $display("%0d", cycle + 1); $finish;
      end
    end
  end
endmodule
"""


def cycles_under_icarus(folder):
    """3,001 for a design that hangs."""
    rtl = folder / RTL
    (folder / "bench.sv").write_text(BENCH)
    subprocess.run(
        [
            "iverilog",
            "-g2012",
            "-s",
            "bench",
            "-o",
            folder / "bench",
            *rtl.glob("*.v"),
            folder / "bench.sv",
        ],
        check=True,
        capture_output=True,
    )
    return int(subprocess.check_output(["vvp", folder / "bench"], cwd=rtl, text=True).split()[0])


def test_streams_that_share_a_module_take_depths_of_their_own(project, tmp_path):
    depths = write_depths(tmp_path, {"feed_V_V_U": 5, "skip_U": 64})
    report = report_of("sim", project, tmp_path / "out", "--depths", depths, code=1)
    assert {name: row["capacity"] for name, row in rows(report, "fifos").items()} == {
        "feed_V_V_U": 5,
        "skip_U": 64,
        "sums_i_U": 16,
        "start_for_join_U0_U": 2,
    }
    assert findings(report, "deadlock")[0]["subject"] == "skip_U"


def test_a_stream_that_the_source_lacks_is_a_finding(project, tmp_path):
    (tmp_path / "part.cpp").write_text(
        "/*\n#pragma HLS STREAM variable=skip depth=3\n*/\n"
        "#pragma HLS STREAM variable=feed depth=16\n"
    )
    report = report_of("minimize", project, tmp_path / "out", "--hls-source", tmp_path / "part.cpp")
    assert "names skip and sums, so" in findings(report, "name_mismatch")[0]["message"]
    assert [(row["line"], row["parameter"]) for row in report["tables"]["edits"]] == [(4, "feed")]
    assert "only in stream_depths.tcl" in report["facts"]["headline"]
    assert "absent.cpp" in refusal(
        "minimize", "design.ini", "--hls-source", "absent.cpp", "-o", tmp_path / "out", cwd=project
    )


TWINS = """module {name}(input ap_clk, ap_rst, input [15:0] x_dout, input x_empty_n, y_full_n,
    output [15:0] y_din, output x_read, y_write);
  wire room, has;
  assign x_read = x_empty_n && room, y_write = has && y_full_n;
  kernel_fifo_w16_d8_S tmp_U(ap_clk, ap_rst, 1'b1, x_read, 1'b1, y_write, x_dout, y_din, room, has,
                             , );
endmodule
"""


@pytest.mark.once
def test_streams_of_one_name_get_a_directive_in_each_function(tmp_path):
    config = configure_source(
        tmp_path,
        (GENERATORS / "staged_fifo.sv").read_text()
        + FIFO.format(**fifo_module("tmp", 8, False))
        + "".join(TWINS.format(name=name) for name in ("top_left", "top_right"))
        + """module top(input ap_clk, ap_rst, input [15:0] a_dout, b_dout,
  input a_empty_n, b_empty_n, c_full_n, d_full_n, output [15:0] c_din, d_din,
  output a_read, b_read, c_write, d_write);
  top_left left_U0(ap_clk, ap_rst, a_dout, a_empty_n, c_full_n, c_din, a_read, c_write);
  top_right right_U0(ap_clk, ap_rst, b_dout, b_empty_n, d_full_n, d_din, b_read, d_write);
endmodule
""",
        "[fifo *fifo_w*_d*]\n[run]\nwords = 20\nidle_cycles = 100\n",
    )
    (tmp_path / "kernel.cpp").write_text(2 * "#pragma HLS STREAM variable=tmp depth=8\n")
    run("minimize", config, "-o", "out", "--hls-source", "kernel.cpp", cwd=tmp_path)
    assert sorted((tmp_path / "out/stream_depths.tcl").read_text().splitlines()[1:]) == [
        f"set_directive_stream -depth 2 {function} tmp" for function in ("left", "right")
    ]


@pytest.mark.once
def test_start_tokens_and_scalars_grow_only_where_they_limit_the_rate(tmp_path):
    """With room for one of either, a call cannot start before the last has ended."""
    init(synthesize(tmp_path, token_depth=1, gain=1), RTL)
    assert rows(report_of("sim", tmp_path, tmp_path / "sim"), "fifos")["skip_U"]["capacity"] == 400
    report = report_of("minimize", tmp_path, tmp_path / "out")
    depths = rows(report, "depths", "fifo")
    assert depths["start_for_join_U0_U"]["depth"] == depths["gain_c_U"]["depth"] == 2
    directives = (tmp_path / "out/stream_depths.tcl").read_text()
    assert "config_dataflow -start_fifo_depth 2\n" in directives
    assert "config_dataflow -scalar_fifo_depth 2\n" in directives and "gain" not in directives
    assert report["facts"]["cycles_as_written"] == cycles_under_icarus(tmp_path)
    assert report["facts"]["cycles"] == cycles_under_icarus(synthesize(tmp_path, gain=2))


def test_frames_that_do_not_fit_the_calls_are_explained(project, tmp_path):
    message = refusal(
        "sim", "design.ini", "-o", tmp_path, *QUICK, *settings("run.words=101"), cwd=project
    )
    assert "the 4 calls took only 400 of the 404 words of x" in message
    report = report_of("sim", project, tmp_path, *settings("run.words=99"), code=1)
    assert "A call was still waiting" in findings(report, "deadlock")[0]["message"]


def test_a_tied_start_stays_tied(project, tmp_path):
    tied = settings("ports.ap_start=1", "ports.ap_continue=1", f"run.words={BLOCK}")
    assert sorted(rows(report_of("sim", project, tmp_path, *tied), "streams")) == ["x", "y"]


def test_init_asks_which_solution(tmp_path):
    synthesize(tmp_path)
    shutil.copytree(tmp_path / "kernel_prj/solution1", tmp_path / "kernel_prj/solution2")
    assert "kernel_prj/solution1/ and kernel_prj/solution2/" in refusal(
        "init", "kernel_prj", cwd=tmp_path
    )
