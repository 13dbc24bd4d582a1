// A FIFO between two clocks, and between two widths if they differ by a whole factor. Each side sees
// the other's count through two registers. DEPTH counts the narrower words.
/* verilator lint_off TIMESCALEMOD */
module crossing_fifo #(
  parameter int IN_WIDTH = 8,
  parameter int OUT_WIDTH = 8,
  parameter int DEPTH = 16,
  parameter int WAKES = 0  // cycles after reset in which it is not ready
) (
  input  logic                 wr_clk, wr_rst, rd_clk, rd_rst,
  input  logic [IN_WIDTH-1:0]  in_data,
  input  logic                 in_valid,
  output logic                 in_ready,
  output logic [OUT_WIDTH-1:0] out_data,
  output logic                 out_valid,
  input  logic                 out_ready
);
  localparam int PART = IN_WIDTH < OUT_WIDTH ? IN_WIDTH : OUT_WIDTH;
  localparam int PER_IN = IN_WIDTH / PART, PER_OUT = OUT_WIDTH / PART;

  logic [PART-1:0] memory[0:DEPTH-1];
  int asleep, written, taken, written_passing, written_seen, taken_passing, taken_seen;

  assign in_ready = asleep == 0 && written - taken_seen + PER_IN <= DEPTH;
  assign out_valid = written_seen - taken >= PER_OUT;
  for (genvar i = 0; i < PER_OUT; i++) begin : gen_part
    assign out_data[PART*i+:PART] = memory[(taken+i)%DEPTH];
  end

  always @(posedge wr_clk) begin
    {taken_seen, taken_passing} <= {taken_passing, taken};
    asleep <= wr_rst ? WAKES : asleep > 0 ? asleep - 1 : 0;
    if (in_valid && in_ready) begin
      for (int i = 0; i < PER_IN; i++) memory[(written+i)%DEPTH] <= in_data[PART*i+:PART];
      written <= written + PER_IN;
    end
    if (wr_rst) {written, taken_seen, taken_passing} <= '0;
  end

  always @(posedge rd_clk) begin
    {written_seen, written_passing} <= {written_passing, written};
    if (out_valid && out_ready) taken <= taken + PER_OUT;
    if (rd_rst) {taken, written_seen, written_passing} <= '0;
  end
endmodule
