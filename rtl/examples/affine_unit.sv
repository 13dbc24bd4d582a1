// value * FACTOR + OFFSET, one word every CYCLES cycles.
module affine_unit
  import example_pkg::*;
#(
  parameter logic [31:0] FACTOR = 1,
  parameter logic [31:0] OFFSET = 0,
  parameter int          CYCLES = 1
) (
  input  logic  clk,
  input  logic  rst,
  input  word_t idat,
  input  logic  ivld,
  output logic  irdy,
  output word_t odat,
  output logic  ovld,
  input  logic  ordy
);
  logic holding;
  int   cycles_left;

  assign ovld = holding && cycles_left == 0;
  assign irdy = !holding || (ovld && ordy);

  always_ff @(posedge clk) begin
    if (rst) begin
      holding <= 1'b0;
      cycles_left <= 0;
    end else if (irdy) begin
      holding <= ivld;
      cycles_left <= CYCLES - 1;
      odat <= '{last: idat.last, value: idat.value * FACTOR + OFFSET};
    end else if (cycles_left != 0) begin
      cycles_left <= cycles_left - 1;
    end
  end
endmodule
