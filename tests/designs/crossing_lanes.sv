// Three crossings side by side, from rx_clk to tx_clk. Nothing is on the main clock.
module crossing_lanes (
  input  logic [15:0] same_s_tdata,
  input  logic same_s_tvalid,
  output logic same_s_tready,
  output logic [15:0] same_m_tdata,
  output logic same_m_tvalid,
  input  logic same_m_tready,
  input  logic [23:0] widening_s_tdata,
  input  logic widening_s_tvalid,
  output logic widening_s_tready,
  output logic [95:0] widening_m_tdata,
  output logic widening_m_tvalid,
  input  logic widening_m_tready,
  input  logic [127:0] narrowing_s_tdata,
  input  logic narrowing_s_tvalid,
  output logic narrowing_s_tready,
  output logic [31:0] narrowing_m_tdata,
  output logic narrowing_m_tvalid,
  input  logic narrowing_m_tready,
  /* verilator lint_off UNUSEDSIGNAL */
  input  logic clk,
  /* verilator lint_on UNUSEDSIGNAL */
  input  logic rx_clk, rx_rst, tx_clk, tx_rst_n
);
  crossing_fifo #(.IN_WIDTH(16), .OUT_WIDTH(16), .DEPTH(8)) same (
    .wr_clk(rx_clk), .wr_rst(rx_rst), .rd_clk(tx_clk), .rd_rst(!tx_rst_n),
    .in_data(same_s_tdata), .in_valid(same_s_tvalid), .in_ready(same_s_tready),
    .out_data(same_m_tdata), .out_valid(same_m_tvalid), .out_ready(same_m_tready));

  crossing_fifo #(.IN_WIDTH(24), .OUT_WIDTH(96), .DEPTH(16)) widening (
    .wr_clk(rx_clk), .wr_rst(rx_rst), .rd_clk(tx_clk), .rd_rst(!tx_rst_n),
    .in_data(widening_s_tdata), .in_valid(widening_s_tvalid), .in_ready(widening_s_tready),
    .out_data(widening_m_tdata), .out_valid(widening_m_tvalid), .out_ready(widening_m_tready));

  crossing_fifo #(.IN_WIDTH(128), .OUT_WIDTH(32), .DEPTH(32)) narrowing (
    .wr_clk(rx_clk), .wr_rst(rx_rst), .rd_clk(tx_clk), .rd_rst(!tx_rst_n),
    .in_data(narrowing_s_tdata), .in_valid(narrowing_s_tvalid), .in_ready(narrowing_s_tready),
    .out_data(narrowing_m_tdata), .out_valid(narrowing_m_tvalid), .out_ready(narrowing_m_tready));
endmodule
