// What AMD's three XPM FIFOs have in common, for simulation. See docs/reference/fifo-models.md.

/* verilator lint_off TIMESCALEMOD */
/* verilator lint_off SYNCASYNCNET */
module xpm_fifo_model #(
  parameter DEPTH = 16, WIDTH = 8,
  parameter TWO_CLOCKS = 0, SYNC_STAGES = 2,
  parameter FALLS_THROUGH = 0, READ_LATENCY = 1,
  parameter FULL_IN_RESET = 0, NEEDS_ALMOST_FULL = 0,
  parameter [31:0] FEATURES = "0707",  // USE_ADV_FEATURES
  parameter FULL_THRESH = 10, EMPTY_THRESH = 10, WR_COUNT_WIDTH = 1, RD_COUNT_WIDTH = 1
) (
  input  logic rst, wr_clk, wr_en, rd_clk, rd_en,
  input  logic [WIDTH-1:0] din,
  output logic [WIDTH-1:0] dout,
  output logic wr_rst_busy, full, almost_full, prog_full, overflow, wr_ack,
  output logic rd_rst_busy, empty, almost_empty, prog_empty, underflow, data_valid,
  output logic [WR_COUNT_WIDTH-1:0] wr_data_count,
  output logic [RD_COUNT_WIDTH-1:0] rd_data_count
);
  function automatic logic [3:0] hex(input logic [7:0] letter);
    hex = 4'(letter > "9" ? letter + 8'd9 : letter);
  endfunction

  localparam logic [15:0] HAS = {
    hex(FEATURES[31:24]), hex(FEATURES[23:16]), hex(FEATURES[15:8]), hex(FEATURES[7:0])
  };
  localparam bit CROSSES = TWO_CLOCKS != 0, FWFT = FALLS_THROUGH != 0;
  localparam int ADDRESS_BITS = $clog2(DEPTH), ROOM = CROSSES ? DEPTH - 1 : DEPTH;
  localparam int AHEAD = FWFT ? 2 : 0;  // words in the registers behind the memory
  localparam int LEAST_THRESH = 3 + AHEAD, MOST_THRESH = DEPTH - 3 - AHEAD;
  localparam int LEAST_FULL_THRESH = LEAST_THRESH + (CROSSES ? SYNC_STAGES : 0);
  localparam int LATENCY = READ_LATENCY < 1 || FWFT ? 1 : READ_LATENCY;

  initial begin
    if (DEPTH < 16 || DEPTH > 4194304 || DEPTH != 1 << ADDRESS_BITS)
      $fatal(1, "%m: its depth must be a power of two from 16 to 4194304");
    if (!FWFT && READ_LATENCY < 1) $fatal(1, "%m: FIFO_READ_LATENCY must be 1 or more in std mode");
    if (CROSSES && (SYNC_STAGES < 2 || SYNC_STAGES > (DEPTH == 16 ? 4 : 8)))
      $fatal(1, "%m: CDC_SYNC_STAGES must be from 2 to 8, and at most 4 at a depth of 16");
    if (HAS[1] && (FULL_THRESH < LEAST_FULL_THRESH || FULL_THRESH > MOST_THRESH))
      $fatal(1, "%m: PROG_FULL_THRESH must lie within the range for its depth");
    if (HAS[9] && (EMPTY_THRESH < LEAST_THRESH || EMPTY_THRESH > MOST_THRESH))
      $fatal(1, "%m: PROG_EMPTY_THRESH must lie within the range for its depth");
    if (HAS[2] && WR_COUNT_WIDTH > ADDRESS_BITS + 1 || HAS[10] && RD_COUNT_WIDTH > ADDRESS_BITS + 1)
      $fatal(1, "%m: the width of a data count must be at most the depth's logarithm plus 1");
  end

  // A narrower count has the upper bits.
  function automatic int upper_bits(input int words, input int bits);
    upper_bits = bits > ADDRESS_BITS ? words : words >> (ADDRESS_BITS + 1 - bits);
  endfunction

  logic [WIDTH-1:0] memory[0:DEPTH-1];
  int written, fetched;  // words that have entered and left the memory
  logic [31:0] written_seen, fetched_seen, written_for_count, taken_seen;  // by the other side
  logic wr_reset, rd_reset;
  int wr_level, rd_level, wr_count, rd_count;
  bit is_full, is_almost_full, is_prog_full, was_refused, was_written;
  bit has_word, has_two_words, is_above_prog_empty, was_starved;
  bit has_next, has_output;  // the two registers through which a word falls
  bit [WIDTH-1:0] next_word, output_word;
  bit [LATENCY-1:0] valid_stages;
  bit [LATENCY*WIDTH-1:0] word_stages;

  wire writes = wr_en && !is_full && !wr_rst_busy;
  wire advances = has_next && (!has_output || rd_en);
  wire fetches = has_word && (FWFT ? !has_next || advances : rd_en);
  wire keeps_output = advances || has_output && !rd_en;
  wire [WIDTH-1:0] oldest = memory[fetched[ADDRESS_BITS-1:0]];
  wire [31:0] taken = fetched - int'(has_next) - int'(has_output);
  wire [31:0] written_next = written + int'(writes), fetched_next = fetched + int'(fetches);
  // What each side knows to be in the memory after this edge.
  wire signed [31:0] wr_words = written_next - fetched_seen, rd_words = written_seen - fetched_next;

  xpm_reset_model #(.TWO_CLOCKS(TWO_CLOCKS), .SYNC_STAGES(SYNC_STAGES)) reset (.*);

  if (CROSSES) begin : gen_crossings
    localparam STAGES = SYNC_STAGES + 1;
    vendor_crossing_model #(STAGES) for_empty (wr_clk, written, rd_clk, rd_reset, written_seen);
    vendor_crossing_model #(STAGES) for_full (rd_clk, fetched, wr_clk, wr_reset, fetched_seen);
    vendor_crossing_model #(STAGES) for_wr_count (rd_clk, taken, wr_clk, wr_reset, taken_seen);
    vendor_crossing_model #(STAGES + AHEAD) for_rd_count (
      wr_clk, written, rd_clk, rd_reset, written_for_count);
  end else begin : gen_one_clock
    assign {written_seen, fetched_seen} = {written_next, fetched_next};
    assign {written_for_count, taken_seen} = {written, taken};
  end

  always @(posedge wr_clk) begin
    if (writes) memory[written[ADDRESS_BITS-1:0]] <= din;
    {was_written, was_refused} <= {writes, wr_en && !writes};
  end

  always @(posedge wr_clk or posedge wr_reset)
    if (wr_reset) begin
      {written, wr_level, wr_count} <= '0;
      {is_full, is_almost_full, is_prog_full} <= {3{FULL_IN_RESET != 0}};
    end else begin
      written <= written_next;
      is_full <= wr_words >= ROOM;
      if (!is_full || wr_words == 0) is_almost_full <= wr_words >= ROOM - 1;
      wr_level <= wr_words;
      is_prog_full <= wr_level >= FULL_THRESH - AHEAD;
      wr_count <= written - taken_seen;
    end

  always @(posedge rd_clk) was_starved <= rd_en && empty;

  always @(posedge rd_clk or posedge rd_reset)
    if (rd_reset) begin
      {fetched, rd_level, rd_count} <= '0;
      {has_word, has_two_words, is_above_prog_empty, has_next, has_output} <= '0;
      {next_word, output_word, valid_stages, word_stages} <= '0;
    end else begin
      fetched <= fetched_next;
      has_word <= rd_words > 0;
      if (has_word) has_two_words <= rd_words > 1;
      rd_level <= rd_words;
      is_above_prog_empty <= rd_level > EMPTY_THRESH - AHEAD;
      rd_count <= FWFT && !keeps_output && !(has_output && fetches) ? 0 : written_for_count - taken;
      if (fetches) next_word <= oldest;
      if (advances) output_word <= next_word;
      has_next <= FWFT && (fetches || has_next && !advances);
      has_output <= keeps_output;
      valid_stages <= LATENCY'({valid_stages, fetches});
      word_stages <= (LATENCY * WIDTH)'({word_stages, fetches ? oldest : next_word});
    end

  assign full = is_full;
  assign overflow = HAS[0] && was_refused;
  assign prog_full = HAS[1] && is_prog_full;
  assign wr_data_count = HAS[2] ? WR_COUNT_WIDTH'(upper_bits(wr_count, WR_COUNT_WIDTH)) : '0;
  assign almost_full = (HAS[3] || NEEDS_ALMOST_FULL != 0) && is_almost_full;
  assign wr_ack = HAS[4] && was_written;

  assign empty = FWFT ? !has_output : !has_word;
  assign dout = FWFT ? output_word : word_stages[LATENCY*WIDTH-1-:WIDTH];
  assign underflow = HAS[8] && was_starved;
  assign prog_empty = HAS[9] && !is_above_prog_empty;
  assign rd_data_count = HAS[10] ? RD_COUNT_WIDTH'(upper_bits(rd_count, RD_COUNT_WIDTH)) : '0;
  assign almost_empty = HAS[11] && (FWFT ? !(has_output && has_next) : !has_two_words);
  assign data_valid = HAS[12] && (FWFT ? has_output : valid_stages[LATENCY-1]);
endmodule
