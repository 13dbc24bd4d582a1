"""A design on vendors' FIFOs that it has no source of, from init to the patch."""
import shutil

import pytest

from simulate.resize.own_designs import apply
from simulation import DESIGNS, settings
from support import findings, refusal, rows, run, run_json

pytestmark = pytest.mark.once
QUICK = settings("run.words=100", "run.frames=1", "run.idle_cycles=100", "stream.*_out.words=100")


@pytest.fixture
def design(tmp_path):
    shutil.copy(DESIGNS / "families/vendors.sv", tmp_path)
    (tmp_path / "design.ini").write_text(run("init", "vendors.sv", cwd=tmp_path).stdout)
    return tmp_path


def test_the_patch_keeps_to_legal_depths_and_moves_the_widths(design):
    report = run_json("minimize", "design.ini", "-o", "out", *QUICK, cwd=design)
    assert report["facts"]["verified"] and "our own model" in report["facts"]["notes"]
    assert "run with our models of the vendor's FIFOs" in report["facts"]["headline"]
    assert {row["shown_by"] for row in report["tables"]["depths"]} == {"model", None}
    assert {(row["fifos"], row["parameter"]): row["new"] for row in report["tables"]["edits"]} == {
        ("counted", "FIFO_WRITE_DEPTH"): 64,  # Its threshold of 40 is illegal at 32.
        ("counted", "WR_DATA_COUNT_WIDTH"): 7,
        ("streamed", "FIFO_DEPTH"): 16,
        ("single", "lpm_numwords"): 4,  # The least in Intel's guide.
        ("single", "lpm_widthu"): 2,
        ("dual", "lpm_numwords"): 8,  # A word keeps its place for a latency of 4, and 3 more.
        ("dual", "lpm_widthu"): 4,
    }
    assert [finding["subject"] for finding in findings(report, "left_as_written")] == ["whole"]
    assert rows(report, "depths", "fifo")["counted"]["style"] == "block_ram"
    apply(design, design / "out/depths.patch", "patch", "-p1")
    assert "single.lpm_numwords = 4,\n" in (design / "vendors.sv").read_text()


def test_a_parameter_that_no_model_covers_is_refused_at_the_instance(design):
    source = design / "vendors.sv"
    source.write_text(source.read_text().replace("(40)", '(40), .ECC_MODE("en_ecc")'))
    message = refusal("sim", "design.ini", cwd=design)
    assert "vendors.sv:16: the design lacks xpm_fifo_sync" in message and "ECC_MODE" in message
