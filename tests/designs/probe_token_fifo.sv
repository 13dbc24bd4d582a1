// A FIFO with no payload, and none of the usual names.
module probe_token_fifo #(
  parameter PLACES = 5
) (
  input  logic tick,
  input  logic run,
  input  logic give,
  output logic busy,
  input  logic take,
  output logic some
);
  int held;

  assign busy = held == PLACES;
  assign some = held != 0;

  always @(posedge tick) held <= !run ? 0 : held + 32'(give && !busy) - 32'(take && some);
endmodule
