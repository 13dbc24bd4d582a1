// in -> register -> a -> filter -> b -> out. The filter drops `drop` words from the start of the
// run. A word that meets no wait leaves three cycles after it came.
module frame_filter (
  input  logic       clk,
  input  logic       rst,
  input  logic [7:0] drop,
  input  logic       has_last,
  input  logic [2:0] longer_reset,
  input  logic [7:0] in_tdata,
  input  logic       in_tlast,
  input  logic       in_tvalid,
  output logic       in_tready,
  output logic [7:0] out_tdata,
  output logic       out_tlast,
  output logic       out_tvalid,
  input  logic       out_tready
);
  logic [8:0] held, middle;
  logic [7:0] dropped;
  logic held_valid, held_ready, middle_valid, middle_ready;
  logic [2:0] since_reset;
  wire drops = dropped != drop;
  wire fifo_rst = rst || since_reset != longer_reset;

  assign in_tready = !held_valid || held_ready;

  always_ff @(posedge clk) begin
    if (in_tready) {held_valid, held} <= {in_tvalid, in_tlast && has_last, in_tdata};
    if (middle_valid && drops) dropped <= dropped + 1;
    if (fifo_rst) since_reset <= since_reset + 1;
    if (rst) {held_valid, dropped, since_reset} <= '0;
  end

  stream_fifo #(.WIDTH(9), .NAME("a"), .FROM("register"), .TO("filter")) a (
    .clk, .rst(fifo_rst), .idat(held), .ivld(held_valid), .irdy(held_ready),
    .odat(middle), .ovld(middle_valid), .ordy(middle_ready || drops));
  stream_fifo #(.WIDTH(9), .NAME("b"), .FROM("filter")) b (
    .clk, .rst(fifo_rst), .idat(middle), .ivld(middle_valid && !drops), .irdy(middle_ready),
    .odat({out_tlast, out_tdata}), .ovld(out_tvalid), .ordy(out_tready));
endmodule
