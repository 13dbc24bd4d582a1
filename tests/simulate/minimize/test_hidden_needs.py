"""Needs that show only where two kinds of traffic meet, or that Verilator does not see."""
import pytest

from simulate.minimize.test_stress import LANES, left, minimize, tolerance
from simulate.resize.own_designs import lane_pins, new_values, top, write_design
from support import rows, run

pytestmark = pytest.mark.once


def test_each_stimulus_is_stressed(tmp_path):
    config = write_design(tmp_path, LANES, "[stream margin_in]\ninterval = 8\n"
                          "[stimulus fast]\nstream.margin_in.interval = 1")
    assert new_values(minimize(config))["margin"] == 5 + 3


def test_a_monitor_that_counts_stalls_does_not_excuse_a_loss(tmp_path):
    source = top("a", f"""
      assign a_in_ready = 1, stalls_data = 0, stalls_valid = a_out_valid && !a_out_ready;
      wire room;
      own_fifo #(.DEPTH(30)) a({lane_pins("a", s_valid="a_in_valid && room", s_ready="room")});""")
    report = minimize(write_design(tmp_path, source.replace(
        "rst,\n", "rst, output [7:0] stalls_data, output stalls_valid,\n", 1)))
    assert list(left(report)) == ["a"] and tolerance(report, "longest pause", "a_out") == (28, 28)


def test_a_packet_that_ends_with_a_word_keeps_its_buffer(tmp_path):
    source = top("a", f"""
      int whole; wire has;
      assign a_out_valid = has && whole != 0;
      own_fifo #(.DEPTH(64)) a({lane_pins("a", m_valid="has", m_ready="a_out_ready && whole>0")});
      always @(posedge clk)
        whole <= rst ? 0 : whole + int'(a_in_valid && a_in_ready && a_in_data[1:0] == 3)
                                 - int'(a_out_valid && a_out_ready && a_out_data[1:0] == 3);""")
    (tmp_path / "words.hex").write_text("0\n1\n2\n3\n" * 10)
    config = write_design(tmp_path, source, "[stream a_in]\ndata = words.hex")
    assert "data of all zeros" in left(minimize(config, options=["--slack", "any"]))["a"]
    freed = minimize(config, "gauge.a.min_depth=9", options=["--slack", "any"])
    assert new_values(freed) == {"a": 9}


PACKET_PORTS = "rst, input a_in_last, a_in_user,\n"


def test_a_fifo_of_headers_keeps_its_pause(tmp_path):
    """Two words of each packet fill it: only short packets do, and only while `a` goes on."""
    source = top("a", f"""
      own_fifo #(.DEPTH(2)) a({lane_pins("a")});
      int place; wire room, moves = a_in_valid && a_in_ready, push = moves && place < 2 && room;
      always @(posedge clk) if (rst || moves) place <= rst || a_in_last ? 0 : place + 1;
      own_fifo #(.DEPTH(32)) heads(.clk, .rst, .s_data(a_in_data), .s_valid(push), .s_ready(room),
          .m_data(b_data), .m_valid(b_valid), .m_ready(b_ready));""")
    ports = "rst, input a_in_last, b_ready, output [7:0] b_data, output b_valid,\n"
    report = minimize(write_design(tmp_path, source.replace("rst,\n", ports, 1)))
    assert list(left(report)) == ["heads"] and not new_values(report)
    written, patched = tolerance(report, "longest pause", "b")
    assert written == patched and written in range(15 * 40, 17 * 40)


def test_a_sideband_that_asks_for_whole_packets(tmp_path):
    source = top("a", f"""
      int taken, given, released; logic is_first, was_whole; wire has;
      wire is_whole = is_first ? a_in_user : was_whole, may = given < released;
      assign a_out_valid = has && may;
      own_fifo #(.DEPTH(90)) a({lane_pins("a", m_valid="has", m_ready="a_out_ready && may")});
      always @(posedge clk) begin
        if (a_in_valid && a_in_ready) begin
          {{taken, is_first, was_whole}} <= {{taken + 1, a_in_last, is_whole}};
          if (a_in_last || !is_whole) released <= taken + 1;
        end
        given <= given + int'(a_out_valid && a_out_ready);
        if (rst) {{taken, given, released, is_first}} <= 1;
      end""")
    report = minimize(write_design(tmp_path, source.replace("rst,\n", PACKET_PORTS, 1)))
    assert "sidebands" in left(report)["a"]
    assert tolerance(report, "longest packet", "a_in") == (90, 90)


def test_a_stated_pause_meets_the_shortest_packets(tmp_path):
    source = top("a", f"""
      assign a_in_ready = 1;
      own_fifo #(.DEPTH(30)) a({lane_pins("a", s_valid="a_in_valid && a_in_last", s_ready="")});""")
    config = write_design(tmp_path, source.replace("rst,\n", PACKET_PORTS, 1))
    report = minimize(config, "stream.a_out.words=1", "stream.a_out.max_pause=6")
    assert new_values(report) == {"a": 6 + 2}


def test_guards_that_only_other_simulators_read(tmp_path):
    guards = {"a": '`ifndef VERILATOR\ninitial if (A_DEPTH < 5) $fatal(1, "small");\n`endif',
              "b": "`ifdef SIMULATION\ninitial assert (B_DEPTH > 2 && B_DEPTH <= 64);\n`endif",
              "c": "`ifdef VERILATOR\n`else\ninitial if (C_DEPTH % 3) $finish;\n`endif",
              "d": "`ifndef VERILATOR\nalways @* assert (d_in_data < D_DEPTH);\n`endif"}
    body = "".join(f"localparam {lane.upper()}_DEPTH = 12;\n{guard}\n"
                   f"own_fifo #(.DEPTH({lane.upper()}_DEPTH)) {lane}({lane_pins(lane)});\n"
                   for lane, guard in guards.items())
    report = minimize(write_design(tmp_path, top("abcd", body)))
    assert new_values(report) == {"a": 5, "b": 3, "d": 2} and "`ifdef" in left(report)["c"]


def test_a_setting_that_is_left_is_not_raised_for_full_speed(tmp_path):
    body = "".join(f"own_fifo #(.DEPTH(D)) {lane}({lane_pins(lane)});\n" for lane in "ab")
    source = top("ab", body, "#(parameter D = 1)")
    report = minimize(write_design(tmp_path, source), "stream.b_in.words=0", "stream.b_out.words=0")
    assert new_values(report) == {} and report["facts"]["verified"] and left(report)


def test_the_longest_packet_from_a_source_that_cannot_wait(tmp_path):
    source = top("a", f"""
      logic turn; wire has;
      always @(posedge clk) turn <= !rst && !turn;
      assign a_out_valid = has && turn;
      own_fifo #(.DEPTH(50)) a({lane_pins("a", m_valid="has", m_ready="a_out_ready && turn")});""")
    config = write_design(tmp_path, source.replace("rst,\n", PACKET_PORTS, 1),
                          "[stream a_in]\nstallable = false\nframe_gap = 400")
    report = minimize(config)
    assert new_values(report) == {} and "packet_words" in left(report)["a"]
    # Half of a packet is still there at its end, give or take a turn.
    stated = minimize(config, "stream.a_in.packet_words=40", "stream.a_out.words=40")
    assert new_values(stated)["a"] in (21, 22)


def test_a_sink_that_stops_again_after_each_word(tmp_path):
    pins = lane_pins("a", s_valid="put", s_ready="", s_data="fillers != 0 ? 8'd1 : a_in_data")
    source = top("a", f"""
      int fillers, level;
      assign a_in_ready = fillers == 0 && level < 14;
      wire takes = a_in_valid && a_in_ready, put = takes || fillers != 0;
      own_fifo #(.DEPTH(64)) a({pins});
      always @(posedge clk) begin
        fillers <= rst ? 0 : fillers != 0 ? fillers - 1 : takes && &a_in_data ? 11 : 0;
        level <= rst ? 0 : level + int'(put) - int'(a_out_valid && a_out_ready);
      end""")
    # One long pause fills it by twelves, to 24. The worst case starts from 13.
    config = write_design(tmp_path, source, "[stream a_in]\npattern = random")
    assert new_values(minimize(config)) == {"a": 13 + 12}


STORES_LAST = """
module word_fifo #(DEPTH = 4) (input clk, rst, s_valid, output s_ready, input [8:0] s_data,
    output m_valid, input m_ready, output [8:0] m_data);
  logic [8:0] words[DEPTH]; int w, r;
  assign s_ready = w - r != DEPTH, m_valid = w != r, m_data = words[r % DEPTH];
  always @(posedge clk) if (s_valid && s_ready) begin words[w % DEPTH] <= s_data; w <= w + 1; end
  always @(posedge clk) if (m_valid && m_ready) r <= r + 1;
endmodule
module top(input clk, rst, input [7:0] mask, gain, mark, input s_valid, output s_ready,
    input [7:0] s_data, output m_valid, input m_ready, output [7:0] m_data,
    input cfg_psel, cfg_penable, cfg_pwrite, input [7:0] cfg_paddr, cfg_pwdata);
  wire valid, ready, last, has, ends; wire [7:0] data; logic rests = 0;
  word_fifo a(clk, rst, s_valid, s_ready, {s_data == mark, s_data ^ mask}, valid, ready,
              {last, data});
  stream_fifo #(9, 2) b(clk, rst, {last, 8'(data * gain)}, valid, ready, {ends, m_data}, has,
                        m_ready && !rests);
  assign m_valid = has && !rests;
  always @(posedge clk) rests <= m_valid && m_ready && ends || cfg_psel && &cfg_pwdata;
endmodule"""


def test_only_a_guess_that_steers_through_stored_bits_counts(tmp_path):
    (tmp_path / "top.sv").write_text(STORES_LAST)
    (tmp_path / "top.ini").write_text(run("init", "top.sv", cwd=tmp_path).stdout)
    report = minimize(tmp_path / "top.ini", "run.words=8", "run.stress=false")
    assert "after mark and cfg_pwdata in [ports]" in left(report)["a"]
    assert "drive the APB port" in left(report)["a"]


def test_a_tie_that_is_a_guess_decides_no_depth(tmp_path):
    """With `in_blocks`, no word leaves before its block is whole. `mask` only changes the data."""
    pins = lane_pins("a", s_data="a_in_data ^ mask", m_valid="has", m_ready="a_out_ready && may")
    source = top("a", f"""
      int taken, given; wire has, may = enable && (!in_blocks || given < taken - taken % length);
      assign a_out_valid = has && may;
      own_fifo #(.DEPTH(32)) a({pins});
      always @(posedge clk) begin
        taken <= rst ? 0 : taken + int'(a_in_valid && a_in_ready);
        given <= rst ? 0 : given + int'(a_out_valid && a_out_ready);
      end""").replace("rst,\n", "rst, enable, in_blocks, input [7:0] length, mask,\n", 1)
    config = write_design(tmp_path, source)
    made = run("init", "top.sv", "own_fifo.sv", cwd=tmp_path).stdout
    config.write_text(config.read_text() + made[made.index("[ports]"):made.index("[fifo")])
    report = minimize(config)
    assert new_values(report) == {} and "length in [ports]" in left(report)["a"]
    assert "mask" not in left(report)["a"]
    assert not any(row["stated"] for row in report["tables"]["traffic"] if row["kind"] == "tie")

    report = minimize(config, "ports.length=10")
    assert new_values(report) == {"a": 10} and report["facts"]["verified"]
    assert "in_blocks at 1" in report["tables"]["edits"][0]["reason"]
    assert rows(report, "traffic")["length"]["stated"]
    assert new_values(minimize(config, "ports.length=10", "ports.in_blocks=0")) == {"a": 2}


def test_a_line_that_is_printed_only_at_small_depths_is_quoted(tmp_path):
    source = top("a", f"""localparam D = 16; initial if (D < 6) $display("give D as 6 or more");
      own_fifo #(.DEPTH(D)) a({lane_pins("a")});""")
    report = minimize(write_design(tmp_path, source))
    assert new_values(report) == {"a": 6}
    assert 'illegal at 5: top.sv:3: top says "give D as 6 or more"' in report["facts"]["notes"]
