// Stands for the module `fifo` in a stitched IP of FINN's, which Verilator 5.006 cannot compile.
// Words move in the same cycles, as docs/reference/fifo-models.md says. Not for synthesis.

`ifndef FLOWGAUGE_FINN_FIFO
`define FLOWGAUGE_FINN_FIFO finn_fifo
`endif

/* verilator lint_off TIMESCALEMOD */
module `FLOWGAUGE_FINN_FIFO #(
  parameter int DEPTH = 2, DATA_WIDTH = 8,
  parameter RAM_STYLE = "auto"
) (
  input  logic                     clk, rst,
  input  logic [DATA_WIDTH-1:0]    idat,
  input  logic                     ivld,
  output logic                     irdy,
  output logic [DATA_WIDTH-1:0]    odat,
  output logic                     ovld,
  input  logic                     ordy,
  output logic [$clog2(DEPTH+1):0] count, maxcount
);
  localparam bit IS_AUTO = 88'(RAM_STYLE) == "auto";
  localparam bit IS_ULTRA = IS_AUTO ? DEPTH > 2028 : DEPTH > 33 && 88'(RAM_STYLE) == "ultra";
  localparam bit IS_BLOCK = !IS_ULTRA && (IS_AUTO ? DEPTH > 257 : DEPTH > 33 && 88'(RAM_STYLE) == "block");
  localparam int QUEUE_WORDS = 17;

  // Block RAM and UltraRAM come as a power of two, or as half of that and a smaller one.
  localparam int NEEDED = DEPTH - (IS_ULTRA ? QUEUE_WORDS : 1);
  localparam int WHOLE = 1 << $clog2(NEEDED), REST = 1 << $clog2(NEEDED - WHOLE / 2);
  localparam bit IS_SPLIT = WHOLE > (IS_ULTRA ? 4096 : 512) && REST < WHOLE / 2;
  localparam int FIRST = IS_SPLIT ? WHOLE / 2 : WHOLE, SECOND = !IS_SPLIT ? 0 : REST < 2 ? 2 : REST;
  localparam int ENTRIES = IS_ULTRA || IS_BLOCK ? FIRST + SECOND : NEEDED < 4 ? 4 : NEEDED;
  localparam int STAGES = IS_ULTRA ? 5 + (FIRST - 1) / 8192 : IS_BLOCK ? 2 : 1;
  localparam int ADDRESS_BITS = $clog2(ENTRIES + STAGES + QUEUE_WORDS);

  logic [DATA_WIDTH-1:0] words[2**ADDRESS_BITS];
  logic [ADDRESS_BITS-1:0] oldest;
  logic [STAGES-1:0] in_stage;
  int held, in_memory, in_queue;

  wire pushes = ivld && irdy, pops = ovld && ordy;
  wire advances = IS_ULTRA || !ovld || ordy;
  wire fetches = advances && in_memory > 0 && (!IS_ULTRA || held - in_memory < QUEUE_WORDS);
  wire [ADDRESS_BITS-1:0] free_entry = oldest + ADDRESS_BITS'(held);

  assign irdy = in_memory < ENTRIES;
  assign ovld = in_stage[STAGES-1] || in_queue > 0;
  assign odat = words[oldest];
  assign count = $bits(count)'(held);

  always_ff @(posedge clk) begin
    if (pushes) words[free_entry] <= idat;
    if (pops) oldest <= oldest + 1'b1;
    if (advances) in_stage <= STAGES'({in_stage, fetches});
    if (IS_ULTRA) in_queue <= in_queue + int'(in_stage[STAGES-1]) - int'(pops);
    if (pushes && !pops && count == maxcount) maxcount <= maxcount + 1'b1;
    in_memory <= in_memory + int'(pushes) - int'(fetches);
    held <= held + int'(pushes) - int'(pops);
    if (rst) {oldest, in_stage, held, in_memory, in_queue, maxcount} <= '0;
  end
endmodule
