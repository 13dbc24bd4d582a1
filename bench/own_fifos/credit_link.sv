// Words and credits each take DELAY cycles, so full speed needs a round trip of credits.
module credit_link #(
  parameter int CREDITS = 64, DELAY = 4
) (
  input  logic        clk, rst,
  input  logic [15:0] in_data,  input  logic in_valid,  output logic in_ready,
  output logic [15:0] out_data, output logic out_valid, input  logic out_ready
);
  int credits;
  logic [DELAY-1:0] sent, returned;
  logic [16*DELAY-1:0] data;
  wire sends = in_valid && in_ready;

  assign in_ready = credits > 0;

  /* verilator lint_off PINCONNECTEMPTY */
  sync_fifo #(.WIDTH(16), .DEPTH(CREDITS)) buffer (.clk, .rst,
    .in_data(data[16*DELAY-1-:16]), .in_valid(sent[DELAY-1]), .in_ready(),
    .out_data, .out_valid, .out_ready);
  /* verilator lint_on PINCONNECTEMPTY */

  always_ff @(posedge clk) begin
    data <= (16 * DELAY)'({data, in_data});
    sent <= DELAY'({sent, sends});
    returned <= DELAY'({returned, out_valid && out_ready});
    credits <= credits - int'(sends) + int'(returned[DELAY-1]);
    if (rst) {credits, sent, returned} <= {CREDITS, (2 * DELAY)'(0)};
  end
endmodule
