"""Proves stream_fifo with Yosys, and shows that each property can fail."""
import subprocess
from pathlib import Path

import pytest
from support import ROOT

pytestmark = pytest.mark.once

SOURCE = (ROOT / "rtl" / "stream_fifo.sv").read_text()
PROPERTIES = (Path(__file__).parent / "stream_fifo_properties.svh").read_text()
EVERYTHING = ["ORDER", "NO_LOSS", "EXACT_EMPTY", "EXACT_FULL", "INVARIANTS"]
PROVED = "Induction step proven: SUCCESS!"
COUNTEREXAMPLE = "model found for base case: FAIL!"


def changed(source, old, new):
    assert source.count(old) == 1
    return source.replace(old, new)


def prove(folder, source, defines, depth, latency, width=2):
    """What Yosys printed. A base case starts from power-up, so its failure is a real trace."""
    (folder / "fifo.sv").write_text(changed(source, "endmodule", PROPERTIES + "endmodule"))
    method = "-tempinduct" if "INVARIANTS" in defines else "-tempinduct-baseonly"
    script = f"""
        read_verilog -sv -formal -DSYNTHESIS {' '.join(f'-D{name}' for name in defines)} fifo.sv
        chparam -set DEPTH {depth} -set LATENCY {latency} -set WIDTH {width} stream_fifo
        prep -top stream_fifo; memory_map; opt -keepdc; dffunmap
        select -assert-min 1 t:$assert; select -assert-none t:$assume
        sat {method} -prove-asserts -maxsteps 10
    """
    (folder / "prove.ys").write_text(script)
    done = subprocess.run(["yosys", "prove.ys"], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    return done.stdout


@pytest.mark.parametrize("latency", [1, 2, 3])
@pytest.mark.parametrize("depth", [1, 2, 3, 4, 5, 8])
def test_it_is_a_fifo(tmp_path, depth, latency):
    assert PROVED in prove(tmp_path, SOURCE, EVERYTHING, depth, latency)


def test_with_wider_words_and_a_longer_latency(tmp_path):
    assert PROVED in prove(tmp_path, SOURCE, EVERYTHING, depth=3, latency=6, width=8)


@pytest.mark.parametrize("broken, old, new", [
    ("ORDER", "read_word <= memory[next_read_at]", "read_word <= memory[read_at]"),
    ("ORDER", "write_at == LAST ? '0 : write_at + 1'b1", "write_at + 1'b1"),
    ("NO_LOSS", "{in_transit, push}", "{in_transit, push && !pop}"),
    ("EXACT_EMPTY", "assign ovld = due != '0", "assign ovld = held != '0"),
    ("EXACT_EMPTY", "rst ? '0 : (LATENCY - 1)", "(LATENCY - 1)"),
    ("EXACT_FULL", "held != COUNT_BITS'(DEPTH)", "held != COUNT_BITS'(DEPTH - 1)"),
], ids=["stale read", "no wrap", "push during pop", "early", "no reset", "one entry short"])
def test_a_planted_bug_fails(tmp_path, broken, old, new):
    faulty = changed(SOURCE, old, new)
    assert COUNTEREXAMPLE in prove(tmp_path, faulty, [broken], depth=3, latency=2)
    assert COUNTEREXAMPLE in prove(tmp_path, faulty, EVERYTHING, depth=3, latency=2)
