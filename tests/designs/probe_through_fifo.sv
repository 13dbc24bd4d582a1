typedef struct packed {
  logic [3:0]  tag;
  logic [11:0] value;
} tagged_word_t;

// A FIFO of structs that passes a word straight on when it is empty. It drops each word whose tag
// is DROPPED_TAG.
module probe_through_fifo #(
  parameter type word_t = tagged_word_t,
  parameter int unsigned Depth = 8,
  parameter int DROPPED_TAG = -1
) (
  input  logic  clk_i,
  input  logic  rst_ni,
  input  word_t data_i,
  input  logic  valid_i,
  output logic  ready_o,
  output word_t data_o,
  output logic  valid_o,
  input  logic  ready_i
);
  word_t memory[Depth];
  int unsigned written, taken;
  wire keeps = valid_i && ready_o && 32'(data_i.tag) != DROPPED_TAG;

  assign ready_o = written - taken != Depth;
  assign valid_o = written != taken || keeps;
  assign data_o = written != taken ? memory[taken%Depth] : data_i;

  always @(posedge clk_i) begin
    written <= !rst_ni ? 0 : written + 32'(keeps);
    taken <= !rst_ni ? 0 : taken + 32'(valid_o && ready_i);
    if (keeps) memory[written%Depth] <= data_i;
  end
endmodule
