// Packets arrive on the line's clock, and cross into the pipeline, which cuts them anew.
module receiver (
  input  logic        rx_clk,
  input  logic        rx_rst,
  input  logic [31:0] rx_tdata,
  input  logic        rx_tlast,
  input  logic        rx_tvalid,
  output logic        rx_tready,
  input  logic        clk,
  input  logic        rst,
  output logic [31:0] m_axis_tdata,
  output logic        m_axis_tlast,
  output logic        m_axis_tvalid,
  input  logic        m_axis_tready
);
  logic [31:0] s_axis_tdata;
  logic s_axis_tvalid, s_axis_tready, unused_last;

  async_fifo #(.WIDTH(32), .DEPTH(512)) crossing (
    .wr_clk(rx_clk), .wr_rst(rx_rst), .in_data(rx_tdata), .in_last(rx_tlast), .in_valid(rx_tvalid),
    .in_ready(rx_tready), .rd_clk(clk), .rd_rst(rst), .out_data(s_axis_tdata),
    .out_last(unused_last), .out_valid(s_axis_tvalid), .out_ready(s_axis_tready));

  packets pipeline (.*);
endmodule
