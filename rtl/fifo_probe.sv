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
  parameter CLOCKS           = 1,      // 2: clk is {the output's, the input's}
  parameter OUT_WIDTH        = WIDTH,  // of the FIFO's output
  /* verilator lint_on UNUSEDPARAM */
  parameter FLUSH            = 0,      // 1: rst is {flush, reset}; a flush empties the FIFO
  // For the harness again. With FLUSH = 2, rst has the output's reset on top.
  parameter MARKS            = 0,      // bits above each word: {the wider side's keep, last}
  /* verilator lint_off UNUSEDPARAM */
  parameter PACKETS          = 0,      // 1: last is connected
  /* verilator lint_on UNUSEDPARAM */
  localparam int WIDER = OUT_WIDTH > WIDTH ? OUT_WIDTH : WIDTH,
  localparam int NARROWER = OUT_WIDTH > WIDTH ? WIDTH : OUT_WIDTH,
  localparam int PARTS = WIDER % NARROWER == 0 ? WIDER / NARROWER : 1,
  localparam int ODAT_WIDTH = PARTS > 1 ? OUT_WIDTH : WIDTH
) (
  input logic [CLOCKS-1:0] clk,
  input logic [FLUSH:0]    rst,  // active high; sampled at the edge

  /* verilator lint_off UNUSEDSIGNAL */
  input logic [WIDTH+MARKS-1:0] idat,
  input logic                   ivld,
  input logic                   irdy,

  input logic [ODAT_WIDTH+MARKS-1:0] odat,
  input logic                        ovld,
  input logic                        ordy
  /* verilator lint_on UNUSEDSIGNAL */
);
  wire push = ivld && irdy;
  wire pop = ovld && ordy;
  wire [2:0] controls = 3'(rst);

  fifo_gauge_log #(
    .WIDTH(WIDTH), .DATA_LOGFILE(DATA_LOGFILE), .LOG_VERBOSE(LOG_VERBOSE), .LOG_FLUSH(LOG_FLUSH),
    .LOG_FLUSH_CYCLES(LOG_FLUSH_CYCLES)
  ) log (
    .clk(clk[0]), .rst(controls[0] || controls[2]), .empties(controls[1]), .push(push), .pop(pop),
    .idat(OUT_DATA != 0 ? idat[WIDTH-1:0] : {WIDTH{1'b0}}),
    .odat(OUT_DATA != 0 ? WIDTH'(odat[ODAT_WIDTH-1:0]) : {WIDTH{1'b0}})
  );

`ifdef FLOWGAUGE
  import "DPI-C" function chandle flowgauge_open(
      input string path, name, from, to, log_file,
      input longint width, depth, latency, verbose, flush, flush_cycles);
  import "DPI-C" function void flowgauge_close(input chandle gauge, input longint now);
  import "DPI-C" function chandle flowgauge_probe_attach(
      input chandle gauge, input string section,
      input longint depth, out_data, write_strobe, packets);
  import "DPI-C" function void flowgauge_probe_set_sides(
      input chandle gauge, input longint clocks, in_width, out_width, parts);
  import "DPI-C" function void flowgauge_probe_put(
      input chandle gauge, input int limb, input longint bits_in, bits_out);
  import "DPI-C" function void flowgauge_probe_edge(
      input chandle gauge, input int pins, input longint limb_in, limb_out);
  import "DPI-C" function int flowgauge_probe_side_edge(input chandle gauge, input int edges, pins);
  import "DPI-C" function void flowgauge_probe_put_side(
      input chandle gauge, input int edges, limb, input longint bits_in, bits_out);
  import "DPI-C" function string flowgauge_probe_close(input chandle gauge);

  localparam int WIDEST = PARTS > 1 ? WIDER : WIDTH;
  localparam int LIMBS = (WIDEST + 63) / 64;
  localparam int LANES = MARKS > 1 ? MARKS - 1 : 1;

  chandle gauge;
  string last_comment;
  wire [64*LIMBS-1:0] word_in = (64 * LIMBS)'(idat[WIDTH-1:0]);
  wire [64*LIMBS-1:0] word_out = (64 * LIMBS)'(odat[ODAT_WIDTH-1:0]);

  // How many narrow words the wide one holds, up to its last lane that is kept; 0 if none is.
  function automatic int count_parts();
    logic [LANES-1:0] keep;
    keep = OUT_WIDTH > WIDTH ? LANES'(odat >> (ODAT_WIDTH + 1)) : LANES'(idat >> (WIDTH + 1));
    for (int lane = LANES; PARTS > 1 && LANES % PARTS == 0 && lane > 0; lane--)
      if (keep[lane-1]) return (lane * PARTS + LANES - 1) / LANES;
    return 0;
  endfunction

  // As sim/fifo/probe.h numbers them.
  function automatic int pins();
    return 32'({1'(odat >> ODAT_WIDTH), 1'(idat >> WIDTH), controls, ordy, ovld, irdy, ivld});
  endfunction

  function automatic void take_side_edge(int edges);
    int wanted;
    wanted = flowgauge_probe_side_edge(gauge, edges, pins() | count_parts() << 9);
    for (int i = 0; wanted != 0 && i < LIMBS; i++)
      flowgauge_probe_put_side(gauge, wanted, i, word_in[64*i+:64], word_out[64*i+:64]);
  endfunction

  initial begin
    gauge = flowgauge_open($sformatf("%m"), NAME, FROM, TO, DATA_LOGFILE, 64'(WIDEST), 0, 1,
                           64'(LOG_VERBOSE), 64'(LOG_FLUSH), 64'(LOG_FLUSH_CYCLES));
    gauge = flowgauge_probe_attach(gauge, SECTION, 64'(DEPTH), 64'(OUT_DATA), 64'(WRITE_STROBE),
                                   64'(PACKETS));
    flowgauge_probe_set_sides(gauge, 64'(CLOCKS), 64'(WIDTH), 64'(OUT_WIDTH), 64'(PARTS));
  end

  final begin
    last_comment = flowgauge_probe_close(gauge);
    if (log.file != 0) $fwrite(log.file, "%s", last_comment);
    flowgauge_close(gauge, $time);
  end

  if (CLOCKS == 2) begin : gen_out_clock
    always @(posedge clk[1]) take_side_edge(2);
  end

  always @(posedge clk[0]) begin
    if (CLOCKS == 2 || PARTS > 1) begin
      take_side_edge(1);
    end else begin
      if (LIMBS > 1 && (ivld || pop))
        for (int i = 1; i < LIMBS; i++)
          flowgauge_probe_put(gauge, i, word_in[64*i+:64], word_out[64*i+:64]);
      flowgauge_probe_edge(gauge, pins(), word_in[63:0], word_out[63:0]);
    end
  end
`else
  initial
    if (CLOCKS != 1 || OUT_WIDTH != WIDTH)
      $fatal(1, "%m: only 'flowgauge sim' can probe two clocks or two widths; dump a waveform");
`endif
endmodule
/* verilator lint_on VARHIDDEN */
/* verilator lint_on TIMESCALEMOD */
`undef FIFO_PROBE_TEXT
