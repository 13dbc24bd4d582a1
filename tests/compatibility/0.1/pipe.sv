// One gauge, given every parameter.
module pipe (
  input  logic clk, rst,
  input  logic [7:0] idat, input  logic ivld, output logic irdy,
  output logic [7:0] odat, output logic ovld, input  logic ordy,
  output logic [3:0] count, maxcount
);
  fifo_gauge #(
    .WIDTH(8), .COUNT_WIDTH(4), .DATA_LOGFILE(""), .LOG_VERBOSE(0), .LOG_FLUSH(1),
    .LOG_FLUSH_CYCLES(0), .DEPTH(0), .LATENCY(1), .NAME("held"), .FROM(""), .TO("")
  ) gauge (.*);
endmodule
