"""Depths and costs from logs."""
import csv
import subprocess

import pytest

from support import rows, run, run_json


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
        (66, 3): ("distributed_ram", 8, 0, 0),  # 65 words round up to 128
        (130, 3): ("distributed_ram", 16, 0, 0),
        (258, 36): ("block_ram", 0, 1, 0),
        (513, 37): ("block_ram", 0, 2, 0),
        (515, 18): ("block_ram", 24, 1, 0),  # 512 words, and 2 in LUTs
        (800, 18): ("block_ram", 0, 1, 0),  # the rest is over a quarter of 1,024
        (1500, 45): ("block_ram", 0, 3 + 2, 0),  # 1,024 words and 512
        (2028, 1000): ("block_ram", 0, 112, 0),
        (2029, 72): ("ultra_ram", 0, 0, 1),
        (5000, 36): ("ultra_ram", 0, 2, 1),  # 4,096 words, and 1,024 in block RAM
        (50000, 72): ("ultra_ram", 0, 0, 16),
    }
    report = run_json(
        "size", write_logs(tmp_path, {f"d{depth}": (depth - 1, width) for depth, width in cases})
    )
    assert {
        (row["depth"], row["width"]): (row["style"], row["luts"], row["bram18"], row["uram"])
        for row in report["tables"]["depths"]
    } == cases
    assert report["facts"]["total_bram18"] == sum(case[2] for case in cases.values())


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
