// A gauge for the examples' words, without the count ports that they do not use.
module example_fifo
  import example_pkg::*;
#(
  parameter string NAME = "",
  parameter string FROM = "",
  parameter string TO   = ""
) (
  input  logic  clk,
  input  logic  rst,
  input  word_t idat,
  input  logic  ivld,
  output logic  irdy,
  output word_t odat,
  output logic  ovld,
  input  logic  ordy
);
  /* verilator lint_off PINCONNECTEMPTY */
  fifo_gauge #(.WIDTH($bits(word_t)), .NAME(NAME), .FROM(FROM), .TO(TO)) fifo (
    .*, .count(), .maxcount());
  /* verilator lint_on PINCONNECTEMPTY */
endmodule
