"""How fast a waveform is read, against counting its lines."""
import json
import subprocess
from pathlib import Path

from measure import PROGRAM, ROOT, Result, interleaved, require_agreement, work_folder

FILE_BYTES = 500_000_000
TRIAL_WORDS = 3200

# The residual example, with every signal dumped, fed at the pace that it can keep up.
BENCH = """
module dumped;
  logic clk = 0, rst = 1, valid;
  int words, cycle = 0, sent = 0, received = 0;
  wire offers = !rst && sent < words && cycle % 4 == 0;
  residual dut (
    .clk, .rst, .s_axis_tdata(sent * 32'h9E3779B1), .s_axis_tlast(sent % 32 == 31),
    .s_axis_tvalid(offers), .s_axis_tready(), .m_axis_tdata(), .m_axis_tlast(),
    .m_axis_tvalid(valid), .m_axis_tready(1'b1));
  initial forever #5 clk = !clk;
  initial if ($value$plusargs("words=%d", words)) begin
    $dumpfile("run.vcd");
    $dumpvars;
  end
  always @(posedge clk) begin
    cycle <= cycle + 1;
    rst <= cycle < 4;
    sent <= sent + 32'(offers);
    received <= received + 32'(valid);
    if (received == words) begin
      $display("peak %0d", dut.graph.skip.fifo.maxcount);
      $finish;
    end
  end
endmodule
"""


def dump(work: Path, words: int) -> int:
    """Returns the skip FIFO's peak, by the design's own count."""
    done = subprocess.run(["obj_dir/Vdumped", f"+words={words}"], cwd=work, check=True, text=True,
                          capture_output=True)
    return int(done.stdout.partition("peak ")[2].split()[0])


def run() -> list[Result]:
    work = work_folder("waveform")
    path = work / "run.vcd"
    (work / "dumped.sv").write_text(BENCH)
    subprocess.run(["verilator", "--binary", "--trace", "-j", "2", "--top-module", "dumped",
                    ROOT / "rtl/fifo_gauge.sv", "-F", ROOT / "rtl/examples/examples.f",
                    "dumped.sv"], cwd=work, check=True, stdout=subprocess.DEVNULL)
    try:
        dump(work, TRIAL_WORDS)
        words = TRIAL_WORDS * (FILE_BYTES // path.stat().st_size + 1)
        peak = dump(work, words)
        megabytes = path.stat().st_size / 1e6
        report = [str(PROGRAM), "report", str(path), "--format", "json"]
        timings = interleaved({"wc": ["wc", "-l", path], "all": report,
                               "one": [*report, "--jobs", "1"]})
    finally:
        path.unlink(missing_ok=True)
    fifos = {row["name"]: row for row in json.loads(timings["all"].stdout)["tables"]["fifos"]}
    skip = fifos["dut.graph.skip"]
    require_agreement("the skip FIFO", (skip["words_out"], skip["max_occupancy"]), (words, peak))
    counting = timings["wc"].seconds
    return [
        Result("VCD report against wc -l", timings["all"].seconds / counting, "times", at_most=5,
               detail=f"{megabytes:.0f} MB from Verilator, {len(fifos)} FIFOs: "
                      f"{timings['all'].seconds:.2f} s against {counting:.2f} s"),
        Result("VCD report on one thread against wc -l", timings["one"].seconds / counting, "times",
               detail=f"{timings['one'].seconds:.2f} s"),
        Result("VCD report's memory", timings["all"].peak_mib, "MiB"),
    ]
