// An interface, and a FIFO of one word whose ports are such. Neither can be a top.
/* verilator lint_off DECLFILENAME */
/* verilator lint_off UNUSEDSIGNAL */
interface probe_stream;
  logic [15:0] tdata;
  logic tvalid, tready;
endinterface
/* verilator lint_on UNUSEDSIGNAL */

module probe_slice (
  input logic clk, rst,
  probe_stream s_axis,
  probe_stream m_axis
);
  assign s_axis.tready = !m_axis.tvalid;

  always @(posedge clk) begin
    if (s_axis.tready) m_axis.tdata <= s_axis.tdata;
    m_axis.tvalid <= !rst && (m_axis.tvalid ? !m_axis.tready : s_axis.tvalid);
  end
endmodule
/* verilator lint_on DECLFILENAME */
