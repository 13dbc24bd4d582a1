"""A gauge that follows a model moves each word in the same cycle as RTL of that structure."""
import pytest

from finn_build import LIBRARY
from simulation import GENERATORS, VERBOSE, configure, events, logs, settings, write_depths
from support import ROOT, rows, run_json

# Each lane's model, depth, real FIFO, capacity and latency, for words of 16 bits.
LANES = {
    "a": ("finn", 2, "fifo #(2, 16)", 5, 2),
    "b": ("finn", 257, "fifo #(257, 16)", 257, 2),
    "c": ("finn", 258, "fifo #(258, 16)", 512 + 2, 3),
    "d": ("finn", 600, "fifo #(600, 16)", 512 + 128 + 2, 3),
    "e": ("finn", 2029, "fifo #(2029, 16)", 2048 + 17, 6),
    "f": ("finn", 15000, "fifo #(15000, 16)", 16384 + 17, 7),
    "g": ("q_srl", 3, "staged_fifo #(16, 3, 0)", 3, 1),
    "h": ("vitis", 64, "staged_fifo #(16, 64, 0)", 64, 1),
    "i": ("vitis", 65, "staged_fifo #(16, 64, 1)", 65, 2),
}


def lane(name, real):
    """Where the model is FINN's, rtl/models/finn_fifo.sv runs beside them."""
    inputs = f"clk, rst, {name}_in_data, {name}_in_valid"
    text = f"""fifo_gauge #(.WIDTH(16)) {name}({inputs}, {name}_in_ready,
      {name}_out_data, {name}_out_valid, {name}_out_ready, , );"""
    for twin, module in enumerate([real, f"finn_{real}"][: 1 + real.startswith("fifo")]):
        ready, data, valid = (f"{name}_{twin}_{signal}" for signal in "rdv")
        text += f"""
      wire {ready}, {valid};
      wire [15:0] {data};
      {module} {name}_{twin}({inputs}, {ready}, {data}, {valid}, {name}_out_ready);
      always @(posedge clk) if (!rst) assert ({ready} == {name}_in_ready
        && {valid} == {name}_out_valid && (!{valid} || {data} == {name}_out_data));
"""
    return text


@pytest.fixture(scope="module")
def design(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    ports = ", ".join(
        f"input [15:0] {name}_in_data, input {name}_in_valid, {name}_out_ready, "
        f"output [15:0] {name}_out_data, output {name}_out_valid, {name}_in_ready"
        for name in LANES
    )
    (folder / "top.sv").write_text(
        (GENERATORS / "staged_fifo.sv").read_text()
        + (ROOT / "rtl/models/finn_fifo.sv").read_text()
        + LIBRARY["fifo"]
        + f"module top(input clk, rst, {ports});\n"
        + "".join(lane(name, real) for name, (_, _, real, *_) in LANES.items())
        + "endmodule\n"
    )
    models = "".join(f"[gauge {name}]\nmodel = {kind}\n" for name, (kind, *_) in LANES.items())
    return configure(
        folder, "top", f"[run]\nframes = 1\n[stream *_out]\nwords = run.words\n{models}", "top.sv"
    )


def simulate(design, folder, *assignments):
    depths = write_depths(folder, {name: depth for name, (_, depth, *_) in LANES.items()})
    return run_json(
        "sim", design, "--depths", depths, "-o", folder / "out", *VERBOSE, *settings(*assignments)
    )


@pytest.mark.once
@pytest.mark.parametrize("idle, backpressure", [(50, 50), (70, 40), (20, 80)])
def test_ready_and_valid_agree_in_every_cycle(design, tmp_path, idle, backpressure):
    report = simulate(
        design,
        tmp_path,
        "run.words=24000",
        f"stream.*_in.idle_percent={idle}",
        f"stream.*_out.backpressure_percent={backpressure}",
    )
    assert all(row["words_out"] == 24000 for row in report["tables"]["fifos"])
    assert idle > backpressure / 2 or all(
        row["stall_cycles"] for row in report["tables"]["streams"]
    )


def test_capacity_and_latency(design, tmp_path):
    report = simulate(design, tmp_path, "run.words=16500", "stream.*_out.start=17000")
    assert {
        name: (row["max_occupancy"], row["capacity"]) for name, row in rows(report, "fifos").items()
    } == {name: (capacity, capacity) for name, (*_, capacity, _) in LANES.items()}
    simulate(design, tmp_path, "run.words=1")
    assert {
        name: events(log, 1)[0][1]
        for name, log in logs(tmp_path / "out", "stitched_ip_rtlsim").items()
    } == {name: latency for name, (*_, latency) in LANES.items()}
