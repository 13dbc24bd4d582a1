// Ten FIFOs of 8, 16 and 32 bits, wired at run time by units.hex, so that one build serves every
// design of small_networks.py, which explains the fields. brute_force.c is a model of it.
/* verilator lint_off DECLFILENAME */
/* verilator lint_off PINCONNECTEMPTY */
/* verilator lint_off UNUSEDSIGNAL */
package small_wiring;
  localparam int FIFOS = 10, NONE = 10;
  typedef struct packed {
    int in_a, in_b, out_a, out_b, takes, gives, interval, latency, room;
  } unit_t;
endpackage

module small_unit import small_wiring::*; (
  input  logic       clk, rst,
  input  unit_t      is,
  input  logic       is_offered,
  input  logic [1:0] has_room,
  output logic       take,
  output logic [1:0] give
);
  int due[256];
  int now, next_read, reads, first, last;
  logic [1:0] has_given;
  wire is_last_read = reads + 1 == is.takes;
  wire offers = first != last && due[first%256] <= now;

  assign take = is.takes != 0 && is_offered && now >= next_read &&
                (!is_last_read || last - first + is.gives <= is.room);
  assign give = offers ? ~has_given : 2'b00;

  always @(posedge clk) begin
    now <= now + 1;
    if (offers && &(has_given | has_room)) {first, has_given} <= {first + 32'd1, 2'b00};
    else if (offers) has_given <= has_given | has_room;
    if (take) begin
      next_read <= now + is.interval;
      reads <= is_last_read ? 0 : reads + 1;
    end
    if (take && is_last_read) begin
      for (int i = 0; i < 16; i++) due[(last+i)%256] <= now + is.latency;
      last <= last + is.gives;
    end
    if (rst) {now, next_read, reads, first, last, has_given} <= '0;
  end
endmodule

module small_network import small_wiring::*; (
  input  logic       clk, rst,
  input  logic [7:0] s_tdata, input  logic s_tvalid, output logic s_tready,
  output logic [7:0] m_tdata, output logic m_tvalid, input  logic m_tready
);
  logic [$bits(unit_t)-1:0] rows[FIFOS];
  unit_t unit[FIFOS];
  initial begin
    $readmemh("units.hex", rows);
    for (int u = 0; u < FIFOS; u++) unit[u] = rows[u];
  end

  // Index NONE is where the ports go that a unit does not have.
  logic [FIFOS:0] ivld, irdy, ovld, ordy;
  logic [FIFOS-1:0] take;
  logic [1:0] give[FIFOS];
  assign {irdy[NONE], ovld[NONE]} = '1;
  assign {s_tready, m_tvalid, m_tdata} = {irdy[0], ovld[FIFOS-1], 8'd0};

  for (genvar i = 0; i < FIFOS; i++) begin : f
    localparam int WIDTH = 8 << i % 3;
    fifo_gauge #(.WIDTH(WIDTH)) g (
      .clk, .rst, .idat(WIDTH'(s_tdata)), .ivld(ivld[i]), .irdy(irdy[i]),
      .odat(), .ovld(ovld[i]), .ordy(ordy[i]), .count(), .maxcount());
    small_unit worker (
      .clk, .rst, .is(unit[i]), .take(take[i]), .give(give[i]),
      .is_offered(ovld[unit[i].in_a] && ovld[unit[i].in_b]),
      .has_room({irdy[unit[i].out_b], irdy[unit[i].out_a]}));
  end

  always_comb begin
    {ivld, ordy} = '0;
    for (int u = 0; u < FIFOS; u++) begin
      {ordy[unit[u].in_b], ordy[unit[u].in_a]} = {2{take[u]}};
      {ivld[unit[u].out_b], ivld[unit[u].out_a]} = give[u];
    end
    ivld[0] = s_tvalid;
    ordy[FIFOS-1] = m_tready;
  end
endmodule
