// Sends TO_A words to a, then TO_B to b. With neither, each word goes to both.
module network_splitter #(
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
