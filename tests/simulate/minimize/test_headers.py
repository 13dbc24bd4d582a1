"""Made-up words have no valid header, so they decide no depth of a design that looks for one."""
import pytest

from simulate.minimize.test_stress import left, minimize
from simulate.resize.own_designs import lane_pins, new_values, top, write_design

pytestmark = pytest.mark.once


def holding(folder, logic, ports="", may_enter="1"):
    """Nothing leaves the FIFO until the `wanted` words have come. `seen` has passed a memory."""
    pins = lane_pins("a", s_valid=f"a_in_valid && {may_enter}", s_ready="room", m_valid="has",
                     m_ready="a_out_ready && wanted == 0")
    source = top("a", f"""
      int wanted; wire has, room, takes = a_in_valid && a_in_ready;
      assign a_in_ready = room && {may_enter}, a_out_valid = has && wanted == 0;
      own_fifo #(.DEPTH(64)) a({pins});
      function logic is_sync(logic [7:0] word); return word == 8'h5a; endfunction
      logic [7:0] sync; always @(posedge clk) if (rst) sync <= 8'h5a;
      logic [15:0] last_two[2]; logic turn; logic [7:0] seen, count, seen_count;
      assign {{seen_count, seen}} = last_two[!turn];
      always @(posedge clk) if (takes) begin
        last_two[turn] <= {{count, a_in_data}};
        {{turn, count}} <= {{!turn, count + 8'd1}};
      end
      always @(posedge clk) if (rst) wanted <= 0;
        else if (takes && wanted != 0) wanted <= wanted - 1;
        else if (takes) {logic}""")
    return write_design(folder, source.replace("rst,\n", f"rst,{ports}\n", 1))


def test_a_command_that_asks_for_a_block(tmp_path):
    config = holding(tmp_path, "if ({seen, a_in_data} == 16'hc0de) wanted <= 20;",
                     may_enter="!(has && wanted == 0)")
    report = minimize(config)
    assert new_values(report) == {}
    assert "which is made up, and in which top.sv:" in left(report)["a"]
    assert "'data' in [stream a_in]" in left(report)["a"]

    (tmp_path / "words.hex").write_text("c0\nde\n" + "01\n" * 38)
    # The command's second word waits with the block.
    real = minimize(config, "stream.a_in.data=words.hex")
    assert new_values(real) == {"a": 1 + 20}
    assert new_values(minimize(config, "stream.a_in.pattern=random")) == {"a": 1}


# `rst` keeps the harmless ones from ever holding a word back.
@pytest.mark.parametrize("logic, ports, is_header", [
    ("case (seen) 8'h5a: wanted <= 1; default: ; endcase", "", True),
    ("if (seen == 8'h5a) wanted <= 1; else last_two[!turn] <= last_two[0];", "", True),
    ("if (is_sync(a_in_data)) wanted <= 1;", "", True),
    ("if (~|(a_in_data ^ 8'h5a)) wanted <= 1;", "", True),
    ("if (a_in_data == sync) wanted <= 1;", "", True),
    ("if (a_in_data == count) wanted <= 1;", "", True),
    ("if (a_in_data == 0 && seen == 8'hff) wanted <= 1;", "", True),
    ("if (a_in_data < 50) wanted <= int'(a_in_data) / 64;", "", True),
    ("if (a_in_data[1:0] == 2 && a_in_last && rst) wanted <= 1;", "input a_in_last,", True),
    ("""if (rst && (a_in_data[1:0] == 2 || a_in_data == 0 || &a_in_data || a_in_data < 50
                    || a_in_data % 3 == 1 || seen_count == 8'h5a)) wanted <= 1;
        else is_newline <= a_in_data == 8'h0a;""", "output logic is_newline,", False),
], ids=["case", "stored_again", "function", "xor", "register", "counter", "zeros_and_ones",
        "length", "packet", "harmless"])
def test_what_counts_as_a_header(tmp_path, logic, ports, is_header):
    report = minimize(holding(tmp_path, logic, ports))
    assert ("made up" in left(report).get("a", "")) == is_header
    assert new_values(report) == ({} if is_header else {"a": 2})
