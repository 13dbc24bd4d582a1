// A -> G -> G -> G -> B, with one physical G, and FINN's names for ports and FIFOs.
module looped
  import example_pkg::*;
#(
  parameter int BLOCK  = 32,
  parameter int PASSES = 3
) (
  input  logic        ap_clk,
  input  logic        ap_rst_n,
  input  logic [31:0] in0_V_TDATA,
  input  logic        in0_V_TLAST,
  input  logic        in0_V_TVALID,
  output logic        in0_V_TREADY,
  output logic [31:0] out0_V_TDATA,
  output logic        out0_V_TLAST,
  output logic        out0_V_TVALID,
  input  logic        out0_V_TREADY
);
  wire clk = ap_clk;
  wire rst = !ap_rst_n;

  word_t a_in, a_out, loop_in, loop_out, b_in, b_out;
  logic a_in_vld, a_in_rdy, a_out_vld, a_out_rdy;
  logic loop_in_vld, loop_in_rdy, loop_out_vld, loop_out_rdy;
  logic b_in_vld, b_in_rdy, b_out_vld, b_out_rdy;

  example_fifo #(.NAME("StreamingFIFO_rtl_0"), .TO("A")) StreamingFIFO_rtl_0 (
    .clk, .rst, .idat({in0_V_TLAST, in0_V_TDATA}), .ivld(in0_V_TVALID), .irdy(in0_V_TREADY),
    .odat(a_in), .ovld(a_in_vld), .ordy(a_in_rdy));

  affine_unit #(.FACTOR(5), .OFFSET(1)) A (
    .clk, .rst, .idat(a_in), .ivld(a_in_vld), .irdy(a_in_rdy),
    .odat(a_out), .ovld(a_out_vld), .ordy(a_out_rdy));

  example_fifo #(.NAME("StreamingFIFO_rtl_1"), .FROM("A"), .TO("loop_entry")) StreamingFIFO_rtl_1 (
    .clk, .rst, .idat(a_out), .ivld(a_out_vld), .irdy(a_out_rdy),
    .odat(loop_in), .ovld(loop_in_vld), .ordy(loop_in_rdy));

  frame_loop #(.BLOCK(BLOCK), .PASSES(PASSES)) FINNLoop_0 (
    .clk, .rst, .idat(loop_in), .ivld(loop_in_vld), .irdy(loop_in_rdy),
    .odat(loop_out), .ovld(loop_out_vld), .ordy(loop_out_rdy));

  example_fifo #(.NAME("StreamingFIFO_rtl_2"), .FROM("loop_exit"), .TO("B")) StreamingFIFO_rtl_2 (
    .clk, .rst, .idat(loop_out), .ivld(loop_out_vld), .irdy(loop_out_rdy),
    .odat(b_in), .ovld(b_in_vld), .ordy(b_in_rdy));

  affine_unit #(.FACTOR(9), .OFFSET(2), .CYCLES(3)) B (
    .clk, .rst, .idat(b_in), .ivld(b_in_vld), .irdy(b_in_rdy),
    .odat(b_out), .ovld(b_out_vld), .ordy(b_out_rdy));

  example_fifo #(.NAME("StreamingFIFO_rtl_3"), .FROM("B")) StreamingFIFO_rtl_3 (
    .clk, .rst, .idat(b_out), .ivld(b_out_vld), .irdy(b_out_rdy),
    .odat({out0_V_TLAST, out0_V_TDATA}), .ovld(out0_V_TVALID), .ordy(out0_V_TREADY));
endmodule
