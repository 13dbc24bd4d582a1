"""Stress traffic and limits. tests/simulate/harm has Icarus judge many more designs."""
import pytest

from simulate.minimize.test_checks import STORE
from simulate.resize.own_designs import apply, lane_pins, new_values, top, write_design
from simulation import configure_source, settings, small_graph
from support import findings, refusal, rows, run, run_json


def minimize(config, *assignments, options=(), **keywords):
    return run_json("minimize", config, *settings(*assignments), *options, cwd=config.parent,
                    **keywords)


def tolerance(report, condition, stream):
    [row] = [row for row in report["tables"]["tolerance"]
             if (row["condition"], row["stream"]) == (condition, stream)]
    return row["as_written"], row["patched"]


def left(report):
    return {each["subject"]: each["message"] for each in findings(report, "left_as_written")}


# Three stages that cannot stall lie between the level and the FIFO. Lane `rides` waits only for
# another lane's sink, so a pause of all sinks hides its limit.
LANES = top(["plain", "margin", "rides"], f"""
  own_fifo #(.DEPTH(12)) plain({lane_pins("plain")});

  logic [2:0] busy; logic [2:0][7:0] words; int level;
  assign margin_in_ready = level < 5;
  always @(posedge clk) begin
    busy <= rst ? 3'd0 : {{busy[1:0], margin_in_valid && margin_in_ready}};
    words <= {{words[1:0], margin_in_data}};
    level <= rst ? 0 : level + int'(busy[2]) - int'(margin_out_valid && margin_out_ready);
  end
  own_fifo #(.DEPTH(16)) margin({lane_pins("margin", s_data="words[2]", s_valid="busy[2]",
                                           s_ready="")});

  assign rides_in_ready = plain_out_ready;
  own_fifo #(.DEPTH(30)) rides({lane_pins("rides", s_valid="rides_in_valid && rides_in_ready",
                                          s_ready="")});""")


@pytest.mark.once
def test_a_margin_is_kept_a_limit_is_left_and_the_rest_shrinks(tmp_path):
    config = write_design(tmp_path, LANES)
    report = minimize(config)
    # Ready falls at a level of 5, with three more words on their way.
    assert new_values(report) == {"plain": 2, "margin": 5 + 3} and report["facts"]["verified"]
    reasons = {row["fifos"]: row["reason"] for row in report["tables"]["edits"]}
    assert reasons["margin"].startswith("drops words at 7, with a pause of")
    assert "margin_out" in rows(report, "depths", "fifo")["margin"]["reason"]
    # One word waits in steady flow, and the one that comes as it leaves needs a place.
    assert tolerance(report, "longest pause", "rides_out") == (30 - 2, 30 - 2)
    assert tolerance(report, "longest pause", "plain_out") == ("no limit seen", "no limit seen")
    assert list(left(report)) == ["rides"]
    assert "'max_pause = 14' to [stream rides_out]" in left(report)["rides"]

    stated = minimize(config, "stream.rides_out.max_pause=14")
    assert new_values(stated) == {"plain": 2, "margin": 8, "rides": 14 + 2} and not left(stated)
    assert tolerance(stated, "longest pause", "rides_out") == (28, 14)
    patch = tmp_path / "build/design/depths.patch"
    heading = patch.read_text().partition("--- ")[0]
    assert "rides_out: 4 frames of 40 words, pauses of up to 14 cycles" in heading
    assert "pauses of up to 14 cycles at rides_out, which is less than before" in heading
    apply(tmp_path, patch, "git", "apply", "--check")

    assert new_values(minimize(config, "run.stress=false")) == {"plain": 2, "margin": 2, "rides": 2}


@pytest.mark.once
def test_a_source_that_cannot_wait_shows_in_the_pause_that_is_borne(tmp_path):
    config = write_design(tmp_path, top("a", f"own_fifo #(.DEPTH(30)) a({lane_pins('a')});"),
                          "[stream a_in]\nstallable = false")
    report = minimize(config, "stream.a_out.max_pause=5")
    assert new_values(report) == {"a": 5 + 2}
    assert tolerance(report, "longest pause", "a_out") == (30 - 2, 5)


@pytest.mark.once
def test_a_packet_buffer_stays_until_the_packets_are_stated(tmp_path):
    config = configure_source(tmp_path, STORE.replace("700", "90"),
                              "[fifo store]\n[run]\nwords = 16\nidle_cycles = 200")
    report = minimize(config, options=["--slack", "any"])
    assert new_values(report) == {} and report["facts"]["verified"]
    assert (tmp_path / "build/top/depths.patch").read_text() == ""
    assert "The unchanged sources were built and run" in report["facts"]["headline"]
    assert tolerance(report, "longest packet", "s") == (90, 90)
    assert "'packet_words = 1..16' to [stream s]" in left(report)["packets"]
    assert rows(report, "traffic")["s"]["stated"] is False
    run("minimize", config, "--slack", "any", "--fail-on", "left_as_written", cwd=tmp_path, code=1)

    stated = minimize(config, "stream.s.packet_words=3 1..20", "stream.m.packet_words=3 1..20",
                      options=["--slack", "any"])
    assert new_values(stated) == {"packets": 20}
    assert tolerance(stated, "longest packet", "s") == (90, 20)
    assert rows(stated, "traffic")["s"] == {
        "name": "s", "kind": "input", "stimulus": None, "stated": True,
        "traffic": "4 packets of 1 to 20 words, random, at full rate"}
    page = (tmp_path / "build/top/report.html").read_text()
    places = [page.index(f'id="{part}"') for part in
              ("diff", "table-edits", "table-traffic", "table-tolerance", "facts", "table-depths")]
    assert places == sorted(places) and "+  store #(.DEPTH(20)) packets(.*);" in page


# `mode` picks what `held` has to hold before its reader goes on.
HAZARDS = """
module top(input clk, rst, input [2:0] mode,
           input [7:0] s_tdata, input s_tlast, s_tuser, s_tvalid, output s_tready,
           output [7:0] a_data, output a_valid, input a_ready,
           output [7:0] b_data, output b_valid, input b_ready);
  localparam PACKET = 1, ONES = 2, FLAGS = 3, HEADER = 4;
  int taken, given, released, waiting;
  wire has, room;
  wire holds_back = mode == PACKET ? !s_tlast
                  : mode == ONES ? s_tdata == 8'hff && waiting < 6
                  : mode == FLAGS && s_tuser && waiting < 2;
  wire reports = mode == HEADER && taken == 8;
  assign s_tready = room && (!reports || b_ready), a_valid = has && given < released;
  assign b_valid = reports && s_tvalid && room, b_data = s_tdata;
  fifo_gauge held(.clk, .rst, .idat(s_tdata), .ivld(s_tvalid && s_tready), .irdy(room),
      .odat(a_data), .ovld(has), .ordy(a_ready && given < released), .count(), .maxcount());
  always @(posedge clk) begin
    if (s_tvalid && s_tready) begin
      taken <= taken + 1;
      waiting <= holds_back && !s_tlast ? waiting + 1 : 0;
      if (!holds_back || s_tlast) released <= taken + 1;
    end
    given <= given + int'(a_valid && a_ready);
    if (rst) {taken, given, released, waiting} <= '0;
  end
endmodule
"""
PACKET, ONES, FLAGS, HEADER = range(1, 5)


def hazard(folder, mode, text=""):
    config = configure_source(folder, HAZARDS, f"[ports]\nmode = {mode}\n{text}\n[run]\n"
                              "words = 12\nidle_cycles = 200\n[stream s]\npattern = random")
    return minimize(config, "stream.b.words=0" if mode != HEADER else "run.frames=1",
                    options=["--slack", "any"])


@pytest.mark.parametrize("mode, text, depth, traffic", [
    (ONES, "", 6 + 1, "data of all ones"),
    (FLAGS, "", 2 + 1, "random sidebands"),
    (FLAGS, "s_tuser = 0", 1, None),
    (HEADER, "", 8 + 1, "only a stalled"),
])
def test_gauges_grow_for_stress_traffic(tmp_path, mode, text, depth, traffic):
    report = hazard(tmp_path, mode, text)
    [row] = report["tables"]["depths"]
    assert row["depth"] == depth and (traffic or "least allowed") in row["reason"]
    assert not findings(report, "traffic_limit")


def test_a_limit_that_gauges_bring_is_a_warning(tmp_path):
    report = hazard(tmp_path, PACKET)
    assert report["tables"]["depths"][0]["depth"] == 12 and report["facts"]["verified"]
    assert tolerance(report, "longest packet", "s") == (None, 12)
    assert "packets of up to 12 words at s" in findings(report, "traffic_limit")[0]["message"]


@pytest.mark.parametrize("design", ["gauges", "own"])
def test_stress_that_binds_nothing_takes_at_most_twelve_runs(tmp_path, design):
    config = small_graph(tmp_path, "fork") if design == "gauges" else write_design(
        tmp_path, top("a", f"own_fifo #(.DEPTH(4)) a({lane_pins('a')});"))
    stressed, calm = (minimize(config, f"run.stress={on}", options=["--jobs", 1])
                      for on in ("true", "false"))
    assert stressed["tables"]["depths"] == calm["tables"]["depths"]
    assert 0 < stressed["facts"]["runs"] - calm["facts"]["runs"] <= 12
    assert "tolerance" not in calm["tables"] and "no stress traffic" in calm["facts"]["headline"]


@pytest.mark.once
def test_a_fifo_that_saw_no_word_is_left_until_it_gets_a_floor(tmp_path):
    config = write_design(tmp_path, top("ab", "".join(
        f"own_fifo #(.DEPTH(4)) {name}({lane_pins(name)});\n" for name in "ab")))
    unused = ["stream.b_in.words=0", "stream.b_out.words=0"]
    report = minimize(config, *unused, options=["--fail-on", "never_used"], code=1)
    assert new_values(report) == {"a": 2} and report["facts"]["verified"]
    assert "'min_depth = 2' in [gauge b]" in left(report)["b"]
    assert new_values(minimize(config, *unused, "gauge.b.min_depth=2")) == {"a": 2, "b": 2}


THIN_MARGIN = top("a", f"""
  logic [3:0] busy; logic [3:0][7:0] words; wire near;
  assign a_in_ready = !near;
  always @(posedge clk) {{busy, words}} <= {{rst ? 4'd0 : {{busy[2:0], a_in_valid && !near}},
                                            words[2:0], a_in_data}};
  own_fifo #(.DEPTH(8), .MARGIN(MARGIN)) a({lane_pins(
      "a", s_data="words[3]", s_valid="busy[3]", s_ready="", almost_full="near")});""",
                  "#(parameter MARGIN = 1)")


@pytest.mark.once
def test_no_depth_helps_a_margin_that_is_too_thin(tmp_path):
    config = write_design(tmp_path, THIN_MARGIN, "[stream a_out]\ninterval = 8")
    report = minimize(config, code=1)
    assert report["facts"]["headline"].startswith("No depth helps: a loses words")
    assert not (tmp_path / "build/design/depths.patch").exists()
    named = minimize(config, "parameter.MARGIN.values=1..6")
    assert {row["parameter"]: row["new"] for row in named["tables"]["edits"]} == {
        "MARGIN": 4, "DEPTH": 4 + 1}
    assert rows(named, "edits", "parameter")["MARGIN"]["also_sets"] == "a.MARGIN"


def test_sim_says_what_the_traffic_was(tmp_path):
    report = run_json("sim", small_graph(tmp_path, "chain", "[stream a]\nidle_percent = 20\n"
                                         "stallable = false\ninterval = 9"), cwd=tmp_path)
    assert {name: (row["traffic"], row["stated"]) for name, row in rows(report, "traffic").items()
            if name in ("a", "out", "b_valid")} == {
        "a": ("4 frames of 24 words, random, a word every 9 cycles, idle in 20% of cycles, "
              "cannot wait", False),
        "out": ("any number of words, always ready", True),
        "b_valid": ("tied to 0", True)}


@pytest.mark.parametrize("text, message", [
    ("[stream s]\npacket_words = 0", "'0' is not a length"),
    ("[stream s]\npacket_words = 4\npacket_bytes = 4", "both packet_bytes and packet_words"),
    ("[stream s]\npacket_words = 4\nwords = 4", "remove words"),
    ("[stream s]\nmax_pause = 4", "s is an input, and max_pause is for outputs"),
    ("[stream a]\npacket_words = 4", "a has no tlast"),
])
def test_bad_statements_are_refused(tmp_path, text, message):
    config = configure_source(tmp_path, HAZARDS, f"[ports]\nmode = 0\n{text}")
    assert message in refusal("minimize", config, cwd=tmp_path)
