"""[registers], and sizing with a memory, on the DMA example."""
import shutil

import pytest

from simulate.minimize.test_stress import left
from simulate.resize.own_designs import new_values
from simulation import settings
from support import ROOT, findings, refusal, rows, run, run_json

START = "write 4 0x1000\nwrite 8 2\nwrite 0 1\n"
BURST_WORDS = 16


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    examples = tmp_path_factory.mktemp("examples")
    for name in ("dma", "packets"):
        shutil.copytree(ROOT / "docs" / "examples" / name, examples / name)
    return examples / "dma"


def simulate(folder, script, *assignments, command=run_json, **options):
    (folder / "steps.txt").write_bytes(script if isinstance(script, bytes) else script.encode())
    return command("sim", "dma.ini", *settings("registers.s_axil.script=steps.txt", *assignments),
                   cwd=folder, **options)


def test_a_script_runs_once_for_each_frame(folder):
    report = simulate(folder, START + "read 4 4096\nread 8 0b10\npoll 0 1 1", "run.frames=3")
    assert rows(report, "streams")["m_axis"]["words"] == 3 * 2 * BURST_WORDS
    buses = rows(report, "buses")
    assert (buses["m_axi"]["bursts"], buses["m_axi"]["bytes"]) == (6, 6 * BURST_WORDS * 8)
    assert buses["s_axil"]["write_bursts"] == 3 * 3
    assert 0 <= report["facts"]["frame_interval"] - report["facts"]["frame_latency"] <= 1
    assert rows(report, "traffic")["s_axil"]["traffic"] == (
        "3 runs of steps.txt, 3 writes, 2 reads, 1 poll")
    assert "no more than buffer has room for" in report["facts"]["notes"]


@pytest.mark.once
def test_sim_sees_that_the_buffer_bounds_the_reads_in_flight(folder):
    report = run_json("sim", "dma.ini", *settings(
        "design.parameters=BUFFER_WORDS=26", "log.debug_fifo=on", "log.fifo_log_verbose=on"),
        cwd=folder)
    assert [each["subject"] for each in findings(report, "bottleneck")] == ["buffer"]
    assert "BUFFER_WORDS" in report["facts"]["headline"] and not findings(report, "oversized")


def test_a_wait_takes_its_cycles(folder):
    def last_word(script):
        return rows(simulate(folder, script, "run.frames=1"), "streams")["m_axis"]["last_cycle"]

    assert last_word("wait 100\nwait 0\n" + START) == last_word(START) + 100


@pytest.mark.parametrize("encoding, newline", [("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_a_script_as_people_save_it(folder, encoding, newline):
    lines = ["# Größe", "WRITE\t0x04\u00a032'h0000_1000 ; address", "", "write 8 2 // two",
             "write 0 1", "read 4 0x1000", "poll 0 1 1"]
    report = simulate(folder, newline.join(lines).encode(encoding), "run.frames=1")
    assert rows(report, "streams")["m_axis"]["words"] == 2 * BURST_WORDS


@pytest.mark.parametrize("line, message", [
    ("writ 0 1", "there is no step 'writ'; did you mean write"),
    ("write 0", "write ADDRESS VALUE"),
    ("poll 0 1", "poll ADDRESS MASK VALUE"),
    ("read 0 1 guess", "read ADDRESS EXPECTED"),
    ("write 0 ff", "'ff' is no number"),
    ("wait -1", "'-1' is no number"),
    ("write 0x10 1", "0x10 does not fit the 4 bits of the port's address"),
    ("write 0 0x100000000", "does not fit the 32 bits of the port's data"),
    ("poll 0 1 2", "could never end"),
])
def test_a_bad_line_is_refused_with_its_number(folder, line, message):
    said = simulate(folder, f"# first\n\n{line}\n", command=refusal)
    assert "steps.txt:3: " in said and message in said


def test_a_script_with_no_step_is_refused(folder):
    assert "it holds no step" in simulate(folder, "# nothing\n", command=refusal)


def test_a_poll_that_never_ends_is_reported_as_that(folder):
    report = simulate(folder, START + "poll 8 0xff 7", "run.idle_cycles=200", code=1)
    assert report["facts"]["headline"] == "The poll at steps.txt:4 never ends."
    [finding] = [each for each in report["findings"] if each["severity"] == "error"]
    assert finding["kind"] == "poll_never_ends" and "last got 0x2" in finding["message"]


def test_a_read_of_another_value_fails(folder):
    report = simulate(folder, START + "read 8 3\npoll 0 1 1", code=1)
    [finding] = findings(report, "data_mismatch")
    assert "steps.txt:4 got 0x2" in finding["message"] and "4 steps failed" in finding["message"]


def test_a_tied_bus_is_the_first_thing_said(folder):
    made = run("init", "rtl", "../packets/rtl/sync_fifo.sv", cwd=folder)
    assert "Tied off the AXI4-Lite slave s_axil" in made.stderr
    (folder / "first.ini").write_text(made.stdout)
    report = run_json("sim", "first.ini", cwd=folder, code=1)
    assert "add the section [registers s_axil]" in report["facts"]["headline"]
    assert report["findings"][0]["kind"] == "bus_tied"
    # The section takes its ports back from [ports].
    report = run_json("sim", "first.ini", "--set", "registers.s_axil.script=start.txt", cwd=folder)
    assert rows(report, "streams")["m_axis"]["words"] == 4 * 128 * BURST_WORDS
    assert set(rows(report, "traffic")) == {"m_axis", "m_axi", "s_axil"}


@pytest.mark.once
def test_the_depth_for_each_latency(folder):
    """A word's place is reserved for the latency, the rest of its burst, and a cycle in the FIFO.
    The next burst is asked for in the cycle after there is room."""
    report = run_json("minimize", "dma.ini", *settings(
        "memory.m_axi.also_latency=10", "run.frames=2", "parameter.BUFFER_WORDS.values=26 27 56 57"
    ), cwd=folder)
    assert new_values(report) == {"buffer": 40 + BURST_WORDS + 1} and report["facts"]["verified"]
    assert {row["latency"]: (row["depth"], row["caveat"]) for row in report["tables"]["latencies"]
            } == {latency: (latency + BURST_WORDS + 1, None) for latency in (10, 40)}


@pytest.mark.once
@pytest.mark.parametrize("written, values", [(512, "57 512 2048"), (26, "26 27")])
def test_what_an_unstated_latency_binds_is_left_as_written(folder, written, values):
    text = (folder / "dma.ini").read_text()
    stated = "latency = 40\nalso_latency = 10 100 200"
    (folder / "unstated.ini").write_text(text.replace(stated, ""))
    report = run_json("minimize", "unstated.ini", *settings(
        "run.frames=2", f"design.parameters=BUFFER_WORDS={written}",
        f"parameter.BUFFER_WORDS.values={values}"), cwd=folder)
    assert "'latency = 64' to [memory m_axi]" in left(report)["buffer"]
    assert rows(report, "depths", "fifo")["buffer"]["depth"] == written
    assert report["facts"]["verified"] and not rows(report, "traffic")["m_axi"]["stated"]
