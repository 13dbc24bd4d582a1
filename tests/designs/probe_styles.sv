`include "probe_stream.svh"

// FIFOs of several styles side by side, on a timetable. Words 0 to 19 are offered in cycles 0 to
// 19, and are read at once or, by the late readers, from cycle 30 on.
module probe_styles;
  logic clk = 1'b0;
  int cycle = -3;
  wire rst = cycle < 0;
  wire gives = cycle >= 0 && cycle < 20;
  wire late = cycle >= 30;
  wire [15:0] word = {4'(cycle % 5), 12'(cycle)};

  initial forever #5 clk = !clk;
  always @(posedge clk) cycle <= cycle + 1;
  always @(negedge clk) if (cycle == 200) $finish;

  /* verilator lint_off PINCONNECTEMPTY */
  probe_through_fifo direct (
    .clk_i(clk), .rst_ni(!rst), .data_i(word), .valid_i(gives), .ready_o(),
    .data_o(), .valid_o(), .ready_i(1'b1));
  probe_through_fifo #(.Depth(32), .DROPPED_TAG(2)) lossy (
    .clk_i(clk), .rst_ni(!rst), .data_i(word), .valid_i(gives), .ready_o(),
    .data_o(), .valid_o(), .ready_i(late));
  probe_strobe_fifo #(.DEPTH(16)) overrun (
    .clk, .rst, .wr_en(gives), .din(word), .full(), .rd_en(late), .dout(), .empty());
  probe_strobe_fifo #(.DEPTH(64)) roomy (
    .clk, .rst, .wr_en(gives), .din(word), .full(), .rd_en(late), .dout(), .empty());
  probe_token_fifo tokens (.tick(clk), .run(!rst), .give(gives), .busy(), .take(late), .some());

  probe_stream feed(), drain();
  assign feed.tdata = word;
  assign feed.tvalid = gives;
  assign drain.tready = late;
  probe_slice slice (.clk, .rst, .s_axis(feed), .m_axis(drain));
  /* verilator lint_on PINCONNECTEMPTY */
endmodule
