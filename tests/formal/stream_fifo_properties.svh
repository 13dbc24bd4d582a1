// What stream_fifo must do, in terms of its ports. test_stream_fifo.py puts this inside the module.
// Each `define turns one assertion on.

// The model: a queue that shifts, oldest first, with the age of each word in cycles.
localparam AGE_BITS = $clog2(LATENCY + 1);
logic [DEPTH*WIDTH-1:0] model_words;
logic [DEPTH*AGE_BITS-1:0] model_ages;  // which stop at LATENCY
logic [COUNT_BITS:0] model_count;
logic was_reset = 1'b0;  // Until then, any state is allowed.

wire model_takes = ivld && irdy, model_gives = ovld && ordy;
wire oldest_is_due = model_count != 0 && model_ages[0+:AGE_BITS] == LATENCY;
wire [DEPTH*WIDTH-1:0] kept_words = model_gives ? model_words >> WIDTH : model_words;
wire [DEPTH*AGE_BITS-1:0] kept_ages = model_gives ? model_ages >> AGE_BITS : model_ages;
wire [COUNT_BITS:0] kept_count = model_count - model_gives;

always @(posedge clk) begin
  was_reset <= was_reset || rst;
  model_count <= rst ? '0 : kept_count + model_takes;
  for (int i = 0; i < DEPTH; i++) begin
    model_words[i*WIDTH+:WIDTH] <= i == kept_count ? idat : kept_words[i*WIDTH+:WIDTH];
    model_ages[i*AGE_BITS+:AGE_BITS] <= i == kept_count ? 1 :
        kept_ages[i*AGE_BITS+:AGE_BITS] + (kept_ages[i*AGE_BITS+:AGE_BITS] != LATENCY);
  end
end

always @* begin
  if (was_reset) begin
`ifdef ORDER
    if (ovld && model_count != 0) assert (odat == model_words[0+:WIDTH]);
`endif
`ifdef NO_LOSS
    if (oldest_is_due) assert (ovld);
`endif
`ifdef EXACT_EMPTY
    if (!oldest_is_due) assert (!ovld);
`endif
`ifdef EXACT_FULL
    assert (irdy == (model_count < DEPTH));
`endif
  end
end

`ifdef INVARIANTS
// These tie the module's registers to the model, so that one step of induction is enough. They are
// proved with the rest, and nothing is assumed.
function automatic [COUNT_BITS:0] wrapped(input [COUNT_BITS:0] address);
  wrapped = address >= DEPTH ? address - DEPTH : address;
endfunction

logic [COUNT_BITS:0] model_due;
logic [LATENCY:0] has_age;
always @* begin
  model_due = '0;
  has_age = '0;
  for (int i = 0; i < DEPTH; i++) begin
    if (i < model_count) begin
      model_due = model_due + (model_ages[i*AGE_BITS+:AGE_BITS] == LATENCY);
      has_age = has_age | 1 << model_ages[i*AGE_BITS+:AGE_BITS];
    end
  end
  if (was_reset) begin
    assert (model_count <= DEPTH && held == model_count && due == model_due);
    assert (read_at < DEPTH && write_at == wrapped(read_at + model_count));
  end
end

for (genvar i = 0; i < DEPTH; i++) begin : gen_entry
  wire [AGE_BITS-1:0] age = model_ages[i*AGE_BITS+:AGE_BITS];
  wire [AGE_BITS-1:0] age_ahead = model_ages[(i>0 ? i-1 : 0)*AGE_BITS+:AGE_BITS];
  wire [ADDRESS_BITS-1:0] address = wrapped(read_at + i);
  always @* begin
    if (was_reset && i < model_count) begin
      assert (memory[address] == model_words[i*WIDTH+:WIDTH]);
      assert (age >= 1 && age <= LATENCY);
      assert (i == 0 || age_ahead > age || age_ahead == LATENCY);
    end
  end
end

if (LATENCY > 1) begin : gen_transit
  always @* if (was_reset) assert (gen_registered_read.in_transit == has_age[LATENCY-1:1]);
end
`endif
