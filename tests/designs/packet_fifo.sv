// Store and forward. It is always ready, and drops a packet that does not fit. With `trims`, each
// packet's last word leaves with one byte. With `hides`, only last words of one byte leave the top.
module packet_fifo #(
  parameter int DEPTH = 8
) (
  input  logic        clk, rst, trims, hides,
  input  logic [95:0] s_tdata,
  input  logic [11:0] s_tkeep,
  input  logic        s_tlast, s_tvalid,
  output logic        s_tready,
  output logic [95:0] m_tdata,
  output logic [11:0] m_tkeep,
  output logic        m_tlast, m_tvalid,
  input  logic        m_tready
);
  logic [11:0] keep;
  logic valid;

  packet_store #(.DEPTH(DEPTH)) store (.*, .m_tkeep(keep), .m_tvalid(valid));

  assign m_tkeep = trims && m_tlast ? 12'd1 : keep;
  assign m_tvalid = valid && (!hides || (m_tlast && keep == 12'd1));
endmodule

/* verilator lint_off DECLFILENAME */
module packet_store #(
  parameter int DEPTH = 8
) (
  input  logic        clk, rst,
  input  logic [95:0] s_tdata,
  input  logic [11:0] s_tkeep,
  input  logic        s_tlast, s_tvalid,
  output logic        s_tready,
  output logic [95:0] m_tdata,
  output logic [11:0] m_tkeep,
  output logic        m_tlast, m_tvalid,
  input  logic        m_tready
);
  logic [108:0] memory[0:DEPTH-1];
  int head, tail, committed;
  logic is_dropping;

  assign s_tready = 1'b1;
  assign m_tvalid = head != committed;
  assign {m_tlast, m_tkeep, m_tdata} = memory[head%DEPTH];

  always @(posedge clk) begin
    if (s_tvalid && (is_dropping || tail - head == DEPTH)) begin
      {tail, is_dropping} <= {committed, !s_tlast};
    end else if (s_tvalid) begin
      memory[tail%DEPTH] <= {s_tlast, s_tkeep, s_tdata};
      tail <= tail + 1;
      if (s_tlast) committed <= tail + 1;
    end
    if (m_tvalid && m_tready) head <= head + 1;
    if (rst) {head, tail, committed, is_dropping} <= '0;
  end
endmodule
