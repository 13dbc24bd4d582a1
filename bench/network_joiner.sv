// Takes FROM_A words of a, then FROM_B of b. With neither, it adds a word of each.
module network_joiner #(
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
