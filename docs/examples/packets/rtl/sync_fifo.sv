// A FIFO of any depth.
module sync_fifo #(
  parameter int WIDTH = 8,
  parameter int DEPTH = 16
) (
  input  logic             clk,
  input  logic             rst,
  input  logic [WIDTH-1:0] in_data,
  input  logic             in_valid,
  output logic             in_ready,
  output logic [WIDTH-1:0] out_data,
  output logic             out_valid,
  input  logic             out_ready
);
  localparam int INDEX_BITS = DEPTH > 1 ? $clog2(DEPTH) : 1;
  localparam logic [INDEX_BITS-1:0] LAST = INDEX_BITS'(DEPTH - 1);

  logic [WIDTH-1:0] memory[0:DEPTH-1];
  logic [INDEX_BITS-1:0] head, tail;
  logic [INDEX_BITS:0] held;
  wire push = in_valid && in_ready;
  wire pop = out_valid && out_ready;

  assign in_ready = held != (INDEX_BITS + 1)'(DEPTH);
  assign out_valid = held != '0;
  assign out_data = memory[head];

  always @(posedge clk) begin
    if (push) memory[tail] <= in_data;
    if (push) tail <= tail == LAST ? '0 : tail + 1'b1;
    if (pop) head <= head == LAST ? '0 : head + 1'b1;
    held <= held + (INDEX_BITS + 1)'(push) - (INDEX_BITS + 1)'(pop);
    if (rst) {head, tail, held} <= '0;
  end
endmodule
