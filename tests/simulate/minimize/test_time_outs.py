"""A number that sets a depth may set a time-out too, which a patch must not shorten."""
import pytest

from simulate.minimize.test_stress import left, minimize, tolerance
from simulate.resize.own_designs import lane_pins, new_values, top, write_design

pytestmark = pytest.mark.once

# It discards the oldest word once the sink has refused that for AGE ticks.
AGING_FIFO = """
module aging_fifo #(DEPTH = 4, AGE = 1000) (input clk, rst, tick, input [7:0] s_data, input s_valid,
    output s_ready, output [7:0] m_data, output m_valid, input m_ready);
  logic [7:0] words[DEPTH]; int head, tail, held, age;
  wire push = s_valid && s_ready, is_old = age == AGE, pop = m_valid && (m_ready || is_old);
  assign s_ready = held < DEPTH, m_valid = held > 0, m_data = words[head];
  always @(posedge clk) begin
    if (push) begin words[tail] <= s_data; tail <= (tail + 1) % DEPTH; end
    if (pop) head <= (head + 1) % DEPTH;
    held <= held + int'(push) - int'(pop);
    age <= !m_valid || pop ? 0 : age + int'(tick);
    if (rst) {head, tail, held, age} <= '0;
  end
endmodule
"""
TICKS = """logic [19:0] divider = 0; wire tick = divider == 999999;
  always @(posedge clk) divider <= tick ? 0 : divider + 1;
"""


def aging_lanes(folder, lanes, text=""):
    """For each lane: the age in terms of its depth D, and its tick."""
    body = "".join(
        f"""localparam D{lane} = 32;
            aging_fifo #(.DEPTH(D{lane}), .AGE({age.replace("D", "D" + lane)}))
              {lane}({lane_pins(lane, tick=tick)});\n""" for lane, (age, tick) in lanes.items())
    config = write_design(folder, AGING_FIFO + top(lanes, TICKS + body), text)
    config.write_text(config.read_text().replace("[fifo own_fifo]", "[fifo aging_fifo]"))
    return config


def test_a_time_out_in_the_fifo_s_own_module(tmp_path):
    """Enough lanes that those which are alike share one calibration."""
    report = minimize(aging_lanes(tmp_path, {
        "fixed": ("4000000", "1'b1"), "also_fixed": ("4000000", "1'b1"),
        "far": ("D * 65536", "1'b1"), "ticked": ("D", "tick"), "near": ("D * 500", "1'b1")}))
    assert new_values(report) == {"fixed": 2, "also_fixed": 2} and report["facts"]["verified"]
    assert "top.far.age that may be a time-out" in left(report)["far"]
    assert "top.ticked.age that may be a time-out" in left(report)["ticked"]
    assert tolerance(report, "longest pause", "near_out") == (32 * 500, 32 * 500)
    assert "max_pause" in left(report)["near"]


def test_a_stated_pause_lets_a_time_out_shrink_to_it(tmp_path):
    config = aging_lanes(tmp_path, {"a": ("D * 500", "1'b1")}, "[stream a_out]\nmax_pause = 2200")
    assert new_values(minimize(config)) == {"a": 5}


# Each sets `gives_up` from `waits`. D is the depth.
WATCHDOGS = {
    "free_prescaler": """int n; assign gives_up = n == D;
        always @(posedge clk) n <= !waits ? 0 : n + int'(tick);""",
    "own_prescaler": """int n, part; assign gives_up = n == D;
        always @(posedge clk) if (!waits) {n, part} <= 0;
          else if (part == 50000) begin n <= n + 1; part <= 0; end else part <= part + 1;""",
    "scaled_prescaler": """int n, part; assign gives_up = n == 50000;
        always @(posedge clk) begin
          part <= part == D ? 0 : part + 1;
          n <= !waits ? 0 : n + int'(part == D);
        end""",
    "upper_bits": """logic [31:0] n; assign gives_up = n[31:16] == D;
        always @(posedge clk) n <= !waits ? 0 : n + 1;""",
    "one_bit": """logic [31:0] n; assign gives_up = n[$clog2(D) + 16];
        always @(posedge clk) n <= !waits ? 0 : n + 1;""",
    "counts_down": """int n; assign gives_up = n == 0 && waits;
        always @(posedge clk) if (!waits) n <= D; else if (tick) n <= n - 1;""",
    "in_a_struct": """struct packed {logic [15:0] part; logic [7:0] n;} now, next;
        assign gives_up = now.n == D;
        always_comb begin
          next = now;
          next.part = now.part + 1;
          if (&now.part) next.n = now.n + 1;
          if (!waits) next = 0;
        end
        always @(posedge clk) now <= next;""",
    "shift_register": """logic [D-1:0] history; assign gives_up = &history;
        always @(posedge clk) if (!waits) history <= 0;
          else if (tick) history <= {history, 1'b1};""",
    "two_of_them": """int n; assign gives_up = n == 500 * D, warning = n == 400 * D;
        always @(posedge clk) n <= !waits ? 0 : n + 1;""",
    "limit_at_a_port": "timer t(clk, tick, waits, D, gives_up);",
    "deadline": """int now, due; assign gives_up = waits && now == due;
        always @(posedge clk) begin now <= now + int'(tick); if (!waits) due <= now + D; end""",
}
# These count words, however slowly those come.
HARMLESS = {
    "paced_level": """int n; wire is_slot = divider[12]; assign gives_up = n > D;
        always @(posedge clk) if (is_slot) n <= n + int'(waits && n < D) - int'(n > 0);""",
    "fixed_watchdog": """int n, level; assign gives_up = n == 30 || level > D;
        always @(posedge clk) begin
          n <= !waits ? 0 : n + int'(tick);
          level <= level + int'(LANE_in_valid && LANE_in_ready) - int'(LANE_out_valid && !waits);
        end""",
}
TIMER = """
module timer(input clk, tick, runs, input [15:0] limit, output is_over);
  logic [15:0] n; assign is_over = n == limit;
  always @(posedge clk) n <= !runs ? 0 : n + 16'(tick);
endmodule
"""


def test_a_time_out_behind_a_prescaler(tmp_path):
    lanes = WATCHDOGS | HARMLESS
    body = "".join(f"""if (1) begin : {lane}
        localparam D = 16; wire gives_up, waits = {lane}_out_valid && !{lane}_out_ready;
        {logic.replace("LANE", lane)}
        own_fifo #(.DEPTH(D)) fifo({lane_pins(lane, m_ready=f"{lane}_out_ready || gives_up")});
      end\n""" for lane, logic in lanes.items())
    source = top(lanes, TICKS + body).replace("rst,\n", "rst, output warning,\n", 1)
    report = minimize(write_design(tmp_path, TIMER + source))
    assert {name for name, why in left(report).items() if "time-out" in why} == set(WATCHDOGS)
    assert new_values(report) == dict.fromkeys(HARMLESS, 2)


# Each raises a flag at a count of no more than a FIFO may have for its pointers.
SHORT_TIMERS = {
    "stalled": """logic is_stalled; always @(posedge clk) begin
          is_stalled <= 0;
          if (is_stalled) n <= n + 1; else n <= 0;
          if (waits) is_stalled <= 1;
        end""",
    "starved": """int next; always_comb begin next = 0; if (starves) next = n + 1; end
        always @(posedge clk) n <= next;""",
    "partly_filled": """int next; always @(posedge clk) begin
          next = LANE_out_valid && LANE_in_ready && !LANE_in_valid ? n + 1 : 0;
          n <= next;
        end""",
    "leaky": "always @(posedge clk) if (waits) n <= n + 1; else if (n > 0) n <= n - 1;",
    "history": """logic [D-1:0] waited; assign n = &waited ? D : 0;
        always @(posedge clk) waited <= {waited, waits};""",
    "in_a_task": """task tick; if (!waits) return; n <= n + 1; endtask
        always @(posedge clk) if (leaves) n <= 0; else tick();""",
    "as_an_argument": """task tick(inout int cycles); cycles++; endtask
        always @(posedge clk) if (waits) tick(n); else n = 0;""",
    "limit_in_a_function": """int cycles; assign n = 0, flags[14] = has_expired(cycles);
        function logic has_expired(int count); return count >= D; endfunction
        always @(posedge clk) cycles <= waits ? cycles + 1 : 0;""",
}
# Their flags can reach a handshake, though only in reset.
WORD_COUNTS = {
    "sent_and_returned": """int sent, returned; logic [2:0] toggles; assign n = sent - returned;
        always @(posedge clk) begin
          toggles <= {toggles[1:0], toggles[0] ^ leaves};
          sent <= sent + int'(enters);
          returned <= returned + int'(toggles[2] ^ toggles[1]);
        end""",
    "address_in_a_register": """int address; logic marks[100]; assign flags[15] = marks[address];
        always @(posedge clk) {n, address, marks[0]} <= {flag ? 32'd0 : n + 1, n, enters};""",
    "left_a_cycle_ago": """logic has_left; int next; wire [31:0] more = n + 1;
        always_comb begin next = n; if (has_left) next = flag ? 0 : more; end
        always @(posedge clk) if (rst || flag) has_left <= 0; else has_left <= leaves;
        always @(posedge clk) n <= next;""",
}


def test_a_short_count_is_a_time_out_if_it_goes_on_while_no_word_moves(tmp_path):
    lanes = SHORT_TIMERS | WORD_COUNTS
    body = "".join(f"""if (1) begin : {lane}
        localparam D = 16; int n; wire flag = n == D; assign flags[{bit}] = flag;
        wire waits = {lane}_out_valid && !{lane}_out_ready;
        wire starves = {lane}_out_ready && !{lane}_out_valid;
        wire enters = {lane}_in_valid && {lane}_in_ready;
        wire leaves = {lane}_out_valid && {lane}_out_ready;
        {logic.replace("LANE", lane)}
        wire takes = {lane}_out_ready || rst && flag && {int(lane in WORD_COUNTS)};
        own_fifo #(.DEPTH(D)) fifo({lane_pins(lane, m_ready="takes")});
      end\n""" for bit, (lane, logic) in enumerate(lanes.items()))
    source = top(lanes, body).replace("rst,\n", "rst, output [15:0] flags,\n", 1)
    report = minimize(write_design(tmp_path, source))
    assert {name for name, why in left(report).items() if "time-out" in why} == set(SHORT_TIMERS)
    assert new_values(report) == dict.fromkeys(WORD_COUNTS, 2)


def test_a_time_out_that_waits_for_a_word(tmp_path):
    """After a header of 4 words, it takes a source that is idle for too long for dead."""
    source = top("a", f"""
      localparam D = 16; int idle; logic [3:0] header; wire is_dead = idle == 10 * D;
      always @(posedge clk) if (a_in_valid && a_in_ready) header <= {{header[2:0], 1'b1}};
      always @(posedge clk) if (!is_dead) idle <= !header[3] || a_in_valid ? 0 : idle + 1;
      own_fifo #(.DEPTH(D)) a({lane_pins("a", s_valid="a_in_valid && !is_dead")});""")
    config = write_design(tmp_path, source)
    report = minimize(config)
    assert new_values(report) == {} and "'max_gap = 16' to [stream a_in]" in left(report)["a"]
    assert "tolerates a gap of 159 cycles at a_in" in left(report)["a"]
    assert tolerance(report, "longest gap", "a_in") == (159, 159)

    stated = minimize(config, "stream.a_in.max_gap=45")
    assert new_values(stated) == {"a": 5} and stated["facts"]["verified"]
    assert tolerance(stated, "longest gap", "a_in") == (159, 49)
    assert new_values(minimize(config, "stream.a_in.max_gap=1000")) == {}


def test_a_fifo_that_overflows_in_a_pause_does_not_show_a_time_out(tmp_path):
    source = top("a", f"""
      localparam D = 16; int idle; assign alarm = idle == 10 * D, a_in_ready = 1;
      always @(posedge clk) idle <= a_in_valid ? 0 : idle + 1;
      own_fifo #(.DEPTH(D)) a({lane_pins("a", s_ready="")});""")
    config = write_design(tmp_path, source.replace("rst,\n", "rst, output alarm,\n", 1))
    report = minimize(config, "stream.a_out.max_pause=4")
    assert new_values(report) == {} and "no pause showed what that does" in left(report)["a"]


@pytest.mark.parametrize("depth, logic, said", [
    (16, """assign gives_up = 0, alarm = n == 100 * D;
            always @(posedge clk) n <= !waits ? 0 : n + 1;""", "no pause showed what that does"),
    (16, """logic [7:0] us = 0, ms = 0; assign gives_up = n == D;
            always @(posedge clk) begin
              us <= us == 99 ? 0 : us + 1;
              if (us == 99) ms <= ms + 1;
              if (!waits) n <= 0; else if (us == 99 && &ms) n <= n + 1;
            end""", "max_pause"),
    (16, """assign gives_up = n >> 16 == D;
            always @(posedge clk) n <= !waits ? 0 : n + 1;""", "no pause showed what that does"),
    (16, """int unit; assign gives_up = waits && n == D * unit;
            always @(posedge clk) {n, unit} <= {waits ? n + 1 : 32'd0, 32'd50000};""", "max_pause"),
    (1024, """assign gives_up = n >= 200 * D;
              always @(posedge clk) if (waits) n <= n + 1; else if (n > 0) n <= n - 1;""",
     "max_pause"),
], ids=["only a flag", "two prescalers", "shifted", "scaled at run time", "like a level"])
def test_a_time_out_that_no_pause_shows_is_kept(tmp_path, depth, logic, said):
    source = top("a", f"""
      localparam D = {depth}; int n; wire gives_up, waits = a_out_valid && !a_out_ready;
      {logic}
      own_fifo #(.DEPTH(D)) a({lane_pins("a", m_ready="a_out_ready || gives_up")});""")
    report = minimize(write_design(tmp_path, source.replace("rst,\n", "rst, output alarm,\n", 1)))
    assert new_values(report) == {} and said in left(report)["a"]
