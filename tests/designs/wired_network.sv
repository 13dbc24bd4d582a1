// Eight FIFOs and the units between them, wired at run time by network.hex, so that one build
// serves every design of tests/simulate/campaign/networks.py, which explains the fields.
// It prints its own counters at the end: the tests judge flowgauge by them.
/* verilator lint_off DECLFILENAME */
package wiring;
  localparam int FIFOS = 8, UNITS = 8, NONE = 8, RESULTS = 64;
  typedef enum int {HOLDS, WITHDRAWS, OFFERS_ANOTHER} retry_t;
  typedef enum int {SOUND, HANGS, GOES_MUTE, DOUBLES, REPEATS_ONE, FINISHES, IGNORES_READY} fault_t;
  typedef struct packed {
    int in_a, in_b, out_a, out_b, arbitrates, deals, retry, takes, gives, interval, latency;
    int burst, pause, looks_ahead, writes_per_flush, reads_per_flush, is_constant, fault, fault_at;
  } unit_t;
endpackage

module wired_unit import wiring::*; (
  input  logic        clk, rst,
  /* verilator lint_off UNUSEDSIGNAL */
  input  unit_t       is,
  /* verilator lint_on UNUSEDSIGNAL */
  input  logic [1:0]  offered, has_room, flushed,  // flushed is {out_b or else out_a, in_a}
  input  int          level,                       // of in_a
  input  logic [15:0] word_a, word_b,
  output logic [1:0]  take, give,
  output logic [15:0] word,
  output logic        has_written_all, has_read_all, has_struck,
  output int          reads, lost
);
  logic [15:0] results[RESULTS], sum, next_sum;
  int due[RESULTS];
  int now, writes, first, last, next_read, reads_since_flush, writes_since_flush;
  logic prefers_b, was_refused, is_repeat, may_read, offers, is_done, repeats, is_refused;
  logic [1:0] targets;

  wire is_due = is.fault != SOUND && (is.fault inside {HANGS, FINISHES} ? reads : writes) >= is.fault_at;
  wire hangs = is_due && is.fault == HANGS, is_mute = is_due && is.fault == GOES_MUTE;
  wire is_blind = is.fault == IGNORES_READY;
  wire has_result = first != last && due[first%RESULTS] <= now;

  assign has_written_all = is.writes_per_flush != 0 && writes_since_flush == is.writes_per_flush;
  assign has_read_all = reads_since_flush == is.reads_per_flush;
  assign word = results[first%RESULTS];
  assign may_read = !rst && is.takes != 0 && now >= next_read && !has_read_all && level >= is.looks_ahead
                    && last - first <= is.latency + is.gives;
  assign targets = is.out_a == NONE ? 2'b00 : is.out_b == NONE ? 2'b01
                 : is.deals != 0 ? 2'b01 << writes % 2 : 2'b11;
  assign offers = !rst && has_result && !has_written_all && !(was_refused && is.retry == WITHDRAWS);
  // A fork offers its word to one side only while the other has room.
  assign give = !offers || is_mute ? 2'b00
              : targets == 2'b11 && !is_blind ? {has_room[0], has_room[1]} : targets;
  assign is_refused = (give & ~has_room) != 0;
  assign is_done = offers && (is_mute || is_blind || (targets & ~has_room) == 0);
  assign repeats = is_due && !is_repeat &&
                   (is.fault == DOUBLES || (is.fault == REPEATS_ONE && !has_struck));
  assign next_sum = 16'd5 * sum + (take[0] ? word_a : '0) + (take[1] ? word_b : '0);

  always_comb
    if (!may_read || hangs) take = 2'b00;
    else if (is.in_b == NONE) take = {1'b0, offered[0]};
    else if (is.arbitrates == 0) take = {2{&offered}};
    else take = &offered ? 2'b01 << prefers_b : offered;

  always @(posedge clk) begin
    now <= now + 1;
    was_refused <= is_refused;
    if (is_blind) lost <= lost + $countones(give & ~has_room);
    if ((hangs && offered != 0) || (is_done && (is_mute || repeats))) has_struck <= 1'b1;
    if (is_due && is.fault == FINISHES && !rst) begin
      has_struck <= 1'b1;
      $finish;
    end
    if (take != 0) begin
      reads <= reads + 1;
      reads_since_flush <= reads_since_flush + 1;
      prefers_b <= take[0];
      sum <= next_sum;
      next_read <= now + is.interval + ((reads + 1) % is.burst == 0 ? is.pause : 0);
      if ((reads + 1) % is.takes == 0) begin
        for (int i = 0; i < 4; i++)
          if (i < is.gives) begin
            results[(last+i)%RESULTS] <= is.is_constant != 0 ? '0 : next_sum + 16'(i);
            due[(last+i)%RESULTS] <= now + is.latency;
          end
        last <= last + is.gives;
      end
    end
    if (is_done) begin
      is_repeat <= repeats;
      first <= first + int'(!repeats);
      writes <= writes + 1;
      writes_since_flush <= writes_since_flush + 1;
    end else if (is_refused && is.retry == OFFERS_ANOTHER && last - first > 1) begin
      results[first%RESULTS] <= results[(first+1)%RESULTS];
      results[(first+1)%RESULTS] <= word;
    end
    if (flushed[0]) reads_since_flush <= 0;
    if (flushed[1]) writes_since_flush <= 0;
    if (rst) begin
      {now, reads, writes, first, last, next_read, reads_since_flush, writes_since_flush} <= '0;
      {sum, prefers_b, was_refused, is_repeat, has_struck, lost} <= '0;
    end
  end
endmodule

// A FIFO of the design's own, for a probe to watch.
module wired_fifo (
  input  logic        clk, rst, flush,
  input  int          entries,
  input  logic [15:0] in_data,
  input  logic        in_valid,
  output logic        in_ready,
  output logic [15:0] out_data,
  output logic        out_valid,
  input  logic        out_ready
);
  logic [15:0] words[64];
  int first, last;
  assign in_ready = last - first < entries;
  assign out_valid = last != first;
  assign out_data = words[first%64];
  always @(posedge clk) begin
    if (in_valid && in_ready) begin
      words[last%64] <= in_data;
      last <= last + 1;
    end
    if (out_valid && out_ready) first <= first + 1;
    if (rst || flush) {first, last} <= '0;
  end
endmodule

module wired_network import wiring::*; #(parameter bit PROBED = 0) (
  input  logic        clk, rst,
  input  logic [15:0] s_tdata,
  input  logic        s_tvalid,
  output logic        s_tready,
  output logic [15:0] m_tdata,
  output logic [1:0]  m_tkeep,
  output logic        m_tvalid,
  input  logic        m_tready
);
  // A row for each unit, and one for the whole.
  logic [$bits(unit_t)-1:0] rows[UNITS+1];
  unit_t unit[UNITS];
  /* verilator lint_off UNUSEDSIGNAL */
  int entries[FIFOS];  // of the FIFOs that are probed
  /* verilator lint_on UNUSEDSIGNAL */
  int reset_delay, stretches_reset, has_null_byte;
  initial begin
    $readmemh("network.hex", rows);
    for (int u = 0; u < UNITS; u++) unit[u] = rows[u];
    for (int f = 0; f < FIFOS; f++) entries[f] = rows[UNITS][32*f+:32];
    {reset_delay, stretches_reset, has_null_byte} = rows[UNITS][32*FIFOS+:96];
  end

  logic [62:0] earlier_resets;
  wire [63:0] resets = {earlier_resets, rst};
  wire reset = stretches_reset != 0 ? resets << 63 - reset_delay != 0 : resets[reset_delay];
  logic [2:0] one_hot;
  always @(posedge clk) begin
    earlier_resets <= resets[62:0];
    one_hot <= reset ? 3'b001 : {one_hot[1:0], one_hot[2]};
    assert ($onehot(one_hot));
  end

  // Index NONE is where the ports go that a unit does not have.
  logic [15:0] idat[FIFOS+1], odat[FIFOS+1], word[UNITS];
  logic [FIFOS:0] ivld, irdy, ovld, ordy, has_written_all, has_read_all;
  logic [UNITS-1:0] writer_waits, reader_waits, has_struck;
  logic [1:0] take[UNITS], give[UNITS];
  int level[FIFOS+1], reads[UNITS], lost[UNITS], cycle, words_in, words_out, last_out;
  wire [FIFOS:0] flush = has_written_all & has_read_all;

  function automatic int flushed_output(logic [2:0] u);
    return unit[u].out_b == NONE ? unit[u].out_a : unit[u].out_b;
  endfunction

  for (genvar u = 0; u < UNITS; u++) begin : gen_unit
    wired_unit worker (
      .clk, .rst(reset), .is(unit[u]), .take(take[u]), .give(give[u]), .word(word[u]),
      .offered({ovld[unit[u].in_b], ovld[unit[u].in_a]}),
      .has_room({irdy[unit[u].out_b], irdy[unit[u].out_a]}),
      .flushed({flush[flushed_output(3'(u))], flush[unit[u].in_a]}),
      .level(level[unit[u].in_a]), .word_a(odat[unit[u].in_a]), .word_b(odat[unit[u].in_b]),
      .has_written_all(writer_waits[u]), .has_read_all(reader_waits[u]),
      .has_struck(has_struck[u]), .reads(reads[u]), .lost(lost[u]));
  end

  always_comb begin
    {has_written_all, has_read_all} = '0;
    for (int u = 0; u < UNITS; u++) begin
      has_written_all[flushed_output(3'(u))] = writer_waits[u];
      has_read_all[unit[u].in_a] = reader_waits[u];
    end
  end

  always_comb begin
    {ivld, ordy} = '0;
    idat = '{default: s_tdata};
    for (int u = 0; u < UNITS; u++) begin
      {ordy[unit[u].in_b], ordy[unit[u].in_a]} = take[u];
      {ivld[unit[u].out_b], ivld[unit[u].out_a]} = give[u];
      idat[unit[u].out_a] = word[u];
      idat[unit[u].out_b] = word[u];
    end
    ivld[0] = s_tvalid;
    ordy[FIFOS-1] = m_tready;
  end

  assign {irdy[NONE], ovld[NONE], odat[NONE]} = '0;
  assign s_tready = irdy[0];
  assign m_tvalid = ovld[FIFOS-1];
  assign m_tkeep = {has_null_byte == 0, 1'b1};
  assign m_tdata = {m_tkeep[1] ? odat[FIFOS-1][15:8] : 8'(level[0] + cycle), odat[FIFOS-1][7:0]};

  for (genvar f = 0; f < FIFOS; f++) begin : fifo
    localparam string NAME = f == 1 ? "a b" : f == 2 ? "x,y" : f == 3 ? "größe" : f == 4 ? "-n<&>'" : "";
    if (PROBED) begin : own
      wired_fifo queue (
        .clk, .rst(reset), .flush(flush[f]), .entries(entries[f]),
        .in_data(idat[f]), .in_valid(ivld[f]), .in_ready(irdy[f]),
        .out_data(odat[f]), .out_valid(ovld[f]), .out_ready(ordy[f]));
    end else begin : sized
      stream_fifo #(.WIDTH(16), .NAME(NAME)) queue (
        .clk, .rst(reset || flush[f]), .idat(idat[f]), .ivld(ivld[f]), .irdy(irdy[f]),
        .odat(odat[f]), .ovld(ovld[f]), .ordy(ordy[f]));
    end
  end

  always @(posedge clk) begin
    for (int f = 0; f <= FIFOS; f++)
      level[f] <= reset || flush[f] ? 0
                : level[f] + int'(ivld[f] && irdy[f]) - int'(ovld[f] && ordy[f]);
    cycle <= rst ? 0 : cycle + 1;
    if (s_tvalid && s_tready) words_in <= words_in + 1;
    if (m_tvalid && m_tready) {words_out, last_out} <= {words_out + 32'd1, cycle};
  end

  final
    $display("counters: struck=%0d sent=%0d reads=%0d lost=%0d words=%0d cycles=%0d",
             has_struck != 0, words_in, reads.sum(), lost.sum(), words_out, last_out + 1);
endmodule
