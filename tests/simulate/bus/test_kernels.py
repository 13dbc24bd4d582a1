"""A kernel with Vitis's register map and bus adapter, from `init` to its depths."""
import re

import pytest

from simulate.minimize.test_stress import left
from simulate.resize.own_designs import new_values
from simulation import DESIGNS, VERBOSE, configure_source, settings
from support import findings, refusal, rows, run, run_json

pytestmark = pytest.mark.once

REGISTERS = """
module copy_control_s_axi(input ACLK, ARESET, AWVALID, WVALID, BREADY, ARVALID, RREADY,
  input [5:0] AWADDR, ARADDR, input [31:0] WDATA, output AWREADY, WREADY, ARREADY,
  output reg BVALID, RVALID, output reg [31:0] RDATA,
  output reg [63:0] from_r, to_r, output reg [31:0] n, input [31:0] total,
  output ap_start, ap_continue, input ap_done);
  localparam ADDR_AP_CTRL = 6'h00, ADDR_FROM_R_DATA_0 = 6'h10, ADDR_FROM_R_DATA_1 = 6'h14,
    ADDR_TO_R_DATA_0 = 6'h1c, ADDR_TO_R_DATA_1 = 6'h20, ADDR_N_DATA_0 = 6'h28,
    ADDR_TOTAL_DATA_0 = 6'h30;
  reg has_address; reg [5:0] address;
  wire writes = WVALID && WREADY, controls = writes && address == ADDR_AP_CTRL;
  assign AWREADY = !has_address && !BVALID, WREADY = has_address, ARREADY = !RVALID;
  assign ap_start = controls && WDATA[0], ap_continue = controls && WDATA[4];
  always @(posedge ACLK) begin
    if (AWREADY) address <= AWADDR;
    has_address <= !ARESET && (has_address ? !WVALID : AWVALID && AWREADY);
    BVALID <= !ARESET && (writes || BVALID && !BREADY);
    RVALID <= !ARESET && (RVALID ? !RREADY : ARVALID);
    if (!RVALID) RDATA <= ARADDR == ADDR_TOTAL_DATA_0 ? total : {30'd0, ap_done, 1'b0};
    if (writes) case (address)
      ADDR_FROM_R_DATA_0: from_r[31:0] <= WDATA;
      ADDR_FROM_R_DATA_1: from_r[63:32] <= WDATA;
      ADDR_TO_R_DATA_0: to_r[31:0] <= WDATA;
      ADDR_TO_R_DATA_1: to_r[63:32] <= WDATA;
      ADDR_N_DATA_0: n <= WDATA;
      default: ;
    endcase
  end
endmodule"""

ADAPTER = """
module copy_gmem_m_axi(input clk, rst, s_valid, m_ready, input [7:0] s_data,
  output s_ready, m_valid, output [7:0] m_data);
  copy_gmem_m_axi_fifo #(.DEPTH(32)) words(.clk, .rst, .s_valid, .s_ready, .s_data, .m_valid,
    .m_ready, .m_data);
endmodule"""

# It writes nothing until it has all n words.
KERNEL = """
module copy(input ap_clk, ap_rst_n,
  input s_axi_control_AWVALID, s_axi_control_WVALID, s_axi_control_BREADY, s_axi_control_ARVALID,
  s_axi_control_RREADY, input [5:0] s_axi_control_AWADDR, s_axi_control_ARADDR,
  input [31:0] s_axi_control_WDATA, output s_axi_control_AWREADY, s_axi_control_WREADY,
  s_axi_control_ARREADY, s_axi_control_BVALID, s_axi_control_RVALID,
  output [31:0] s_axi_control_RDATA,
  output m_axi_gmem_ARVALID, m_axi_gmem_RREADY, m_axi_gmem_AWVALID, m_axi_gmem_WVALID,
  m_axi_gmem_BREADY, output [63:0] m_axi_gmem_ARADDR, m_axi_gmem_AWADDR,
  output [7:0] m_axi_gmem_WDATA, input m_axi_gmem_ARREADY, m_axi_gmem_RVALID, m_axi_gmem_AWREADY,
  m_axi_gmem_WREADY, m_axi_gmem_BVALID, input [7:0] m_axi_gmem_RDATA);
  wire clk = ap_clk, rst = !ap_rst_n;
  wire [63:0] from_r, to_r; wire [31:0] n; wire start, proceed;
  int asked, held, placed, sent, answered; reg is_running;
  copy_control_s_axi control(clk, rst, s_axi_control_AWVALID, s_axi_control_WVALID,
    s_axi_control_BREADY, s_axi_control_ARVALID, s_axi_control_RREADY, s_axi_control_AWADDR,
    s_axi_control_ARADDR, s_axi_control_WDATA, s_axi_control_AWREADY, s_axi_control_WREADY,
    s_axi_control_ARREADY, s_axi_control_BVALID, s_axi_control_RVALID, s_axi_control_RDATA,
    from_r, to_r, n, answered, start, proceed, is_running && answered == n);
  wire [7:0] read, kept; wire has_read, takes_read, has_kept, takes_kept, is_whole = held == n;
  copy_gmem_m_axi gmem(.clk, .rst, .s_valid(m_axi_gmem_RVALID), .s_ready(m_axi_gmem_RREADY),
    .s_data(m_axi_gmem_RDATA), .m_valid(has_read), .m_ready(takes_read), .m_data(read));
  own_fifo #(.DEPTH(1024)) whole(.clk, .rst, .s_valid(has_read), .s_ready(takes_read),
    .s_data(read), .m_valid(has_kept), .m_ready(takes_kept && is_whole), .m_data(kept));
  own_fifo #(.DEPTH(3)) spare(.clk, .rst, .s_valid(has_kept && is_whole), .s_ready(takes_kept),
    .s_data(kept), .m_valid(m_axi_gmem_WVALID), .m_ready(m_axi_gmem_WREADY),
    .m_data(m_axi_gmem_WDATA));
  assign m_axi_gmem_ARVALID = is_running && asked < n, m_axi_gmem_ARADDR = from_r + 64'(asked);
  assign m_axi_gmem_AWVALID = is_running && is_whole && placed < n, m_axi_gmem_BREADY = 1;
  assign m_axi_gmem_AWADDR = to_r + 64'(n) - 64'(placed);
  always @(posedge clk) begin
    asked <= asked + int'(m_axi_gmem_ARVALID && m_axi_gmem_ARREADY);
    held <= held + int'(has_read && takes_read);
    placed <= placed + int'(m_axi_gmem_AWVALID && m_axi_gmem_AWREADY);
    answered <= answered + int'(m_axi_gmem_BVALID);
    if (start) is_running <= 1;
    if (rst || proceed) {is_running, asked, held, placed, answered} <= 0;
  end
endmodule"""


@pytest.fixture
def folder(tmp_path):
    fifo = (DESIGNS / "own_fifo.sv").read_text()
    (tmp_path / "rtl").mkdir()
    for name, text in [("copy_control_s_axi", REGISTERS), ("copy", KERNEL), ("own_fifo", fifo),
                       ("copy_gmem_m_axi", ADAPTER + fifo.replace("own_", "copy_gmem_m_axi_"))]:
        (tmp_path / "rtl" / f"{name}.sv").write_text(text + "\n")
    made = run("init", "rtl", cwd=tmp_path)
    assert "Guessed the value of n" in made.stderr
    (tmp_path / "design.ini").write_text(made.stdout)
    return tmp_path


def test_init_writes_the_script_from_the_register_map(folder):
    script = folder / "copy_s_axi_control.txt"
    assert [line.split("#")[0].split() for line in script.read_text().splitlines()
            if not line.startswith("#")] == [step.split() for step in [
                "write 0x10 0x08000000", "write 0x14 0", "write 0x1c 0x10000000", "write 0x20 0",
                "write 0x28 256 guess", "write 0x00 0x1", "poll 0x00 0x2 0x2", "write 0x00 0x10"]]
    text = (folder / "design.ini").read_text()
    assert re.findall(r"^\[(?:memory|registers|fifo) (\w+)", text, re.M) == [
        "m_axi_gmem", "s_axi_control", "own_fifo"]
    script.write_text("write 0 1\n")
    assert "Kept copy_s_axi_control.txt" in run("init", "rtl", cwd=folder).stderr
    assert script.read_text() == "write 0 1\n"


def test_a_guess_decides_no_depth_and_a_stated_value_does(folder):
    options = settings("memory.m_axi_gmem.latency=5", "run.frames=2",
                       "fifo.copy_gmem_m_axi_fifo.resize=true")
    report = run_json("minimize", "design.ini", *options, cwd=folder)
    assert "copy_s_axi_control.txt:8" in left(report)["whole"]
    assert "bus adapter" in left(report)["gmem.words"]
    assert new_values(report) == {} and report["facts"]["verified"]
    assert rows(report, "buses")["m_axi_gmem"]["bytes"] == 2 * 2 * 256

    script = folder / "copy_s_axi_control.txt"
    script.write_text(script.read_text().replace("256 guess", "2000 guess"))
    report = run_json("sim", "design.ini", *options, "--set", "run.idle_cycles=500", cwd=folder,
                      code=1)
    assert "fails with the value at copy_s_axi_control.txt:8" in report["facts"]["headline"]

    script.write_text(script.read_text().replace("2000 guess", "40"))
    report = run_json("minimize", "design.ini", *options, cwd=folder)
    assert new_values(report) == {"whole": 40, "spare": 2} and report["facts"]["verified"]


WRITER = """
module top(input clk, rst, in_valid, output in_ready, input [7:0] in_data, input mixes,
  output m_awvalid, m_wvalid, m_bready, input m_awready, m_wready, m_bvalid,
  output [15:0] m_awaddr, output [7:0] m_wdata);
  int placed, taken, sent; wire [7:0] word;
  fifo_gauge #(.WIDTH(8)) words(.clk, .rst, .ivld(in_valid), .irdy(in_ready), .idat(in_data),
    .ovld(m_wvalid), .ordy(m_wready), .odat(word));
  assign m_awvalid = placed < taken, m_awaddr = 16'h100 + 16'(placed), m_bready = 1;
  assign m_wdata = word + 8'(mixes && sent == 5 && taken > 6);
  always @(posedge clk) begin
    taken <= rst ? 0 : taken + int'(in_valid && in_ready);
    sent <= rst ? 0 : sent + int'(m_wvalid && m_wready);
    placed <= rst ? 0 : placed + int'(m_awvalid && m_awready);
  end
endmodule"""


def test_init_gives_a_length_that_is_a_port_a_guess_above_0(tmp_path):
    (tmp_path / "top.sv").write_text(
        WRITER.replace("input clk, rst,", "input [31:0] n, mode, input ap_clk, rst,")
        .replace("  int placed", "  wire clk = ap_clk; int placed"))
    assert re.findall(r"^(n|mode) = (\w+) guess", run("init", "top.sv", cwd=tmp_path).stdout,
                      re.M) == [("n", "0x100"), ("mode", "0")]


LOOK_UP = """
module top(input clk, fast, rst, in_valid, out_ready, input [7:0] in_data,
  output in_ready, out_valid, output [7:0] out_data, output m_arvalid, m_rready,
  input m_arready, m_rvalid, output [7:0] m_araddr, input [7:0] m_rdata);
  logic has, waits;
  fifo_gauge keys(.clk, .rst, .ivld(in_valid), .irdy(in_ready), .idat(in_data), .ovld(has),
    .ordy(m_rvalid && m_rready), .odat(m_araddr));
  fifo_gauge found(.clk, .rst, .ivld(m_rvalid && has), .irdy(m_rready), .idat(m_rdata ^ m_araddr),
    .ovld(out_valid), .ordy(out_ready), .odat(out_data));
  assign m_arvalid = has && !waits;
  always @(posedge clk) waits <= !rst && (waits ? !(m_rvalid && m_rready) : m_arvalid && m_arready);
endmodule"""


def test_a_unit_that_waits_for_memory_is_not_told_to_be_faster(tmp_path):
    """Each of 80 words takes the latency and a cycle. Each FIFO adds one more to the run."""
    config = configure_source(tmp_path, LOOK_UP, "[run]\nwords = 20\nidle_cycles = 200\n"
                              "[clock fast]\nmultiple = 3\n[memory m]\nlatency = 30")
    assert "on clk, and not on fast" in refusal("sim", config, *settings("memory.m.clock=fast"),
                                                cwd=tmp_path)
    [finding] = findings(run_json("sim", config, *VERBOSE, cwd=tmp_path), "bottleneck")
    assert f"takes {80 * 31 + 2:,} cycles, and {80 * 2 + 2} at a latency of 1" in finding["message"]
    assert "faster" not in finding["message"]


def test_what_is_written_to_memory_is_output(tmp_path):
    """Its sixth byte changes if the input has run ahead, as it does behind a deep FIFO."""
    (tmp_path / "top.sv").write_text(WRITER)
    (tmp_path / "design.ini").write_text(
        "[design]\ntop = top\nsources = top.sv\n[run]\nwords = 20\nidle_cycles = 200\n"
        "[ports]\nmixes = 0\n[memory m]\nlatency = 3\n[gauge words]\ndepth = 1\n")
    report = run_json("sim", tmp_path / "design.ini", cwd=tmp_path)
    assert report["facts"]["cycles"] == 80 + 1 and not findings(report, "data_mismatch")
    report = run_json("sim", tmp_path / "design.ini", *settings(
        "ports.mixes=1", "gauge.words.latency=2", "stream.in.pattern=count"), cwd=tmp_path, code=1)
    [finding] = findings(report, "data_mismatch")
    assert "left 0x05 in memory at 0x105, where the unbounded run left 0x06" in finding["message"]
