// Two gauges in series, and a choice of things that go wrong around them.
module faulty (
  input  logic        clk,
  input  logic        rst,
  input  logic [3:0]  fault,
  input  logic [15:0] in_data,
  input  logic        in_valid,
  output logic        in_ready,
  output logic [15:0] out_data,
  output logic        out_valid,
  input  logic        out_ready
);
  localparam logic [3:0] FATAL = 1, STOPS = 2, LEAKS_READY = 3, WANTS_ROOM = 4, ENDLESS = 5;
  localparam logic [3:0] GATED_CLOCK = 6, LATE_RESET = 7, GROWS = 8;

  logic [15:0] word;
  logic offered, room, had_room, was_reset;
  int cycle, passed;

  wire may_pass = !(fault == STOPS && passed >= 100) && (fault != WANTS_ROOM || had_room) &&
                  (cycle % 2 == 0 || !(fault inside {LEAKS_READY, WANTS_ROOM, GROWS}));

  stream_fifo #(.WIDTH(16), .TO("middle")) front (
    .clk, .rst(rst || (fault == LATE_RESET && was_reset)), .idat(in_data), .ivld(in_valid), .irdy(in_ready),
    .odat(word), .ovld(offered), .ordy(room && may_pass));
  stream_fifo #(.WIDTH(16), .FROM("middle")) back (
    .clk(clk && (fault != GATED_CLOCK || rst)), .rst, .idat(fault == LEAKS_READY && !had_room ? '0 : word),
    .ivld((offered && may_pass) || fault == ENDLESS), .irdy(room), .odat(out_data), .ovld(out_valid), .ordy(out_ready));

  always_ff @(posedge clk) begin
    was_reset <= rst;
    had_room <= room;
    cycle <= rst ? 0 : cycle + 1;
    passed <= rst ? 0 : passed + int'(offered && room && may_pass);
  end

  always @(negedge clk) if (fault == FATAL && cycle == 1000) $fatal(1, "the thousandth cycle");
endmodule
