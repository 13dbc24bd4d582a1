// First come, first served. It numbers the words, so that its output does not show their order.
module network_arbiter (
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
