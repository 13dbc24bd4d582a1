// A FIFO with a clock for each side, that gives RATIO bytes at a time, with EXTRA bits above.
module probe_sided_fifo #(
  parameter RATIO = 1,
  parameter EXTRA = 0
) (
  input  logic               wr_clk, rd_clk, rst, clr_i,
  input  logic [7:0]         in_data,
  input  logic               in_valid,
  output logic               in_ready,
  output logic [8*RATIO+EXTRA-1:0] out_data,
  output logic               out_valid,
  input  logic               out_ready
);
  logic [7:0] memory[0:31];
  int written, taken;

  assign in_ready = written - taken < 32;
  assign out_valid = written - taken >= RATIO;
  for (genvar i = 0; i < RATIO; i++) begin : gen_byte
    assign out_data[8*i+:8] = memory[(taken+i)%32];
  end

  if (EXTRA > 0) begin : gen_extra
    assign out_data[8*RATIO+:EXTRA] = '1;
  end

  always @(posedge wr_clk) begin
    if (in_valid && in_ready) memory[written%32] <= in_data;
    written <= rst || clr_i ? 0 : written + 32'(in_valid && in_ready);
  end
  always @(posedge rd_clk) taken <= rst || clr_i ? 0 : taken + (out_valid && out_ready ? RATIO : 0);
endmodule
