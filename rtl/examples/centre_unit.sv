// Takes each word's distance from the smallest of its block. It loads a block, thinks, and then
// gives the block out in a burst. The end of a frame also ends a block.
module centre_unit
  import example_pkg::*;
#(
  parameter int BLOCK        = 32,  // words
  parameter int THINK_CYCLES = 40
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
  typedef enum logic [1:0] {LOAD, THINK, BURST} phase_t;

  phase_t phase;
  word_t block[BLOCK];
  logic [31:0] smallest;
  int loaded, step;

  assign irdy = phase == LOAD;
  assign ovld = phase == BURST;
  assign odat = '{last: block[step%BLOCK].last, value: block[step%BLOCK].value - smallest};

  always_ff @(posedge clk) begin
    if (rst) begin
      phase <= LOAD;
      loaded <= 0;
      step <= 0;
    end else if (phase == LOAD && ivld) begin
      block[loaded] <= idat;
      loaded <= loaded + 1;
      if (loaded == 0 || idat.value < smallest) smallest <= idat.value;
      if (loaded == BLOCK - 1 || idat.last) phase <= THINK;
    end else if (phase == THINK) begin
      step <= step == THINK_CYCLES - 1 ? 0 : step + 1;
      if (step == THINK_CYCLES - 1) phase <= BURST;
    end else if (phase == BURST && ordy) begin
      step <= step == loaded - 1 ? 0 : step + 1;
      if (step == loaded - 1) begin
        phase <= LOAD;
        loaded <= 0;
      end
    end
  end
endmodule
