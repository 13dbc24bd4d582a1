"""What a patch must leave alone in a design with FIFOs of several families."""
import pytest

from simulation import DESIGNS, settings
from support import findings, run, run_json


@pytest.mark.once
def test_the_patch_has_only_what_the_runs_vouch_for(tmp_path):
    """A word keeps its place in the queue for a latency of 1, and 1 cycle more."""
    config = tmp_path / "design.ini"
    config.write_text(run("init", DESIGNS / "families/mixed.sv").stdout)
    given = settings("run.words=20", "run.frames=1", "run.idle_cycles=100", "stream.m.words=20")
    report = run_json("minimize", config, "-o", tmp_path / "out", *given)
    assert report["facts"]["verified"] and report["facts"]["rebuilt"]
    edits = {row["parameter"]: row["new"] for row in report["tables"]["edits"]}
    assert edits == {"DEPTH": 2, "ADDRESS_BITS": 1}
    left = {each["subject"]: each["message"] for each in findings(report, "left_as_written")}
    assert "The design reads its usedw" in left.pop("counted")
    assert sorted(left) == ["log", "trace"]
    assert all("reach no output that is checked" in message for message in left.values())
    assert "fixed_fifo, since in fixed no parameter sets the depth" in report["facts"]["notes"]
