// Sends 1,000 words through a gauge of depth 8, whose reader takes one in every second cycle.
module logged;
  logic clk = 1'b0, rst = 1'b1, takes = 1'b0, ready, offers;
  logic [15:0] sent = 0, word;
  wire valid = !rst && sent < 1000;

  fifo_gauge #(.WIDTH(16), .DEPTH(8), .DATA_LOGFILE("feed.log"), .LOG_VERBOSE(1)) feed (
    .clk, .rst, .idat(sent), .ivld(valid), .irdy(ready),
    .odat(word), .ovld(offers), .ordy(takes), .count(), .maxcount());

  always #5 clk = !clk;
  always @(posedge clk) begin
    rst <= 1'b0;
    takes <= !takes;
    if (valid && ready) sent <= sent + 1;
    if (offers && takes && word == 999) $finish;
  end
endmodule
