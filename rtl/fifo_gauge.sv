// A FIFO for simulation that measures how full it gets, and can log every word.
//
// On its own this file is plain SystemVerilog. With FLOWGAUGE defined, as the harness does, the
// words and the log live in C (sim/fifo/), and depth, latency and log settings come at run time.
// FLOWGAUGE_FWRITE then adds the $fwrite logger, for `writer = fwrite`.

// Icarus 11 refuses typed parameters, and Verilator 5.006 loses a string given to an untyped one.
`ifdef VERILATOR
`define FIFO_GAUGE_TEXT string
`else
`define FIFO_GAUGE_TEXT
`endif

`ifndef FLOWGAUGE
`define FIFO_GAUGE_FWRITE
`elsif FLOWGAUGE_FWRITE
`define FIFO_GAUGE_FWRITE
`endif

/* verilator lint_off TIMESCALEMOD */
/* verilator lint_off DECLFILENAME */
/* verilator lint_off BLKSEQ */
/* verilator lint_off WIDTHCONCAT */
/* verilator lint_off VARHIDDEN */  // or an instance could not be called gauge, or peak
module fifo_gauge #(
  parameter WIDTH            = 8,      // bits per word
  parameter COUNT_WIDTH      = 32,     // bits of count and maxcount
  parameter `FIFO_GAUGE_TEXT DATA_LOGFILE = "",  // no log when empty
  parameter LOG_VERBOSE      = 0,      // 0: input words; 1: data, direction and cycle
  parameter LOG_FLUSH        = 65536,  // lines between flushes; 0: only at the end
  parameter LOG_FLUSH_CYCLES = 0,      // also flush every so many cycles; 0: never
  parameter DEPTH            = 0,      // words; 0: unbounded
  parameter LATENCY          = 1,      // cycles before a word taken in can leave
  /* verilator lint_off UNUSEDPARAM */
  parameter `FIFO_GAUGE_TEXT NAME = "",  // these three are for the harness's graph
  parameter `FIFO_GAUGE_TEXT FROM = "",
  parameter `FIFO_GAUGE_TEXT TO   = ""
  /* verilator lint_on UNUSEDPARAM */
) (
  input  logic clk,
  input  logic rst,  // synchronous, active high

  input  logic [WIDTH-1:0] idat,
  input  logic             ivld,
  output logic             irdy,

  output logic [WIDTH-1:0] odat,
  output logic             ovld,
  input  logic             ordy,

  output logic [COUNT_WIDTH-1:0] count,    // words held, the one on offer included
  output logic [COUNT_WIDTH-1:0] maxcount  // its peak since reset
);
  localparam logic [63:0] MOST_COUNT = COUNT_WIDTH >= 64 ? '1 : (64'd1 << COUNT_WIDTH) - 64'd1;

  // Two-state variables start at 0. A newer Verilator's -Wall refuses a value in the declaration.
  bit [63:0] fill, peak, next_fill;
  bit is_new_peak;
  // As two registers, they take Verilator a time that grows with the square of a chain's length.
  bit [1:0] flags;
  wire has_room = flags[1], offering = flags[0];
  logic [WIDTH-1:0] offered;
  wire push = ivld && has_room;
  wire pop = offering && ordy;

  assign irdy = has_room;
  assign ovld = offering;
  assign odat = offered;
  assign count = COUNT_WIDTH'(fill > MOST_COUNT ? MOST_COUNT : fill);
  assign maxcount = COUNT_WIDTH'(peak > MOST_COUNT ? MOST_COUNT : peak);

  initial begin
    flags = 2'b10;
    offered = '0;
    if (WIDTH < 1 || COUNT_WIDTH < 1 || LATENCY < 1 || $signed(32'(DEPTH)) < 0)
      $fatal(1, "%m: WIDTH, COUNT_WIDTH and LATENCY must be 1 or more, and DEPTH 0 or more");
  end

`ifdef FIFO_GAUGE_FWRITE
  fifo_gauge_log #(
    .WIDTH(WIDTH), .DATA_LOGFILE(DATA_LOGFILE), .LOG_VERBOSE(LOG_VERBOSE),
    .LOG_FLUSH(LOG_FLUSH), .LOG_FLUSH_CYCLES(LOG_FLUSH_CYCLES)
  ) log (.clk(clk), .rst(rst), .empties(1'b0), .push(push), .idat(idat), .pop(pop), .odat(offered));
`endif

`ifdef FLOWGAUGE
  import "DPI-C" function chandle flowgauge_open(
      input string path, name, from, to, log_file,
      input longint width, depth, latency, verbose, flush, flush_cycles);
  import "DPI-C" function void flowgauge_put(input chandle gauge, input int limb, input longint bits);
  import "DPI-C" function longint flowgauge_get(input chandle gauge, input int limb);
  import "DPI-C" function longint flowgauge_edge(
      input chandle gauge, input int pins, input longint limb_in, output longint limb_out);
  import "DPI-C" function void flowgauge_count_width(input chandle gauge, input int bits);
  import "DPI-C" function void flowgauge_close(input chandle gauge, input longint now);

  // A DPI function has one signature for all widths, so words cross in 64-bit limbs.
  localparam int LIMBS = (WIDTH + 63) / 64;
  chandle gauge_handle;
  longint limb_out;
  logic [63:0] state;
  /* verilator lint_off UNUSEDSIGNAL */
  logic [64*LIMBS-1:0] word_in, word_out;
  /* verilator lint_on UNUSEDSIGNAL */

  initial begin
    gauge_handle = flowgauge_open(
        $sformatf("%m"), NAME, FROM, TO, DATA_LOGFILE, 64'(WIDTH), 64'(DEPTH), 64'(LATENCY),
        64'(LOG_VERBOSE), 64'(LOG_FLUSH), 64'(LOG_FLUSH_CYCLES));
    flowgauge_count_width(gauge_handle, 32'(COUNT_WIDTH));
  end
  final flowgauge_close(gauge_handle, $time);
`else
  logic [WIDTH-1:0] waiting[$];  // behind the oldest word
  logic [63:0] waiting_due[$];   // the first cycle in which each may leave
  logic [WIDTH-1:0] oldest;
  bit [63:0] oldest_due, cycle;
  bit has_oldest, warned;
`endif

  always @(posedge clk) begin
`ifdef FLOWGAUGE
    word_in = (64 * LIMBS)'(idat);
    if (LIMBS > 1 && push)
      for (int i = 1; i < LIMBS; i++) flowgauge_put(gauge_handle, i, word_in[64*i+:64]);
    state = flowgauge_edge(gauge_handle, 32'({rst, ordy, ivld}), word_in[63:0], limb_out);
    word_out[63:0] = limb_out;
    if (LIMBS > 1 && state[0] && (pop || !offering))
      for (int i = 1; i < LIMBS; i++) word_out[64*i+:64] = flowgauge_get(gauge_handle, i);
    next_fill = 64'(state[62:2]);
    is_new_peak = state[63];  // Since nothing here reads `peak`, it costs nothing unless it is used.
    flags <= state[1:0];
    offered <= word_out[WIDTH-1:0];
`else
    next_fill = fill;
    if (rst) begin
      waiting.delete();
      waiting_due.delete();
      has_oldest = 1'b0;
      next_fill = '0;
      cycle = '0;
    end else begin
      if (push) begin
        waiting.push_back(idat);
        waiting_due.push_back(cycle + 64'(LATENCY));
        next_fill = next_fill + 1;
      end
      if (pop) begin
        has_oldest = 1'b0;
        next_fill = next_fill - 1;
      end
      if (!has_oldest && next_fill != 0) begin
        oldest = waiting.pop_front();
        oldest_due = waiting_due.pop_front();
        has_oldest = 1'b1;
        offered <= oldest;
      end
      cycle = cycle + 1;
    end
    is_new_peak = next_fill > peak;
    flags <= {DEPTH == 0 || next_fill + 1 <= 64'(DEPTH), has_oldest && cycle >= oldest_due};
`endif
    fill <= next_fill;
    if (rst) begin
      peak <= '0;
    end else if (is_new_peak) begin
      peak <= next_fill;
`ifndef FLOWGAUGE
      if (next_fill > MOST_COUNT && !warned) begin
        warned <= 1'b1;
        $display("Warning: %m holds %0d words, too many for COUNT_WIDTH = %0d; %s", next_fill,
                 COUNT_WIDTH, "count and maxcount stay at their largest value, so widen them");
      end
`endif
    end
  end
endmodule

// Writes the log of the FIFO that holds it, with $fwrite.
module fifo_gauge_log #(
  /* verilator lint_off UNUSEDPARAM */
  parameter WIDTH            = 8,
  parameter `FIFO_GAUGE_TEXT DATA_LOGFILE = "",
  parameter LOG_VERBOSE      = 0,
  parameter LOG_FLUSH        = 65536,
  parameter LOG_FLUSH_CYCLES = 0
  /* verilator lint_on UNUSEDPARAM */
) (
  /* verilator lint_off UNUSEDSIGNAL */
  input logic             clk,
  input logic             rst,
  input logic             empties,  // discards the words that are inside after this edge
  input logic             push,
  input logic [WIDTH-1:0] idat,
  input logic             pop,
  input logic [WIDTH-1:0] odat
  /* verilator lint_on UNUSEDSIGNAL */
);
  /* verilator lint_off UNDRIVEN */
  /* verilator lint_off UNUSEDSIGNAL */
  int file;  // 0 with no log, or no logger; a probe adds to it
  /* verilator lint_on UNUSEDSIGNAL */
  /* verilator lint_on UNDRIVEN */

`ifdef FIFO_GAUGE_FWRITE
  // A $fwrite argument of more than 8,192 bits does not compile in Verilator 5.006.
  localparam int PIECE = WIDTH < 4096 ? WIDTH : 4096;
  localparam int PIECES = (WIDTH + PIECE - 1) / PIECE;

  string path, file_name;
  longint verbose, flush_lines, flush_cycles;
  longint cycle, words_in, words_out, words_flushed, peak, unflushed;

`ifdef FLOWGAUGE
  import "DPI-C" function string flowgauge_fwrite_settings(
      input string path, output longint verbose, flush, flush_cycles);
  import "DPI-C" function void flowgauge_fwrite_opened(input string path, input int file);
`endif

  initial begin
    path = $sformatf("%m");
    path = path.substr(0, path.len() - 5);  // less ".log": readers want the FIFO's own path
`ifdef FLOWGAUGE
    file_name = flowgauge_fwrite_settings(path, verbose, flush_lines, flush_cycles);
`else
    file_name = DATA_LOGFILE;
    verbose = 64'(LOG_VERBOSE);
    flush_lines = 64'(LOG_FLUSH);
    flush_cycles = 64'(LOG_FLUSH_CYCLES);
`endif
    if (flush_lines < 0 || flush_cycles < 0)
      $fatal(1, "%s: LOG_FLUSH and LOG_FLUSH_CYCLES must be 0 or more", path);
    if (file_name != "") begin
      file = $fopen(file_name, "w");
`ifdef FLOWGAUGE
      flowgauge_fwrite_opened(path, file);
`endif
      if (file == 0)
        $fatal(1, "%s: cannot open the log %s; create its folder, or change DATA_LOGFILE", path,
               file_name);
      else if (verbose != 0) $fwrite(file, "# data dir cycle\n");
      else $fwrite(file, "# data\n");
    end
  end

  task automatic write_line(input logic [PIECE*PIECES-1:0] word, input logic direction);
    int top;
    top = 0;
    for (int i = 1; i < PIECES; i++) if (word[PIECE*i+:PIECE] !== '0) top = i;
    if (PIECES == 1 && verbose != 0) begin
      $fwrite(file, "%0h %0d %0d\n", word[PIECE-1:0], direction, cycle);
    end else begin
      for (int i = PIECES - 1; i >= 0; i--) begin
        if (i == top) $fwrite(file, "%0h", word[PIECE*i+:PIECE]);
        else if (i < top) $fwrite(file, "%h", word[PIECE*i+:PIECE]);
      end
      if (verbose != 0) $fwrite(file, " %0d %0d\n", direction, cycle);
      else $fwrite(file, "\n");
    end
    unflushed = unflushed + 1;
    if (unflushed == flush_lines) begin
      $fflush(file);
      unflushed = 0;
    end
  endtask

  always @(posedge clk) begin
    if (file != 0) begin
      if (rst) begin
        cycle = 0;
        words_in = 0;
        words_out = 0;
        words_flushed = 0;
        peak = 0;
      end else begin
        if (push) begin
          write_line((PIECE * PIECES)'(idat), 1'b0);
          words_in = words_in + 1;
        end
        if (pop) begin
          if (verbose != 0) write_line((PIECE * PIECES)'(odat), 1'b1);
          words_out = words_out + 1;
        end
        if (empties && words_in - words_out > words_flushed) begin
          if (verbose != 0) $fwrite(file, "# flushed in cycle %0d\n", cycle);
          words_flushed = words_in - words_out;
        end
        if (words_in - words_out - words_flushed > peak)
          peak = words_in - words_out - words_flushed;
        cycle = cycle + 1;
        if (flush_cycles != 0 && unflushed != 0 && cycle % flush_cycles == 0) begin
          $fflush(file);
          unflushed = 0;
        end
      end
    end
  end

  final begin
    if (file != 0) begin
      $fwrite(file, "# [%s @%0d] Cycles: %0d; MaxFill: %0d; Transactions: in=%0d out=%0d", path,
              $time, cycle, peak, words_in, words_out);
      if (words_flushed != 0) $fwrite(file, " flushed=%0d", words_flushed);
      $fwrite(file, "\n");
`ifndef FLOWGAUGE  // The harness first checks that it was all written.
      $fclose(file);
`endif
    end
  end
`endif
endmodule
/* verilator lint_on VARHIDDEN */
/* verilator lint_on WIDTHCONCAT */
/* verilator lint_on BLKSEQ */
/* verilator lint_on DECLFILENAME */
/* verilator lint_on TIMESCALEMOD */
`undef FIFO_GAUGE_TEXT
`undef FIFO_GAUGE_FWRITE
