// Gauges of several shapes on two clocks, and a probed stream_fifo, under random traffic with a
// reset in it. +fatal=N ends it at that cycle.
module own_bench (
  input logic clk,
  input logic slow_clk
);
  int cycle = 0, fatal_at = -1;
  logic [63:0] noise = 64'd1;
  wire rst = cycle < 4 || cycle == 500;
  wire ivld = noise[63:62] != 0, ordy = cycle[9] ? noise[61:59] != 0 : noise[61];
  wire [199:0] bits = {noise[7:0], {3{noise}}} >> noise[58:51];

  initial void'($value$plusargs("fatal=%d", fatal_at));
  always @(posedge clk) begin
    cycle <= cycle + 1;
    noise <= noise * 64'd6364136223846793005 + 64'd1;
  end
  always @(negedge clk) if (cycle == fatal_at) $fatal(1, "as asked");

  /* verilator lint_off PINMISSING */
  fifo_gauge #(.WIDTH(32), .DATA_LOGFILE("unbounded.log"), .LOG_VERBOSE(1), .LOG_FLUSH(0))
    unbounded (.clk, .rst, .idat(bits[31:0]), .ivld, .ordy);
  fifo_gauge #(.WIDTH(200), .DATA_LOGFILE("wide.log"), .LOG_VERBOSE(1), .DEPTH(5), .LATENCY(3))
    wide (.clk, .rst, .idat(bits), .ivld, .ordy);
  fifo_gauge #(.WIDTH(1), .DATA_LOGFILE("plain.log"), .DEPTH(2), .LOG_FLUSH_CYCLES(7))
    plain (.clk, .rst, .idat(noise[40]), .ivld, .ordy);
  fifo_gauge #(.DATA_LOGFILE("slow.log"), .LOG_VERBOSE(1), .DEPTH(9))
    slow (.clk(slow_clk), .rst, .idat(bits[7:0]), .ivld, .ordy);
  fifo_gauge #(.DATA_LOGFILE("packed.log.gz"), .LOG_VERBOSE(1))
    zipped (.clk, .rst, .idat(bits[7:0]), .ivld, .ordy);
  fifo_gauge silent (.clk, .rst, .idat(bits[7:0]), .ivld, .ordy);
  /* verilator lint_on PINMISSING */

  logic [69:0] odat;
  logic irdy, ovld;
  stream_fifo #(.WIDTH(70), .DEPTH(3)) built (.idat(bits[69:0]), .*);
  fifo_probe #(.WIDTH(70), .DATA_LOGFILE("probe.log"), .LOG_VERBOSE(1))
    probe (.idat(bits[69:0]), .*);
endmodule
