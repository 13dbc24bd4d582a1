// Takes TAKE words, thinks, and gives GIVE words made from their sum.
module rate_unit #(
  parameter int TAKE = 1, GIVE = 1, THINK = 0, WIDTH = 8
) (
  input  logic             clk,
  input  logic             rst,
  input  logic [WIDTH-1:0] idat,
  input  logic             ivld,
  output logic             irdy,
  output logic [WIDTH-1:0] odat,
  output logic             ovld,
  input  logic             ordy
);
  int step;

  assign irdy = step < TAKE;
  assign ovld = step >= TAKE + THINK;

  always_ff @(posedge clk) begin
    if (rst) begin
      step <= 0;
      odat <= '0;
    end else if (irdy ? ivld : !ovld || ordy) begin
      step <= (step + 1) % (TAKE + THINK + GIVE);
      odat <= odat + (irdy ? idat : WIDTH'(1));
    end
  end
endmodule
