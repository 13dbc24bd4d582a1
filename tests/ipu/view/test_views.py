"""Each view of a generated profile, against the design that it was written from."""
import json
from collections import Counter

import pytest
from ipu.generated import EXAMPLES, Design, change, files, pick, report_in
from support import findings, refusal, rows, run, run_json

DESIGN = Design()
KINDS = {"OnTileExecute": "compute", "DoExchange": "exchange", "GlobalExchange": "exchange",
         "Sync": "sync", "StreamCopyBegin": "host", "StreamCopyMid": "host",
         "StreamCopyEnd": "host"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return report_in(tmp_path_factory.mktemp("report"))


@pytest.mark.parametrize("option, tiles", [((), range(64)), (("--ipu", 1), range(32, 64)),
                                           (("--tile", 5), range(5, 6)),
                                           (("--tile", "63,0", "--tile", "30-33, 5..6,31"),
                                            [0, 5, 6, 30, 31, 32, 33, 63])])
def test_memory_and_liveness_of_a_selection(folder, option, tiles):
    report = run_json("ipu", folder, *option)
    memories, curve = [DESIGN.memory(tile) for tile in tiles], DESIGN.not_always_live(tiles)
    assert [pick(row, "tile", "ipu", "total_bytes", "total_bytes_with_gaps")
            for row in report["tables"]["tiles"]] == [
        (tile, tile // 32, memory.total, memory.with_gaps) for tile, memory in zip(tiles, memories)]
    assert [row["not_always_live_bytes"] for row in report["tables"]["steps"]] == curve
    assert pick(report["facts"], "always_live_bytes", "peak_not_always_live_bytes", "peak_step",
                "sum_of_tile_peaks_bytes") == (
        sum(memory.always_live for memory in memories), max(curve), curve.index(max(curve)),
        sum(max(memory.by_step) for memory in memories))
    variables, categories = Counter(), Counter()
    for block in (block for memory in memories for block in memory.blocks):
        variables[DESIGN.variables[block.variable].name] += block.size
        categories[DESIGN.variables[block.variable].category] += block.size
    for table, expected in (("variables", variables), ("categories", categories)):
        assert {row["name"]: row["bytes"] for row in report["tables"][table]} == expected
    assert sum(row["vertices"] for row in report["tables"]["vertices"]) == 4 * len(tiles)


def test_a_tile_has_addresses_lifetimes_and_exchanges(folder):
    report = run_json("ipu", folder, "--view", "memory", "--tile", 40)
    lowered = rows(report, "lowered_variables")
    assert {name: pick(row, "offset", "bytes") for name, row in lowered.items()} == {
        f"{DESIGN.variables[block.variable].name}#40": (block.offset, block.size)
        for block in DESIGN.memory(40).blocks}
    assert [lowered[name + "#40"]["live_steps"]
            for name in ("stack", "layer2/partials", "layer2/output")] == ["always", "16", "16-19"]
    assert {row["name"]: row["sent_bytes"] for row in report["tables"]["exchanges"]} == {
        "layer2/gather": 60 * 7, "layer3/gather": 60 * 7}


def test_several_tiles_are_the_sum_of_each(folder, tmp_path):
    options = ["--view", "all", "--variable", "weights"]
    both = run_json("ipu", folder, "--tile", 5, "--tile", 40, *options, "-o", tmp_path)
    each = [run_json("ipu", folder, "--tile", tile, *options) for tile in (5, 40)]
    for table in "lowered_variables", "tile_cycles", "variable_tiles", "cycles_by_ipu":
        assert sorted(map(str, both["tables"][table])) == sorted(
            str(row) for one in each for row in one["tables"][table]), table
    assert sum(row["sent_bytes"] for row in both["tables"]["exchanges"]) == sum(
        row["sent_bytes"] for one in each for row in one["tables"]["exchanges"])
    assert both["facts"]["selection"] == "tiles 5, 40"
    assert {row["tile"] for row in both["tables"]["tile_categories"]} == {5, 40}
    assert {event["tid"] for event in json.loads((tmp_path / "trace_by_tile.json").read_text())[
        "traceEvents"] if event["ph"] == "X"} == {5, 40}


def test_several_steps_have_the_rows_of_each(folder):
    several = run_json("ipu", folder, "--step", 16, "--step", "11-12")["tables"]
    each = [run_json("ipu", folder, "--step", step)["tables"] for step in (11, 12, 16)]
    for table in "step_variables", "step_vertices", "step_cycles", "step_sources":
        assert several[table] == [row for one in each for row in one[table]] != []
    curve = DESIGN.not_always_live(range(64))
    for step in 11, 12, 16:
        assert sum(row["not_always_live_bytes"] for row in several["step_variables"]
                   if row["step"] == step) == curve[step]


@pytest.mark.parametrize("options, cause", [
    (["--tile", "5,64"], "no tile 64"), (["--tile", "9-3"], "a list such as"),
    (["--tile", "31-32", "--ipu", 1], "no tile 31 on that IPU"),
    (["--step", "3-999"], "no step 999"),
    (["--ipu", 0, "--ipu", 1], "give it once"), (["--run", 1], "give --run from 0 to 0")])
def test_a_list_is_checked_whole(folder, options, cause):
    assert cause in refusal("ipu", folder, *options)


def test_a_run_is_chosen_by_its_share_of_the_steps(tmp_path):
    spans = list(DESIGN.spans())
    folder = report_in(tmp_path / "report", f"""
        DELETE FROM runs;
        INSERT INTO runs VALUES (4, 'load', 3, 1), (6, 'warm', 10, 1),
                                (9, 'main', {len(spans) - 13}, 1);
        CREATE TABLE execution_cycle_totals (run_id, cycles, tile_cycles_compute);
        INSERT INTO execution_cycle_totals VALUES (NULL, 1, 60), (4, 1, 10),
                                                  (6, 1, 20), (9, 1, 30)""")
    for number, own in enumerate([spans[:3], spans[3:13], spans[13:]]):
        report = run_json("ipu", folder, "--run", number)
        assert pick(report["facts"], "run", "cycles") == (number, sum(span.cycles for span in own))
        assert pick(rows(report, "cycles_by_kind", "kind")["compute"], "cycles", "tile_cycles") == (
            sum(span.cycles for span in own if span.type == "OnTileExecute"), 10 * (number + 1))
    assert "The 3 runs take" in run_json("ipu", folder)["facts"]["headline"]

    (tmp_path / "saved.json").write_text(json.dumps(report))
    assert "the same --run" in refusal("ipu", folder, "--baseline", tmp_path / "saved.json")
    change(folder / "profile.pop", "UPDATE runs SET num_steps = 2 WHERE id = 4")
    assert "cannot be told apart" in refusal("ipu", folder, "--run", 1)
    change(folder / "profile.pop", "DELETE FROM runs")
    assert "lists no runs" in refusal("ipu", folder, "--run", 0)


@pytest.mark.parametrize("view, option", [
    ("memory", "outputGraphProfile"), ("liveness", "outputGraphProfile"),
    ("program", "outputGraphProfile"), ("execution", "outputExecutionProfile")])
def test_csv_of_a_missing_view_says_so(tmp_path, view, option):
    (tmp_path / "app.json").write_text('{"model": "small"}')
    message = refusal("ipu", tmp_path, "--view", view, "--format", "csv")
    assert "no table to write as CSV" in message and option in message


def test_top_n_keeps_the_largest(folder):
    tables = run_json("ipu", folder, "--ipu", 0, "--top-n", 3)["tables"]
    assert sorted(row["bytes"] for row in tables["lowered_variables"]) == [10240, 10240, 24000]
    assert [row["name"] for row in tables["variables"]] == [
        "layer0/weights", "layer1/weights", "layer1/partials"]


def test_chosen_variables_across_tiles(folder):
    report = run_json("ipu", folder, "--variable", "embedding", "--variable", "layer3/w")
    assert [pick(row, "variable", "tile", "bytes") for row in report["tables"]["variable_tiles"]
            ] == [("embedding", 5, 24000)] + [
        ("layer3/w", tile, 1024 * DESIGN.kinds[tile].width) for tile in range(32, 64)]
    assert "no variable has 'bias'" in refusal("ipu", folder, "--variable", "bias")


def test_a_step_in_detail(folder):
    tables = run_json("ipu", folder, "--view", "liveness", "--step", 11, "--ipu", 0)["tables"]
    width = sum(kind.width for kind in DESIGN.kinds[:32])
    assert {row["name"]: row["bytes"] for row in tables["step_variables"]
            if row["not_always_live_bytes"]} == {"layer0/output": 160 * width,
                                                 "layer1/input": 96 * width}
    tables = run_json("ipu", folder, "--view", "liveness", "--step", 12, "--ipu", 0)["tables"]
    assert tables["step_vertices"] == [{"name": files.VERTEX_TYPES[0], "vertices": 32, "step": 12}]
    assert pick(tables["step_cycles"][0], "estimated_cycles", "mean_cycles") == (
        9000, 900 * width / 32)
    assert [row["source"] for row in tables["step_sources"]] == ["poplibs/Operation.cpp:100",
                                                                 "model.py:21"]


def test_both_peaks_are_explained(folder):
    text = " ".join(run("ipu", folder, "--view", "liveness").stdout.split())
    own = sum(max(DESIGN.memory(tile).by_step) for tile in range(64))
    assert f"{max(DESIGN.not_always_live(range(64))):,} bytes is the most" in text
    assert f"{own:,} adds up each tile's own peak" in text


def test_filter_and_search(folder):
    steps = run_json("ipu", folder, "--filter", "RELU")["tables"]["steps"]
    assert [row["step"] for row in steps] == [9, 13, 17, 21]
    for search, matches in (("layer2/mat", [16]), ("model.py:22", [14, 15, 16, 17])):
        tree = run_json("ipu", folder, "--search", search)["tables"]["programs"]
        assert [row["id"] for row in tree if row["matches"]] == matches
        assert [row["id"] for row in tree] == sorted({0, 4, 5, 14, *matches})


def test_calls_and_compilation_steps(tmp_path):
    report_in(tmp_path, """
        INSERT INTO program_types VALUES (5, 'Call');
        CREATE TABLE program_type_call (id, function_id);
        CREATE TABLE function_programs (compilation_step_id, id, program);
        INSERT INTO program_type_call VALUES (7, 2);
        INSERT INTO function_programs VALUES (NULL, 2, 300);
        INSERT INTO programs VALUES (NULL, 300, 1, NULL, x'02ad', 'f', 0),
            (NULL, 301, 5, 7, x'', NULL, 0), (1, 0, 1, NULL, x'', 'before lowering', 0);""")
    tree = run_json("ipu", tmp_path, "--view", "program")["tables"]["programs"]
    assert [pick(row, "step", "tree") for row in (tree[0], tree[4], *tree[22:])] == [
        (0, "Sequence, control program 0"), (4, "· Repeat, 3 times"),
        (None, "Sequence, function 2"), (None, "· Call, calls function 2")]


def test_cycles(folder):
    report, spans = run_json("ipu", folder, "--view", "execution"), list(DESIGN.spans())
    end, by_kind, by_tile = spans[-1].start + spans[-1].cycles, Counter(), Counter()
    for span in spans:
        by_kind[span.ipu, KINDS[span.type]] += span.cycles
        if span.type == "OnTileExecute":
            by_tile.update(dict(enumerate(DESIGN.tile_cycles(span.program))))
    assert report["facts"]["cycles"] == end
    assert {(row["ipu"], kind): row[kind] for row in report["tables"]["cycles_by_ipu"]
            for kind in KINDS.values() if row[kind]} == by_kind
    assert sum(row["cycles"] for row in report["tables"]["cycles_by_kind"]) == 2 * end
    assert dict(pick(row, "tile", "compute_cycles")
                for row in report["tables"]["tile_cycles"]) == by_tile
    balance = pytest.approx(sum(DESIGN.tile_cycles(DESIGN.programs[9])) / 32 / 9000)
    assert pick(rows(report, "costliest_steps")["layer0/relu"], "count", "cycles", "tile_balance",
                "source") == (3, 27000, balance, "model.py:20")
    assert rows(report, "measured_cycles")["layer3/matmul"]["cycles"] == 9000


def test_overlapping_steps_count_each_cycle_once(tmp_path):
    report_in(tmp_path, """
        DELETE FROM steps; DELETE FROM steps_by_ipu;
        INSERT INTO steps (id, type) VALUES (0, 'SyncAns'), (1, 'StreamCopyMid'),
            (2, 'OnTileExecute'), (3, 'OnTileExecute'), (4, 'DoExchange');
        INSERT INTO steps_by_ipu (step_id, ipu, cycles_base, active_cycles_from_min,
            active_cycles_to_max) VALUES (0, 0, 0, 0, 100), (1, 0, 10, 0, 40), (2, 0, 30, 0, 30),
            (3, 0, 30, 10, 40), (4, 0, 100, 10, 15);
        CREATE TABLE execution_cycle_totals (run_id, cycles, tile_cycles_stream_copy,
            tile_cycles_stream_copy_end);
        INSERT INTO execution_cycle_totals VALUES (0, 50, 1, 2), (1, 60, 4, 8), (NULL, 110, 5, 10);
        """)
    report = run_json("ipu", tmp_path, "--view", "execution")
    assert [pick(row, "kind", "cycles", "step_cycles", "tile_cycles")
            for row in report["tables"]["cycles_by_kind"]] == [
        ("compute", 40, 60, None), ("exchange", 5, 5, None), ("host", 20, 40, 15),
        ("sync", 40, 100, None), ("idle", 10, None, None)]
    assert report["facts"]["cycles"] == 115


@pytest.mark.parametrize("script, column, cycles", [
    ("CREATE TABLE compute_set_cycles_by_ipu (compute_set_id, cycles_by_ipu_rle);"
     "INSERT INTO compute_set_cycles_by_ipu VALUES (1, x'858789');", "cycles", 9),
    ("CREATE TABLE vertices (compute_set_id, cycles);"
     "INSERT INTO vertices VALUES (1, 7), (1, 9);", "vertex_cycles", 16)])
def test_other_levels_of_instrumentation(tmp_path, script, column, cycles):
    report_in(tmp_path, "DELETE FROM compute_set_cycles_by_tile;" + script)
    [row] = run_json("ipu", tmp_path)["tables"]["measured_cycles"]
    assert pick(row, "name", column) == ("layer0/relu", cycles)


def spans_of(path):
    return [event for event in json.loads(path.read_text())["traceEvents"] if event["ph"] == "X"]


def test_the_folder_holds_every_view_and_both_traces(folder, tmp_path):
    text = run("ipu", folder, "--view", "program", "-o", tmp_path).stdout
    assert "Program tree" in text and "Memory by tile" not in text
    page = (tmp_path / "report.html").read_text()
    for title in ("Summary", "Memory by tile", "by step", "Program tree", "Costliest steps"):
        assert title in page
    for plot in ("memory_by_tile", "tile_map", "variables_by_tile", "liveness", "timeline"):
        assert (tmp_path / "plots" / f"{plot}.svg").stat().st_size > 1000
    assert [pick(event, "pid", "ts", "dur") for event in spans_of(tmp_path / "trace.json")] == [
        pytest.approx((span.ipu, span.start / 1000, span.cycles / 1000)) for span in DESIGN.spans()]
    assert [pick(event["args"], "from_cycle", "cycles")
            for event in spans_of(tmp_path / "trace_by_tile.json") if event["tid"] == 40] == [
        (span.start, DESIGN.tile_cycles(span.program)[40]) for span in DESIGN.spans()
        if span.ipu == 1 and span.type != "Sync"]


def test_baseline(folder, tmp_path):
    newer = report_in(tmp_path, "UPDATE unlowered_vars SET name = 'workers' WHERE name = 'stack'",
                      table_bytes=25000, repeats=4)
    report = run_json("ipu", newer, "--baseline", folder)

    def changed(table, key, figure):
        return {row[key]: row[figure + "_change"] if row["status"] == "changed" else row["status"]
                for row in report["tables"][table] if row["status"] != "same"}

    assert changed("tile_changes", "tile", "total_bytes") == {5: 1000}
    assert changed("category_changes", "name", "bytes") == {"variable": 1000}
    assert changed("variable_changes", "name", "bytes") == {
        "embedding": 1000, "stack": "removed", "workers": "added"}
    assert changed("cycle_changes", "kind", "cycles") == {
        "compute": 5 * 9000 + 3 * 1000, "exchange": 4 * 600, "sync": 4 * 40}
    assert changed("step_changes", "name", "cycles")["layer1/relu"] == 1000
    assert changed("changes", "name", "value")["cycles"] == 48000 + 2400 + 160


def comparison(report):
    return {name: table for name, table in report["tables"].items() if "changes" in name.split("_")}


@pytest.mark.parametrize("option", [(), ("--ipu", 1), ("--tile", 5)])
def test_a_saved_baseline_compares_like_its_profile(folder, tmp_path, option):
    newer = report_in(tmp_path, "UPDATE unlowered_vars SET name = 'workers' WHERE name = 'stack'",
                      table_bytes=25000, repeats=4)
    saved = tmp_path / "saved.txt"
    saved.write_text(json.dumps(run_json("ipu", folder, *option), sort_keys=True))
    expected = comparison(run_json("ipu", newer, *option, "--baseline", folder))
    assert len(expected) == 6
    assert comparison(run_json("ipu", newer, *option, "--baseline", saved)) == expected


def test_a_profile_wins_over_the_saved_report_beside_it(folder, tmp_path):
    run("ipu", folder, "-o", tmp_path)

    def change():
        report = run_json("ipu", folder, "--baseline", tmp_path)
        return rows(report, "category_changes")["variable"]["bytes_change"]

    assert change() == 0
    report_in(tmp_path, table_bytes=25000)
    assert change() == -1000


@pytest.mark.parametrize("option, lacking, note", [
    (("--top-n", 2), {"variable_changes", "step_changes"}, "a larger --top-n"),
    (("--filter", "relu"), {"step_changes"}, "no --filter"),
    (("--view", "memory"), {"cycle_changes", "step_changes"}, "saved with --view")])
def test_what_a_saved_baseline_lacks_is_not_compared(folder, tmp_path, option, lacking, note):
    (tmp_path / "old.json").write_text(json.dumps(run_json("ipu", folder, *option)))
    report = run_json("ipu", folder, "--baseline", tmp_path / "old.json")
    whole = comparison(run_json("ipu", folder, "--baseline", folder))
    assert comparison(report) == {name: whole[name] for name in whole.keys() - lacking}
    assert note in report["facts"]["notes"]


def test_a_saved_baseline_of_something_else_is_refused(folder, tmp_path):
    saved = tmp_path / "old.json"
    saved.write_text(json.dumps(run_json("ipu", folder, "--tile", 5)))
    assert "of tile 5, and this run of the device" in refusal("ipu", folder, "--baseline", saved)
    assert "report of `flowgauge ipu`" in refusal("trace", "-", "--baseline", saved, input="[]")
    saved.write_text(run("trace", "-", "--format", "json", input="[]").stdout)
    assert "report of `flowgauge trace`" in refusal("ipu", folder, "--baseline", saved)


def test_out_of_memory_starts_one_byte_over_capacity(tmp_path):
    needed = DESIGN.memory(5).with_gaps
    report_in(tmp_path, f"UPDATE target_info SET bytes_per_tile = {needed}")
    run("ipu", tmp_path, "--fail-on", "out_of_memory")
    change(tmp_path / "profile.pop", f"UPDATE target_info SET bytes_per_tile = {needed - 1}")
    report = run_json("ipu", tmp_path, "--fail-on", "out_of_memory", "--ipu", 1, code=1)
    [finding] = findings(report, "out_of_memory")
    assert finding["subject"] == "tile 5" and report["facts"]["tiles_out_of_memory"] == 1
    for words in ("1 more than", "embedding (24,000)", "would fit without its 16 bytes of gaps"):
        assert words in finding["message"]


def test_the_gate_does_not_pass_what_it_cannot_judge(folder):
    assert "does not tell whether" in refusal("ipu", folder / "debug.cbor", "--fail-on",
                                              "out_of_memory")


@pytest.mark.parametrize("design, expected", [
    ({}, {("imbalance", "tile 5"), ("imbalance", "layer0/relu"), ("time_in_sync", "IPU 1")}),
    ({"ipus": 1, "hot_tile": -1}, set()),
    ({"ipus": 1, "hot_tile": -1, "weight_bytes": 8}, {("waste_in_gaps", "tile 2")}),
    ({"ipus": 1, "hot_tile": -1, "layers": 1, "repeats": 1},
     {("waste_in_gaps", "tile 2"), ("time_in_host", "IPU 0")}),
])
def test_findings_appear_only_with_their_cause(tmp_path, design, expected):
    report = run_json("ipu", report_in(tmp_path, **design))
    assert {pick(finding, "kind", "subject") for finding in report["findings"]} == expected


@pytest.mark.parametrize("option, remedy", [
    (("--tile", 64), "from 0 to 63"), (("--ipu", 2), "from 0 to 1"), (("--step", 22), "0 to 21"),
    (("--ipu", 1, "--tile", 3), "from 32 to 63"), (("--view", "memroy"), "did you mean memory"),
    (("--view", "memory", "--step", 1), "give --view liveness")])
def test_a_choice_out_of_range_names_the_range(folder, option, remedy):
    assert remedy in refusal("ipu", folder, *option)


def test_the_shipped_examples_are_what_the_generator_writes(tmp_path):
    files.write_examples(tmp_path)
    for name, tiles_over in (("report", 1), ("smaller", 0)):
        shipped, fresh = run_json("ipu", EXAMPLES / name), run_json("ipu", tmp_path / name)
        del shipped["tables"]["files"], fresh["tables"]["files"]
        assert shipped == fresh and shipped["facts"]["tiles_out_of_memory"] == tiles_over
    lines = run("ipu", EXAMPLES / "report", "--view", "all").stdout.splitlines()
    assert max(map(len, lines)) <= 100


@pytest.mark.parametrize("sync, expected", [(40, 0), (41, 1)])
def test_tiles_that_wait_for_slower_ones(tmp_path, sync, expected):
    report_in(tmp_path, f"""
        CREATE TABLE execution_cycle_totals (tile_cycles_compute, tile_cycles_sync);
        INSERT INTO execution_cycle_totals VALUES (60, {sync});""", ipus=1)
    assert len(findings(run_json("ipu", tmp_path), "time_in_sync")) == expected


def test_a_profile_of_one_replica(tmp_path):
    report_in(tmp_path, "UPDATE target_info SET num_tiles = 128, num_ipus = 4, num_replicas = 2")
    assert run_json("ipu", tmp_path)["facts"]["tiles"] == 64
    assert "one replica" in run("ipu", tmp_path).stdout
