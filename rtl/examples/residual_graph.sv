// The graph G:
//
//   -feed-> scale -scaled-> bias -branch-> centre -centred-> add -result->
//                             '-----------skip--------------^
//
// centre gives nothing until it has a whole block, so skip must hold a block or G deadlocks.
module residual_graph
  import example_pkg::*;
#(
  parameter int    BLOCK    = 32,
  parameter string PRODUCER = "",  // the units outside G
  parameter string CONSUMER = "",
  parameter string FEED     = "feed",
  parameter string SCALED   = "scaled",
  parameter string BRANCH   = "branch",
  parameter string SKIP     = "skip",
  parameter string CENTRED  = "centred",
  parameter string RESULT   = "result"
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
  word_t scale_in, scale_out, bias_in, bias_out, centre_in, centre_out, add_left, add_right, sum;
  logic scale_in_vld, scale_in_rdy, scale_out_vld, scale_out_rdy;
  logic bias_in_vld, branch_rdy, skip_rdy;
  logic centre_in_vld, centre_in_rdy, centre_out_vld, centre_out_rdy;
  logic add_left_vld, add_right_vld, sum_rdy;

  // bias and add take no cycle of their own: each moves when all its ports can.
  wire bias_moves = bias_in_vld && branch_rdy && skip_rdy;
  wire add_moves = add_left_vld && add_right_vld && sum_rdy;
  assign bias_out = '{last: bias_in.last, value: bias_in.value + 32'd7};
  assign sum = '{last: add_left.last && add_right.last, value: add_left.value + add_right.value};

  example_fifo #(.NAME(FEED), .FROM(PRODUCER), .TO("scale")) feed (
    .clk, .rst, .idat, .ivld, .irdy, .odat(scale_in), .ovld(scale_in_vld), .ordy(scale_in_rdy));

  affine_unit #(.FACTOR(3), .CYCLES(2)) scale (
    .clk, .rst, .idat(scale_in), .ivld(scale_in_vld), .irdy(scale_in_rdy),
    .odat(scale_out), .ovld(scale_out_vld), .ordy(scale_out_rdy));

  example_fifo #(.NAME(SCALED), .FROM("scale"), .TO("bias")) scaled (
    .clk, .rst, .idat(scale_out), .ivld(scale_out_vld), .irdy(scale_out_rdy),
    .odat(bias_in), .ovld(bias_in_vld), .ordy(bias_moves));

  example_fifo #(.NAME(BRANCH), .FROM("bias"), .TO("centre")) branch (
    .clk, .rst, .idat(bias_out), .ivld(bias_moves), .irdy(branch_rdy),
    .odat(centre_in), .ovld(centre_in_vld), .ordy(centre_in_rdy));

  example_fifo #(.NAME(SKIP), .FROM("bias"), .TO("add")) skip (
    .clk, .rst, .idat(bias_out), .ivld(bias_moves), .irdy(skip_rdy),
    .odat(add_right), .ovld(add_right_vld), .ordy(add_moves));

  centre_unit #(.BLOCK(BLOCK)) centre (
    .clk, .rst, .idat(centre_in), .ivld(centre_in_vld), .irdy(centre_in_rdy),
    .odat(centre_out), .ovld(centre_out_vld), .ordy(centre_out_rdy));

  example_fifo #(.NAME(CENTRED), .FROM("centre"), .TO("add")) centred (
    .clk, .rst, .idat(centre_out), .ivld(centre_out_vld), .irdy(centre_out_rdy),
    .odat(add_left), .ovld(add_left_vld), .ordy(add_moves));

  example_fifo #(.NAME(RESULT), .FROM("add"), .TO(CONSUMER)) result (
    .clk, .rst, .idat(sum), .ivld(add_moves), .irdy(sum_rdy), .odat, .ovld, .ordy);
endmodule
