// A FIFO on clk, and behind it a buffer that is read on clk2x. With `paced`, that read is enabled
// only on the edges that clk shares, so the output stream keeps to the main clock.
module fast_output (
  input  logic       clk,
  input  logic       clk2x,
  input  logic       rst,
  input  logic       paced,
  input  logic [7:0] s_axis_tdata,
  input  logic       s_axis_tvalid,
  output logic       s_axis_tready,
  output logic [7:0] m_axis_tdata,
  output logic       m_axis_tvalid,
  input  logic       m_axis_tready
);
  logic [7:0] word, buffer[4];
  logic [2:0] write_at, read_at;
  logic has_word, has_room, slow_toggle, fast_copy;

  stream_fifo #(.WIDTH(8)) feed (
    .clk, .rst, .idat(s_axis_tdata), .ivld(s_axis_tvalid), .irdy(s_axis_tready),
    .odat(word), .ovld(has_word), .ordy(has_room)
  );

  assign has_room = 3'(write_at - read_at) != 3'd4;
  assign m_axis_tvalid = write_at != read_at;
  assign m_axis_tdata = buffer[read_at[1:0]];
  wire is_main_edge = slow_toggle == fast_copy;

  always_ff @(posedge clk) begin
    slow_toggle <= !rst && !slow_toggle;
    if (rst) write_at <= '0;
    else if (has_word && has_room) begin
      buffer[write_at[1:0]] <= word;
      write_at <= write_at + 1'b1;
    end
  end

  always_ff @(posedge clk2x) begin
    fast_copy <= slow_toggle;
    if (rst) read_at <= '0;
    else if (m_axis_tvalid && m_axis_tready && (is_main_edge || !paced)) read_at <= read_at + 1'b1;
  end
endmodule
