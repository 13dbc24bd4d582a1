// front -> early -> crossing -> late -> back, the first two on clk and the last two on tx_clk. Each
// unit takes a word in every so many of its cycles, and `late` stops for good at `late_stops`.
module crossing_chain #(
  parameter int DEPTH = 16
) (
  input  logic        clk, rst, tx_clk, tx_rst,
  input  logic [7:0]  early_interval, late_interval, late_stops,
  input  logic [15:0] s_tdata,
  input  logic        s_tvalid,
  output logic        s_tready,
  output logic [15:0] m_tdata,
  output logic        m_tvalid,
  input  logic        m_tready
);
  logic [15:0] data[0:3];
  logic [3:0] valid, ready;

  stream_fifo #(.WIDTH(16), .DEPTH(4)) front (
    .clk, .rst, .idat(s_tdata), .ivld(s_tvalid), .irdy(s_tready),
    .odat(data[0]), .ovld(valid[0]), .ordy(ready[0]));
  crossing_pacer early (
    .clk, .rst, .interval(early_interval), .stops(8'd0), .in_data(data[0]), .in_valid(valid[0]),
    .in_ready(ready[0]), .out_data(data[1]), .out_valid(valid[1]), .out_ready(ready[1]));
  crossing_fifo #(.IN_WIDTH(16), .OUT_WIDTH(16), .DEPTH(DEPTH)) crossing (
    .wr_clk(clk), .wr_rst(rst), .rd_clk(tx_clk), .rd_rst(tx_rst),
    .in_data(data[1]), .in_valid(valid[1]), .in_ready(ready[1]),
    .out_data(data[2]), .out_valid(valid[2]), .out_ready(ready[2]));
  crossing_pacer late (
    .clk(tx_clk), .rst(tx_rst), .interval(late_interval), .stops(late_stops), .in_data(data[2]),
    .in_valid(valid[2]), .in_ready(ready[2]), .out_data(data[3]), .out_valid(valid[3]),
    .out_ready(ready[3]));
  stream_fifo #(.WIDTH(16), .DEPTH(4)) back (
    .clk(tx_clk), .rst(tx_rst), .idat(data[3]), .ivld(valid[3]), .irdy(ready[3]),
    .odat(m_tdata), .ovld(m_tvalid), .ordy(m_tready));
endmodule

/* verilator lint_off DECLFILENAME */
module crossing_pacer (
  input  logic        clk, rst,
  input  logic [7:0]  interval, stops,
  input  logic [15:0] in_data,
  input  logic        in_valid,
  output logic        in_ready,
  output logic [15:0] out_data,
  output logic        out_valid,
  input  logic        out_ready
);
  logic [7:0] rest, words;
  wire is_free = rest == 0 && (stops == 0 || words != stops);

  assign {out_data, out_valid, in_ready} = {in_data + 16'd1, in_valid && is_free, out_ready && is_free};
  always @(posedge clk) begin
    if (rst) {rest, words} <= '0;
    else if (in_valid && in_ready) {rest, words} <= {interval - 8'd1, words + 8'd1};
    else if (rest != 0) rest <= rest - 8'd1;
  end
endmodule
