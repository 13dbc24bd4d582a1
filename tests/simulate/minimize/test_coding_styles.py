"""A test of the data is found wherever the language lets one be written."""
import pytest

from simulate.minimize.test_headers import dropping
from simulate.minimize.test_stress import left, minimize
from simulate.resize.own_designs import new_values

pytestmark = pytest.mark.once

AROUND = """
package plain; function logic decode(logic [7:0] word); return 0; endfunction endpackage
package codes; function logic decode(logic [7:0] word); return word == 90; endfunction endpackage
interface link; logic [7:0] data; function logic starts(); return data == 90; endfunction
endinterface
module watcher(link watched, output sees); assign sees = watched.starts(); endmodule
"""
BIT_OF_90 = "a_in_data[n[2:0]] == 1'(90 >> n)"

# Each sets `hit` for a word of 90.
FOUND = {
    "second_package": "assign hit = codes::decode(a_in_data) || plain::decode(0);",
    "package_beside_its_own": """assign hit = codes::decode(a_in_data);
      function logic decode(logic [7:0] word); return 0; endfunction""",
    "second_interface": """link idle(), busy();
      assign idle.data = 0, busy.data = a_in_data, hit = busy.starts();""",
    "interface_port": "link busy(); assign busy.data = a_in_data; watcher watcher(busy, hit);",
    "generate_block": """assign hit = block.starts();
      if (1) begin: block function logic starts(); return a_in_data == 90; endfunction end""",
    "block_beside_its_own": """assign hit = block.starts();
      function logic starts(); return 0; endfunction
      if (1) begin: block function logic starts(); return a_in_data == 90; endfunction end""",
    "hidden_in_one_block": """wire [7:0] word = a_in_data; assign hit = starts();
      function logic starts();
        begin logic [7:0] word; word = 0; end
        return word == 90;
      endfunction""",
    "while": f"""int n;
      always_comb begin n = 0; while (n < 8 && {BIT_OF_90}) n++; hit = n == 8; end""",
    "while_in_a_function": """assign hit = passes(a_in_data) != 0;
      function automatic int passes(logic [7:0] word);
        int n = 0; while (n < 3 && word == 90) n++; return n;
      endfunction""",
    "repeat": "always_comb begin hit = 0; repeat (int'(a_in_data == 90)) hit = 1; end",
    "break": """always_comb begin hit = 0;
      for (int n = 0; n < 2; n++) begin if (n == 1) hit = 1; if (a_in_data != 90) break; end end""",
    "continue": """always_comb begin hit = 0;
      for (int n = 0; n < 2; n++) begin if (a_in_data != 90) continue; hit = 1; end end""",
    "disable": """always_comb begin: search
      hit = 0; if (a_in_data != 90) disable search; hit = 1; end""",
    "counter_moved_to_the_end": """int n; always_comb begin hit = 0;
      for (n = 0; n < 2; n++) begin hit = n == 1; if (a_in_data != 90) n = 2; end end""",
}
# Each tests the data too, but `hit` does not depend on that.
UNRELATED = {
    "before_a_return": """logic [7:0] clipped; always @(posedge clk) load();
      task load; hit <= rst; if (a_in_data == 90) return; clipped <= a_in_data; endtask""",
    "another_lane": """wire [1:0] hits; assign hit = hits[0];
      for (genvar i = 0; i < 2; i++) begin: lane
        wire [7:0] word = i ? a_in_data : 8'(rst);
        function logic starts(); return word == 90; endfunction
        assign hits[i] = starts();
      end""",
    "after_a_loop": """int n; always_comb begin
      for (n = 0; n < 8; n++) if (a_in_data == 90) break;
      hit = rst; end""",
}


@pytest.mark.parametrize("name", FOUND | UNRELATED)
def test_where_a_header_is_looked_for(tmp_path, name):
    config = dropping(tmp_path, "wanted <= hit; logic hit;" + (FOUND | UNRELATED)[name], "")
    source = tmp_path / "top.sv"
    source.write_text(AROUND + source.read_text())
    report = minimize(config)
    assert ("looks for" in left(report).get("a", "")) == (name in FOUND)
    assert new_values(report) == ({} if name in FOUND else {"a": 2})
