// in -> a -> b -> c -> d -> out, where `skip` also leads from a to d. The speeds are ports, so that
// one build serves every case. The data takes the path through `skip`.
module explain_bypass (
  input  logic       clk,
  input  logic       rst,
  input  logic [7:0] interval_a,
  input  logic [7:0] interval_b,
  input  logic [7:0] interval_c,
  input  logic [7:0] interval_d,
  input  logic [7:0] block_b,
  input  logic [7:0] s_axis_tdata,
  input  logic       s_axis_tvalid,
  output logic       s_axis_tready,
  output logic [7:0] m_axis_tdata,
  output logic       m_axis_tvalid,
  input  logic       m_axis_tready
);
  logic feed_vld, feed_rdy, a_vld, a_rdy, b_vld, b_rdy, c_vld, c_rdy, d_vld, d_rdy;
  logic ab_room, ab_vld, ab_rdy, bc_vld, bc_rdy, cd_vld, skip_room, skip_vld, d_room;
  logic [7:0] feed_word, a_word, skip_word, d_word;
  wire d_takes = cd_vld && skip_vld && d_room;

  assign a_rdy = ab_room && skip_room;
  always_ff @(posedge clk) begin
    if (feed_vld && feed_rdy) a_word <= feed_word;
    if (d_takes) d_word <= skip_word;
  end

  explain_unit a (.clk, .rst, .interval(interval_a), .block(8'd1),
                  .ivld(feed_vld), .irdy(feed_rdy), .ovld(a_vld), .ordy(a_rdy));
  explain_unit b (.clk, .rst, .interval(interval_b), .block(block_b),
                  .ivld(ab_vld), .irdy(ab_rdy), .ovld(b_vld), .ordy(b_rdy));
  explain_unit c (.clk, .rst, .interval(interval_c), .block(8'd1),
                  .ivld(bc_vld), .irdy(bc_rdy), .ovld(c_vld), .ordy(c_rdy));
  explain_unit d (.clk, .rst, .interval(interval_d), .block(8'd1),
                  .ivld(cd_vld && skip_vld), .irdy(d_room), .ovld(d_vld), .ordy(d_rdy));

  /* verilator lint_off PINCONNECTEMPTY */
  stream_fifo #(.NAME("feed"), .TO("a")) feed (
    .clk, .rst, .idat(s_axis_tdata), .ivld(s_axis_tvalid), .irdy(s_axis_tready),
    .odat(feed_word), .ovld(feed_vld), .ordy(feed_rdy));
  stream_fifo #(.NAME("skip"), .FROM("a"), .TO("d")) skip (
    .clk, .rst, .idat(a_word), .ivld(a_vld && a_rdy), .irdy(skip_room),
    .odat(skip_word), .ovld(skip_vld), .ordy(d_takes));
  stream_fifo #(.NAME("ab"), .FROM("a"), .TO("b")) ab (
    .clk, .rst, .idat(8'd0), .ivld(a_vld && a_rdy), .irdy(ab_room),
    .odat(), .ovld(ab_vld), .ordy(ab_rdy));
  stream_fifo #(.NAME("bc"), .FROM("b"), .TO("c")) bc (
    .clk, .rst, .idat(8'd0), .ivld(b_vld), .irdy(b_rdy), .odat(), .ovld(bc_vld), .ordy(bc_rdy));
  stream_fifo #(.NAME("cd"), .FROM("c"), .TO("d")) cd (
    .clk, .rst, .idat(8'd0), .ivld(c_vld), .irdy(c_rdy), .odat(), .ovld(cd_vld), .ordy(d_takes));
  stream_fifo #(.NAME("drain"), .FROM("d")) drain (
    .clk, .rst, .idat(d_word), .ivld(d_vld), .irdy(d_rdy),
    .odat(m_axis_tdata), .ovld(m_axis_tvalid), .ordy(m_axis_tready));
  /* verilator lint_on PINCONNECTEMPTY */
endmodule
