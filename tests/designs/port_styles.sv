// A gauge between ports of each usual style.
module port_styles (
  input  logic        aclk,
  input  logic        aresetn,
  input  logic        clk2x,
  input  logic [69:0] offset,  // added to the wide stream

  // Passes on the words that are kept whole, with their tuser and tlast.
  input  logic [15:0] s_axis_tdata,
  input  logic [1:0]  s_axis_tkeep,
  input  logic        s_axis_tlast,
  input  logic        s_axis_tuser,
  input  logic        s_axis_tvalid,
  output logic        s_axis_tready,
  output logic [15:0] m_axis_tdata,
  output logic        m_axis_tlast,
  output logic        m_axis_tuser,
  output logic        m_axis_tvalid,
  input  logic        m_axis_tready,

  input  logic [99:0] in0_V_TDATA,
  input  logic        in0_V_TVALID,
  output logic        in0_V_TREADY,
  output logic [99:0] out0_V_TDATA,
  output logic        out0_V_TVALID,
  input  logic        out0_V_TREADY,

  // Each word is replaced by the edges of clk2x since the last edge of aclk but one.
  /* verilator lint_off UNUSEDSIGNAL */
  input  logic [7:0]  idat,
  /* verilator lint_on UNUSEDSIGNAL */
  input  logic        ivld,
  output logic        irdy,
  output logic [7:0]  odat,
  output logic        ovld,
  input  logic        ordy,

  // Three lanes: packed going in, and unpacked coming out.
  input  logic [14:0] data_i,
  input  logic [2:0]  valid_i,
  output logic [2:0]  ready_o,
  output logic [4:0]  data_o[3],
  output logic        valid_o[3],
  input  logic        ready_i[3]
);
  wire clk = aclk, rst = !aresetn;
  logic [7:0] fast_edges = '0, edges_before = '0;

  always_ff @(posedge clk2x) fast_edges <= fast_edges + 1'b1;
  always_ff @(posedge aclk) edges_before <= fast_edges;

  stream_fifo #(.WIDTH(18)) axis (
    .clk, .rst, .idat({s_axis_tuser, s_axis_tlast, s_axis_tdata}), .ivld(s_axis_tvalid && &s_axis_tkeep),
    .irdy(s_axis_tready), .odat({m_axis_tuser, m_axis_tlast, m_axis_tdata}), .ovld(m_axis_tvalid), .ordy(m_axis_tready));
  stream_fifo #(.WIDTH(100), .NAME("=wide/\"<b>`x`")) wide (
    .clk, .rst, .idat(in0_V_TDATA + 100'(offset)), .ivld(in0_V_TVALID), .irdy(in0_V_TREADY),
    .odat(out0_V_TDATA), .ovld(out0_V_TVALID), .ordy(out0_V_TREADY));
  stream_fifo fast (.*, .idat(fast_edges - edges_before));

  for (genvar i = 0; i < 3; i++) begin : gen_lane
    stream_fifo #(.WIDTH(5), .NAME("lane")) fifo (
      .clk, .rst, .idat(data_i[5*i+:5]), .ivld(valid_i[i]), .irdy(ready_o[i]),
      .odat(data_o[i]), .ovld(valid_o[i]), .ordy(ready_i[i]));
  end
endmodule
