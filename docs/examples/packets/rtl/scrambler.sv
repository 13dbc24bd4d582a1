// A pipeline that cannot stall. It starts a word only when it holds a credit, one for each entry of
// the FIFO behind it, so it never looks at that FIFO's ready.
module scrambler #(
  parameter int CREDITS = 16
) (
  input  logic        clk,
  input  logic        rst,
  input  logic [31:0] in_data,
  input  logic        in_valid,
  output logic        in_ready,
  output logic [31:0] out_data,
  output logic        out_valid,
  input  logic        credit_return
);
  localparam int STAGES = 6;

  logic [32*STAGES-1:0] words;
  logic [STAGES-1:0] busy;
  logic [31:0] spent;
  wire starts = in_valid && in_ready;

  assign in_ready = spent < CREDITS;
  assign out_data = words[32*STAGES-1-:32];
  assign out_valid = busy[STAGES-1];

  always @(posedge clk) begin
    words <= {words[32*(STAGES-1)-1:0], in_data ^ (in_data << 7)};
    busy <= rst ? '0 : {busy[STAGES-2:0], starts};
    spent <= rst ? '0 : spent + 32'(starts) - 32'(credit_return);
  end
endmodule
