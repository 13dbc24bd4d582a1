// A memory, and STAGES registers behind it: the structure of the FIFOs that generators build.
// With no QUEUE the registers stop together. With one they never stop, and QUEUE words may be out
// of the memory at a time.
module staged_fifo #(
  parameter WIDTH = 8, WORDS = 4, STAGES = 1, QUEUE = 0
) (
  input  logic             clk, rst,
  input  logic [WIDTH-1:0] idat,
  input  logic             ivld,
  output logic             irdy,
  output logic [WIDTH-1:0] odat,
  output logic             ovld,
  input  logic             ordy
);
  localparam SPAN = WORDS + STAGES + QUEUE;
  logic [WIDTH-1:0] words[SPAN];  // A word stays here; only its valid goes through the stages.
  logic [STAGES:0] stages;
  int written, fetched, arrived, read;

  wire moves = QUEUE > 0 || !ovld || ordy;
  wire fetches = moves && fetched < written && (QUEUE == 0 || fetched - read < QUEUE);
  wire [STAGES:0] valids = stages | (STAGES + 1)'(fetched < written && STAGES == 0);
  assign irdy = written - (STAGES == 0 ? read : fetched) < WORDS;
  assign ovld = valids[STAGES] || (QUEUE > 0 && arrived > read);
  assign odat = words[read % SPAN];

  always @(posedge clk) begin
    if (ivld && irdy) words[written % SPAN] <= idat;
    written <= written + int'(ivld && irdy);
    fetched <= fetched + (STAGES == 0 ? int'(ovld && ordy) : int'(fetches));
    arrived <= arrived + int'(valids[STAGES]);
    read <= read + int'(ovld && ordy);
    if (moves) stages <= (stages | (STAGES + 1)'(fetches)) << 1;
    if (rst) {stages, written, fetched, arrived, read} <= '0;
  end
endmodule
