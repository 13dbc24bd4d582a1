// Watches the two handshakes of a FIFO, drives nothing, and writes the log that a gauge would.
// It needs fifo_gauge.sv. A [fifo MODULE] section of a configuration binds it for you.

`ifdef VERILATOR  // see fifo_gauge.sv
`define FIFO_PROBE_TEXT string
`else
`define FIFO_PROBE_TEXT
`endif

/* verilator lint_off TIMESCALEMOD */
/* verilator lint_off VARHIDDEN */
module fifo_probe #(
  parameter WIDTH            = 8,      // bits per word
  parameter OUT_DATA         = 1,      // 0: odat is not the word that leaves; the log then holds 0s
  parameter `FIFO_PROBE_TEXT DATA_LOGFILE = "",  // these four are the gauge's
  parameter LOG_VERBOSE      = 0,
  parameter LOG_FLUSH        = 65536,
  parameter LOG_FLUSH_CYCLES = 0,
  /* verilator lint_off UNUSEDPARAM */
  // These, up to OUT_WIDTH, are for the harness.
  parameter DEPTH            = 0,      // words that the FIFO holds; 0: not known
  parameter WRITE_STROBE     = 0,      // 1: ivld is a write, whose word is lost unless irdy is high
  parameter `FIFO_PROBE_TEXT NAME = "",
  parameter `FIFO_PROBE_TEXT FROM = "",
  parameter `FIFO_PROBE_TEXT TO   = "",
  parameter `FIFO_PROBE_TEXT SECTION = "",  // the module that a [fifo] section bound it into
  parameter CLOCKS           = 1,      // 2: clk is {the output's, the input's}, to check that they agree
  parameter OUT_WIDTH        = WIDTH,  // of the FIFO's output, to check that too
  /* verilator lint_on UNUSEDPARAM */
  parameter FLUSH            = 0       // 1: rst is {flush, reset}; a flush empties the FIFO
) (
  input logic [CLOCKS-1:0] clk,
  input logic [FLUSH:0]    rst,  // active high; sampled at the edge

  input logic [WIDTH-1:0] idat,
  input logic             ivld,
  input logic             irdy,

  input logic [WIDTH-1:0] odat,
  input logic             ovld,
  input logic             ordy
);
  wire push = ivld && irdy;
  wire pop = ovld && ordy;
  wire flush = FLUSH != 0 && rst[FLUSH];

  fifo_gauge_log #(
    .WIDTH(WIDTH), .DATA_LOGFILE(DATA_LOGFILE), .LOG_VERBOSE(LOG_VERBOSE),
    .LOG_FLUSH(LOG_FLUSH), .LOG_FLUSH_CYCLES(LOG_FLUSH_CYCLES)
  ) log (
    .clk(clk[0]), .rst(rst[0]), .empties(flush), .push(push), .pop(pop),
    .idat(OUT_DATA != 0 ? idat : {WIDTH{1'b0}}), .odat(OUT_DATA != 0 ? odat : {WIDTH{1'b0}})
  );

`ifdef FLOWGAUGE
  import "DPI-C" function chandle flowgauge_open(
      input string path, name, from, to, log_file,
      input longint width, depth, latency, verbose, flush, flush_cycles);
  import "DPI-C" function void flowgauge_close(input chandle gauge, input longint now);
  import "DPI-C" function chandle flowgauge_probe_attach(
      input chandle gauge, input string section, input longint depth, out_data, write_strobe);
  import "DPI-C" function void flowgauge_probe_put(
      input chandle gauge, input int limb, input longint bits_in, bits_out);
  import "DPI-C" function void flowgauge_probe_edge(
      input chandle gauge, input int pins, input longint limb_in, limb_out);
  import "DPI-C" function void flowgauge_probe_note_sides(
      input chandle gauge, input longint two_clocks, two_widths);
  import "DPI-C" function string flowgauge_probe_close(input chandle gauge);

  localparam int LIMBS = (WIDTH + 63) / 64;
  chandle gauge;
  string last_comment;
  wire [64*LIMBS-1:0] word_in = (64 * LIMBS)'(idat), word_out = (64 * LIMBS)'(odat);

  initial begin
    gauge = flowgauge_open($sformatf("%m"), NAME, FROM, TO, DATA_LOGFILE, 64'(WIDTH), 0, 1,
                           64'(LOG_VERBOSE), 64'(LOG_FLUSH), 64'(LOG_FLUSH_CYCLES));
    gauge = flowgauge_probe_attach(gauge, SECTION, 64'(DEPTH), 64'(OUT_DATA), 64'(WRITE_STROBE));
    flowgauge_probe_note_sides(gauge, 0, 64'(OUT_WIDTH != WIDTH));
  end

  final begin
    last_comment = flowgauge_probe_close(gauge);
    if (log.file != 0) $fwrite(log.file, "%s", last_comment);
    flowgauge_close(gauge, $time);
  end

  // An output clock that never rises is an unused port.
  if (CLOCKS == 2) begin : gen_two_clocks
    bit out_clock_runs;
    always @(posedge clk[1]) out_clock_runs <= 1'b1;
    always @(posedge clk[0] or negedge clk[0] or posedge clk[1] or negedge clk[1])
      if (out_clock_runs && clk[0] != clk[1]) flowgauge_probe_note_sides(gauge, 1, 0);
  end

  always @(posedge clk[0]) begin
    if (LIMBS > 1 && (ivld || pop))
      for (int i = 1; i < LIMBS; i++)
        flowgauge_probe_put(gauge, i, word_in[64*i+:64], word_out[64*i+:64]);
    flowgauge_probe_edge(gauge, 32'({flush, rst[0], ordy, ovld, irdy, ivld}),
                         word_in[63:0], word_out[63:0]);
  end
`endif
endmodule
/* verilator lint_on VARHIDDEN */
/* verilator lint_on TIMESCALEMOD */
`undef FIFO_PROBE_TEXT
