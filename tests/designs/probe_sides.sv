// FIFOs with a flush, two clock ports or two widths. Words 0 to 19 are offered in cycles 0 to 19, and
// are read from cycle 30 on. The flush comes in cycle 4, and so takes five words.
module probe_sides;
  logic clk = 1'b0, other_clk = 1'b0;
  int cycle = -3;
  wire rst = cycle < 0;
  wire gives = cycle >= 0 && cycle < 20;
  wire late = cycle >= 30;
  wire [7:0] word = 8'(cycle);

  initial forever #5 clk = !clk;
  initial forever #4 other_clk = !other_clk;
  always @(posedge clk) cycle <= cycle + 1;
  always @(negedge clk) if (cycle == 200) $finish;

  /* verilator lint_off PINCONNECTEMPTY */
  probe_sided_fifo flushed_fifo (
    .wr_clk(clk), .rd_clk(clk), .rst, .clr_i(cycle == 4), .in_data(word), .in_valid(gives),
    .in_ready(), .out_data(), .out_valid(), .out_ready(late));
  probe_sided_fifo crossing_fifo (
    .wr_clk(clk), .rd_clk(other_clk), .rst, .clr_i(1'b0), .in_data(word), .in_valid(gives),
    .in_ready(), .out_data(), .out_valid(), .out_ready(late));
  probe_sided_fifo #(.RATIO(2)) widening_fifo (
    .wr_clk(clk), .rd_clk(clk), .rst, .clr_i(1'b0), .in_data(word), .in_valid(gives),
    .in_ready(), .out_data(), .out_valid(), .out_ready(late));
  probe_sided_fifo #(.EXTRA(8)) stamping_fifo (
    .wr_clk(clk), .rd_clk(other_clk), .rst, .clr_i(1'b0), .in_data(word), .in_valid(gives),
    .in_ready(), .out_data(), .out_valid(), .out_ready(late));
  probe_sided_fifo #(.RATIO(2), .EXTRA(1)) uneven_fifo (
    .wr_clk(clk), .rd_clk(clk), .rst, .clr_i(1'b0), .in_data(word), .in_valid(gives),
    .in_ready(), .out_data(), .out_valid(), .out_ready(late));
  /* verilator lint_on PINCONNECTEMPTY */
endmodule
