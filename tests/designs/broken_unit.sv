// front -> unit -> back. `fault` picks what is wrong with the unit, or what only looks wrong.
module broken_unit (
  input  logic        clk,
  input  logic        rst,
  input  logic [3:0]  fault,
  input  logic [7:0]  reset_delay,
  input  logic [15:0] in_tdata,
  input  logic        in_tvalid,
  output logic        in_tready,
  output logic [15:0] out_tdata,
  output logic [1:0]  out_tkeep,
  output logic        out_tvalid,
  input  logic        out_tready
);
  localparam logic [3:0] HANGS = 1, DEAD = 2, MUTE = 3, GOES_MUTE = 4, DOUBLES = 5, TRAILER = 6;
  localparam logic [3:0] FINISHES = 7, IGNORES_READY = 8, HANGS_LATER = 9;
  localparam logic [3:0] LOOKS_AHEAD = 10, WITHDRAWS = 11, NULL_BYTE = 12;

  logic [255:0] resets;
  wire own_rst = reset_delay == 0 ? rst : resets[reset_delay-1];
  logic [15:0] word, result;
  logic [31:0] held;
  logic offered, reads, writes, room;
  logic [1:0] phase;
  logic is_even;
  int cycle, passed;

  /* verilator lint_off PINCONNECTEMPTY */
  fifo_gauge #(.WIDTH(16), .TO("unit")) front (
    .clk, .rst(own_rst), .idat(in_tdata), .ivld(in_tvalid), .irdy(in_tready),
    .odat(word), .ovld(offered), .ordy(reads), .count(held), .maxcount());
  fifo_gauge #(.WIDTH(16), .FROM("unit")) back (
    .clk, .rst(own_rst), .idat(word), .ivld(writes), .irdy(room),
    .odat(result), .ovld(out_tvalid), .ordy(out_tready), .count(), .maxcount());
  /* verilator lint_on PINCONNECTEMPTY */

  assign out_tkeep = fault == NULL_BYTE ? 2'b01 : 2'b11;
  assign out_tdata = fault == NULL_BYTE ? {8'(cycle) + 8'(held), result[7:0]} : result;

  // One-hot only after the first reset edge.
  always_comb unique case (1'b1)
    phase[0]: is_even = 1'b1;
    phase[1]: is_even = 1'b0;
  endcase

  always_comb begin
    {reads, writes} = {room, offered};
    case (fault)
      HANGS: if (passed >= 100) {reads, writes} = '0;
      HANGS_LATER: if (passed >= 300) {reads, writes} = '0;
      DEAD: {reads, writes} = '0;
      MUTE: writes = 1'b0;
      GOES_MUTE: writes = offered && passed < 100;
      DOUBLES: reads = room && !is_even;
      TRAILER: writes = offered || cycle == 300;
      IGNORES_READY: reads = 1'b1;
      LOOKS_AHEAD: if (held < 3) {reads, writes} = '0;
      WITHDRAWS: {reads, writes} = {room && is_even, offered && is_even};
      default: ;
    endcase
  end

  always_ff @(posedge clk) begin
    resets <= {resets[254:0], rst};
    phase <= rst ? 2'b01 : {phase[0], phase[1]};
    cycle <= rst ? 0 : cycle + 1;
    passed <= own_rst ? 0 : passed + int'(offered && reads);
    if (fault == FINISHES && cycle == 50) $finish;
  end
endmodule
