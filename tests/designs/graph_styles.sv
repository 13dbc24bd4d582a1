// Many ways to wire FIFOs to units, with no FROM or TO. The words go
//   in > head > (wires) > series > fork > lane[0], lane[1] (a loop of stages) > join > joined
//   > an inline register > inlined > sender (credits) > paid > receiver > wrapped.fifo > out
// All stages share a configuration, and report to one monitor, which may pause the sender.

/* verilator lint_off DECLFILENAME */
/* verilator lint_off UNUSEDSIGNAL */
/* verilator lint_off PINCONNECTEMPTY */
package graph_pkg;
  typedef struct packed {
    logic       valid;
    logic [7:0] data;
  } beat_t;
endpackage

interface graph_stream;
  logic tvalid, tready;
  logic [7:0] tdata;
  modport sink(input tvalid, tdata, output tready);
  modport source(output tvalid, tdata, input tready);
endinterface

module graph_fifo #(
  parameter DEPTH = 4
) (
  input  logic       clk, rst, in_valid, out_ready,
  input  logic [7:0] in_data,
  output logic       in_ready, out_valid,
  output logic [7:0] out_data
);
  localparam BITS = $clog2(DEPTH);
  logic [7:0] words[1<<BITS];
  logic [BITS:0] written, taken;
  assign in_ready = written != (taken ^ (1 << BITS));
  assign out_valid = written != taken;
  assign out_data = words[taken[BITS-1:0]];
  always_ff @(posedge clk) begin
    if (in_valid && in_ready) words[written[BITS-1:0]] <= in_data;
    written <= rst ? '0 : written + {BITS'(0), in_valid && in_ready};
    taken <= rst ? '0 : taken + {BITS'(0), out_valid && out_ready};
  end
endmodule

module graph_wires (graph_stream.sink from, graph_stream.source to);
  assign {to.tvalid, to.tdata} = {from.tvalid, from.tdata};
  assign from.tready = to.tready;
endmodule

// Takes a word in every PERIOD cycles.
module graph_stage #(
  parameter PERIOD = 1
) (
  input  logic             clk, rst, to_ready,
  input  logic [7:0]       offset,
  input  graph_pkg::beat_t from,
  output logic             from_ready, busy,
  output graph_pkg::beat_t to
);
  int rest;
  assign from_ready = rest == 0 && (!to.valid || to_ready);
  assign busy = to.valid;
  always_ff @(posedge clk) begin
    if (rest != 0) rest <= rest - 1;
    if (to_ready) to.valid <= 1'b0;
    if (from.valid && from_ready) begin
      to <= '{valid: 1'b1, data: from.data + offset};
      rest <= PERIOD - 1;
    end
    if (rst) {to.valid, rest} <= '0;
  end
endmodule

module graph_sender (
  input  logic clk, rst, in_valid, credit_valid, pause,
  output logic in_ready, out_valid
);
  int credits;
  assign in_ready = credits != 0 && !pause;
  assign out_valid = in_valid && in_ready;
  always_ff @(posedge clk) credits <= rst ? 4 : credits + int'(credit_valid) - int'(out_valid);
endmodule

module graph_receiver (
  input  logic clk, in_valid, out_ready,
  output logic in_ready, out_valid, credit_valid
);
  assign {in_ready, out_valid} = {out_ready, in_valid};
  always_ff @(posedge clk) credit_valid <= in_valid && in_ready;
endmodule

module graph_monitor (input logic clk, input logic [3:0] busy, output logic pause);
  always_ff @(posedge clk) pause <= &busy && !pause;
endmodule

module graph_wrapper (
  input  logic       clk, rst, ivld, ordy,
  input  logic [7:0] idat,
  output logic       irdy, ovld,
  output logic [7:0] odat
);
  fifo_gauge #(.WIDTH(8), .DEPTH(4)) fifo (.*, .count(), .maxcount());
endmodule

module graph_styles (
  input  logic       clk, rst, in_valid, out_ready,
  input  logic [7:0] in_data, offset,
  input  logic       swap,
  output logic       in_ready, out_valid,
  output logic [7:0] out_data
);
  graph_stream link[2] ();
  logic [7:0] series_data, joined_data, held_data, inline_data, paid_data, lane_data[2];
  logic series_valid, joined_valid, joined_ready, held_valid, held_ready, inline_valid, inline_ready;
  logic sent, paid_valid, paid_ready, last_valid, last_ready, credit_valid, pause, join_ready;
  logic [1:0] fork_valid, fork_ready, lane_valid, lane_ready;
  logic [3:0] busy;

  graph_fifo head (clk, rst, in_valid, link[0].tready, in_data, in_ready, link[0].tvalid, link[0].tdata);
  graph_wires wires (link[0], link[1]);
  graph_fifo series (
    .clk, .rst, .in_valid(link[1].tvalid), .in_ready(link[1].tready), .in_data(link[1].tdata),
    .out_valid(series_valid), .out_ready(&fork_ready), .out_data(series_data));

  always_comb
    for (int i = 0; i < 2; i++) begin
      fork_valid[i] = series_valid && fork_ready[1-i];
      lane_ready[i] = join_ready && lane_valid[1-i];
    end

  for (genvar i = 0; i < 2; i++) begin : lane
    graph_pkg::beat_t beats[3];
    logic [2:0] ready;
    graph_fifo front (
      .clk, .rst, .in_valid(fork_valid[i]), .in_ready(fork_ready[i]), .in_data(series_data),
      .out_valid(beats[0].valid), .out_ready(ready[0]), .out_data(beats[0].data));
    for (genvar k = 0; k < 2; k++) begin : step
      graph_stage #(.PERIOD(1 + 2 * i * k)) stage (
        .clk, .rst, .offset, .from(beats[k]), .from_ready(ready[k]), .to(beats[k+1]),
        .to_ready(ready[k+1]), .busy(busy[2*i+k]));
    end
    graph_fifo back (
      .clk, .rst, .in_valid(beats[2].valid), .in_ready(ready[2]), .in_data(beats[2].data),
      .out_valid(lane_valid[i]), .out_ready(lane_ready[i]), .out_data(lane_data[i]));
  end

  graph_fifo joined (
    .clk, .rst, .in_valid(&lane_valid), .in_ready(join_ready), .in_data(lane_data[0] ^ lane_data[1]),
    .out_valid(joined_valid), .out_ready(joined_ready), .out_data(joined_data));

  assign joined_ready = !held_valid || held_ready;
  always_ff @(posedge clk) if (joined_ready || rst) {held_valid, held_data} <= {joined_valid && !rst, joined_data};

  graph_fifo inlined (
    .clk, .rst, .in_valid(held_valid), .in_ready(held_ready), .in_data(held_data),
    .out_valid(inline_valid), .out_ready(inline_ready), .out_data(inline_data));
  graph_monitor monitor (.*);
  graph_sender sender (.*, .in_valid(inline_valid), .in_ready(inline_ready), .out_valid(sent));
  graph_fifo paid (
    .clk, .rst, .in_valid(sent), .in_ready(), .in_data(inline_data),
    .out_valid(paid_valid), .out_ready(paid_ready), .out_data(paid_data));
  graph_receiver receiver (
    .*, .in_valid(paid_valid), .in_ready(paid_ready), .out_valid(last_valid), .out_ready(last_ready));
  graph_wrapper wrapped (
    .*, .ivld(last_valid), .irdy(last_ready), .idat(paid_data),
    .ovld(out_valid), .ordy(out_ready), .odat(out_data));

  // Beside all that, two idle FIFOs whose order an input chooses.
  logic [1:0] either_valid, either_ready;
  logic [7:0] either_data[2];
  for (genvar i = 0; i < 2; i++) begin : either
    graph_fifo fifo (
      .clk, .rst, .in_valid(either_valid[1'(i)^swap] && offset == 8'hff), .in_ready(either_ready[i]),
      .in_data(either_data[1'(i)^swap]), .out_valid(either_valid[i]),
      .out_ready(either_ready[1'(i)^swap]), .out_data(either_data[i]));
  end
endmodule
