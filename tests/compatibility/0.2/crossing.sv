// A FIFO from bytes on one clock to pairs of bytes on another, with packets and unusual clock names.
module crossing #(
  parameter int ENTRIES = 8
) (
  input  logic clk, rst, slow_clk,
  input  logic [7:0] s_tdata, input  logic s_tlast, s_tvalid, output logic s_tready,
  output logic [15:0] m_tdata, output logic m_tlast, m_tvalid, input  logic m_tready
);
  /* verilator lint_off DECLFILENAME */
  pair_fifo #(.DEPTH(ENTRIES)) held (.near(clk), .far(slow_clk), .*);
endmodule

module pair_fifo #(
  parameter int DEPTH = 8
) (
  input  logic near, far, rst,
  input  logic [7:0] s_tdata, input  logic s_tlast, s_tvalid, output logic s_tready,
  output logic [15:0] m_tdata, output logic m_tlast, m_tvalid, input  logic m_tready
);
  logic [7:0] bytes[DEPTH];
  logic ends[DEPTH];
  int written, taken;

  assign s_tready = written - taken < DEPTH;
  assign m_tvalid = written - taken >= 2;
  assign m_tdata = {bytes[(taken+1)%DEPTH], bytes[taken%DEPTH]};
  assign m_tlast = ends[(taken+1)%DEPTH];

  always @(posedge near) begin
    if (s_tvalid && s_tready) {ends[written%DEPTH], bytes[written%DEPTH]} <= {s_tlast, s_tdata};
    written <= rst ? 0 : written + int'(s_tvalid && s_tready);
  end
  always @(posedge far) taken <= rst ? 0 : taken + 2 * int'(m_tvalid && m_tready);
endmodule
