// Adds 1 to a word in every third cycle.
module probe_slow_unit #(
  parameter WIDTH = 16
) (
  input  logic             clk,
  input  logic             rst,
  input  logic [WIDTH-1:0] in_data,
  input  logic             in_valid,
  output logic             in_ready,
  output logic [WIDTH-1:0] out_data,
  output logic             out_valid,
  input  logic             out_ready
);
  logic [1:0] phase;

  assign in_ready = phase == 2 && out_ready;
  assign out_valid = phase == 2 && in_valid;
  assign out_data = in_data + 1'b1;

  always @(posedge clk) phase <= rst || phase == 2 ? 2'd0 : phase + 1'b1;
endmodule
