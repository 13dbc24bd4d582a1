// ingress -> packetiser -> store -+-> scrambler -> landing -+-> link
//                                 +-> bypass ---------------+
module packets #(
  parameter int CREDITS = 64
) (
  input  logic        clk,
  input  logic        rst,
  input  logic [31:0] s_axis_tdata,
  input  logic        s_axis_tvalid,
  output logic        s_axis_tready,
  output logic [31:0] m_axis_tdata,
  output logic        m_axis_tlast,
  output logic        m_axis_tvalid,
  input  logic        m_axis_tready
);
  logic [31:0] raw, cut, stored, scrambled, landed;
  logic [8:0] bypassed;
  logic raw_valid, raw_ready, cut_last, cut_valid, cut_ready, stored_last, stored_valid;
  logic scrambler_ready, scrambled_valid, landed_valid, bypass_ready, bypassed_valid, link_ready;

  wire forks = stored_valid && scrambler_ready && bypass_ready;
  wire joined_valid = landed_valid && bypassed_valid;
  wire joins = joined_valid && link_ready;

  sync_fifo #(.WIDTH(32), .DEPTH(256)) ingress (
    .clk, .rst, .in_data(s_axis_tdata), .in_valid(s_axis_tvalid), .in_ready(s_axis_tready),
    .out_data(raw), .out_valid(raw_valid), .out_ready(raw_ready));

  packetiser cutter (
    .clk, .rst, .in_data(raw), .in_valid(raw_valid), .in_ready(raw_ready),
    .out_data(cut), .out_last(cut_last), .out_valid(cut_valid), .out_ready(cut_ready));

  frame_fifo #(.WIDTH(32), .DEPTH(packet_pkg::STORE_DEPTH)) store (
    .clk, .rst, .in_data(cut), .in_last(cut_last), .in_valid(cut_valid), .in_ready(cut_ready),
    .out_data(stored), .out_last(stored_last), .out_valid(stored_valid), .out_ready(forks));

  scrambler #(.CREDITS(CREDITS)) mixer (
    .clk, .rst, .in_data(stored), .in_valid(forks), .in_ready(scrambler_ready),
    .out_data(scrambled), .out_valid(scrambled_valid), .credit_return(joins));

  /* verilator lint_off PINCONNECTEMPTY */
  sync_fifo #(.WIDTH(32), .DEPTH(CREDITS)) landing (
    .clk, .rst, .in_data(scrambled), .in_valid(scrambled_valid), .in_ready(),
    .out_data(landed), .out_valid(landed_valid), .out_ready(joins));
  /* verilator lint_on PINCONNECTEMPTY */

  sync_fifo #(.WIDTH(9), .DEPTH(4)) bypass (
    .clk, .rst, .in_data({stored_last, stored[7:0]}), .in_valid(forks), .in_ready(bypass_ready),
    .out_data(bypassed), .out_valid(bypassed_valid), .out_ready(joins));

  link #(.BUFFER_BITS(8)) egress (
    .clk, .rst, .in_data({bypassed[8], landed + 32'(bypassed[7:0])}), .in_valid(joined_valid),
    .in_ready(link_ready), .out_data({m_axis_tlast, m_axis_tdata}), .out_valid(m_axis_tvalid),
    .out_ready(m_axis_tready));
endmodule
