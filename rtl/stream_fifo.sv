// A synthesizable FIFO that matches the bounded fifo_gauge cycle for cycle. Under the harness it
// is that gauge, so a design is written once.

/* verilator lint_off TIMESCALEMOD */
/* verilator lint_off VARHIDDEN */
module stream_fifo #(
  parameter WIDTH   = 8,  // bits per word
  parameter DEPTH   = 2,  // words, 1 or more
  parameter LATENCY = 1,  // cycles before a word taken in can leave; 2 or more allows block RAM
  /* verilator lint_off UNUSEDPARAM */
`ifdef VERILATOR  // which in 5.006 loses a string given to an untyped parameter
  parameter string NAME = "",  // these three are for the harness's graph
  parameter string FROM = "",
  parameter string TO   = ""
`else
  parameter NAME = "", FROM = "", TO = ""
`endif
  /* verilator lint_on UNUSEDPARAM */
) (
  input  logic clk,
  input  logic rst,  // synchronous, active high

  input  logic [WIDTH-1:0] idat,
  input  logic             ivld,
  output logic             irdy,

  output logic [WIDTH-1:0] odat,
  output logic             ovld,
  input  logic             ordy
);
`ifdef FLOWGAUGE
`ifndef FLOWGAUGE_AS_BUILT
`define STREAM_FIFO_IS_GAUGE
`endif
  /* verilator lint_off PINCONNECTEMPTY */
  fifo_gauge #(
    .WIDTH(WIDTH), .DEPTH(DEPTH), .LATENCY(LATENCY), .NAME(NAME), .FROM(FROM), .TO(TO)
  ) fifo (
`ifdef FLOWGAUGE_AS_BUILT  // the last run of a search, in which the gauge only counts
    .irdy(), .odat(), .ovld(),
`endif
    .count(), .maxcount(), .*);
  /* verilator lint_on PINCONNECTEMPTY */
`endif

`ifndef STREAM_FIFO_IS_GAUGE
  localparam ADDRESS_BITS = DEPTH > 1 ? $clog2(DEPTH) : 1;
  localparam COUNT_BITS = $clog2(DEPTH + 1);
  localparam logic [ADDRESS_BITS-1:0] LAST = ADDRESS_BITS'(DEPTH - 1);

  logic [WIDTH-1:0] memory[0:DEPTH-1];
  logic [ADDRESS_BITS-1:0] write_at, read_at, next_read_at;
  logic [COUNT_BITS-1:0] held;  // words inside
  logic [COUNT_BITS-1:0] due;   // those of them that are old enough to leave
  logic comes_due;
  wire push = ivld && irdy;
  wire pop = ovld && ordy;

  assign irdy = held != COUNT_BITS'(DEPTH);
  assign ovld = due != '0;
  assign next_read_at = !pop ? read_at : read_at == LAST ? '0 : read_at + 1'b1;

  always @(posedge clk) begin
    if (push) memory[write_at] <= idat;
    if (rst) begin
      write_at <= '0;
      read_at <= '0;
      held <= '0;
      due <= '0;
    end else begin
      if (push) write_at <= write_at == LAST ? '0 : write_at + 1'b1;
      read_at <= next_read_at;
      held <= held + COUNT_BITS'(push) - COUNT_BITS'(pop);
      due <= due + COUNT_BITS'(comes_due) - COUNT_BITS'(pop);
    end
  end

  if (LATENCY == 1) begin : gen_direct_read
    assign comes_due = push;
    assign odat = memory[read_at];
  end else begin : gen_registered_read
    logic [LATENCY-2:0] in_transit;
    logic [WIDTH-1:0] read_word;
    assign comes_due = in_transit[LATENCY-2];
    assign odat = read_word;
    always @(posedge clk) begin
      in_transit <= rst ? '0 : (LATENCY - 1)'({in_transit, push});
      read_word <= memory[next_read_at];
    end
  end

`ifndef SYNTHESIS
  initial if (DEPTH < 1 || LATENCY < 1) $fatal(1, "%m: DEPTH and LATENCY must be 1 or more");
`endif
`endif
endmodule
`undef STREAM_FIFO_IS_GAUGE
/* verilator lint_on VARHIDDEN */
/* verilator lint_on TIMESCALEMOD */
