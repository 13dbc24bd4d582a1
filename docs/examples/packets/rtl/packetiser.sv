// Cuts a stream into packets, and ends each with its checksum.
module packetiser (
  input  logic        clk,
  input  logic        rst,
  input  logic [31:0] in_data,
  input  logic        in_valid,
  output logic        in_ready,
  output logic [31:0] out_data,
  output logic        out_last,
  output logic        out_valid,
  input  logic        out_ready
);
  logic [31:0] sum, words;

  assign out_last = words == packet_pkg::PACKET_WORDS;
  assign out_data = out_last ? sum : in_data;
  assign out_valid = out_last || in_valid;
  assign in_ready = out_ready && !out_last;

  always @(posedge clk)
    if (rst || (out_ready && out_last)) {sum, words} <= '0;
    else if (in_valid && in_ready) {sum, words} <= {sum + in_data, words + 32'd1};
endmodule
