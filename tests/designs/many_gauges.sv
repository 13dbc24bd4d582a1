// A chain of gauges with nothing between them: all are busy in every cycle.
module many_gauges #(
  parameter int GAUGES = 24, WIDTH = 32
) (
  input  logic             clk,
  input  logic             rst,
  input  logic [WIDTH-1:0] idat,
  input  logic             ivld,
  output logic             irdy,
  output logic [WIDTH-1:0] odat,
  output logic             ovld,
  input  logic             ordy
);
  /* verilator lint_off UNOPTFLAT */
  logic [WIDTH-1:0] data[GAUGES+1];
  logic valid[GAUGES+1], ready[GAUGES+1];
  /* verilator lint_on UNOPTFLAT */

  assign {data[0], valid[0], irdy} = {idat, ivld, ready[0]};
  assign {odat, ovld, ready[GAUGES]} = {data[GAUGES], valid[GAUGES], ordy};

  for (genvar i = 0; i < GAUGES; i++) begin : link
    /* verilator lint_off PINCONNECTEMPTY */
    fifo_gauge #(.WIDTH(WIDTH)) fifo (
      .clk, .rst, .idat(data[i]), .ivld(valid[i]), .irdy(ready[i]),
      .odat(data[i+1]), .ovld(valid[i+1]), .ordy(ready[i+1]), .count(), .maxcount());
    /* verilator lint_on PINCONNECTEMPTY */
  end
endmodule
