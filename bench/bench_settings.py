"""Many FIFOs of the user's own, each with its own setting, beside release 0.2."""
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from measure import (PROGRAM, ROOT, Result, processor_seconds, release_program,
                     require_agreement, time_once, work_folder)
from simulations import result_of

SIZE_WITH_TARGETS = 100
LINKS = 5
PORTS = """input clk, rst, input s_valid, output s_ready, input [15:0] s_data,
  output m_valid, input m_ready, output [15:0] m_data"""


@dataclass(frozen=True)
class Search:
    builds: int
    runs: int
    seconds: float  # of the processor
    depths: list[int]


def write_chain(folder: Path, plain: int, links: int = 0) -> Path:
    modules = [f"sync_fifo #(.WIDTH(16), .DEPTH({32 + i % 7}))" for i in range(plain)]
    for link in range(links):
        modules.insert(2 * link + 1, f"credit_link #(.CREDITS(64), .DELAY({3 + 2 * link}))")
    fifos = len(modules)
    stages = "".join(
        f"  {module} fifo_{i} (.clk, .rst,\n"
        f"    .in_valid(valid[{i}]), .in_ready(ready[{i}]), .in_data(data[{i}]),\n"
        f"    .out_valid(valid[{i + 1}]), .out_ready(ready[{i + 1}]), .out_data(data[{i + 1}]));\n"
        for i, module in enumerate(modules))
    (folder / "chain.sv").write_text(
        f"module chain ({PORTS});\n"
        f"  wire valid[{fifos + 1}], ready[{fifos + 1}];\n  wire [15:0] data[{fifos + 1}];\n"
        "  assign valid[0] = s_valid, s_ready = ready[0], data[0] = s_data;\n"
        f"  assign m_valid = valid[{fifos}], ready[{fifos}] = m_ready, m_data = data[{fifos}];\n"
        f"{stages}endmodule\n")
    shutil.copy(ROOT / "docs/examples/packets/rtl/sync_fifo.sv", folder)
    shutil.copy(ROOT / "bench/own_fifos/credit_link.sv", folder)
    (folder / "chain.ini").write_text(
        "[design]\ntop = chain\nsources = chain.sv sync_fifo.sv credit_link.sv\n"
        "[run]\nwords = 256\n[stream m]\nwords = run.words\n[fifo sync_fifo]\n")
    return folder / "chain.ini"


def search(program: Path, fifos: int, links: int = 0) -> Search:
    """With only the runtime cached."""
    folder = work_folder("settings")
    cache = folder / f"cache-{'ours' if program == PROGRAM else 'theirs'}"
    cold = {"FLOWGAUGE_CACHE": str(cache), "CCACHE_DISABLE": "1"}
    time_once([program, "sim", write_chain(folder, 1), "-o", folder / "out"], cold)
    for design in [*cache.glob("design-*"), folder / "out"]:
        shutil.rmtree(design)
    before = processor_seconds()
    report = result_of(time_once([program, "minimize", write_chain(folder, fifos, links),
                                  "-o", folder / "out", "--format", "json"], cold))
    require_agreement("verified", report["facts"]["verified"], True)
    return Search(report["facts"]["builds"], report["facts"]["runs"], processor_seconds() - before,
                  [row["depth"] for row in report["tables"]["depths"]])


def builds_per_link() -> Result:
    without, linked = search(PROGRAM, 2 * LINKS), search(PROGRAM, 2 * LINKS, LINKS)
    return Result("Builds for each setting that credits hang on",
                  (linked.builds - without.builds) / LINKS, "builds", at_most=4,
                  detail=f"{linked.builds} with {LINKS} of them, {without.builds} without")


def run() -> list[Result]:
    results = [builds_per_link()]
    for fifos in map(int, os.environ.get("SETTINGS", "100 300").split()):
        ours = search(PROGRAM, fifos)
        results.append(Result(f"Builds for {fifos} settings", ours.builds, "builds", at_most=10,
                              detail=f"{ours.runs} runs, {ours.seconds:.0f} s of the processor"))
        if fifos == SIZE_WITH_TARGETS:
            theirs = search(release_program(), fifos)
            require_agreement("the depths", ours.depths, theirs.depths)
            results.append(Result(f"Processor time for {fifos} settings, over 0.2's",
                                  ours.seconds / theirs.seconds, "times", at_most=1 / 3,
                                  detail=f"0.2: {theirs.builds} builds, {theirs.seconds:.0f} s"))
    return results
