// The parts of the loops of credits that test_credits.py puts together.
/* verilator lint_off DECLFILENAME */
module plain_fifo #(parameter int DEPTH = 8) (
  input  logic        clk, rst, in_valid, out_ready,
  output logic        in_ready, out_valid,
  input  logic [15:0] in_data,
  output logic [15:0] out_data
);
  logic [15:0] words[DEPTH];
  int first, level;
  wire writes = in_valid && in_ready, reads = out_valid && out_ready;
  assign {in_ready, out_valid, out_data} = {level < DEPTH, level > 0, words[first]};
  always @(posedge clk) begin
    if (writes) words[(first+level)%DEPTH] <= in_data;
    if (reads) first <= (first + 1) % DEPTH;
    level <= level + int'(writes) - int'(reads);
    if (rst) {first, level} <= '0;
  end
endmodule

// Passes a word in every `interval` cycles, while it may.
module paced_stage (
  input  logic        clk, rst, may_pass, in_valid, out_ready,
  input  logic [7:0]  interval,
  output logic        in_ready, out_valid,
  input  logic [15:0] in_data,
  output logic [15:0] out_data
);
  logic [7:0] rest;
  wire is_open = may_pass && rest == 0;
  assign {in_ready, out_valid, out_data} = {out_ready && is_open, in_valid && is_open, ~in_data};
  always @(posedge clk)
    rest <= rst ? 8'd0 : in_valid && in_ready ? interval - 8'd1 : rest - 8'(rest > 0);
endmodule

// Spends a credit on each word.
module credit_holder #(parameter int LIMIT = 1) (
  input  logic        clk, rst, returned, in_valid, out_ready,
  input  logic [7:0]  interval,
  output logic        in_ready, out_valid,
  input  logic [15:0] in_data,
  output logic [15:0] out_data
);
  localparam int BITS = $clog2(LIMIT + 1);
  logic [BITS-1:0] left;
  paced_stage stage (.may_pass(left != 0), .*);
  always @(posedge clk)
    if (rst) left <= BITS'(LIMIT);
    else left <= left + BITS'(returned) - BITS'(in_valid && in_ready);
endmodule

module six_cycle_pipeline (
  input  logic        clk, rst, in_valid, out_ready,
  output logic        in_ready, out_valid,
  input  logic [15:0] in_data,
  output logic [15:0] out_data
);
  logic [5:0] valids;
  logic [5:0][15:0] words;
  assign {in_ready, out_valid, out_data} = {out_ready || !out_valid, valids[5], words[5]};
  always @(posedge clk) begin
    if (in_ready) {valids, words} <= {valids[4:0], in_valid, words[4:0], ~in_data};
    if (rst) valids <= '0;
  end
endmodule
