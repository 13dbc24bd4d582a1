// Sends each frame through one physical G, PASSES times, as a FINNLoop does.
//
//   --> loop_entry --> G --> loop_exit -->
//           ^-----feedback-------'
module frame_loop
  import example_pkg::*;
#(
  parameter int BLOCK  = 32,
  parameter int PASSES = 3
) (
  input  logic  clk,
  input  logic  rst,
  input  word_t idat,
  input  logic  ivld,
  output logic  irdy,
  output word_t odat,
  output logic  ovld,
  input  logic  ordy
);
  word_t body_in, back;
  logic body_in_vld, body_in_rdy, body_out_vld, body_out_rdy, back_vld, feedback_rdy;
  int entry_pass, exit_pass;

  wire is_new = entry_pass == 0;
  wire is_done = exit_pass == PASSES - 1;

  assign body_in = is_new ? idat : back;
  assign body_in_vld = is_new ? ivld : back_vld;
  assign irdy = is_new && body_in_rdy;
  assign ovld = is_done && body_out_vld;
  assign body_out_rdy = is_done ? ordy : feedback_rdy;

  always_ff @(posedge clk) begin
    if (rst) begin
      entry_pass <= 0;
      exit_pass <= 0;
    end else begin
      if (body_in_vld && body_in_rdy && body_in.last) entry_pass <= (entry_pass + 1) % PASSES;
      if (body_out_vld && body_out_rdy && odat.last) exit_pass <= (exit_pass + 1) % PASSES;
    end
  end

  residual_graph #(
    .BLOCK(BLOCK), .PRODUCER("loop_entry"), .CONSUMER("loop_exit"),
    .FEED("FINNLoop_0_StreamingFIFO_rtl_0"), .SCALED("FINNLoop_0_StreamingFIFO_rtl_1"),
    .BRANCH("FINNLoop_0_StreamingFIFO_rtl_2"), .SKIP("FINNLoop_0_StreamingFIFO_rtl_3"),
    .CENTRED("FINNLoop_0_StreamingFIFO_rtl_4"), .RESULT("FINNLoop_0_StreamingFIFO_rtl_5")
  ) body (
    .clk, .rst, .idat(body_in), .ivld(body_in_vld), .irdy(body_in_rdy),
    .odat, .ovld(body_out_vld), .ordy(body_out_rdy));

  example_fifo #(
    .NAME("FINNLoop_0_StreamingFIFO_rtl_6"), .FROM("loop_exit"), .TO("loop_entry")
  ) feedback (
    .clk, .rst, .idat(odat), .ivld(body_out_vld && !is_done), .irdy(feedback_rdy),
    .odat(back), .ovld(back_vld), .ordy(body_in_rdy && !is_new));
endmodule
