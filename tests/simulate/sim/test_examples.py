"""The shipped configurations, as a new user runs them."""
import csv
import random
import re
import subprocess

import pytest

from simulation import DESIGNS, logs, settings
from support import ROOT, findings, rows, run, run_json

FINN_LOG = re.compile(r"(FINNLoop_\d+_)*StreamingFIFO_rtl_\d+_[a-z0-9_]{8}\.log")


@pytest.mark.parametrize("verbose", ["true", "false"])
@pytest.mark.parametrize(
    "config, top, source, sink",
    [("residual", "residual", "s_axis", "m_axis"), ("enriched", "looped", "in0_V", "out0_V")],
)
def test_outputs_match_the_c_reference(tmp_path, config, top, source, sink, verbose):
    chance, frame = random.Random(3), 100  # not a whole number of blocks
    words = "".join(f"{chance.getrandbits(32):x}\n" for _ in range(4 * frame))
    subprocess.run(
        ["cc", DESIGNS / "example_reference.c", "-o", tmp_path / "reference"], check=True
    )
    expected = subprocess.run(
        [tmp_path / "reference", top, str(frame)],
        input=words,
        text=True,
        capture_output=True,
        check=True,
    ).stdout.splitlines()
    (tmp_path / "in.hex").write_text(words)
    (tmp_path / "out.hex").write_text("\n".join(expected))
    command = [
        "sim",
        config,
        *settings(
            f"run.words={frame}",
            f"stream.{source}.words={frame}",
            f"stream.{source}.data=in.hex",
            f"stream {sink}.expect=out.hex",
            f"log.fifo_log_verbose={verbose}",
        ),
    ]
    report = run_json(*command, cwd=tmp_path)
    assert report["facts"]["verified"] is True
    assert rows(report, "streams")[sink]["words"] == len(expected) == 400
    assert not findings(report, "summary_mismatch")

    expected[123] = "0 0"
    (tmp_path / "out.hex").write_text("\n".join(expected))
    [wrong] = findings(run_json(*command, "--no-report", cwd=tmp_path, code=1), "data_mismatch")
    assert wrong["subject"] == sink and "Word 123 " in wrong["message"]


def test_the_main_job(tmp_path):
    done = run("sim", "enriched", cwd=tmp_path)
    out = tmp_path / "build" / "enriched"
    assert "The bottleneck is the unit centre" in done.stdout and "verified" in done.stdout
    assert max(map(len, done.stdout.splitlines())) <= 100
    assert sum(path.stat().st_size for path in out.rglob("*")) < 50e6
    for chart in ("latency", "occupancy", "latency_distribution", "peak"):
        assert all(
            (out / "plots" / f"{chart}.{kind}").stat().st_size for kind in ("svg", "gp", "dat")
        )
    for phase in ("fifo_sizing", "stitched_ip_rtlsim"):
        files = list((out / "debug/fifo_logs" / phase).glob("*/*"))
        assert len(files) == 11 and all(FINN_LOG.fullmatch(path.name) for path in files)
        assert all(
            path.name.startswith("FINNLoop_0_") == (path.parent.name == "FINNLoop_0")
            for path in files
        )

    table = {row["name"]: row for row in csv.DictReader((out / "fifos.csv").open())}
    assert table["StreamingFIFO_rtl_0"]["words_in"] == str(4 * 4096)
    assert table["FINNLoop_0_StreamingFIFO_rtl_0"]["words_in"] == str(3 * 4 * 4096)
    assert table["FINNLoop_0_StreamingFIFO_rtl_6"]["words_in"] == str(2 * 4 * 4096)
    bounded = csv.DictReader((out / "debug/fifo_logs/stitched_ip_rtlsim/graph.csv").open())
    assert {row["fifo"]: row["depth"] for row in bounded} == {
        name: row["depth"] for name, row in table.items()
    }
    again = run("report", out / "debug/fifo_logs/fifo_sizing", "--format", "csv").stdout
    assert {row["name"]: row for row in csv.DictReader(again.splitlines())} == table


def test_the_gauges_give_the_depths_that_the_replay_does(tmp_path):
    figures = []
    for config in ("enriched", "default", "off"):  # into one folder, so that no log may stay behind
        report = run_json("sim", config, *settings("run.words=200"), "-o", tmp_path)
        figures.append(
            {
                name: (row["max_occupancy"], row["depth"], row["words_in"], row["cycles"])
                for name, row in rows(report, "fifos").items()
            }
        )
        headers = {log.partition("\n")[0] for log in logs(tmp_path).values()}
        assert (
            headers
            == {"enriched": {"# data dir cycle"}, "default": {"# data"}, "off": set()}[config]
        )
        assert report["facts"]["verified"] is True and not findings(report, "setting_ignored")
    assert figures[0] == figures[1] == figures[2]
    assert not (tmp_path / "debug").exists() and not (tmp_path / "plots/latency.svg").exists()


def test_make_plot_redraws_an_edited_script(tmp_path):
    (tmp_path / "config").symlink_to(ROOT / "config")
    run("sim", "residual", cwd=tmp_path)
    script = tmp_path / "build/residual/plots/latency.gp"
    script.write_text(script.read_text().replace("Latency over time", "My own title"))
    subprocess.run(
        ["make", "-f", ROOT / "Makefile", "plot", "CONFIG=residual"], cwd=tmp_path, check=True
    )
    assert "My own title" in script.with_suffix(".svg").read_text()
