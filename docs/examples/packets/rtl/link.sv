// Sends words on, and pauses for 12 cycles in every 64. Its buffer has 2 ** BUFFER_BITS entries.
module link #(
  parameter int BUFFER_BITS = 4
) (
  input  logic        clk,
  input  logic        rst,
  input  logic [32:0] in_data,
  input  logic        in_valid,
  output logic        in_ready,
  output logic [32:0] out_data,
  output logic        out_valid,
  input  logic        out_ready
);
  logic [5:0] slot;
  logic waiting;
  wire is_open = slot >= 6'd12;

  sync_fifo #(.WIDTH(33), .DEPTH(1 << BUFFER_BITS)) buffer (
    .clk, .rst, .in_data, .in_valid, .in_ready,
    .out_data, .out_valid(waiting), .out_ready(out_ready && is_open));

  assign out_valid = waiting && is_open;
  always @(posedge clk) slot <= rst ? '0 : slot + 1'b1;
endmodule
