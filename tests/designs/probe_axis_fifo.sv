// A FIFO of the user's own, which behaves as a bounded gauge does.
module probe_axis_fifo #(
  parameter WIDTH = 16,
  parameter DEPTH = 4,
  parameter LATENCY = 1
) (
  input  logic             clk,
  input  logic             rst,
  input  logic [WIDTH-1:0] s_axis_tdata,
  input  logic             s_axis_tvalid,
  output logic             s_axis_tready,
  output logic [WIDTH-1:0] m_axis_tdata,
  output logic             m_axis_tvalid,
  input  logic             m_axis_tready
);
  logic [WIDTH-1:0] memory[0:DEPTH-1];
  logic [31:0] due[0:DEPTH-1];
  logic [31:0] written, taken, now;
  wire [31:0] oldest_due = due[taken%DEPTH];

  assign s_axis_tready = written - taken != DEPTH;
  assign m_axis_tvalid = written != taken && oldest_due <= now;
  assign m_axis_tdata = memory[taken%DEPTH];

  always @(posedge clk) begin
    now <= rst ? 0 : now + 1;
    written <= rst ? 0 : written + 32'(s_axis_tvalid && s_axis_tready);
    taken <= rst ? 0 : taken + 32'(m_axis_tvalid && m_axis_tready);
    if (s_axis_tvalid && s_axis_tready) begin
      memory[written%DEPTH] <= s_axis_tdata;
      due[written%DEPTH] <= now + LATENCY;
    end
  end
endmodule
