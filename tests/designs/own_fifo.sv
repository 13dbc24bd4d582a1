// A FIFO of a user's own, in one of several styles. It holds DEPTH words, or one more with OUTPUT_REGISTER.
module own_fifo #(
  parameter DEPTH = 64,
  parameter DROPS = 0,            // always ready, and loses what comes while it is full
  parameter OUTPUT_REGISTER = 0,
  parameter FALLS_THROUGH = 0,    // an empty one passes a word on at once, and a full one takes a
                                  // word as one leaves
  parameter WRAPS_BY_ITSELF = 0,  // so it works only at a power of two, and does not say so
  parameter MARGIN = 0            // of almost_full
) (
  input  logic       clk,
  input  logic       rst,
  input  logic [7:0] s_data,
  input  logic       s_valid,
  output logic       s_ready,
  output logic       almost_full,
  output logic [7:0] m_data,
  output logic       m_valid,
  input  logic       m_ready
);
  localparam int WRAP = WRAPS_BY_ITSELF != 0 ? 1 << $clog2(DEPTH) : DEPTH;

  logic [7:0] memory[0:DEPTH-1];
  logic [7:0] registered;
  logic is_registered;
  int head, tail, held;

  wire is_direct = FALLS_THROUGH != 0 && held == 0;
  wire is_taken = OUTPUT_REGISTER != 0 ? !is_registered || m_ready : m_ready;
  wire has_room = held < DEPTH || (FALLS_THROUGH != 0 && m_ready);
  wire offers = is_direct ? s_valid : held > 0;
  wire push = s_valid && has_room;
  wire pop = offers && is_taken;
  wire [7:0] oldest = is_direct ? s_data : memory[head];

  assign s_ready = DROPS != 0 || has_room;
  assign almost_full = held + MARGIN >= DEPTH;
  assign m_valid = OUTPUT_REGISTER != 0 ? is_registered : offers;
  assign m_data = OUTPUT_REGISTER != 0 ? registered : oldest;

  always @(posedge clk) begin
    if (push) memory[tail] <= s_data;
    if (push) tail <= (tail + 1) % WRAP;
    if (pop) head <= (head + 1) % WRAP;
    if (is_taken) {is_registered, registered} <= {offers, oldest};
    held <= held + int'(push) - int'(pop);
    if (rst) {head, tail, held, is_registered} <= '0;
  end
endmodule
