"""The cached build."""
import os
import shutil

import pytest

from simulation import (
    VERBOSE,
    configure,
    configure_source,
    events,
    faulty,
    logs,
    settings,
    write_depths,
)
from support import refusal, rows, run, run_json

TOP = """`include "step.svh"
module top #(parameter int EXTRA = 0, parameter string LABEL = "none") (input clk, input rst_n,
    input [7:0] data_i, input valid_i, output ready_o, output [7:0] data_o, output valid_o,
        input ready_i);
  wire [2:0] too_narrow = data_i;
  stream_fifo #(.NAME(LABEL)) f(.clk, .rst(!rst_n), .idat(8'(`STEP + `BASE + EXTRA)),
      .ivld(valid_i), .irdy(ready_o),
      .odat(data_o), .ovld(valid_o), .ordy(ready_i));
endmodule
"""


def test_it_is_redone_exactly_when_something_changes(tmp_path):
    folder = tmp_path / "with a blank; and 'more'"
    folder.mkdir()
    config = configure_source(
        folder, TOP, "defines = BASE=0\nparameters = LABEL=f\n[run]\nwords = 1"
    )
    (folder / "step.svh").write_text("`define STEP 1\n")

    def simulate(*options, **more):
        done = run("sim", config, "--no-report", *VERBOSE, *options, "-o", folder / "out", **more)
        written = logs(folder / "out") or logs(folder / "out", "stitched_ip_rtlsim")
        return "Building" in done.stderr, events(written["f"], 0)[0][0]

    assert "not stop the build" in run("sim", config, "--no-report", "-o", folder / "out").stderr
    assert simulate() == (False, 1)
    assert simulate(
        *settings("log.fifo_log_flush=1", "gauge.f.latency=3", "run.words=9")
    ) == (False, 1)
    assert simulate("--depths", write_depths(folder, {"f": 4})) == (False, 1)
    (folder / "top.sv").touch()
    assert simulate() == (False, 1)

    before = (folder / "step.svh").stat()
    (folder / "step.svh").write_text("`define STEP 2\n")
    os.utime(folder / "step.svh", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert simulate() == (True, 2)
    assert simulate(*settings("design.parameters=LABEL=f EXTRA=8'h10")) == (True, 18)

    (folder / "top.sv").write_text(TOP.replace("+ EXTRA", "+ missing(1)"))
    message = refusal("sim", config, "-o", folder / "out")
    assert "top.sv:6:" in message and "missing" in message
    (folder / "top.sv").write_text(TOP.replace("+ EXTRA", "+ 5"))
    assert simulate() == (True, 7)

    other = tmp_path / "verilator"
    other.write_text(
        "#!/bin/sh\necho '%Error: another Verilator was asked'\nexit 1\n# not"
        f" {shutil.which('verilator')}\n"
    )
    other.chmod(0o755)
    path = {**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    assert "another Verilator was asked" in refusal("sim", config, "-o", folder / "out", env=path)


def test_a_missing_verilator_is_named(tmp_path):
    assert "verilator was not found" in refusal(
        "sim", "off", cwd=tmp_path, env={**os.environ, "PATH": str(tmp_path)}
    )


def test_a_finn_style_design_gets_our_gauge_and_a_graph_from_a_file(tmp_path):
    (tmp_path / "rtl").mkdir()
    (tmp_path / "rtl/fifo_gauge.sv").write_text("not ours, and it does not compile")
    (tmp_path / "rtl/all.f").write_text("// sources\n+incdir+.\nfifo_gauge.sv\nwrapper.v\n")
    (tmp_path / "rtl/wrapper.v").write_text(
        """
      module core(input c, r, v, output y, output [7:0] o, output w, input k);
      `ifdef FINN_SIMULATION
        fifo_gauge #(.WIDTH(8), .COUNT_WIDTH(2), .DATA_LOGFILE("/nowhere/x.log"),
            .LOG_FLUSH_CYCLES(10000)) fifo(
          .clk(c), .rst(r), .idat(8'd1), .ivld(v), .irdy(y), .odat(o), .ovld(w), .ordy(k),
              .count(), .maxcount());
      `endif
      endmodule
      module wrapper(input c, r, v, output y, output [7:0] o, output w, input k);
          core inst(c, r, v, y, o, w, k); endmodule"""
    )
    (tmp_path / "top.v").write_text(
        """
      module finn_design(input ap_clk, ap_rst_n, s_axis_0_tvalid, output s_axis_0_tready,
          output [7:0] m_axis_0_tdata,
                         output m_axis_0_tvalid, input m_axis_0_tready);
        wrapper StreamingFIFO_rtl_0(ap_clk, !ap_rst_n, s_axis_0_tvalid, s_axis_0_tready,
            m_axis_0_tdata, m_axis_0_tvalid, m_axis_0_tready);
      endmodule"""
    )
    (tmp_path / "units.csv").write_text("fifo,from,to\nStreamingFIFO_rtl_0,,reader\n")
    config = configure(
        tmp_path,
        "finn_design",
        (
            "file_lists = rtl/all.f\ngraph = units.csv\n[run]\nwords = 5\n"
            "[stream m_axis_0]\nstart = 100"
        ),
        "top.v",
    )
    done = run("sim", config, "--no-report", cwd=tmp_path)
    assert "too many for COUNT_WIDTH = 2" in done.stderr
    report = run_json("sim", config, "--no-report", cwd=tmp_path)
    assert rows(report, "fifos")["StreamingFIFO_rtl_0"]["max_occupancy"] == 20
    assert list(rows(report, "units")) == ["reader"]


@pytest.mark.once
def test_a_linkers_complaint_is_quoted(tmp_path):
    config = faulty(tmp_path, 0, "[design]\nverilator_flags = -LDFLAGS -lno_such_library")
    assert "cannot find -lno_such_library" in refusal("sim", config, "-o", tmp_path / "out")
