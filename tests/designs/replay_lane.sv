// One gauge of replay_bench, whose ports it writes down after every edge. A bounded one has a
// stream_fifo beside it, which must do the same.
module replay_lane #(
  parameter NUMBER = 0, WIDTH = 72, DEPTH = 0, LATENCY = 1, VERBOSE = 1, COUNT_WIDTH = 32
) (
  input logic        clk,
  input logic        rst,
  input logic        ivld,
  /* verilator lint_off UNUSEDSIGNAL */
  input logic [71:0] bits,  // A narrow lane takes only some, and a wide one shows only some.
  input logic        ordy
);
  localparam logic [7:0] LETTER = 8'("a" + NUMBER);

  wire [WIDTH-1:0] idat = WIDTH'(bits) | WIDTH'(bits) << (WIDTH > 72 ? WIDTH - 72 : 0);
  logic [WIDTH-1:0] odat;
  logic [COUNT_WIDTH-1:0] count, maxcount;
  logic irdy, ovld;
  bit started;
  integer ports;

  fifo_gauge #(
    .WIDTH(WIDTH), .DEPTH(DEPTH), .LATENCY(LATENCY), .COUNT_WIDTH(COUNT_WIDTH),
    .LOG_VERBOSE(VERBOSE), .LOG_FLUSH(NUMBER), .LOG_FLUSH_CYCLES(NUMBER % 3),
    .DATA_LOGFILE({"logs/", LETTER, ".log"}), .NAME(LETTER)
  ) fifo (.*);

`ifndef FLOWGAUGE
  if (DEPTH > 0) begin : gen_twin
    logic [WIDTH-1:0] twin_odat;
    logic twin_irdy, twin_ovld;
    stream_fifo #(.WIDTH(WIDTH), .DEPTH(DEPTH), .LATENCY(LATENCY)) twin (
      .clk, .rst, .idat, .ivld, .irdy(twin_irdy), .odat(twin_odat), .ovld(twin_ovld), .ordy);
    always @(negedge clk)
      if (started && (twin_irdy !== irdy || twin_ovld !== ovld || (ovld && twin_odat !== odat)))
        $fatal(1, "%m: stream_fifo differs from the gauge");
  end
`endif

  initial ports = $fopen({LETTER, ".ports"}, "w");
  always @(posedge clk) started <= 1'b1;
  always @(negedge clk) begin
    if (started && ovld) $fwrite(ports, "%0d 1 %0h %0d %0d\n", irdy, 72'(odat), count, maxcount);
    else if (started) $fwrite(ports, "%0d 0 - %0d %0d\n", irdy, count, maxcount);
  end
  final $fclose(ports);
endmodule
