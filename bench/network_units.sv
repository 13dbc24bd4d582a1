// The units of the networks that networks.py makes. All have 16 bits of data; their FIFOs are wider.
/* verilator lint_off DECLFILENAME */

// A pipelined loop, as HLS builds it: its stages stall together, and keep their bubbles. It reads
// in the first READS of its STEPS, and writes from FIRST_WRITE on.
module layer #(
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

// Sends TO_A words to a, then TO_B to b. With neither, each word goes to both.
module splitter #(
  parameter int TO_A = 0, TO_B = 0
) (
  input  logic        clk, rst,
  input  logic [15:0] idat, input  logic ivld, output logic irdy,
  output logic [15:0] adat, output logic avld, input  logic ardy,
  output logic [15:0] bdat, output logic bvld, input  logic brdy
);
  int word;
  wire to_a = TO_A == 0 || word < TO_A, to_b = word >= TO_A;

  assign irdy = (ardy || !to_a) && (brdy || !to_b);
  assign {adat, avld} = {idat, ivld && irdy && to_a};
  assign {bdat, bvld} = {idat, ivld && irdy && to_b};

  always_ff @(posedge clk)
    if (rst) word <= 0;
    else if (ivld && irdy) word <= word + 1 >= TO_A + TO_B ? 0 : word + 1;
endmodule

// Takes FROM_A words of a, then FROM_B of b. With neither, it adds a word of each.
module joiner #(
  parameter int FROM_A = 0, FROM_B = 0
) (
  input  logic        clk, rst,
  input  logic [15:0] adat, input  logic avld, output logic ardy,
  input  logic [15:0] bdat, input  logic bvld, output logic brdy,
  output logic [15:0] odat, output logic ovld, input  logic ordy
);
  int word;
  wire from_a = FROM_A == 0 || word < FROM_A, from_b = word >= FROM_A;

  assign ovld = (avld || !from_a) && (bvld || !from_b);
  assign odat = (from_a ? adat : '0) + (from_b ? bdat : '0);
  assign ardy = ovld && ordy && from_a;
  assign brdy = ovld && ordy && from_b;

  always_ff @(posedge clk)
    if (rst) word <= 0;
    else if (ovld && ordy) word <= word + 1 >= FROM_A + FROM_B ? 0 : word + 1;
endmodule

// First come, first served. It numbers the words, so that its output does not show their order.
module arbiter (
  input  logic        clk, rst,
  /* verilator lint_off UNUSEDSIGNAL */
  input  logic [15:0] adat, input  logic avld, output logic ardy,
  input  logic [15:0] bdat, input  logic bvld, output logic brdy,
  /* verilator lint_on UNUSEDSIGNAL */
  output logic [15:0] odat, output logic ovld, input  logic ordy
);
  logic prefers_b;
  wire takes_b = bvld && (prefers_b || !avld);

  assign ovld = avld || bvld;
  assign ardy = ordy && !takes_b;
  assign brdy = ordy && takes_b;

  always_ff @(posedge clk)
    if (rst) {odat, prefers_b} <= '0;
    else if (ovld && ordy) {odat, prefers_b} <= {odat + 16'd1, !takes_b};
endmodule
/* verilator lint_on DECLFILENAME */
