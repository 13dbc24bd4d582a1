"""Credits that a unit holds some FIFOs before `landing`, whose reader returns them."""
import math
import re
from dataclasses import dataclass
from pathlib import Path

import pytest
from simulation import VERBOSE, configure_source
from support import findings, run_json

pytestmark = pytest.mark.once
WORDS, FEW, AMPLE = 512, 4, 32


@dataclass(frozen=True)
class Loop:
    hops: int = 1  # FIFOs between the holder and the writer of `landing`
    hop_depth: int = 8
    heeds_ready: bool = False  # that writer
    limit: str = "SLOTS"  # of the credits; SLOTS is also the depth of `landing`
    credits: int = FEW
    has_feed: bool = True  # a FIFO before the holder
    counts_in_top: bool = False
    are_gauges: bool = False
    returns_by_fifo: bool = False

    @property
    def round_trip(self):
        """A cycle in each FIFO, six in the pipeline, and one to be counted."""
        return self.hops + 1 + self.returns_by_fifo + 6 + 1

    def parts(self):
        """Each is a module, an instance, and its pins other than its streams."""
        def fifo(name, depth=8):
            return (f"stream_fifo #(.WIDTH(16), .DEPTH({depth}))" if self.are_gauges
                    else f"plain_fifo #(.DEPTH({depth}))"), name, ""

        def stage(name, pace, may_pass="1'b1"):
            return "paced_stage", name, f".interval({pace}_pace), .may_pass({may_pass}),"

        holder = (stage("holder", "holder", f"in_flight < {self.limit}") if self.counts_in_top else
                  (f"credit_holder #(.LIMIT({self.limit}))", "holder",
                   ".interval(holder_pace), .returned,"))
        hops = [part for hop in range(self.hops)
                for part in (fifo(f"hop{hop}", self.hop_depth), stage(f"relay{hop}", "relay"))]
        return [*[fifo("feed")] * self.has_feed, holder, *hops,
                ("six_cycle_pipeline", "pipeline", ""), fifo("landing", "SLOTS"),
                stage("reader", "reader"), fifo("results")]

    def source(self):
        parts, lines = self.parts(), []
        names = [name for _, name, _ in parts]
        for i, (module, name, pins) in enumerate(parts):
            ports = ("ivld irdy idat ovld ordy odat" if module.startswith("stream_fifo") else
                     "in_valid in_ready in_data out_valid out_ready out_data").split()
            wires = [f"{wire}{side}" for side in (i, i + 1) for wire in ("valid", "ready", "data")]
            if name == "pipeline" and not self.heeds_ready:
                wires[4] = "1'b1"
            pins += ", ".join(f".{port}({wire})" for port, wire in zip(ports, wires))
            lines += [f"wire valid{i + 1}, ready{i + 1}; wire [15:0] data{i + 1};",
                      f"{module} {name} (.clk, .rst, {pins});"]
        spent, freed, last = names.index("holder"), names.index("reader"), len(parts)
        taken = f"valid{freed} && ready{freed}"
        lines.append(f"""plain_fifo #(.DEPTH(2)) returns (.clk, .rst, .in_valid({taken}),
  .in_ready(), .in_data('0), .out_valid(returned), .out_ready(1'b1), .out_data());"""
                     if self.returns_by_fifo else f"assign returned = {taken};")
        body = "\n".join(lines)
        return f"""`define TOKENS {self.credits}
package link; localparam int GRANTS = {self.credits}; endpackage
module top #(
  parameter int SLOTS = {self.credits},
  parameter int CREDITS = {self.credits}
) (input clk, rst, s_valid, m_ready, output s_ready, m_valid, input [15:0] s_data,
   output [15:0] m_data, input [7:0] holder_pace, relay_pace, reader_pace, input int granted,
   output is_idle);
wire valid0 = s_valid, ready0, returned; wire [15:0] data0 = s_data; int in_flight;
{body}
always @(posedge clk)
  in_flight <= rst ? 0 : in_flight + int'(valid{spent} && ready{spent}) - int'(returned);
// So the depth sets other logic too, which is not the limit.
int spare = SLOTS; assign is_idle = spare == 0;
assign {{s_ready, m_valid, m_data, ready{last}}} = {{ready0, valid{last}, data{last}, m_ready}};
endmodule
{Path(__file__).with_name("credit_parts.sv").read_text()}"""

    def sim(self, folder, *options, holder=1, relay=1, reader=1):
        config = configure_source(folder, self.source(), f"""
{"" if self.are_gauges else "[fifo plain_fifo]"}
[run]
words = {WORDS}
frames = 4
[ports]
holder_pace = {holder}
relay_pace = {relay}
reader_pace = {reader}
granted = {self.credits}
""")
        return run_json("sim", config, *VERBOSE, "-o", folder / "out", *options)


def message_of(report):
    [finding] = findings(report, "bottleneck")
    return finding["message"]


@pytest.mark.parametrize("loop, paces, named", [
    (Loop(), {}, "SLOTS"),
    (Loop(hops=2, heeds_ready=True, has_feed=False), dict(relay=2), "SLOTS"),
    (Loop(hops=2, limit="CREDITS"), dict(reader=2), "CREDITS"),
    (Loop(heeds_ready=True, limit="CREDITS", are_gauges=True), {}, "CREDITS"),
    (Loop(limit=str(FEW), counts_in_top=True), {}, "the limit of in_flight"),
    (Loop(limit="`TOKENS", counts_in_top=True), {}, "TOKENS"),
    (Loop(limit="link::GRANTS", counts_in_top=True), {}, "GRANTS"),
    (Loop(limit="CREDITS", returns_by_fifo=True), {}, "CREDITS"),
    (Loop(hop_depth=1), dict(reader=2), "SLOTS"),
    (Loop(hops=0, heeds_ready=True), {}, "SLOTS"),
])
def test_too_few_credits_are_named_with_the_number_that_covers_a_round_trip(
        tmp_path, loop, paces, named):
    facts = loop.sim(tmp_path, **paces)["facts"]
    enough = math.ceil(loop.round_trip / max(paces.values(), default=1))
    could_overflow = loop.limit != "SLOTS" and not loop.heeds_ready
    assert facts["frame_interval"] == WORDS * loop.round_trip / FEW
    assert facts["bottleneck"] == "landing"
    assert re.search(rf"credits .*: raise {named} at top.sv:\d+ from {FEW} to {enough}"
                     + (", and SLOTS at top.sv:4 with it" * could_overflow) + r"\.",
                     facts["headline"]), facts["headline"]


@pytest.mark.parametrize("limit, part, unit", [
    ("SLOTS", "holder", "holder"), ("CREDITS", "holder", "holder"),
    ("SLOTS", "relay", "relay0+pipeline"), ("SLOTS", "reader", "reader")])
def test_a_slow_unit_with_ample_credits_is_no_guess(tmp_path, limit, part, unit):
    report = Loop(limit=limit, credits=AMPLE).sim(tmp_path, **{part: 3})
    assert report["facts"]["frame_interval"] == 3 * WORDS
    assert report["facts"]["headline"].startswith(f"The bottleneck is the unit {unit}.")
    assert "Make it faster" in message_of(report)


def test_credits_that_come_from_a_port_leave_a_guess(tmp_path):
    message = message_of(Loop(limit="granted", counts_in_top=True).sim(tmp_path))
    assert "is a guess" in message and "No number was found that sets them" in message
    assert "Make it faster" not in message


def test_credits_further_upstream_are_a_guess_with_no_second_run(tmp_path):
    unverified = Loop(heeds_ready=True).sim(tmp_path, "--set", "run.verify=false")
    for report in unverified, run_json("report", tmp_path / "out"):
        assert "is a guess: the writer of hop0" in message_of(report)
