// FIFOs with no module of their own, beside things that only look like them.
module inlined #(
  parameter ADDRESS_BITS = 6, SHARED = 16
) (
  input clk, rst,
  input [7:0] a_in_data, b_in_data, c_in_data,
  input a_in_valid, b_in_valid, c_in_valid, a_out_ready, b_out_ready, c_out_ready,
  output [7:0] a_out_data, b_out_data, c_out_data,
  output a_in_ready, b_in_ready, c_in_ready, a_out_valid, b_out_valid, c_out_valid,
  output [7:0] delayed, looked_up, output [2:0] slot
);
  // Three arrays under pointers that are compared, in the style of next states. One holds a flag
  // that is only ever set to constants.
  logic [5:0] highs[2**ADDRESS_BITS];
  logic middles[2**ADDRESS_BITS], flags[2**ADDRESS_BITS], flag;
  logic [ADDRESS_BITS:0] tail, head, next_tail, next_head;
  assign a_in_ready = tail != (head ^ 1 << ADDRESS_BITS), a_out_valid = tail != head;
  assign a_out_data = {highs[head[ADDRESS_BITS-1:0]], middles[head[ADDRESS_BITS-1:0]],
                       flags[head[ADDRESS_BITS-1:0]]};
  always_comb begin
    flag = 1'b0;
    if (a_in_data[1:0] == 2'd3) flag = 1'b1;
    {next_tail, next_head} = {tail, head};
    if (a_in_valid && a_in_ready) next_tail = tail + 1'b1;
    if (a_out_valid && a_out_ready) next_head = head + 1'b1;
  end
  always @(posedge clk) begin
    if (a_in_valid && a_in_ready) begin
      highs[tail[ADDRESS_BITS-1:0]] <= a_in_data[7:2];
      middles[tail[ADDRESS_BITS-1:0]] <= a_in_data[1];
      flags[tail[ADDRESS_BITS-1:0]] <= flag;
    end
    tail <= rst ? '0 : next_tail;
    head <= rst ? '0 : next_head;
  end

  // As LiteX flattens one: a level, ports on the memory, and a length that is a plain number.
  logic [7:0] storage[0:7], unused_word;
  logic [2:0] produce, consume, write_address;
  logic [3:0] level;
  wire writes = b_in_valid && b_in_ready, reads = b_out_valid && b_out_ready;
  assign write_address = produce, b_out_data = storage[consume];
  assign b_in_ready = level != 8, b_out_valid = level != 0;
  always @(posedge clk) begin
    if (writes) storage[write_address] <= b_in_data;
    unused_word <= storage[write_address];
    produce <= produce + 3'(writes);
    if (reads) consume <= consume + 1'b1;
    level <= level + 4'(writes) - 4'(reads);
    if (rst) {produce, consume, level} <= '0;
  end

  // One whose length is also that of a table.
  logic [7:0] ring[SHARED], histogram[SHARED];
  int put_at, get_at, held;
  assign c_in_ready = held != SHARED, c_out_valid = held != 0, c_out_data = ring[get_at];
  assign looked_up = histogram[0];
  always @(posedge clk) begin
    if (c_in_valid && c_in_ready) ring[put_at] <= c_in_data;
    if (c_in_valid && c_in_ready) put_at <= (put_at + 1) % SHARED;
    if (c_out_valid && c_out_ready) get_at <= (get_at + 1) % SHARED;
    held <= held + int'(c_in_valid && c_in_ready) - int'(c_out_valid && c_out_ready);
    histogram[int'(c_in_data) % SHARED] <= c_in_data;
    if (rst) {put_at, get_at, held} <= '0;
  end

  // A delay line, and an array that holds no data.
  logic [7:0] line[16];
  logic is_taken[8];
  logic [3:0] ahead, behind;
  assign delayed = is_taken[get_at[2:0]] ? line[behind] : '0;
  always @(posedge clk) begin
    line[ahead] <= a_in_data;
    is_taken[produce] <= 1'b1;
    ahead <= rst ? 4'd5 : ahead + 1'b1;
    behind <= rst ? 4'd0 : behind + 1'b1;
  end

  fifo_tracker tracker (.clk, .rst, .enq(writes), .deq(reads), .full(), .empty(), .write_ptr(slot));
endmodule

module fifo_tracker (
  input clk, rst, enq, deq,
  output full, empty,
  output logic [2:0] write_ptr
);
  logic [2:0] read_ptr;
  assign full = write_ptr + 1'b1 == read_ptr, empty = write_ptr == read_ptr;
  always @(posedge clk) begin
    write_ptr <= rst ? '0 : write_ptr + 3'(enq);
    read_ptr <= rst ? '0 : read_ptr + 3'(deq);
  end
endmodule
