// Random traffic through a crossing, with a reset on the way, and the bench's own count of it.
`timescale 1ns / 1ps
/* verilator lint_off BLKSEQ */
/* verilator lint_off SYNCASYNCNET */
module crossing_bench #(
  parameter int WR_PS = 8000, RD_PS = 6400, RD_DELAY_PS = 0
);
  logic wr_clk = 1'b0, rd_clk = 1'b0, in_valid = 1'b0, out_ready = 1'b0, in_ready, out_valid;
  logic [15:0] in_data = '0, out_data, wr_random = 16'hACE1, rd_random = 16'h1D0F;
  int wr_cycle = -4, rd_cycle = 0, written = 0, taken = 0, words_in = 0, words_out = 0;
  int peak = 0, full = 0, stalls = 0, longest = 0, entered[0:4095];
  wire wr_rst = wr_cycle < 0 || (wr_cycle >= 300 && wr_cycle < 340);
  logic rd_rst = 1'b1;

  initial forever #(WR_PS / 2000.0) wr_clk = !wr_clk;
  initial begin
    if (RD_DELAY_PS != 0) #(RD_DELAY_PS / 1000.0);
    forever #(RD_PS / 2000.0) rd_clk = !rd_clk;
  end

  crossing_fifo #(.IN_WIDTH(16), .OUT_WIDTH(16), .DEPTH(12)) fifo (.*);

  function automatic logic [15:0] next(logic [15:0] bits);
    return {bits[14:0], bits[15] ^ bits[13] ^ bits[12] ^ bits[10]};
  endfunction

  always @(posedge wr_clk) begin
    wr_cycle <= wr_cycle + 1;
    wr_random <= next(next(wr_random));
    if (!in_valid || in_ready) in_valid <= wr_cycle >= 0 && wr_cycle < 700 && wr_random[1:0] != 0;
    if (wr_rst) begin
      written <= 0;
    end else begin
      if (!in_ready && written != taken) full <= full + 1;
      if (in_valid && in_ready) begin
        {in_data, written, words_in} <= {in_data + 16'd1, written + 32'd1, words_in + 32'd1};
      end
    end
  end

  always @(posedge rd_clk) begin
    rd_cycle <= rd_cycle + 1;
    rd_random <= next(next(rd_random));
    rd_rst <= wr_rst;
    // The reader rests around the reset, so that it takes no stale word.
    out_ready <= (wr_cycle < 280 || wr_cycle >= 340) && (rd_random[0] || wr_cycle >= 700);
    if (rd_rst) begin
      taken <= 0;
    end else if (out_valid && out_ready) begin
      if (out_data != in_data - 16'(written - taken)) $fatal(1, "a word is out of order");
      {taken, words_out} <= {taken + 32'd1, words_out + 32'd1};
      if (rd_cycle + 1 - entered[taken] > longest) longest <= rd_cycle + 1 - entered[taken];
    end else if (out_valid && written > taken) begin
      stalls <= stalls + 1;
    end
  end

  // Once both sides have done with an instant.
  always @(written) begin
    #0.001;
    if (written != 0) entered[written-1] = rd_cycle;
    if (written - taken > peak) peak = written - taken;
  end

  always @(negedge wr_clk) begin
    if (wr_cycle == 900) begin
      $display("words_in=%0d words_out=%0d max_occupancy=%0d full_cycles=%0d latency_max=%0d",
               words_in, words_out, peak, full, longest, " stall_cycles=%0d", stalls);
      $finish;
    end
  end
endmodule
