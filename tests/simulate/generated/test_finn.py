"""A build folder of FINN's, from init to the next build."""
import json

import pytest

from finn_build import BLOCK, FOLDING, build
from manual import TASKS, follow
from onnx_writer import fifo
from simulation import settings, write_depths
from support import refusal, rows, run, run_json

MERGE = ["--folding", "final_hw_config.json"]


def init(folder, path="."):
    (folder / "design.ini").write_text(run("init", path, cwd=folder).stdout)
    return folder


def report_of(command, folder, out, *options, **keywords):
    return run_json(
        command,
        "design.ini",
        "-o",
        out,
        *settings("run.idle_cycles=500"),
        *options,
        cwd=folder,
        **keywords,
    )


@pytest.fixture(scope="module")
def gauged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gauged") / "build/finn"
    return init(build(folder, "fifo", FOLDING, has_gauges=True))


def merged(out):
    return json.loads((out / "folding_config.json").read_text())


@pytest.mark.once
def test_the_manuals_example(gauged):
    follow(TASKS / "finn.md", gauged.parents[1])


@pytest.mark.once
def test_the_next_build_takes_the_promised_cycles(gauged, tmp_path):
    assert "model = finn" in (gauged / "design.ini").read_text()
    report = report_of("minimize", gauged, tmp_path / "out", *MERGE)
    assert report["facts"]["verified"] and not report["facts"]["rebuilt"] and not report["findings"]
    assert [
        (row["style"], row["capacity"], row["latency"])
        for _, row in sorted(rows(report, "depths", "fifo").items())
    ] == [("shift_register", 5, 2)] * 2 + [("block_ram", 512 + 2, 3), ("shift_register", 5, 2)]
    folding = merged(tmp_path / "out")
    assert folding["Summer_0"] == {"PE": 2}

    # It has no gauge, so that sim runs RTL for each FIFO, and minimize replaces that.
    rebuilt = init(build(tmp_path / "next", "fifo", folding), "stitched_ip")
    real = report_of("sim", rebuilt, tmp_path / "real")
    assert (
        real["facts"]["cycles"] == report["facts"]["cycles"]
        and real["facts"]["bottleneck"] == "Summer_0"
    )
    assert rows(real, "fifos")[fifo(2)]["capacity"] == 512 + 2
    assert "fifo.sv was replaced by a model" in real["facts"]["notes"]
    again = report_of("minimize", rebuilt, tmp_path / "again", *MERGE)
    assert (
        merged(tmp_path / "again") == folding
        and again["facts"]["cycles_as_written"] == real["facts"]["cycles"]
    )


@pytest.mark.once
def test_a_build_with_q_srl_leaves_a_deep_fifo_to_vivado(tmp_path):
    first = init(build(tmp_path / "first", "Q_srl", FOLDING))
    report = report_of("minimize", first, tmp_path / "out", *MERGE)
    assert report["facts"]["verified"] and "12,800 and deadlocks" in report["facts"]["headline"]
    folding = merged(tmp_path / "out")
    assert folding[fifo(2)] == {"depth": 512, "impl_style": "vivado"}
    assert folding[fifo(3)] == {"depth": 2, "impl_style": "rtl"}
    real = report_of("sim", init(build(tmp_path / "next", "Q_srl", folding)), tmp_path / "real")
    assert real["facts"]["cycles"] == report["facts"]["cycles"]
    assert rows(real, "fifos")[fifo(2)]["capacity"] == 512 + 2
    assert all("That one is modelled" in each["facts"]["notes"] for each in (report, real))


def test_sim_verifies_at_the_latencies_of_the_depths_by_peak(gauged, tmp_path):
    report = report_of("sim", gauged, tmp_path, *settings("log.fifo_log_suffix=false"))
    assert report["facts"]["verified"] and report["facts"]["frame_interval"] == 2 * BLOCK
    assert rows(report, "fifos")[fifo(3)]["latency_min"] == 2
    assert rows(report, "fifos")[fifo(1)]["latency_min"] == 3  # Three frames pile up in it.
    logs = tmp_path / "debug/fifo_logs/fifo_sizing"
    assert sorted(path.name for path in logs.glob("main/*")) == [f"{fifo(n)}.log" for n in range(4)]
    assert sorted(rows(run_json("report", logs), "fifos")) == [fifo(n) for n in range(4)]


def test_the_names_of_release_0_1_still_work(gauged, tmp_path):
    depths = write_depths(tmp_path, {f"finn_design_i.{fifo(2)}": 600})
    report = report_of(
        "sim",
        gauged,
        tmp_path / "out",
        "--depths",
        depths,
        *settings(f"gauge.finn_design_i.{fifo(3)}.depth=9"),
    )
    assert [rows(report, "fifos")[fifo(n)]["capacity"] for n in (2, 3)] == [512 + 128 + 2, 9]


def test_an_answer_that_is_not_verified_says_so_in_the_folding_file(gauged, tmp_path):
    """A sink that starts late hides, in one frame, that a second would fall behind."""
    report = report_of(
        "minimize",
        gauged,
        tmp_path,
        *MERGE,
        *settings("run.frames=1", "stream.m_axis_0.start=900", "gauge.*.model=none"),
    )
    assert not report["facts"]["verified"] and "not_verified" in str(merged(tmp_path)["flowgauge"])


def test_what_is_missing_is_named(gauged, tmp_path):
    assert "which sets its latency" in refusal(
        "sim", "design.ini", "-o", tmp_path / "out", *settings("gauge.*.latency=2"), cwd=gauged
    )
    sources = build(tmp_path, "fifo", FOLDING) / "stitched_ip/ip/src"
    unit = sources / "block_sum.sv"
    unit.write_text(unit.read_text().replace("endmodule", "DSP48E2 mac(); endmodule"))
    assert "needs DSP48E2, one of Vivado's own modules" in refusal("init", tmp_path)
    unit.write_text(unit.read_text().replace("DSP48E2", "kernel_fadd_32ns_4_ip"))
    assert "Vitis HLS leaves to Vivado" in refusal("init", tmp_path)
    unit.write_text(unit.read_text().replace("kernel_fadd_32ns_4_ip mac()", "initial deassign n"))
    assert "which Vivado's unisims use" in refusal("init", tmp_path)
    unit.unlink()
    assert "code_gen_units/block_sum.sv; copy the whole" in refusal("init", tmp_path)
