"""Many settings take few builds, and each reason says what showed it."""
import pytest

from simulate.resize.own_designs import lane_pins, new_values, top, write_design
from simulation import settings
from support import rows, run_json


def minimize(folder, modules, source=""):
    """Of a chain of those modules, whose instances are f0, f1 and so on."""
    last = len(modules)
    body = f"""wire [7:0] data[{last + 1}]; wire valid[{last + 1}], ready[{last + 1}];
      assign data[0] = a_in_data, valid[0] = a_in_valid, a_in_ready = ready[0];
      assign a_out_data = data[{last}], a_out_valid = valid[{last}], ready[{last}] = a_out_ready;"""
    for i, module in enumerate(modules):
        body += f"""{module} #(.DEPTH(32)) f{i}(.clk, .rst, .s_data(data[{i}]),
          .s_valid(valid[{i}]), .s_ready(ready[{i}]), .m_data(data[{i + 1}]),
          .m_valid(valid[{i + 1}]), .m_ready(ready[{i + 1}]));\n"""
    config = write_design(folder, top("a", body) + source, "[fifo odd_fifo]" * bool(source))
    return run_json("minimize", config, *settings("run.stress=false"), cwd=folder)


def test_stand_ins_speak_for_the_step_below(tmp_path):
    report = minimize(tmp_path, ["own_fifo"] * 6)
    # A full FIFO takes no word, so one entry gives half the rate.
    assert list(new_values(report).values()) == [2] * 6
    assert report["facts"]["verified"] and report["facts"]["rebuilt"]
    assert report["facts"]["builds"] <= 5
    assert {(row["failed_at"], row["shown_by"]) for row in report["tables"]["depths"]} == {
        (1, "stand-in")}
    assert all(row["reason"].endswith("at 1 (emulated)") for row in report["tables"]["edits"])
    assert "seems that no value can go one step lower. For 6 values" in report["facts"]["headline"]
    assert {(row["emulated"], row["verdict"]) for row in report["tables"]["trials"]} == {
        (False, "passed"), (True, "proposed"), (True, "late")}
    # The chart has a point for each real trial, and two for the line of full speed.
    drawn = (tmp_path / "build/design/plots/trials.dat").read_text().splitlines()
    assert sum(line[:1].isdigit() for line in drawn) == 2 + sum(
        not row["emulated"] for row in report["tables"]["trials"])


@pytest.mark.once
def test_a_fifo_that_is_unlike_its_stand_in_is_rebuilt(tmp_path):
    """Below 3 entries, the last is ready only when empty, which no deep one shows."""
    report = minimize(tmp_path, ["own_fifo"] * 10 + ["odd_fifo"], """
      module odd_fifo #(parameter DEPTH = 8) (input clk, rst, s_valid, m_ready, input [7:0] s_data,
        output s_ready, m_valid, output [7:0] m_data);
        logic [7:0] memory[DEPTH]; int head, held;
        assign s_ready = held < (DEPTH < 3 ? 1 : DEPTH), m_valid = held > 0, m_data = memory[head];
        always @(posedge clk) begin
          if (s_valid && s_ready) memory[(head + held) % DEPTH] <= s_data;
          head <= rst ? 0 : (head + int'(m_valid && m_ready)) % DEPTH;
          held <= rst ? 0 : held + int'(s_valid && s_ready) - int'(m_valid && m_ready);
        end
      endmodule""")
    assert new_values(report) == {f"f{i}": 2 for i in range(10)} | {"f10": 3}
    assert report["facts"]["verified"]
    depths = rows(report, "depths", "fifo")
    assert (depths["f0"]["shown_by"], depths["f10"]["shown_by"]) == ("stand-in", "real FIFO")


@pytest.mark.once
@pytest.mark.parametrize("body, expected", [
    # The pad's length stays as it is while all the numbers move alike.
    ("logic [7:0] pad[A - B + 40]; always @(posedge clk) pad[a_in_data[2:0]] <= b_in_data;",
     {"c": 2, "d": 2}),
    # No sample that is a power of two shows that.
    ("if (A % 8 != 0) $error();", {"a": 8, "b": 2, "c": 2, "d": 2})], ids=["difference", "guard"])
def test_numbers_that_are_tried_together_keep_what_sets_them_apart(tmp_path, body, expected):
    body += "".join(f"\nown_fifo #(.DEPTH({lane.upper()})) {lane}({lane_pins(lane)});"
                    for lane in "abcd")
    source = top("abcd", body, "#(A = 32, B = 32, C = 32, D = 32)")
    report = run_json("minimize", write_design(tmp_path, source),
                      *settings("run.stress=false"), cwd=tmp_path)
    assert new_values(report) == expected
