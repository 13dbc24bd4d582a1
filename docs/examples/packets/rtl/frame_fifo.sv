// Store and forward: it offers only whole packets. DEPTH is rounded up to a power of two.
module frame_fifo #(
  parameter int WIDTH = 8,
  parameter int DEPTH = 64
) (
  input  logic             clk,
  input  logic             rst,
  input  logic [WIDTH-1:0] in_data,
  input  logic             in_last,
  input  logic             in_valid,
  output logic             in_ready,
  output logic [WIDTH-1:0] out_data,
  output logic             out_last,
  output logic             out_valid,
  input  logic             out_ready
);
  localparam int INDEX_BITS = DEPTH > 2 ? $clog2(DEPTH) : 1;

  logic [WIDTH:0] memory[0:2**INDEX_BITS-1];
  logic [INDEX_BITS:0] head, tail, committed;

  assign in_ready = (tail ^ head) != {1'b1, {INDEX_BITS{1'b0}}};
  assign out_valid = head != committed;
  assign {out_last, out_data} = memory[head[INDEX_BITS-1:0]];

  always @(posedge clk) begin
    if (in_valid && in_ready) begin
      memory[tail[INDEX_BITS-1:0]] <= {in_last, in_data};
      tail <= tail + 1'b1;
      if (in_last) committed <= tail + 1'b1;
    end
    if (out_valid && out_ready) head <= head + 1'b1;
    if (rst) {head, tail, committed} <= '0;
  end
endmodule
