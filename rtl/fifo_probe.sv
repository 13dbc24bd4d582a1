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
  // The rest are for the harness.
  parameter DEPTH            = 0,      // words that the FIFO holds; 0: not known
  parameter WRITE_STROBE     = 0,      // 1: ivld is a write, whose word is lost unless irdy is high
  parameter `FIFO_PROBE_TEXT NAME = "",
  parameter `FIFO_PROBE_TEXT FROM = "",
  parameter `FIFO_PROBE_TEXT TO   = "",
  parameter `FIFO_PROBE_TEXT SECTION = ""  // the module that a [fifo] section bound it into
  /* verilator lint_on UNUSEDPARAM */
) (
  input logic clk,
  input logic rst,  // active high; sampled at the edge

  input logic [WIDTH-1:0] idat,
  input logic             ivld,
  input logic             irdy,

  input logic [WIDTH-1:0] odat,
  input logic             ovld,
  input logic             ordy
);
  wire push = ivld && irdy;
  wire pop = ovld && ordy;

  fifo_gauge_log #(
    .WIDTH(WIDTH), .DATA_LOGFILE(DATA_LOGFILE), .LOG_VERBOSE(LOG_VERBOSE),
    .LOG_FLUSH(LOG_FLUSH), .LOG_FLUSH_CYCLES(LOG_FLUSH_CYCLES)
  ) log (
    .clk(clk), .rst(rst), .push(push), .pop(pop),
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

  localparam int LIMBS = (WIDTH + 63) / 64;
  chandle gauge;
  wire [64*LIMBS-1:0] word_in = (64 * LIMBS)'(idat), word_out = (64 * LIMBS)'(odat);

  initial begin
    gauge = flowgauge_open($sformatf("%m"), NAME, FROM, TO, DATA_LOGFILE, 64'(WIDTH), 0, 1,
                           64'(LOG_VERBOSE), 64'(LOG_FLUSH), 64'(LOG_FLUSH_CYCLES));
    gauge = flowgauge_probe_attach(gauge, SECTION, 64'(DEPTH), 64'(OUT_DATA), 64'(WRITE_STROBE));
  end
  final flowgauge_close(gauge, $time);

  always @(posedge clk) begin
    if (LIMBS > 1 && (ivld || pop))
      for (int i = 1; i < LIMBS; i++)
        flowgauge_probe_put(gauge, i, word_in[64*i+:64], word_out[64*i+:64]);
    flowgauge_probe_edge(gauge, 32'({rst, ordy, ovld, irdy, ivld}), word_in[63:0], word_out[63:0]);
  end
`endif
endmodule
/* verilator lint_on VARHIDDEN */
/* verilator lint_on TIMESCALEMOD */
`undef FIFO_PROBE_TEXT
