"""Sizing unedited RTL. Each search is a dozen builds, so one design holds many cases."""
import re
import shutil
import signal
import subprocess

import pytest

from simulate.resize.own_designs import apply, lane_pins, lane_ports, new_values, top, write_design
from simulation import configure_source, running, settings, wait_for
from support import ROOT, findings, refusal, rows, run, run_json

# The sink starts in cycle 20, and frees an entry for cycle 21. So 21 words must wait somewhere.
BURST = "[stream *_in]\nstallable = false\n[stream *_out]\nstart = 20\n"


def minimize(folder, *options, **keywords):
    return run_json("minimize", "design.ini", *options, cwd=folder, **keywords)


@pytest.mark.once
def test_each_kind_of_fifo_gets_what_it_really_needs(tmp_path):
    kinds = {
        "dropping": ".DEPTH(8), .DROPS(1)",
        "registered": ".OUTPUT_REGISTER(1), .DEPTH(24)",
        "through": ".FALLS_THROUGH(1), .DEPTH(24)",
        "wrapping": ".WRAPS_BY_ITSELF(1), .DEPTH(64)",
    }
    body = "".join(
        f"own_fifo #({given}) {name}({lane_pins(name)});\n" for name, given in kinds.items()
    )
    body += f"""wire near; assign guarded_in_ready = !near;
        own_fifo #(.DEPTH(32), .MARGIN(5)) guarded({lane_pins(
            "guarded", s_valid="guarded_in_valid && !near", s_ready="", almost_full="near")});"""
    write_design(tmp_path, top([*kinds, "guarded"], body), BURST)
    report = minimize(tmp_path)
    assert new_values(report) == {
        "dropping": 21,
        "registered": 21 - 1,
        "through": 21 - 1,
        "wrapping": 32,
        "guarded": 21 + 5,
    }
    assert report["facts"]["verified"] and report["facts"]["rebuilt"]
    assert report["facts"]["cycles"] == 20 + 160 and report["facts"]["cycles_as_written"] is None
    registered = rows(report, "depths", "fifo")["registered"]
    assert (registered["depth"], registered["bits"], registered["latency"]) == (21, 20 * 8, 2)


WRAPPERS = f"""module logarithmic #(parameter LG = 3) (input clk, rst, {lane_ports("a")});
  own_fifo #(1 << LG) inner({lane_pins("a")});
endmodule
module in_bytes #(parameter BYTES = 64, parameter LANES = 4) (input clk, rst, {lane_ports("a")});
  localparam WORDS = BYTES / LANES;
  own_fifo #(.DEPTH(WORDS)) inner({lane_pins("a")});
endmodule
"""


def wrapped(name):
    return "clk, rst, " + ", ".join(re.findall(r"\w+_\w+", lane_ports(name)))


@pytest.mark.once
def test_a_depth_is_followed_to_the_number_that_the_user_would_edit(tmp_path):
    """Two entries pass a word in every cycle. The files have CRLF, Latin-1 and a spaced name."""
    body = f"""logarithmic #(.LG(pkg::LOG_DEPTH)) a({wrapped("a")});
        in_bytes #(.BYTES(16'h40)) b({wrapped("b")});
        own_fifo #(.DEPTH(`C_DEPTH)) c({lane_pins("c")});  // 12 stays 12
        own_fifo #(.DEPTH(GIVEN)) d({lane_pins("d")});
        for (genvar i = 0; i < 1; i++) begin : lane
          own_fifo #(.DEPTH(SHARED)) e({lane_pins("e")}); end
        own_fifo f({lane_pins("f")}); defparam f.DEPTH = SHARED;"""
    files = {
        "top.sv": '`include "sizes.svh"\n'
        + WRAPPERS
        + top("abcdef", body, "#(parameter GIVEN = 99, SHARED = 1_0)"),
        "sizes.svh": "`define C_DEPTH 12 // gr\xf6\xdfe",
        "my pkg.sv": "package pkg;\n  localparam int OTHER = 4, LOG_DEPTH = 4;\nendpackage\n",
    }
    project = tmp_path / "project"
    project.mkdir()
    write_design(project, "", "parameters = GIVEN=9", '"my pkg.sv" top.sv')
    for name, text in files.items():
        (project / name).write_bytes(text.replace("\n", "\r\n").encode("latin-1"))
    before = {path.name: path.read_bytes() for path in project.iterdir()}

    report = minimize(project, "-o", tmp_path / "out")
    assert [
        [row[key] for key in ("file", "line", "parameter", "fifos", "old", "new")]
        for row in report["tables"]["edits"]
    ] == [
        ["my pkg.sv", 2, "LOG_DEPTH", "a.inner", 4, 1],
        ["top.sv", 17, "BYTES", "b.inner", 64, 8],
        ["sizes.svh", 1, "C_DEPTH", "c", 12, 2],
        ["design.ini", 4, "GIVEN", "d", 9, 2],
        ["top.sv", 9, "SHARED", "f, lane[0].e", 10, 2],
    ]
    assert {path.name: path.read_bytes() for path in project.iterdir()} == before
    changes = [
        (b"LOG_DEPTH = 4", b"LOG_DEPTH = 1"),
        (b"16'h40", b"16'h8"),
        (b"= 1_0", b"= 2"),
        (b"C_DEPTH 12", b"C_DEPTH 2"),
        (b"GIVEN=9\n", b"GIVEN=2\n"),
    ]
    for old, new in changes:
        before = {name: content.replace(old, new) for name, content in before.items()}
    for command in ["patch", "-p1"], ["git", "apply"]:
        copy = shutil.copytree(project, tmp_path / command[0])
        apply(copy, tmp_path / "out/depths.patch", *command)
        assert {path.name: path.read_bytes() for path in copy.iterdir()} == before


def test_what_cannot_be_sized_is_named_and_the_rest_is_sized(tmp_path):
    body = f"""typedef logic [5:0] six_t;
        own_fifo #(.DEPTH($bits(six_t))) a({lane_pins("a")});
        own_fifo #(.DEPTH(4)) b({lane_pins("b")});"""
    write_design(tmp_path, top("ab", body))
    report = minimize(tmp_path, *settings("fifo.own_fifo.values=3 4 9"))
    [finding] = findings(report, "not_verified")
    assert finding["subject"] == "a" and "[parameter NAME]" in finding["message"]
    assert new_values(report) == {"b": 3} and report["facts"]["verified"] is False
    assert (tmp_path / "build/design/depths.patch").read_text().startswith("NOT VERIFIED")
    apply(tmp_path, tmp_path / "build/design/depths.patch", "git", "apply", "--check")


@pytest.mark.once
def test_a_number_that_the_design_computes_with_is_not_changed(tmp_path):
    body = f"""own_fifo #(.DEPTH(LINE)) a({lane_pins("a", s_data="a_in_data + 8'(LINE)")});"""
    write_design(tmp_path, top("a", body, "#(parameter LINE = 2)"), "[stream a_out]\nstart = 9")
    report = minimize(tmp_path)
    assert new_values(report) == {} and report["facts"]["verified"] is False
    assert "output then changes" in findings(report, "not_verified")[0]["message"]


CREDITS = """
// Five stages that cannot stall. A credit is back 7 cycles after it was spent.
module top #(parameter D = 12) (input clk, rst, input [7:0] s_data, input s_valid, output s_ready,
                                output [7:0] m_data, output m_valid, input m_ready);
  logic [4:0] busy; logic [4:0][7:0] words; int spent;
  assign s_ready = spent < D;
  always @(posedge clk) begin
    {busy, words} <= {rst ? 5'd0 : {busy[3:0], s_valid && s_ready}, words[3:0], s_data};
    spent <= rst ? 0 : spent + int'(s_valid && s_ready) - int'(m_valid && m_ready);
  end
  stream_fifo #(.WIDTH(8), .DEPTH(D)) landing(.clk, .rst, .idat(words[4]), .ivld(busy[4]), .irdy(),
                                              .odat(m_data), .ovld(m_valid), .ordy(m_ready));
endmodule
"""


@pytest.mark.threads
def test_credits_are_sized_only_by_a_rebuild_and_the_search_resumes(tmp_path):
    config = configure_source(
        tmp_path,
        CREDITS,
        "[run]\nwords = 50\n[stream m]\nwords = run.words\n" "[parameter D]\nvalues = 6..12",
    )
    out = tmp_path / "out"
    simulated = run_json("sim", config, "-o", out)
    assert simulated["facts"]["verified"] is False
    assert "never looks at ready" in findings(simulated, "not_verified")[0]["message"]

    launcher = tmp_path / "launcher"
    launcher.write_text(
        f"""#!/bin/sh
        [ "$(cat "{out}/minimize_progress.csv" | wc -l)" -lt 4 ] && exec "$@"
        touch "{tmp_path}/stalled"; exec sleep 600\n"""
    )
    launcher.chmod(0o755)
    with running("minimize", config, "-o", out, "--launcher", launcher, "-j", 1) as process:
        wait_for((tmp_path / "stalled").exists)
        process.send_signal(signal.SIGINT)
        assert "Interrupted" in process.communicate()[0]
    report = run_json("minimize", config, "-o", out, "--also-slack", "any")
    facts = report["facts"]
    assert new_values(report) == {"landing": 7} and facts["resumed_trials"] == 3
    assert (facts["verified"], facts["rebuilt"], facts["cycles"]) == (True, True, 200 + 6)
    assert [row["words"] for row in report["tables"]["tradeoff"]] == [7, 6]


def test_a_stream_fifo_with_a_number_of_its_own_is_patched_after_one_rebuild(tmp_path):
    config = ROOT / "docs/examples/your-design/gauged.ini"
    report = run_json("minimize", config, "-o", tmp_path, *settings("run.words=256"))
    assert new_values(report) == {"result": 2} and report["facts"]["rebuilt"]
    apply(config.parent, tmp_path / "depths.patch", "patch", "-p1", "--dry-run")


@pytest.mark.parametrize(
    "assignment, message",
    [
        (
            "parameter.DEPHT.values=1..4",
            "has no parameter 'DEPHT' that is a positive number; did you mean",
        ),
        ("parameter.DEPTH.values=9..3", "values is '9..3'; write a range"),
        ("parameter.DEPTH.values=pow2 5..7", "values is 'pow2 5..7'"),
        ("fifo.own_fifo.values=0", "values is '0'"),
        ("fifo.own_fifo.values=1,024", "values is '1,024'"),
        ("fifo.own_fifo.resize=false", "has nothing to size"),
    ],
)
def test_bad_settings_are_refused(tmp_path_factory, assignment, message):
    folder = tmp_path_factory.getbasetemp() / "bad_settings"
    if not folder.exists():
        folder.mkdir()
        write_design(folder, top("a", f"own_fifo #(DEPTH) a({lane_pins('a')});", "#(DEPTH = 4)"))
    assert message in refusal("minimize", "design.ini", "--set", assignment, cwd=folder)


BENCH = """
module bench;
  logic clk = 0, rst = 1, ready, valid;
  int cycle = 0, sent = 0, taken = 0;
  always #1 clk = !clk;
  packets dut(.clk(clk), .rst(rst), .s_axis_tdata(sent), .s_axis_tvalid(!rst && sent < 384),
              .s_axis_tready(ready), .m_axis_tvalid(valid), .m_axis_tready(1'b1));
  always @(posedge clk) begin
    rst <= 0;
    if (!rst) begin
      cycle <= cycle + 1; sent <= sent + ready; taken <= taken + valid;
      if ((valid && taken == 384 / 24 * 25 - 1) || cycle == 2000) begin
        $display("%0d", cycle + 1); $finish;
      end
    end
  end
endmodule
"""


def cycles_under_icarus(folder):
    """2,001 for a design that hangs."""
    others = [path for path in (folder / "rtl").iterdir() if path.name != "packet_pkg.sv"]
    subprocess.run(
        ["iverilog", "-g2012", "-o", "bench", "rtl/packet_pkg.sv", *others, "bench.sv"],
        cwd=folder,
        check=True,
    )
    return int(subprocess.check_output(["vvp", "bench"], cwd=folder, text=True).split()[0])


@pytest.mark.once
def test_the_packet_example_from_init_to_a_patch_that_icarus_confirms(tmp_path):
    project = shutil.copytree(ROOT / "docs/examples/packets", tmp_path / "packets")
    (project / "design.ini").write_text(run("init", "rtl/", cwd=project).stdout)
    (project / "bench.sv").write_text(BENCH)
    report = minimize(project, *settings("run.words=96", "run.frames=4", "run.idle_cycles=200"))
    facts, edits = report["facts"], report["tables"]["edits"]
    assert facts["verified"] and facts["rebuilt"] and len(edits) == 5
    assert new_values(report)["store"] == 32  # the usual value that holds a packet of 25 words
    assert cycles_under_icarus(project) == facts["cycles_as_written"] > facts["cycles"]
    apply(project, project / "build/design/depths.patch", "patch", "-p1")
    assert cycles_under_icarus(project) == facts["cycles"]

    for edit in edits:
        path = project / edit["file"]
        patched = path.read_text()
        # 17 to 31 build the same frame FIFO as 32.
        for value in range(1, 17 if edit["fifos"] == "store" else edit["new"]):
            lines = patched.split("\n")
            lines[edit["line"] - 1], count = re.subn(
                rf"({edit['parameter']}\W+){edit['new']}\b",
                rf"\g<1>{value}",
                lines[edit["line"] - 1],
            )
            path.write_text("\n".join(lines))
            assert count == 1 and cycles_under_icarus(project) > facts["cycles"], (edit, value)
        path.write_text(patched)


@pytest.mark.once
def test_the_larger_factor_is_sized_unless_the_design_computes_with_it(tmp_path):
    body = f"""own_fifo #(.DEPTH(2 * N)) a({lane_pins("a")});
        own_fifo #(.DEPTH(2 * LINE)) b({lane_pins("b", s_data="b_in_data + 8'(LINE)")});"""
    write_design(tmp_path, top("ab", body, "#(parameter N = 32, LINE = 8)"))
    report = minimize(tmp_path)
    assert [(row["parameter"], row["old"], row["new"]) for row in report["tables"]["edits"]] == [
        ("N", 32, 1),
        ("DEPTH", 2, 1),
    ]
    assert report["facts"]["memory_saved"] == pytest.approx(1 - (2 + 8) / (64 + 16))
    assert "factor of the depth of b" in report["facts"]["notes"]


@pytest.mark.once
def test_for_an_fpga_a_setting_gets_its_largest_legal_value_of_that_cost(tmp_path):
    """21 words must wait, and 8 LUTs hold 32."""
    write_design(tmp_path, top("a", f"own_fifo #(.DEPTH(100)) a({lane_pins('a')});"), BURST)
    report = minimize(tmp_path, "--cost", "fpga", *settings("fifo.own_fifo.values=8 24 30 48 100"))
    assert new_values(report) == {"a": 30} and report["facts"]["rebuilt"]
    assert rows(report, "depths", "fifo")["a"]["reason"] == "cheapest"
    assert report["facts"]["device_share"] == pytest.approx(8 / 230400)
    assert report["facts"]["device_share_as_written"] == pytest.approx(2 * 2 * 8 / 230400)
