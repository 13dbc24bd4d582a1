// Offers shipped a word in every cycle until it has taken 1,000, and dumps run.vcd.
module bench;
  logic clk = 1'b0, rst = 1'b1, ready;
  logic [15:0] sent = 0;
  wire valid = !rst && sent < 1000;

  shipped dut (
    .clk, .rst, .s_axis_tdata(sent), .s_axis_tvalid(valid), .s_axis_tready(ready),
    .m_axis_tdata(), .m_axis_tvalid(), .m_axis_tready(1'b1));

  always #5 clk = !clk;
  always @(posedge clk) if (valid && ready) sent <= sent + 1;

  initial begin
    $dumpfile("run.vcd");
    $dumpvars(0, bench);
    #22 rst = 1'b0;
    #14000 $finish;
  end
endmodule
