// The baseline: an unbounded FIFO as one would write it by hand, with a queue and $fwrite.
module plain_gauge #(
  parameter int WIDTH = 32,
  parameter string LOG = ""
) (
  input  logic             clk,
  input  logic             rst,
  input  logic [WIDTH-1:0] idat,
  input  logic             ivld,
  output logic [WIDTH-1:0] odat,
  output logic             ovld,
  input  logic             ordy
);
  logic [WIDTH-1:0] words[$];
  longint cycle, peak;
  int file;

  initial if (LOG != "") file = $fopen(LOG, "w");

  always @(posedge clk) begin
    if (rst) begin
      words.delete();
      {ovld, cycle, peak} <= '0;
    end else begin
      if (ivld) words.push_back(idat);
      if (LOG != "" && ivld) $fwrite(file, "%0h 0 %0d\n", idat, cycle);
      if (LOG != "" && ovld && ordy) $fwrite(file, "%0h 1 %0d\n", odat, cycle);
      if (ovld && ordy) words.delete(0);
      if (64'(words.size()) > peak) peak <= 64'(words.size());
      ovld <= words.size() != 0;
      odat <= words[0];
      cycle <= cycle + 1;
    end
  end

  final if (peak > 1) $display("%m held %0d words", peak);
endmodule
