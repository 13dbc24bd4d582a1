// A network that takes long to build: each layer has weights of its own, in logic, and a FIFO.
module dense_layers #(
  parameter int LAYERS = 4, FIRST_DEPTH = 32
) (
  input  logic        clk, rst,
  input  logic [15:0] s_data, input  logic s_valid, output logic s_ready,
  output logic [15:0] m_data, output logic m_valid, input  logic m_ready
);
  localparam int TAPS = 16, NEURONS = 16;
  logic [15:0] data[LAYERS+1];
  logic valid[LAYERS+1], ready[LAYERS+1];

  assign {data[0], valid[0], s_ready} = {s_data, s_valid, ready[0]};
  assign {m_data, m_valid, ready[LAYERS]} = {data[LAYERS], valid[LAYERS], m_ready};

  for (genvar l = 0; l < LAYERS; l++) begin : layer
    logic [15:0] window[TAPS], outputs[NEURONS], result;
    wire steps = valid[l] && ready[l];

    for (genvar t = 0; t < TAPS; t++) begin : tap
      always_ff @(posedge clk) if (steps) window[t] <= t == 0 ? data[l] : window[(t+TAPS-1)%TAPS];
    end
    for (genvar n = 0; n < NEURONS; n++) begin : neuron
      for (genvar t = 0; t < TAPS; t++) begin : product
        localparam logic [15:0] WEIGHT = 16'(((l * NEURONS + n) * TAPS + t) * 40503 + 1);
        logic [15:0] sum;
        if (t == 0) begin : first
          always_ff @(posedge clk) if (steps) sum <= WEIGHT * window[t];
        end else begin : later
          always_ff @(posedge clk) if (steps) sum <= product[t-1].sum + WEIGHT * window[t];
        end
      end
      assign outputs[n] = product[TAPS-1].sum;
    end
    always_comb begin
      result = data[l];
      for (int n = 0; n < NEURONS; n++) result ^= outputs[n];
    end

    sync_fifo #(.WIDTH(16), .DEPTH(l == 0 ? FIRST_DEPTH : 2)) fifo (.clk, .rst,
      .in_data(result), .in_valid(valid[l]), .in_ready(ready[l]),
      .out_data(data[l+1]), .out_valid(valid[l+1]), .out_ready(ready[l+1]));
  end
endmodule
