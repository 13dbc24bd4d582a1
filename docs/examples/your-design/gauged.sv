// A unit between two FIFOs, which are gauges under flowgauge and real ones elsewhere.
module gauged (
  input  logic        clk, rst,
  input  logic [15:0] s_axis_tdata,
  input  logic        s_axis_tvalid,
  output logic        s_axis_tready,
  output logic [15:0] m_axis_tdata,
  output logic        m_axis_tvalid,
  input  logic        m_axis_tready
);
  logic [15:0] a_data, b_data;
  logic a_valid, a_ready, b_valid, b_ready;

  stream_fifo #(.WIDTH(16), .DEPTH(4), .TO("doubler")) feed (
    .clk, .rst, .idat(s_axis_tdata), .ivld(s_axis_tvalid), .irdy(s_axis_tready),
    .odat(a_data), .ovld(a_valid), .ordy(a_ready));

  bursty_unit doubler (
    .clk, .rst, .in_data(a_data), .in_valid(a_valid), .in_ready(a_ready),
    .out_data(b_data), .out_valid(b_valid), .out_ready(b_ready));

  stream_fifo #(.WIDTH(16), .DEPTH(64), .FROM("doubler")) result (
    .clk, .rst, .idat(b_data), .ivld(b_valid), .irdy(b_ready),
    .odat(m_axis_tdata), .ovld(m_axis_tvalid), .ordy(m_axis_tready));
endmodule
