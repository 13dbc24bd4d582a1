// Drives gauges of many shapes from stimulus.hex, whose lines are {end, rst, ivld, ordy, data}.
module replay_bench;
  logic [75:0] stimulus[0:4095];
  logic [71:0] bits;
  logic clk, done, rst, ivld, ordy;

  replay_lane #(.NUMBER(0)) a (.*);
  replay_lane #(.NUMBER(1), .VERBOSE(0)) b (.*);
  replay_lane #(.NUMBER(2), .WIDTH(1), .DEPTH(1)) c (.*);
  replay_lane #(.NUMBER(3), .WIDTH(64), .DEPTH(5)) d (.*);
  replay_lane #(.NUMBER(4), .WIDTH(33), .DEPTH(7), .LATENCY(3)) e (.*);
  replay_lane #(.NUMBER(5), .WIDTH(65), .DEPTH(4), .LATENCY(2)) f (.*);
  replay_lane #(.NUMBER(6), .WIDTH(16384), .LATENCY(7)) g (.*);
  replay_lane #(.NUMBER(7), .WIDTH(36), .COUNT_WIDTH(3)) h (.*);

  initial begin
    $readmemh("stimulus.hex", stimulus);
    clk = 1'b0;
    for (int line = 0; !stimulus[line][75]; line++) begin
      {done, rst, ivld, ordy, bits} = stimulus[line];
      #2 clk = !done;
      #2 clk = 1'b0;
      #1;
    end
    $finish;
  end
endmodule
