// A FIFO of any depth between two clocks. Each side sees the other's pointer through two registers.
module async_fifo #(
  parameter int WIDTH = 8,
  parameter int DEPTH = 16
) (
  input  logic             wr_clk,
  input  logic             wr_rst,
  input  logic [WIDTH-1:0] in_data,
  input  logic             in_last,
  input  logic             in_valid,
  output logic             in_ready,
  input  logic             rd_clk,
  input  logic             rd_rst,
  output logic [WIDTH-1:0] out_data,
  output logic             out_last,
  output logic             out_valid,
  input  logic             out_ready
);
  localparam int INDEX_BITS = DEPTH > 1 ? $clog2(DEPTH) : 1;
  typedef logic [INDEX_BITS:0] pointer_t;  // counts two laps of the memory

  function automatic pointer_t step(pointer_t pointer, int by);
    return pointer_t'((int'(pointer) + by) % (2 * DEPTH));
  endfunction

  // From the middle of the Gray code, so that the wrap too changes one bit.
  function automatic pointer_t gray(pointer_t pointer);
    pointer_t centred = pointer + pointer_t'(2 ** INDEX_BITS - DEPTH);
    return centred ^ (centred >> 1);
  endfunction

  logic [WIDTH:0] memory[0:DEPTH-1];
  pointer_t head, head_gray, head_passing, head_seen, tail, tail_gray, tail_passing, tail_seen;

  assign in_ready = gray(step(tail, DEPTH)) != head_seen;
  assign out_valid = head_gray != tail_seen;
  assign {out_last, out_data} = memory[int'(head)%DEPTH];

  always @(posedge wr_clk) begin
    {head_seen, head_passing} <= {head_passing, head_gray};
    if (in_valid && in_ready) begin
      memory[int'(tail)%DEPTH] <= {in_last, in_data};
      {tail, tail_gray} <= {step(tail, 1), gray(step(tail, 1))};
    end
    if (wr_rst) {tail, tail_gray, head_seen, head_passing} <= {pointer_t'(0), {3{gray(0)}}};
  end

  always @(posedge rd_clk) begin
    {tail_seen, tail_passing} <= {tail_passing, tail_gray};
    if (out_valid && out_ready) {head, head_gray} <= {step(head, 1), gray(step(head, 1))};
    if (rd_rst) {head, head_gray, tail_seen, tail_passing} <= {pointer_t'(0), {3{gray(0)}}};
  end
endmodule
