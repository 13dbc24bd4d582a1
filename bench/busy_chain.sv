// FIFOs in a row, all busy in every cycle. The harness gets gauges; bare_loop.cpp, plain ones.
module busy_chain #(
  parameter int FIFOS = 24, WIDTH = 32,
  /* verilator lint_off UNUSEDPARAM */
  parameter bit PLAIN_LOGS = 0
  /* verilator lint_on UNUSEDPARAM */
) (
  input  logic             clk,
  input  logic             rst,
  input  logic [WIDTH-1:0] idat,
  input  logic             ivld,
  output logic             irdy,
  output logic [WIDTH-1:0] odat,
  output logic             ovld,
  input  logic             ordy
);
  for (genvar i = 0; i < FIFOS; i++) begin : link
    logic [WIDTH-1:0] data_in, data;
    logic valid_in, valid, ready, ready_out;

    if (i == 0) begin : gen_first
      // The product turns a count into words of full length.
      assign {data_in, valid_in, irdy} = {idat ^ WIDTH'(32'(idat[31:0] * 32'h9E3779B0)), ivld, ready};
    end else begin : gen_later
      assign {data_in, valid_in} = {link[i-1].data, link[i-1].valid};
    end
    if (i == FIFOS - 1) begin : gen_last
      assign {odat, ovld, ready_out} = {data, valid, ordy};
    end else begin : gen_earlier
      assign ready_out = link[i+1].ready;
    end

`ifdef FLOWGAUGE
    stream_fifo #(
      .WIDTH(WIDTH), .NAME($sformatf("fifo_%0d", i)),
      .FROM(i == 0 ? "" : $sformatf("wire_%0d", i)), .TO(i == FIFOS - 1 ? "" : $sformatf("wire_%0d", i + 1))
    ) fifo (.clk, .rst, .idat(data_in), .ivld(valid_in), .irdy(ready), .odat(data), .ovld(valid), .ordy(ready_out));
`else
    assign ready = 1'b1;
    plain_gauge #(.WIDTH(WIDTH), .LOG(PLAIN_LOGS ? $sformatf("fifo_%0d.log", i) : "")) fifo (
      .clk, .rst, .idat(data_in), .ivld(valid_in), .odat(data), .ovld(valid), .ordy(ready_out));
`endif
  end
endmodule
