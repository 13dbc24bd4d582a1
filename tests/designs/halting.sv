// Two gauges with awkward names. In cycle 20 of each run it calls the program $HALT, if that is set.
module halting (
  input  logic       clk,
  input  logic       rst,
  input  logic [7:0] in_data,
  input  logic       in_valid,
  output logic       in_ready,
  output logic [7:0] out_data,
  output logic       out_valid,
  input  logic       out_ready
);
  localparam UNIT = "<b>单元</b> & $(touch ran)";

  logic [7:0] word;
  logic offered, room;
  int cycle;

  stream_fifo #(.WIDTH(8), .NAME("=队列 \"a\", `touch ran` $HOME"), .TO(UNIT)) front (
    .clk, .rst, .idat(in_data), .ivld(in_valid), .irdy(in_ready),
    .odat(word), .ovld(offered), .ordy(room && cycle[0]));
  stream_fifo #(.WIDTH(8), .NAME("-it's 100%s <i>é\\"), .FROM(UNIT)) back (
    .clk, .rst, .idat(word), .ivld(offered && cycle[0]), .irdy(room),
    .odat(out_data), .ovld(out_valid), .ordy(out_ready));

  always @(posedge clk) begin
    cycle <= rst ? 0 : cycle + 1;
    if (!rst && cycle == 20) void'($system("\"${HALT:-true}\""));
  end
endmodule
