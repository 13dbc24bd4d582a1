"""Finding files, and the formats other than today's profile. All are generated."""
import json

import cbor2
import pytest
from ipu.generated import Design, change, files, pick, report_in
from support import refusal, rows, run, run_json

DESIGN = Design()
GRAPH, EXECUTION = files.legacy_graph(DESIGN), files.legacy_execution(DESIGN)
ENCODINGS = {
    "json": lambda value: json.dumps(value).encode(),
    "json from Windows": lambda value: json.dumps(value, indent=4).replace("\n", "\r\n").encode(
        "utf-16"),
    "cbor": cbor2.dumps,
    "tagged cbor": lambda value: b"\xd9\xd9\xf7\xbf" + cbor2.dumps(value)[1:] + b"\xff",
}


@pytest.fixture(scope="module")
def modern(tmp_path_factory):
    return run_json("ipu", report_in(tmp_path_factory.mktemp("modern")))


def check_agreement(legacy, modern):
    facts = ("tiles", "ipus", "total_bytes", "total_bytes_with_gaps", "always_live_bytes", "cycles",
             "peak_not_always_live_bytes", "peak_step", "tiles_out_of_memory", "vertices",
             "seconds")
    assert pick(legacy["facts"], *facts) == pick(modern["facts"], *facts)
    for table, columns in (("categories", ("name", "bytes", "overlapped_bytes")),
                           ("steps", ("step", "type", "not_always_live_bytes")),
                           ("programs", ("id", "depth")),
                           ("tile_cycles", ("compute_cycles",)),
                           ("measured_cycles", ("name", "cycles", "tile_balance"))):
        assert [pick(row, *columns) for row in legacy["tables"][table]] == [
            pick(row, *columns) for row in modern["tables"][table]]
    assert [row["cycles"] for row in legacy["tables"]["cycles_by_kind"]] == [
        row["cycles"] for row in modern["tables"]["cycles_by_kind"][:4]]
    assert pick(legacy["tables"]["vertices"][0], "code_bytes", "data_bytes") == (64 * 1536, 64 * 32)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_the_older_forms_agree_with_the_profile_under_any_name(tmp_path, modern, encoding):
    (tmp_path / "a").write_bytes(ENCODINGS[encoding](GRAPH))
    (tmp_path / "b").write_bytes(ENCODINGS[encoding](EXECUTION))
    check_agreement(run_json("ipu", tmp_path), modern)


def test_both_older_profiles_in_one_file(tmp_path, modern):
    path = tmp_path / "both.json"
    path.write_text(json.dumps({"executionProfile": EXECUTION, "graphProfile": GRAPH}))
    check_agreement(run_json("ipu", path), modern)


def test_values_that_straddle_the_read_buffer(tmp_path):
    name = 'a"\\é' * 30000
    graph = {**GRAPH, "computeSets": {"names": [name, *map(str, range(20000))]}}
    for encoding in ("json", "cbor"):
        (tmp_path / "graph").write_bytes(ENCODINGS[encoding](graph))
        report = run_json("ipu", tmp_path)
        assert list(rows(report, "compute_sets")) == graph["computeSets"]["names"]


@pytest.mark.parametrize("execution, column, expected", [
    ({"profilerMode": "SINGLE_TILE_COMPUTE_SETS", "computeSetCycles": [5, 7]}, "cycles", [5, 7]),
    ({"profilerMode": "EXTERNAL_EXCHANGES", "externalExchangeCycles": [[1, 9, 2]]}, "cycles", [9]),
    ({"profilerMode": "VERTICES", "vertexCycles": [1, 2, 4], "vertexComputeSet": [0, 1, 0]},
     "vertex_cycles", [5, 2])])
def test_profiler_modes(tmp_path, execution, column, expected):
    (tmp_path / "execution.json").write_text(json.dumps(execution))
    tables = run_json("ipu", tmp_path)["tables"]
    assert [row[column] for row in tables["measured_cycles"]] == expected


def test_a_tile_archive_gives_bytes_by_tile(tmp_path):
    sizes = [16972, 56, 16692] + [57] * 9
    members = {f"t_{tile}.elf": files.tile_elf(size) for tile, size in enumerate(sizes)}
    (tmp_path / "tiles").write_bytes(files.archive(
        {**dict(sorted(members.items())), "ipu_host_0.elf": files.tile_elf(999)}))
    report = run_json("ipu", tmp_path)
    assert [row["total_bytes_with_gaps"] for row in report["tables"]["tiles"]] == sizes
    assert pick(report["facts"], "tiles", "tiles_out_of_memory") == (12, None)


def test_small_files_are_shown_and_capnp_is_listed(tmp_path):
    report_in(tmp_path)
    (tmp_path / "framework.json").write_text(json.dumps(
        {"TensorFlow": {"Version": "2.6"}, "System Information": {"Number of total cpus": 8}}))
    (tmp_path / "app.json").write_text('{"target": {"shape": [2, 3], "runs": [{"lr": 0.1}]}}')
    (tmp_path / "profile_info.json").write_text('{"command": "train.py", "loss": NaN}')
    for name in ("vars.capnp", "serialized_graph.capnp", "notes.txt"):
        (tmp_path / name).write_bytes(b"\1\2\3")
    report = run_json("ipu", tmp_path)
    assert {pick(row, "section", "name", "value") for row in report["tables"]["summary"]} >= {
        ("framework", "TensorFlow.Version", "2.6"), ("capture", "command", "train.py"),
        ("framework", "System Information.Number of total cpus", "8"), ("capture", "loss", "NaN"),
        ("application", "target.shape", "[2, 3]"), ("application", "target.runs.0.lr", "0.1")}
    assert {name: row["status"] for name, row in rows(report, "files").items()
            if row["status"] != "read"} == dict.fromkeys(
        ("vars.capnp", "serialized_graph.capnp"), "not read: it has no public schema")


def test_a_named_engine_takes_the_debug_file_above_it(tmp_path):
    engine = report_in(tmp_path / "training")
    (engine / "debug.cbor").rename(tmp_path / "debug.cbor")
    (engine / "profile.pop").rename(engine / "50% of #1?.db")
    assert run_json("ipu", tmp_path)["tables"]["programs"][0]["source"] == "model.py:10"


def test_two_reports_are_not_mixed(tmp_path):
    for name in ("tf_report_a", "tf_report_b"):
        report_in(tmp_path / name)
    message = refusal("ipu", tmp_path)
    assert "2 reports" in message and "tf_report_a" in message and "tf_report_b" in message
    assert "two profiles" in refusal("ipu", *tmp_path.iterdir())


def test_the_debug_file_of_another_compilation_is_not_used(tmp_path):
    report_in(tmp_path, "UPDATE compute_sets SET name = 'other'")
    assert run_json("ipu", tmp_path)["tables"]["programs"][0]["source"] is None
    text = run("ipu", tmp_path, "--view", "program").stdout
    assert "another compilation" in " ".join(text.split())


def test_reading_changes_nothing_in_the_folder(tmp_path):
    report_in(tmp_path, "PRAGMA journal_mode = WAL")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    run("ipu", tmp_path, "--view", "all")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("script, option", [
    ("DROP TABLE steps_by_ipu; DROP TABLE compute_set_cycles_by_tile", "outputExecutionProfile"),
    ("DROP TABLE vars_info; DROP TABLE var_bytes_by_eq_class", "outputLoweredVars"),
    ("DROP TABLE var_bytes_by_eq_class", None),
    ("DROP TABLE eq_class_step", None),
    ("ALTER TABLE programs DROP COLUMN compilation_step_id;"
     "ALTER TABLE control_programs DROP COLUMN compilation_step_id;"
     "ALTER TABLE steps DROP COLUMN type; ALTER TABLE vars_info DROP COLUMN bitset;"
     "ALTER TABLE compute_sets DROP COLUMN debug_id", None)])
def test_other_versions_give_what_they_have(tmp_path, modern, script, option):
    report = run_json("ipu", report_in(tmp_path, script))
    facts = ("total_bytes", "always_live_bytes", "peak_not_always_live_bytes", "peak_step")
    assert pick(report["facts"], *facts) == pick(modern["facts"], *facts)
    text = run("ipu", tmp_path).stdout
    assert f"autoReport.{option}" in text if option else "autoReport" not in text


def test_estimates_from_before_schema_3_2(tmp_path):
    report_in(tmp_path, "ALTER TABLE compute_sets RENAME cycles_by_tile_ids TO cycles_by_tile")
    change(tmp_path / "profile.pop", "UPDATE compute_sets SET cycles_by_tile = ?",
           files.plain(range(64)))
    assert run_json("ipu", tmp_path)["tables"]["compute_sets"][0]["estimated_cycles"] == 63


def test_a_debug_file_alone_names_what_would_give_the_other_views(tmp_path):
    text = run("ipu", report_in(tmp_path) / "debug.cbor").stdout
    assert "autoReport.outputGraphProfile" in text and "autoReport.outputExecutionProfile" in text
    assert "autoReport.outputDebugInfo" in run("ipu", tmp_path / "profile.pop").stdout


@pytest.mark.parametrize("padding", ["", " "])
def test_long_json_values(tmp_path, padding):
    """The text is longer than one read, and one of the paddings splits an escape there."""
    values = {"exact": 2 ** 63 - 1, "huge": 10 ** 30, "text": '"' * 200000, "last": "]"}
    report_in(tmp_path)
    (tmp_path / "app.json").write_text(padding + json.dumps(values))
    summary = rows(run_json("ipu", tmp_path), "summary")
    assert summary["exact"]["value"] == "9223372036854775807"
    assert float(summary["huge"]["value"]) == 1e30
    assert summary["text"]["value"].startswith('"""') and summary["last"]["value"] == "]"
