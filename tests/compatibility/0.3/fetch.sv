// Once a register gives it an address, it reads four words from there, and sends them on.
module fetch #(
  parameter int ENTRIES = 8
) (
  input  logic clk, rst,
  input  logic [7:0] mask,
  input  logic [7:0] s_axil_awaddr, input logic s_axil_awvalid, output logic s_axil_awready,
  input  logic [31:0] s_axil_wdata, input logic s_axil_wvalid, output logic s_axil_wready,
  output logic s_axil_bvalid, input logic s_axil_bready,
  input  logic [7:0] s_axil_araddr, input logic s_axil_arvalid, output logic s_axil_arready,
  output logic [31:0] s_axil_rdata, output logic s_axil_rvalid, input logic s_axil_rready,
  output logic [31:0] m_axi_araddr, output logic m_axi_arvalid, input logic m_axi_arready,
  input  logic [31:0] m_axi_rdata, input logic m_axi_rvalid, output logic m_axi_rready,
  output logic [31:0] m_tdata, output logic m_tvalid, input logic m_tready
);
  int to_ask, to_send;
  wire starts = s_axil_awvalid && s_axil_wvalid && !s_axil_bvalid;

  assign {s_axil_awready, s_axil_wready} = {2{starts}};
  assign s_axil_arready = !s_axil_rvalid;
  assign m_axi_arvalid = !rst && to_ask > 0;

  stream_fifo #(.WIDTH(32), .DEPTH(ENTRIES)) held (.clk, .rst,
    .idat(m_axi_rdata ^ 32'(mask)), .ivld(m_axi_rvalid), .irdy(m_axi_rready),
    .odat(m_tdata), .ovld(m_tvalid), .ordy(m_tready));

  always @(posedge clk) begin
    s_axil_bvalid <= starts || (s_axil_bvalid && !s_axil_bready);
    s_axil_rvalid <= s_axil_rvalid ? !s_axil_rready : s_axil_arvalid;
    if (s_axil_arready) s_axil_rdata <= s_axil_araddr == 0 ? to_send : 0;
    if (m_axi_arvalid && m_axi_arready) {m_axi_araddr, to_ask} <= {m_axi_araddr + 32'd4, to_ask - 1};
    if (m_tvalid && m_tready) to_send <= to_send - 1;
    if (starts && s_axil_awaddr == 0) {m_axi_araddr, to_ask, to_send} <= {s_axil_wdata, 32'd4, 32'd4};
    if (rst) {s_axil_bvalid, s_axil_rvalid, to_ask, to_send} <= '0;
  end
endmodule
