// A pipelined loop, as HLS builds it: its stages stall together, and keep their bubbles. It reads
// in the first READS of its STEPS, and writes from FIRST_WRITE on.
module network_layer #(
  parameter int STEPS = 1, READS = 1, FIRST_WRITE = 0,
  parameter int INTERVAL = 1,  // cycles per step
  parameter int PAUSE = 0,     // cycles after the last step
  parameter int STAGES = 1
) (
  input  logic        clk, rst,
  input  logic [15:0] idat, input  logic ivld, output logic irdy,
  output logic [15:0] odat, output logic ovld, input  logic ordy
);
  int step, rest;
  logic [15:0] sum;
  logic [STAGES-1:0] valid;
  logic [16*STAGES-1:0] data;
  wire advances = !ovld || ordy;
  wire reads = step < READS;
  wire steps = advances && rest == 0 && (ivld || !reads);
  wire [15:0] next_sum = reads ? 16'd3 * sum + idat : sum + 16'd1;

  assign irdy = advances && rest == 0 && reads;
  assign ovld = valid[STAGES-1];
  assign odat = data[16*STAGES-1-:16];

  always_ff @(posedge clk) begin
    if (advances) begin
      valid <= STAGES'({valid, steps && step >= FIRST_WRITE});
      data <= (16 * STAGES)'({data, next_sum});
    end
    if (steps) begin
      sum <= next_sum;
      step <= step == STEPS - 1 ? 0 : step + 1;
      rest <= INTERVAL - 1 + (step == STEPS - 1 ? PAUSE : 0);
    end else if (rest != 0) begin
      rest <= rest - 1;
    end
    if (rst) {step, rest, sum, valid} <= '0;
  end
endmodule
