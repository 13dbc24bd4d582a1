// source -> front -> slow -> middle -> tail -> sink, driving itself.
// With GAUGES, front and middle are gauges. With +dump=FILE it writes a waveform.
module probe_bench #(
  parameter GAUGES = 0,
  parameter WORDS = 300
);
  localparam WIDTH = 72;

  logic clk = 1'b0, rst = 1'b1;
  logic [15:0] noise = 16'hACE1;
  int edges = 0, sent = 0, received = 0;
  wire [WIDTH-1:0] a_word = {8'(sent), 32'(sent * 40503), 32'(sent)};
  wire [WIDTH-1:0] b_word, c_word, d_word, e_word;
  wire a_go = !rst && sent < WORDS && edges % 64 < 48;
  wire e_room = noise[0] || noise[5];
  wire a_room, b_go, b_room, c_go, c_room, d_go, d_room, e_go;

  initial forever #5 clk = !clk;

`ifndef FLOWGAUGE
  logic [8*512-1:0] dump_name;
  initial begin
    if ($value$plusargs("dump=%s", dump_name)) begin
      $dumpfile(dump_name);
      $dumpvars(0, probe_bench);
    end
  end
`endif

  always @(posedge clk) begin
    edges <= edges + 1;
    rst <= edges < 4;
    noise <= {noise[14:0], noise[15] ^ noise[13] ^ noise[12] ^ noise[10]};
    if (a_go && a_room) sent <= sent + 1;
    if (!rst && e_go && e_room) begin
      received <= received + 1;
      if (e_word != {8'(received), 32'(received * 40503), 32'(received + 1)}) $fatal(1, "wrong word");
    end
  end

  always @(negedge clk) if (received == WORDS) $finish;

  if (GAUGES != 0) begin : part
    /* verilator lint_off PINCONNECTEMPTY */
    fifo_gauge #(.WIDTH(WIDTH), .DEPTH(4)) front (
      .clk, .rst, .idat(a_word), .ivld(a_go), .irdy(a_room),
      .odat(b_word), .ovld(b_go), .ordy(b_room), .count(), .maxcount());
    fifo_gauge #(.WIDTH(WIDTH), .DEPTH(32), .LATENCY(3)) middle (
      .clk, .rst, .idat(c_word), .ivld(c_go), .irdy(c_room),
      .odat(d_word), .ovld(d_go), .ordy(d_room), .count(), .maxcount());
    /* verilator lint_on PINCONNECTEMPTY */
  end else begin : part
    probe_axis_fifo #(.WIDTH(WIDTH), .DEPTH(4)) front (
      .clk, .rst, .s_axis_tdata(a_word), .s_axis_tvalid(a_go), .s_axis_tready(a_room),
      .m_axis_tdata(b_word), .m_axis_tvalid(b_go), .m_axis_tready(b_room));
    probe_axis_fifo #(.WIDTH(WIDTH), .DEPTH(32), .LATENCY(3)) middle (
      .clk, .rst, .s_axis_tdata(c_word), .s_axis_tvalid(c_go), .s_axis_tready(c_room),
      .m_axis_tdata(d_word), .m_axis_tvalid(d_go), .m_axis_tready(d_room));
  end

  probe_slow_unit #(.WIDTH(WIDTH)) slow (
    .clk, .rst, .in_data(b_word), .in_valid(b_go), .in_ready(b_room),
    .out_data(c_word), .out_valid(c_go), .out_ready(c_room));

  probe_axis_fifo #(.WIDTH(WIDTH), .DEPTH(2)) tail (
    .clk, .rst, .s_axis_tdata(d_word), .s_axis_tvalid(d_go), .s_axis_tready(d_room),
    .m_axis_tdata(e_word), .m_axis_tvalid(e_go), .m_axis_tready(e_room));
endmodule
