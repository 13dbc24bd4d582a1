"""A [parameter] that sizes no FIFO, in a design that drops words as written."""
import pytest
from simulation import configure_source
from support import ROOT, findings, run_json

pytestmark = pytest.mark.once
DEPTH, DELAY, INTERVAL = 16, 22, 4
# The level shows a word a cycle after its write. The first read frees an entry DELAY + 2 cycles
# after that, and every word that comes sooner needs one of its own.
HIGHEST_SAFE = DEPTH - (1 + DELAY + 1) // INTERVAL


def minimize(folder, sections, mark="MARK", code=0):
    """The reader wakes DELAY cycles after the level reaches the mark, or the input ends."""
    source = f"""module top #(parameter int DEPTH = {DEPTH}, MARK = 14, PATIENCE = 12) (
  input clk, rst, s_valid, m_ready, output m_valid, input [15:0] s_data, output [15:0] m_data);
int level, waking, quiet;
wire has_word, is_awake = waking == {DELAY} + 1;
assign m_valid = has_word && is_awake;
plain_fifo #(.DEPTH(DEPTH)) inbox (.clk, .rst, .in_valid(s_valid), .in_ready(), .in_data(s_data),
  .out_valid(has_word), .out_ready(m_ready && is_awake), .out_data(m_data));
always @(posedge clk) begin
  level <= level + int'(s_valid && level < DEPTH) - int'(m_valid && m_ready);
  quiet <= s_valid ? 0 : quiet + 1;
  if (is_awake) waking <= has_word ? waking : 0;
  else if (waking > 0 || level >= {mark} || (has_word && quiet > PATIENCE)) waking <= waking + 1;
  if (rst) {{level, waking, quiet}} <= '0;
end
endmodule
{(ROOT / "tests/simulate/sim/credit_parts.sv").read_text()}"""
    config = configure_source(folder, source, f"""[run]\nwords = 100\n[stream m]\nwords = run.words
[stream s]\ninterval = {INTERVAL}\n[fifo plain_fifo]\n{sections}""")
    return run_json("minimize", config, cwd=folder, code=code)


def notes_of(report):
    return report["facts"]["notes"]


@pytest.mark.parametrize("values", ["", "values = 1..16"])
def test_a_watermark_that_is_too_high_is_lowered_to_the_highest_that_is_safe(tmp_path, values):
    report = minimize(tmp_path, f"resize = false\n[parameter MARK]\n{values}")
    [edit] = report["tables"]["edits"]
    assert (edit["parameter"], edit["new"]) == ("MARK", HIGHEST_SAFE)
    assert report["facts"]["verified"] and "'want = highest'" in notes_of(report)


def test_of_two_such_numbers_each_gets_its_line(tmp_path):
    report = minimize(tmp_path, "resize = false\n[parameter MARK]\n[parameter PATIENCE]", code=1)
    assert "'want = highest' and 'values = 1..14' under [parameter MARK]" in notes_of(report)
    assert "under [parameter PATIENCE]" in notes_of(report)


def test_a_number_that_is_not_to_blame_leaves_the_failure(tmp_path):
    report = minimize(tmp_path, "resize = false\n[parameter PATIENCE]\nvalues = 8..12", code=1)
    assert findings(report, "words_dropped") and "found no value that works" in notes_of(report)


def test_a_fifo_that_was_deepened_in_vain_is_not_to_be_deepened(tmp_path):
    report = minimize(tmp_path, "values = 4..64", mark="DEPTH - 2", code=1)
    [finding] = findings(report, "words_dropped")
    assert f"deepened from {DEPTH} to 64" in finding["message"]
    assert "Deepen it" not in finding["message"]
