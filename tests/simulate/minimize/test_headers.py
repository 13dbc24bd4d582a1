"""Made-up words have no valid header, so they decide no depth of a design that looks for one."""
import pytest

from simulate.minimize.test_stress import left, minimize
from simulate.resize.own_designs import lane_pins, new_values, top, write_design

pytestmark = pytest.mark.once


def write_filter(folder, source):
    """Its outputs give any number of words."""
    config = write_design(folder, source)
    config.write_text(config.read_text().replace("words = run.words\n", ""))
    return config


def holding(folder, logic):
    """Nothing leaves the FIFO until the `wanted` words have come."""
    may_enter = "!(has && wanted == 0)"
    pins = lane_pins("a", s_valid=f"a_in_valid && {may_enter}", s_ready="room", m_valid="has",
                     m_ready="a_out_ready && wanted == 0")
    return write_design(folder, looking_for(logic, f"""
      int wanted; wire has, room;
      assign a_in_ready = room && {may_enter}, a_out_valid = has && wanted == 0;
      own_fifo #(.DEPTH(64)) a({pins});"""))


def dropping(folder, logic, ports):
    """The flag `wanted` drops the next word."""
    pins = lane_pins("a", s_valid="a_in_valid && !wanted")
    source = looking_for(logic, f"logic wanted; own_fifo #(.DEPTH(64)) a({pins});")
    return write_filter(folder, source.replace("rst,\n", f"rst,{ports}\n", 1))


def looking_for(logic, fifo):
    """`seen` has passed a memory."""
    return top("a", f"""{fifo}
      wire takes = a_in_valid && a_in_ready;
      function logic is_sync(logic [7:0] word); return word == 8'h5a; endfunction
      function logic is_near(logic [7:0] word); return word >= 90 && word <= 91; endfunction
      function logic is_next(logic [7:0] word); return word - 8'd90 < 8'd2; endfunction
      logic [7:0] sum; always @(posedge clk) if (takes) sum <= sum + a_in_data;
      logic [7:0] sync; always @(posedge clk) if (rst) sync <= 8'h5a;
      logic [15:0] last_two[2]; logic turn; logic [7:0] seen, count, seen_count;
      assign {{seen_count, seen}} = last_two[!turn];
      always @(posedge clk) if (takes) begin
        last_two[turn] <= {{count, a_in_data}};
        {{turn, count}} <= {{!turn, count + 8'd1}};
      end
      localparam logic [3:0] CODE[4] = '{{5, 9, 3, 12}};
      function logic [2:0] after(logic [2:0] state, logic [3:0] code);
        return code == CODE[state[1:0]] ? state + 3'd1 : 3'd0;
      endfunction
      wire [3:0] nibble = a_in_data[3:0];
      logic [2:0] state; logic [3:0] found, before_last; logic first, second, third;
      always @(posedge clk) if (takes) before_last <= nibble;
      always @(posedge clk) if (rst) wanted <= 0;
        else if (takes && wanted != 0) wanted <= wanted - 1;
        else if (takes) {logic}""")


def test_a_command_that_asks_for_a_block(tmp_path):
    config = holding(tmp_path, "if ({seen, a_in_data} == 16'hc0de) wanted <= 20;")
    report = minimize(config)
    assert new_values(report) == {}
    assert "which is made up, and in which top.sv:" in left(report)["a"]
    assert "'data' in [stream a_in]" in left(report)["a"]
    assert "one step" not in report["facts"]["headline"]

    (tmp_path / "words.hex").write_text("c0\nde\n" + "01\n" * 38)
    # The command's second word waits with the block.
    real = minimize(config, "stream.a_in.data=words.hex")
    assert new_values(real) == {"a": 1 + 20}
    assert new_values(minimize(config, "stream.a_in.pattern=random")) == {"a": 1}
    assert new_values(minimize(config, "stream.a_in.pattern=count")) == {}


HEADERS = {
    "case": "case (seen) 8'h5a: wanted <= 1; default: ; endcase",
    "case_of_a_register": "case (seen) sync: wanted <= 1; default: ; endcase",
    "stored_again": "if (seen == 8'h5a) wanted <= 1; else last_two[!turn] <= last_two[0];",
    "function": "if (is_sync(a_in_data)) wanted <= 1;",
    "xor": "if (~|(a_in_data ^ 8'h5a)) wanted <= 1;",
    "register": "if (a_in_data == sync) wanted <= 1;",
    "counter": "if (a_in_data == count) wanted <= 1;",
    "zeros_and_ones": "if (a_in_data == 0 && seen == 8'hff) wanted <= 1;",
    "low_and_high": "if (a_in_data < 3 && seen > 250) wanted <= 1;",
    "length": """if (a_in_data < 50) wanted <= 1;
      logic [7:0] rest; always @(posedge clk) if (takes) rest <= rest != 0 ? rest - 1 : seen;""",
    "packet": "if (a_in_data[1:0] == 2 && a_in_last && rst) wanted <= 1;",
    "range": "if (a_in_data >= 90 && a_in_data <= 90) wanted <= 1;",
    "range_in_two_steps": "if (a_in_data > 89) if (seen < 92) wanted <= 1;",
    "range_of_registers": "if (a_in_data >= sync && a_in_data <= 8'(sync + 1)) wanted <= 1;",
    "range_in_a_function": "if (is_near(a_in_data)) wanted <= 1;",
    "range_in_a_case": "case (a_in_data) inside [90:91]: wanted <= 1; default: ; endcase",
    "small_but_not_zero": "if (a_in_data != 0 && a_in_data < 4) wanted <= 1;",
    "difference": "if (a_in_data - 8'd90 < 8'd2) wanted <= 1;",
    "difference_in_a_function": "if (is_next(a_in_data)) wanted <= 1;",
    "large_remainder": "if (a_in_data % 251 == 3) wanted <= 1;",
    "most_positive": "if ($signed(a_in_data) > 125) wanted <= 1;",
    "checksum": "if (sum == 0 && count == 9) wanted <= 1;",
    "nibbles": "if (a_in_data[7:4] == 5 && a_in_data[3:0] == 10) wanted <= 1;",
    "two_nibbles": "wanted <= nibble == 5 && before_last == 9;",
    "nibbles_in_two_wires": """wanted <= is_five && was_nine;
                               wire is_five = nibble == 5; wire was_nine = before_last == 9;""",
    "table_of_flags": """wanted <= is_code[a_in_data];
                         logic is_code[256]; initial foreach (is_code[i]) is_code[i] = i == 90;""",
    "bit_of_a_constant": """wanted <= IS_SYNC[a_in_data];
                            localparam logic [255:0] IS_SYNC = 256'd1 << 90;""",
    "bits": "if (seen[0] && !seen[1] && seen[2] && !seen[3] && seen[4]) wanted <= 1;",
}
# Random words meet each test, but hardly ever all in a row.
PARSERS = {
    "states": """case (state) 0: state <= nibble == 5 ? 1 : 0; 1: state <= nibble == 9 ? 2 : 0;
                   2: state <= nibble == 3 ? 3 : 0; default: {wanted, state} <= 4'h8; endcase""",
    "table": "begin state <= nibble == CODE[state[1:0]] ? state + 1 : 0; wanted <= state[2]; end",
    "next_state_function": "begin state <= after(state, nibble); wanted <= state[2]; end",
    "data_as_an_index": "begin state <= state ^ CODE[nibble[1:0]][2:0]; wanted <= state == 7; end",
    "preamble": "begin state <= state + 1; if (nibble != 5) state <= 0; wanted <= state == 6; end",
    "task_that_returns_early": """begin state <= 0; advance(); wanted <= state == 6; end
      task advance; if (nibble != 5) return; state <= state + 1; endtask""",
    "run_above_a_threshold": """begin state <= $signed(a_in_data) > 99 ? state + 1 : 0;
                                  wanted <= state == 7; end""",
    "run_of_a_remainder": """begin state <= a_in_data % 7 == 1 ? state + 1 : 0;
                               wanted <= &state; end""",
    "up_and_down": """begin state <= nibble == 5 ? state + 1 : state - 3'(|state);
                        wanted <= &state; end""",
    "result_in_a_register": """begin first <= nibble == 5; state <= first ? state + 1 : 0;
                                 wanted <= state == 6; end""",
    "results_in_a_row": "begin found <= {found[2:0], nibble == 5}; wanted <= &found; end",
    "chain_of_flags": """begin first <= nibble == 5; second <= first && nibble == 9;
                           third <= second && nibble == 3; wanted <= third && nibble == 7; end""",
    "one_flag": "begin first <= nibble == 5; wanted <= first && nibble == 9; end",
    "one_shot_and_a_test": """wanted <= state == 1 && nibble == 9;
      always @(posedge clk) if (rst) state <= 0; else if (state != 0) state <= state - 1;
        else if (nibble == 5) state <= 2;""",
    "place_in_a_frame": "wanted <= count == 0 && nibble == 5;",
    "place_by_a_state": "begin state <= state == 0 ? 5 : 0; wanted <= !state && nibble == 5; end",
    "results_of_each_channel": """wanted <= &rows[turn]; logic [3:0] rows[2];
      always @(posedge clk) if (takes) rows[turn] <= {rows[turn][2:0], nibble == 5};""",
    "place_by_a_flag": "begin first <= count == 0; wanted <= first && nibble == 5; end",
    "exactly_so_many_zeros": """begin found <= a_in_data != 0 ? 0 : found + 4'(found < 15);
                                  wanted <= a_in_data != 0 && found == 7; end""",
}
# Stress traffic meets each of these. `rst` keeps them from ever dropping a word.
NO_HEADERS = {
    "common": """if (rst && (a_in_data[1:0] == 2 || a_in_data == 0 || &a_in_data || a_in_data < 50
                   || a_in_data % 3 == 1 || seen_count == 8'h5a)) wanted <= 1;
                 else is_newline <= a_in_data == 8'h0a;""",
    "wide_ranges": """if (rst && (a_in_data >= 100 && a_in_data < 116 || seen > 99
                        || 8'(a_in_data + seen) < 160)) wanted <= 1;""",
    "sign": "if (rst && ($signed(a_in_data) > -100 || a_in_data[7])) wanted <= 1;",
    "two_words": "if (rst && (a_in_data < seen || a_in_data > seen)) wanted <= 1;",
    "decoded": """wanted <= rst && state == 2;
                  always @(posedge clk) state <= nibble == 0 ? 1 : nibble == 1 ? 2 : 4;""",
    "pipeline": """wanted <= third;
      always @(posedge clk) {first, second, third} <= {rst && nibble == 5, first, second};""",
    "beside_data_in_a_function": """{wanted, clipped} <= clip({rst, a_in_data[6:0]});
      logic [6:0] clipped;
      function logic [7:0] clip(logic [7:0] word);
        return {word[7], word[6:0] == 7'd90 ? 7'd0 : word[6:0]};
      endfunction""",
    "statistics": "begin state <= state + 3'(nibble == 5); is_newline <= &state; end",
    "half_of_packets": "if (rst && $signed(a_in_data) > 0 && a_in_last) wanted <= 1;",
}


LOGIC = HEADERS | PARSERS | NO_HEADERS


@pytest.mark.parametrize("name", LOGIC)
def test_what_counts_as_a_header(tmp_path, name):
    ports = "output logic is_newline," + "input a_in_last," * ("packet" in name)
    report = minimize(dropping(tmp_path, LOGIC[name], ports))
    why = left(report).get("a", "")
    assert ("looks for certain values" in why) == (name in HEADERS)
    assert ("looks for values that steer the register" in why) == (name in PARSERS)
    assert new_values(report) == ({"a": 2} if name in NO_HEADERS else {})


RUN_COUNTER = """
module lock(input clk, rst, takes, header_valid, output locked);
  logic [4:0] run; assign locked = run == 16;
  always @(posedge clk) if (rst) run <= 0; else if (takes) run <= header_valid ? run + 1 : 0;
endmodule"""


def test_a_result_that_looks_like_a_valid_is_followed(tmp_path):
    """It is the valid of the FIFO, and has the name of one at `lock`."""
    pins = lane_pins("a", s_valid="keep", m_valid="has", m_ready="a_out_ready && !locked")
    source = top("a", f"""
      wire has, locked, keep = a_in_valid && a_in_data[1:0] == 1;
      assign a_out_valid = has && !locked;
      lock lock(.clk, .rst, .takes(a_in_valid && a_in_ready), .header_valid(keep), .locked);
      own_fifo #(.DEPTH(64)) a({pins});""")
    config = write_filter(tmp_path, source + RUN_COUNTER)
    assert "steer the register top.lock.run" in left(minimize(config))["a"]


MATCHER = """
module matcher #(parameter CODE = 0)(input clk, takes, armed, input [3:0] nibble, output logic hit);
  always @(posedge clk) if (takes) hit <= armed && nibble == CODE;
endmodule"""


def test_a_chain_of_matchers_with_a_flag_in_each(tmp_path):
    source = top("a", f"""
      wire [4:0] hits; assign hits[0] = 1;
      for (genvar i = 0; i < 4; i++) begin: stage
        matcher #(3 * i) match(clk, a_in_valid && a_in_ready, hits[i], a_in_data[3:0], hits[i + 1]);
      end
      own_fifo #(.DEPTH(64)) a({lane_pins("a", s_valid="a_in_valid && !hits[4]")});""")
    report = minimize(write_filter(tmp_path, source + MATCHER))
    assert new_values(report) == {} and "steer the register top.stage[" in left(report)["a"]


@pytest.mark.parametrize("valids", ["{a_in_valid && a_in_data[0], a_in_valid && !a_in_data[0]}",
                                    "2'(a_in_valid) << a_in_data[0]"])
def test_a_demultiplexer_is_sized(tmp_path, valids):
    fifos = "".join(
        f"own_fifo #(.DEPTH(64)) {name}(" + lane_pins(
            name, s_data="a_in_data", s_valid=f"valids[{lane}]", s_ready=f"{name}_room"
        ) + ");\n" for lane, name in enumerate("ab"))
    config = write_filter(tmp_path, top("ab", f"""
      wire a_room, b_room; wire [1:0] valids = {valids};
      assign a_in_ready = a_in_data[0] ? b_room : a_room, b_in_ready = !rst;
      {fifos}"""))
    assert new_values(minimize(config)) == {"a": 2, "b": 2}


# A message ends with a word whose low bits are not 1. Random words make each a short one.
MESSAGES = {
    "the reads from a": f"""
      wire has, room, is_whole, pop = a_out_valid && a_out_ready;
      assign a_in_ready = room, a_out_valid = has && is_whole;
      own_fifo #(.DEPTH(64)) a({lane_pins("a", s_ready="room", m_valid="has", m_ready="pop")});
      own_fifo #(.DEPTH(64)) ends(.clk, .rst, .s_data(8'd0), .s_ready(), .m_data(),
        .s_valid(a_in_valid && room && a_in_data[1:0] != 1),
        .m_valid(is_whole), .m_ready(pop && a_out_data[1:0] != 1));""",
    "the register top.committed": f"""
      logic [7:0] written, committed, read; wire has, pop = a_out_valid && a_out_ready;
      assign a_out_valid = has && read != committed;
      own_fifo #(.DEPTH(64)) a({lane_pins("a", m_valid="has", m_ready="pop")});
      always @(posedge clk) begin
        if (a_in_valid && a_in_ready) written <= written + 1;
        if (a_in_valid && a_in_ready && a_in_data[1:0] != 1) committed <= written + 1;
        if (pop) read <= read + 1;
        if (rst) {{written, committed, read}} <= 0;
      end""",
}


@pytest.mark.parametrize("steered", MESSAGES)
def test_a_buffer_of_whole_messages(tmp_path, steered):
    report = minimize(write_filter(tmp_path, top("a", MESSAGES[steered])))
    assert new_values(report) == {} and f"steer {steered}." in left(report)["a"]


# `is_code` is true of one word in 16. Each counter's being 0 lets a word into the FIFO.
ONE_SHOTS = {
    "plain": "if (busy != 0) busy <= busy - 1; else if (takes && is_code) busy <= 3;",
    "by_its_ready": "if (takes && is_code) busy <= 3; else if (|busy) busy <= busy - 2'd1;",
    "through_a_wire": "if (busy > 0) busy <= less; else if (takes && is_code) busy <= 3;",
}
RUN_COUNTERS = {
    "cut_short": "if (busy != 0) busy <= is_code ? 0 : less; else if (takes) busy <= 3;",
    "in_one_state": """if (busy == 2) busy <= a_in_valid && is_code ? 0 : 1;
                       else if (busy != 0) busy <= less; else if (takes && is_code) busy <= 3;""",
    "by_the_data": """if (busy != 0) busy <= busy - (is_code ? 2'd1 : 2'd3);
                      else if (takes && is_code) busy <= 3;""",
    "by_a_return": """step(); task step; if (busy == 2 && is_code) begin busy <= 0; return; end
                        if (busy != 0) busy <= less; else if (takes && is_code) busy <= 3;
                      endtask""",
    "by_a_task": "begin if (busy != 0) busy <= less; restart(); end",
}


@pytest.mark.parametrize("name", ONE_SHOTS | RUN_COUNTERS)
def test_a_one_shot_is_no_parser(tmp_path, name):
    pins = lane_pins("a", s_valid="a_in_valid && busy == 0", s_ready="room")
    report = minimize(write_design(tmp_path, top("a", f"""
      logic [1:0] busy, less; wire room, takes = a_in_valid && a_in_ready;
      wire is_code = a_in_data[3:0] == 5;
      task restart; if (takes || busy == 2) busy <= is_code ? 0 : takes ? 3 : 1; endtask
      always @(posedge clk) if (rst) busy <= 0; else {(ONE_SHOTS | RUN_COUNTERS)[name]}
      assign a_in_ready = room && busy == 0, less = busy - 1;
      own_fifo #(.DEPTH(64)) a({pins});""")))
    assert new_values(report) == ({"a": 2} if name in ONE_SHOTS else {})
    assert ("steer the register top.busy" in left(report).get("a", "")) == (name in RUN_COUNTERS)


def test_a_count_of_codes_that_ends_in_a_valid(tmp_path):
    """After eight 5s in a row it pushes 20 words, and does not look at the FIFO's ready."""
    pins = lane_pins("a", s_valid="takes && (codes == 0 || !is_code) || burst != 0", s_ready="room")
    report = minimize(write_filter(tmp_path, top("a", f"""
      logic [3:0] codes; logic [4:0] burst;
      wire room, takes = a_in_valid && a_in_ready, is_code = a_in_data[3:0] == 5;
      assign a_in_ready = room && burst == 0 && !a_out_valid;
      own_fifo #(.DEPTH(64)) a({pins});
      always @(posedge clk) if (rst) {{codes, burst}} <= {{4'd8, 5'd0}};
        else if (burst != 0) burst <= burst - 1;
        else if (takes) begin
          codes <= is_code && codes != 0 ? codes - 1 : 8;
          if (codes == 0) burst <= 20;
        end""")))
    assert new_values(report) == {} and "looks for" in left(report)["a"]


# Each lets one random word in 16 into a FIFO, or keeps its reader busy after one.
BURSTS = {
    "a_source_with_no_ready": ("a_in_ready = 1", "a_in_data[3:0] == 0", "0"),
    "a_length_behind_it": ("a_in_ready = 1", "1", "a_out_data[3:0]"),
    "a_watermark": ("a_in_ready = !a_out_valid", "a_in_data[3:0] == 5", "0"),
}


@pytest.mark.parametrize("name", BURSTS)
def test_a_fifo_that_absorbs_bursts_of_one_value(tmp_path, name):
    ready, test, latency = BURSTS[name]
    pins = lane_pins("a", s_valid=f"a_in_valid && a_in_ready && {test}", s_ready="", m_valid="has",
                     m_ready="a_out_ready && busy == 0")
    config = write_filter(tmp_path, top("a", f"""
      logic [3:0] busy; wire has; assign {ready}, a_out_valid = has && busy == 0;
      always @(posedge clk) if (rst) busy <= 0; else if (busy != 0) busy <= busy - 1;
        else if (a_out_valid && a_out_ready) busy <= {latency};
      own_fifo #(.DEPTH(64)) a({pins});"""))
    traffic = "stream.a_in.interval=12", "stream.a_out.max_pause=48"
    report = minimize(config, *traffic)
    assert new_values(report) == {} and "whose bursts a FIFO must absorb" in left(report)["a"]
    assert new_values(minimize(config, *traffic, "stream.a_in.pattern=random"))["a"] < 64


def test_a_sideband_that_says_more_follows(tmp_path):
    """The first stress frame, whose tuser is set, would fit in 41 words."""
    pins = lane_pins("a", s_data="{a_in_data[7:1], a_in_user}", m_valid="has", m_ready="pop")
    source = top("a", f"""
      logic [6:0] whole; wire has, pop = a_out_valid && a_out_ready;
      assign a_out_valid = has && whole != 0;
      always @(posedge clk) whole <= rst ? 0
        : whole + 7'(a_in_valid && a_in_ready && !a_in_user) - 7'(pop && !a_out_data[0]);
      own_fifo #(.DEPTH(64)) a({pins});""").replace("rst,\n", "rst, input a_in_user,\n", 1)
    report = minimize(write_filter(tmp_path, source))
    assert new_values(report) == {} and "tuser of all ones, a fills up" in left(report)["a"]


def test_a_filter_between_two_fifos_is_sized(tmp_path):
    """It holds back the first, which the word has left."""
    first = lane_pins("a", m_data="word", m_valid="has", m_ready="room || word[0]")
    second = lane_pins("a", s_data="word", s_valid="has && !word[0]", s_ready="room")
    report = minimize(write_filter(tmp_path, top("a", f"""
      wire [7:0] word; wire has, room;
      own_fifo #(.DEPTH(64)) a({first});
      own_fifo #(.DEPTH(32)) b({second});""")))
    assert set(new_values(report)) == {"a", "b"} and not left(report)


# Each gives the `last` of a word that has its data beside it, at an index that varies.
SLOTS = {
    "unpacked": ("logic [8:0] slots[2]", "slots[at] <= word", "slots[!at][8]"),
    "packed": ("logic [1:0][8:0] slots", "slots[at] <= word", "slots[!at][8]"),
    "ascending": ("logic [0:1][8:0] slots", "slots[at] <= word", "slots[!at][8]"),
    "part_select": ("logic [17:0] slots", "slots[9 * at +: 9] <= word", "slots[9 * !at + 8]"),
    "copied": ("logic [1:0][8:0] slots, next; always_comb begin next = slots; next[at] = word; end",
               "slots <= next", "slots[!at][8]"),
}


@pytest.mark.parametrize("name", SLOTS)
def test_the_fields_of_an_entry_stay_apart(tmp_path, name):
    declaration, write, read = SLOTS[name]

    def report_on(word):
        folder = tmp_path / str(len(word))
        folder.mkdir()
        return minimize(dropping(folder, f"""begin state <= {read} ? state + 1 : 0;
          wanted <= state == 7; at <= !at; {write}; end
          logic at; wire [8:0] word = {word}; {declaration};""", ""))

    assert new_values(report_on("{rst, a_in_data}")) == {"a": 2}
    assert new_values(report_on("{a_in_data, 1'b0}")) == {}
