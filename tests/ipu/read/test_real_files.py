"""Files that Poplar and its viewer wrote."""
import json
import shutil
import sqlite3
from collections import Counter, defaultdict
from contextlib import closing

import cbor2
import pytest
from ipu.generated import pick
from support import findings, refusal, rows, run, run_json, sample

PROFILE = "ipu/compiled/profile_me5mjvuv.pop"


def query(path, sql):
    with closing(sqlite3.connect(f"{sample(path).as_uri()}?immutable=1", uri=True)) as database:
        return database.execute(sql).fetchall()


@pytest.fixture(scope="module")
def report():
    return run_json("ipu", sample("ipu/compiled"))


def test_known_facts(report):
    expected = {"compute_sets": 27, "vertices": 2990, "edges": 6033, "variables": 51880,
                "programs": 111, "steps": 111, "tiles": 1472, "total_bytes": 3_465_355,
                "total_bytes_with_gaps": 25_621_116, "always_live_bytes": 2_705_487,
                "peak_not_always_live_bytes": 759_828, "peak_step": 107,
                "sum_of_tile_peaks_bytes": 759_832, "fullest_tile": 0, "tiles_out_of_memory": 0,
                "debug_contexts": 107, "cycles": None, "sdk_version": "3.3.0 (de1f8de2a7)"}
    assert {name: report["facts"][name] for name in expected} == expected


def test_known_rows(report):
    tables, categories = report["tables"], rows(report, "categories")
    assert pick(tables["tiles"][0], "total_bytes", "total_bytes_with_gaps", "always_live_bytes",
                "peak_not_always_live_bytes") == (8281, 32804, 7577, 668)
    assert [tables["steps"][step]["not_always_live_bytes"] for step in (0, 3, 9)] == [
        144, 148, 6032]
    assert [categories[name]["bytes"] for name in ("vertexCode", "controlCode", "variable", "stack")
            ] == [979_192, 772_760, 760_016, 486_176]
    assert sum(row["bytes"] for row in categories.values()) == 3_472_255
    assert sum(row["overlapped_bytes"] for row in categories.values()) == 13_412
    exchange = rows(report, "exchanges")["copy7_switchControlBroadcast7/ExchangePre"]
    assert pick(exchange, "sent_bytes", "received_bytes") == (4, 5884)
    assert len(tables["vertices"]) == 15
    assert sum(row["vertices"] for row in tables["vertices"]) == 2990
    assert rows(report, "options")["autoReport.directory"]["value"] == "./report"


def test_vertex_data_adds_up_three_ways(report):
    categories = rows(report, "categories")
    expected = sum(categories[name]["bytes"]
                   for name in ("vertexInstanceState", "vertexFieldData", "copyDescriptor"))
    for table in ("vertices", "compute_sets"):
        assert sum(row["data_bytes"] for row in report["tables"][table]) == expected


def test_every_step_matches_the_stored_curve(report):
    changes = dict(query(PROFILE, "SELECT step_id, delta_bytes FROM "
                         "memory_not_always_live_by_step_and_ipu WHERE ipu IS NULL"))
    assert [row["not_always_live_bytes"] for row in report["tables"]["steps"]] == [
        sum(changes.get(earlier, 0) for earlier in range(step + 1)) for step in range(111)]


def live_steps(text):
    for part in text.split(", ") if text else ():
        first, _, last = part.partition("-")
        yield from range(int(first), int(last or first) + 1)


def check_identities(tile, variables, categories):
    users = Counter(address for row in variables
                    for address in range(row["offset"], row["offset"] + row["bytes"]))
    regions = sum(pick(tile, "interleaved_bytes", "non_interleaved_bytes", "overflowed_bytes"))
    assert tile["total_bytes"] == regions == len(users)
    assert tile["total_bytes_with_gaps"] == max(row["offset"] + row["bytes"] for row in variables)
    assert tile["always_live_bytes"] == sum(row["bytes"] for row in variables if row["always_live"])
    by_step, sizes, overlapped = Counter(), Counter(), Counter()
    shared = {address for address, count in users.items() if count > 1}
    for row in variables:
        for step in () if row["always_live"] else live_steps(row["live_steps"]):
            by_step[step] += row["bytes"]
        sizes[row["category"]] += row["bytes"]
        overlapped[row["category"]] += sum(0 <= address - row["offset"] < row["bytes"]
                                           for address in shared)
    assert tile["peak_not_always_live_bytes"] == max(by_step.values())
    assert tile["always_live_bytes"] + tile["peak_not_always_live_bytes"] <= tile["total_bytes"]
    assert {row["category"]: pick(row, "bytes", "overlapped_bytes") for row in categories} == {
        name: (size, overlapped[name]) for name, size in sizes.items() if size}
    assert sorted(row["allocation_order"] for row in variables) == list(range(len(variables)))


def test_the_stored_totals_follow_from_the_variables_on_every_tile():
    tables = run_json("ipu", sample("ipu/compiled"), "--view", "memory", "--ipu", 0,
                      "--top-n", 100_000)["tables"]
    variables, categories = defaultdict(list), defaultdict(list)
    for by_tile, table in ((variables, "lowered_variables"), (categories, "tile_categories")):
        for row in tables[table]:
            by_tile[row["tile"]].append(row)
    assert len(tables["tiles"]) == 1472 and len(tables["lowered_variables"]) == 51880 - 1471
    for tile in tables["tiles"]:
        check_identities(tile, variables[tile["tile"]], categories[tile["tile"]])
    assert sum(row["bytes_with_gaps"] for row in tables["regions"]) == 25_621_116 + 8 * 1472


@pytest.mark.parametrize("tile", [0, 5, 1471])
def test_one_tile_peaks_where_the_file_says(tile):
    report = run_json("ipu", sample("ipu/compiled"), "--tile", tile)
    [stored] = query(PROFILE, "SELECT total, total_including_gaps + 8, not_always_live_max_bytes "
                     f"FROM memory_by_tile WHERE tile = {tile}")
    assert (report["facts"]["total_bytes"],
            sum(row["bytes_with_gaps"] for row in report["tables"]["regions"]),
            max(row["not_always_live_bytes"] for row in report["tables"]["steps"])) == stored


def test_source_lines_match_another_cbor_reader(report):
    debug = cbor2.loads(sample("ipu/compiled/debug.cbor").read_bytes())
    contexts = {context["id"]: context for context in debug["contexts"]}
    with_context = [row for row in report["tables"]["programs"] if row["debug_id"]]
    assert len(with_context) == 93
    for row in with_context:
        context = contexts[row["debug_id"]]
        while context.get("parentId") in contexts:
            context = contexts[context["parentId"]]
        file, line = pick(context["location"], "fileName", "lineNumber")
        assert row["source"] == f"{debug['stringTable'][file]}:{line}"


def test_a_step_names_what_it_lacks():
    report = run_json("ipu", sample("ipu/compiled"), "--step", 19)
    assert report["tables"]["step_vertices"] == [{"name": "IOVertex", "vertices": 1, "step": 19}]
    text = run("ipu", sample("ipu/compiled"), "--step", 19).stdout
    assert "profiler.includeCycleEstimates" in text and "firehose_ipu.cpp:219" in text


def test_an_unfinished_debug_file_gives_its_whole_contexts():
    report = run_json("ipu", sample("ipu/unfinished"))
    assert report["facts"]["debug_contexts"] == len(report["tables"]["debug_contexts"]) == 68
    assert {row["name"] for row in report["tables"]["debug_contexts"]} == {None}
    assert len(findings(report, "incomplete_debug_info")) == 1


def test_the_trace_cache(tmp_path):
    report = run_json("ipu", sample("ipu/trace-cache"), "-o", tmp_path)
    assert pick(report["facts"], "cycles", "ipus", "tiles") == (2_540_750, 2, None)
    kinds = rows(report, "cycles_by_kind", "kind")
    assert [kinds[kind]["steps"] for kind in ("compute", "exchange", "host", "sync")] == [
        1986, 130 + 32, 152 + 152 + 76, 1230 + 814 + 32]
    for row in report["tables"]["cycles_by_ipu"]:
        computing = bytearray(2_540_750)
        for start, end in query("ipu/trace-cache/profile.pop_cache",
                                "SELECT cycles_from, cycles_to"
                                " FROM execution_trace_blocks_v3_101111"
                                f" WHERE tag = 'OnTileExecute' AND ipu = {row['ipu']}"):
            computing[start:end] = b"\1" * (end - start)
        assert row["compute"] == computing.count(1)
    assert "matmul/100/matmulGrouped/Conv_1/Convolve" in rows(report, "costliest_steps")

    events = [event for event in json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
              if event["ph"] == "X"]
    assert len(events) == 5194
    ends = {}
    for event in events:
        assert event["ts"] >= ends.get(pick(event, "pid", "tid"), 0)
        ends[pick(event, "pid", "tid")] = event["ts"] + event["dur"]
    assert max(ends.values()) == 2_540_750


@pytest.mark.parametrize("name, cause", [("graph.json", "is a serialized graph"),
                                         ("graph.cbor", "is a Cap'n Proto message"),
                                         ("", "is a serialized graph")])
def test_misnamed_files_are_refused(name, cause):
    assert cause in refusal("ipu", sample("ipu/not-a-profile") / name)


def test_a_serialized_graph_beside_a_profile_is_only_listed(tmp_path):
    for path in (PROFILE, "ipu/not-a-profile/graph.json"):
        shutil.copy(sample(path), tmp_path)
    listed = rows(run_json("ipu", tmp_path, "--view", "summary"), "files")
    assert listed["graph.json"]["status"].startswith("not read")
