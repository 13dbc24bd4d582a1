// Passes a word on every so many cycles. With a block above 1, it first collects that many.
module explain_unit (
  input  logic       clk,
  input  logic       rst,
  input  logic [7:0] interval,
  input  logic [7:0] block,
  input  logic       ivld,
  output logic       irdy,
  output logic       ovld,
  input  logic       ordy
);
  logic [7:0] rest, collected, results;
  wire takes = ivld && irdy;
  wire gives = ovld && ordy;
  wire completes = takes && collected + 8'd1 == block;

  assign ovld = results != 0;
  assign irdy = rest == 0 && results == 8'(gives);

  always_ff @(posedge clk) begin
    if (rst) begin
      {rest, collected, results} <= '0;
    end else begin
      rest <= takes ? interval - 8'd1 : rest - 8'(rest != 0);
      collected <= completes ? '0 : collected + 8'(takes);
      results <= completes ? block : results - 8'(gives);
    end
  end
endmodule
