// Takes BLOCK words, and then gives their sum BLOCK times. A path beside it must hold a block.
module block_sum #(
  parameter BLOCK = 8
) (
  input  logic        clk, rst,
  input  logic [15:0] idat,
  input  logic        ivld,
  output logic        irdy,
  output logic [15:0] odat,
  output logic        ovld,
  input  logic        ordy
);
  int count;
  assign irdy = !ovld;

  always @(posedge clk) begin
    if (ovld ? ordy : ivld) begin
      if (!ovld) odat <= (count == 0 ? 16'd0 : odat) + idat;
      count <= count == BLOCK - 1 ? 0 : count + 1;
      if (count == BLOCK - 1) ovld <= !ovld;
    end
    if (rst) {count, ovld} <= '0;
  end
endmodule
