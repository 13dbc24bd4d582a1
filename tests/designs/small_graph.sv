// Three FIFOs, x, y and z, in a shape small enough to search by brute force.
//
//   chain, burst, rate:  a -> first -x-> second -y-> third -z-> out
//   fork:                a -> x -> second -y-> add, and a -z-> add
//   two:                 a -x-> second -y-> add, and b -z-> add
module small_graph #(
  parameter string SHAPE = "chain"
) (
  input  logic       clk,
  input  logic       rst,
  input  logic [7:0] a_data,
  input  logic       a_valid,
  output logic       a_ready,
  /* verilator lint_off UNUSEDSIGNAL */
  input  logic [7:0] b_data,
  input  logic       b_valid,
  /* verilator lint_on UNUSEDSIGNAL */
  output logic       b_ready,
  output logic [7:0] out_data,
  output logic       out_valid,
  input  logic       out_ready
);
  localparam bit JOINS = SHAPE == "fork" || SHAPE == "two";
  localparam int BURST = SHAPE == "burst" ? 6 : 1;

  logic [7:0] x_in, x_out, y_in, y_out, z_in, z_out;
  logic x_ivld, x_irdy, x_ovld, x_ordy, y_ivld, y_irdy, y_ovld, y_ordy;
  logic z_ivld, z_irdy, z_ovld, z_ordy;

  stream_fifo #(.NAME("x"), .FROM("first"), .TO("second")) x (
    .clk, .rst, .idat(x_in), .ivld(x_ivld), .irdy(x_irdy), .odat(x_out), .ovld(x_ovld), .ordy(x_ordy));
  stream_fifo #(.NAME("y"), .FROM("second"), .TO("third")) y (
    .clk, .rst, .idat(y_in), .ivld(y_ivld), .irdy(y_irdy), .odat(y_out), .ovld(y_ovld), .ordy(y_ordy));
  stream_fifo #(.NAME("z"), .FROM(JOINS ? "first" : "third"), .TO(JOINS ? "third" : "")) z (
    .clk, .rst, .idat(z_in), .ivld(z_ivld), .irdy(z_irdy), .odat(z_out), .ovld(z_ovld), .ordy(z_ordy));

  rate_unit #(.TAKE(JOINS ? 4 : SHAPE == "rate" ? 2 : 1), .GIVE(JOINS ? 4 : SHAPE == "rate" ? 4 : 1), .THINK(2)) second (
    .clk, .rst, .idat(x_out), .ivld(x_ovld), .irdy(x_ordy), .odat(y_in), .ovld(y_ivld), .ordy(y_irdy));

  if (JOINS) begin : gen_join
    assign x_in = a_data;
    assign z_in = SHAPE == "fork" ? a_data : b_data;
    assign a_ready = x_irdy && (z_irdy || SHAPE != "fork");
    assign b_ready = z_irdy;
    assign x_ivld = a_valid && a_ready;
    assign z_ivld = SHAPE == "fork" ? x_ivld : b_valid;
    assign out_data = y_out + z_out;
    assign out_valid = y_ovld && z_ovld;
    assign y_ordy = out_valid && out_ready;
    assign z_ordy = y_ordy;
  end else begin : gen_line
    rate_unit #(.TAKE(BURST), .GIVE(BURST), .THINK(BURST > 1 ? 11 : 0)) first (
      .clk, .rst, .idat(a_data), .ivld(a_valid), .irdy(a_ready), .odat(x_in), .ovld(x_ivld), .ordy(x_irdy));
    rate_unit third (
      .clk, .rst, .idat(y_out), .ivld(y_ovld), .irdy(y_ordy), .odat(z_in), .ovld(z_ivld), .ordy(z_irdy));
    assign b_ready = 1'b1;
    assign {out_data, out_valid, z_ordy} = {z_out, z_ovld, out_ready};
  end
endmodule
