// A FIFO in the old style, whose word comes in the cycle after its read.
module probe_strobe_fifo (clk, rst, wr_en, din, full, rd_en, dout, empty);
  parameter DEPTH = 4;
  input clk, rst, wr_en, rd_en;
  input [15:0] din;
  output full, empty;
  output reg [15:0] dout;

  reg [15:0] memory[0:DEPTH-1];
  integer written, taken;

  assign full = written - taken == DEPTH;
  assign empty = written == taken;

  always @(posedge clk) begin
    written <= rst ? 0 : written + 32'(wr_en && !full);
    taken <= rst ? 0 : taken + 32'(rd_en && !empty);
    if (wr_en && !full) memory[written%DEPTH] <= din;
    if (rd_en) dout <= memory[taken%DEPTH];
  end
endmodule
