"""Depths and costs from logs."""
import csv
import json
import subprocess

import pytest

from support import findings, refusal, rows, run, run_json, sample


def write_logs(folder, fifos):
    """A plain log for each name, with that peak and width."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, (peak, _) in fifos.items():
        (folder / f"{name}.log").write_text(
            "# data\n"
            + "0\n" * peak
            + f"# [top.f @1] Cycles: 9; MaxFill: {peak}; Transactions: in={peak} out={peak}\n"
        )
    with (folder / "graph.csv").open("w") as graph:
        csv.writer(graph).writerows(
            [
                ("fifo", "from", "to", "width"),
                *((name, "", "", width) for name, (_, width) in fifos.items()),
            ]
        )
    return folder


@pytest.mark.parametrize(
    "options, expected",
    [
        ([], [2, 3, 4, 33, 34, 100]),
        (["--policy", "pow2"], [2, 4, 4, 64, 64, 128]),
        (["--policy", "finn"], [2, 2, 32, 32, 33, 99]),
        (["--margin", "10"], [3, 4, 5, 37, 38, 110]),
        (["--policy", "pow2", "--margin", "30"], [4, 4, 8, 64, 64, 256]),
    ],
)
def test_policies(tmp_path, options, expected):
    report = run_json(
        "size",
        write_logs(tmp_path, {f"f{peak}": (peak, 8) for peak in (1, 2, 3, 32, 33, 99)}),
        *options,
    )
    assert [row["depth"] for row in report["tables"]["depths"]] == expected
    assert report["facts"]["total_bits"] == 8 * sum(expected)


def test_storage(tmp_path):
    cases = {  # depth and width: style, LUTs, BRAM18, UltraRAM
        (33, 16): ("shift_register", 32, 0, 0),
        (64, 11): ("shift_register", 22, 0, 0),
        (34, 12): ("distributed_ram", 16, 0, 0),
        (257, 3): ("distributed_ram", 16, 0, 0),
        (258, 36): ("block_ram", 0, 1, 0),
        (514, 37): ("block_ram", 0, 2, 0),
        (515, 18): ("block_ram", 0, 1, 0),
        (1027, 18): ("block_ram", 0, 2, 0),
        (1500, 45): ("block_ram", 0, 4, 0),  # 36 bits in three, and 9 in one
        (2028, 1000): ("block_ram", 0, 112, 0),
        (2029, 72): ("ultra_ram", 0, 0, 1),
        (4114, 73): ("ultra_ram", 0, 0, 4),
    }
    report = run_json(
        "size", write_logs(tmp_path, {f"d{depth}": (depth - 1, width) for depth, width in cases})
    )
    assert {
        (row["depth"], row["width"]): (row["style"], row["luts"], row["bram18"], row["uram"])
        for row in report["tables"]["depths"]
    } == cases
    assert report["facts"]["total_bram18"] == 122


def test_doubtful_depths_are_marked_and_an_unknown_width_stays_unknown(tmp_path):
    (tmp_path / "cut.log").write_text("# data dir cycle\n1 0 0\n2 0 1\n")
    lines = [f"0 0 {cycle}\n" for cycle in range(100)] + [
        f"0 1 {cycle}\n" for cycle in range(100, 200)
    ]
    (tmp_path / "grows.log").write_text(
        "".join(lines) + "# [f @1] Cycles: 200; MaxFill: 100; Transactions: in=100 out=100\n"
    )
    (tmp_path / "empty.log").write_text("")
    report = run_json("size", tmp_path, "--frames", 2)
    table = rows(report, "depths", "fifo")
    assert {name: (row["depth"], row["caveat"]) for name, row in table.items()} == {
        "cut": (2, "incomplete_log"),
        "grows": (100, "accumulating"),
        "empty": (None, "incomplete_log"),
    }
    assert table["grows"]["frames"] == 2
    assert [table["grows"][column] for column in ("width", "bits", "style", "luts")] + [
        report["facts"]["total_bits"]
    ] == [None] * 5


def test_it_sizes_the_unbounded_phase_and_sim_reads_the_result(tmp_path):
    simulated = run_json("sim", "residual", cwd=tmp_path)
    sized = run_json("size", "build/residual", "-o", "sized", cwd=tmp_path)
    assert {row["fifo"]: row["depth"] for row in sized["tables"]["depths"]} == {
        name: row["depth"] for name, row in rows(simulated, "fifos").items()
    }
    assert (
        run_json("sim", "residual", "--depths", "sized/depths.csv", "--no-report", cwd=tmp_path)[
            "facts"
        ]["cycles"]
        == simulated["facts"]["cycles"]
    )


def test_the_package_compiles_whatever_the_names(tmp_path):
    run(
        "size",
        write_logs(
            tmp_path / "logs", {"a.b": (1, 8), "a-b": (2, 8), "9 `x\\": (3, 8), "队列": (4, 8)}
        ),
        "-o",
        tmp_path,
    )
    subprocess.run(
        [
            "verilator",
            "--lint-only",
            "-Wall",
            tmp_path / "fifo_depths_pkg.sv",
            "--top-module",
            "fifo_depths_pkg",
        ],
        check=True,
    )
    assert (tmp_path / "fifo_depths_pkg.sv").read_text().count("localparam int") == 4


def test_folding_round_trip_on_the_sample(tmp_path):
    source, logs = sample("fifo/ZCU104_folding_config.json"), sample("fifo/residual-verbose")
    report = run_json(
        "size", logs, "--policy", "finn", "--folding", source, "-o", tmp_path / "first"
    )
    expected = json.loads(source.read_text())
    for row in csv.DictReader(sample("fifo/residual-expected.csv").open()):
        expected.setdefault(row["name"], {})["depth"] = max(
            int(row["max_occupancy"]), 2
        )  # No peak is from 3 to 32.
    merged = (tmp_path / "first/folding_config.json").read_text()
    assert merged == json.dumps(expected, indent=2) + "\n"
    assert "StreamingFIFO_rtl_8, " in findings(report, "name_mismatch")[0]["message"]
    run(
        "size",
        logs,
        "--policy",
        "finn",
        "--folding",
        tmp_path / "first/folding_config.json",
        "-o",
        tmp_path / "second",
    )
    assert (tmp_path / "second/folding_config.json").read_text() == merged


def test_folding_keys_in_a_loop_and_names_that_finn_would_ignore(tmp_path):
    (tmp_path / "f.json").write_text(
        '{"MVAU": {"x": 0.1}, "FINNLoop_0_body_StreamingFIFO_rtl_1": {"depth": 2, "z": []}}'
    )
    logs = write_logs(
        tmp_path / "logs", {"FINNLoop_0_StreamingFIFO_rtl_1": (40, 8), "MVAU": (5, 8)}
    )
    report = run_json("size", logs, "--folding", tmp_path / "f.json", "-o", tmp_path / "out")
    merged = (tmp_path / "out/folding_config.json").read_text()
    assert json.loads(merged) == {
        "MVAU": {"x": 0.1},
        "FINNLoop_0_body_StreamingFIFO_rtl_1": {"depth": 41, "z": []},
    }
    assert '"x": 0.1\n' in merged and ": MVAU." in findings(report, "name_mismatch")[0]["message"]
    (tmp_path / "f.json").write_text('{\n"a": {},\n}')
    assert "f.json:3: " in refusal(
        "size", logs, "--folding", tmp_path / "f.json", "-o", tmp_path / "out"
    )
