"""Cut, corrupt and misnamed files."""
import json
import random
import subprocess

import cbor2
import pytest
from ipu.generated import Design, files, report_in
from support import PROGRAM, refusal, run_json

DESIGN = Design(tiles_per_ipu=4, layers=2)
GRAPH = files.legacy_graph(DESIGN)
TILES = files.archive({f"t_{tile}.elf": files.tile_elf(50) for tile in range(3)})
DEBUG_START = b"\xa2\x68contexts\x9f"


def graph_with(**members):
    return json.dumps({**GRAPH, **members}).encode()


@pytest.mark.parametrize("name, content, cause", [
    ("profile.pop", b"", "it is empty"),
    ("profile.pop", b"<html>404</html>", "no Graphcore report"),
    ("profile.pop", b"version https://git-lfs", "Git LFS pointer"),
    ("profile.pop", b"SQLite format 3\0\x10", "cut short"),
    ("graph.json", b'{"nodes": []}', "lacks the keys"),
    ("graph.json", graph_with()[:-40], "graph.json:1: it is cut short"),
    ("graph.json", b'{\n"target": {},\n"graph": nul}', "graph.json:3: it is corrupt"),
    ("graph.json", b'{"graph": ' + b"[" * 100000, "nests deeper"),
    ("graph.json", graph_with(target={"numTiles": 2**40}), "1099511627776 tiles"),
    ("graph.json", graph_with(target={"numTiles": 9}), "has 8 numbers for 9 tiles"),
    ("graph.json", graph_with(memory={"byTile": {"total": [-1] * 8}}), "no list of whole numbers"),
    ("graph.json", graph_with(programs=[{"children": [1]}]), "child that is not there"),
    ("graph.cbor", cbor2.dumps(GRAPH)[:-9], "cut short"),
    ("debug.cbor", DEBUG_START + b"\xa1\x7b" + b"\xff" * 8, "impossible length"),
    ("debug.cbor", DEBUG_START + b"\xa1\x7a\x7f\xff\xff\xff", "impossible length"),
    ("debug.cbor", DEBUG_START + b"\xbb" + b"\xff" * 8, "impossible length"),
    ("debug.cbor", DEBUG_START + b"\xa1\x62id\x1c", "not CBOR"),
    ("debug.cbor", DEBUG_START + bytes(99), "no valid id"),
    ("archive.a", TILES[:-20], "cut short"),
    ("archive.a", TILES + b"t_3.elf/", "cut short"),
    ("archive.a", TILES.replace(b"t_1", b"t_7"), "t_1.elf is not there"),
    ("archive.a", TILES.replace(b"ELF", b"ELK"), "no ELF file"),
    ("archive.a", files.archive({"main.o": files.tile_elf(2)}), "holds no tile's file"),
    ("app.json", b'{"batch": 1,}', "app.json:1: it is corrupt"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_bad_file_gets_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    message = refusal("ipu", tmp_path)
    assert name in message and cause in message


@pytest.mark.parametrize("script, cause", [
    ("DROP TABLE version_info; DROP TABLE target_info", "no table version_info"),
    ("DELETE FROM target_info", "target_info is missing or empty"),
    ("DROP TABLE memory_by_tile; UPDATE target_info SET num_tiles = 1 << 40", "tiles, where 1 to"),
    ("UPDATE target_info SET tiles_per_ipu = 0", "0 to an IPU"),
    ("DELETE FROM memory_by_tile WHERE tile = 3", "63 rows for 64 tiles"),
    ("UPDATE memory_by_tile SET total = -1", "total of table memory_by_tile is negative"),
    ("UPDATE memory_by_category SET interleaved_overlapped = x'8001'", "one number for each tile"),
    ("UPDATE memory_by_compute_set SET padding_bytes = x'7f7f7f7f7f7ffe80'", "for each tile"),
    ("UPDATE programs SET children = x'ff'", "a program that is not there"),
    ("DELETE FROM eq_classes WHERE id = 2", "a class that is not there"),
    ("UPDATE steps_by_ipu SET ipu = 2", "an IPU that the target does not have"),
    ("UPDATE steps_by_ipu SET active_cycles_to_max = 0", "before the step's start"),
    ("UPDATE cycles_by_tile SET cycles_by_tile_rle = x'8480'", "cycles_by_tile does not hold"),
])
def test_a_profile_that_contradicts_itself(tmp_path, script, cause):
    message = refusal("ipu", report_in(tmp_path, script), "--view", "all")
    assert "profile.pop" in message and cause in message


def test_a_cut_or_overwritten_profile(tmp_path):
    path = report_in(tmp_path) / "profile.pop"
    whole = path.read_bytes()
    for length in (len(whole) - 1, len(whole) // 2, 200):
        path.write_bytes(whole[:length])
        assert f"cut short: it has {length:,} of its {len(whole):,}" in refusal("ipu", tmp_path)
    path.write_bytes(whole[:-20480] + bytes(2048) + whole[-18432:])
    assert "it is corrupt" in refusal("ipu", tmp_path)


def test_a_debug_file_may_end_anywhere(tmp_path):
    contexts = [cbor2.dumps({"id": number, "name": 0, "shape": [300]}) for number in (1, 2)]
    whole = DEBUG_START + b"".join(contexts) + b"\xff\x6bstringTable\x81\x61x"
    for length in range(len(DEBUG_START), len(whole) + 1):
        (tmp_path / "debug.cbor").write_bytes(whole[:length])
        report = run_json("ipu", tmp_path)
        assert report["facts"]["debug_contexts"] == min(
            2, (length - len(DEBUG_START)) // len(contexts[0]))
        assert len(report["findings"]) == (length < len(whole))


def test_circles_end(tmp_path):
    report_in(tmp_path, "UPDATE programs SET children = x'80' WHERE id = 21")
    (tmp_path / "debug.cbor").write_bytes(cbor2.dumps({"contexts": [
        {"id": 1, "parentId": 2, "sourcefile": "a.py", "sourceline": 3},
        {"id": 2, "parentId": 1}]}))
    tables = run_json("ipu", tmp_path, "--step", 0)["tables"]
    assert len(tables["programs"]) == 23 and tables["programs"][0]["source"] == "a.py:3"
    assert [row["id"] for row in tables["step_sources"]] == [1, 2]


@pytest.mark.parametrize("name", ["profile.pop", "debug.cbor", "graph.cbor", "archive.a"])
def test_changed_bytes_give_a_report_or_a_message(tmp_path, name):
    originals = files.write_report(DESIGN, tmp_path / "originals")
    (originals / "graph.cbor").write_bytes(cbor2.dumps(GRAPH))
    (originals / "archive.a").write_bytes(TILES)
    chance = random.Random(name)
    for _ in range(30):
        content = bytearray((originals / name).read_bytes())
        for _ in range(3):
            content[chance.randrange(len(content))] = chance.randrange(256)
        (tmp_path / name).write_bytes(content)
        done = subprocess.run([PROGRAM, "ipu", tmp_path / name, "--view", "all"],
                              capture_output=True, timeout=60)
        assert done.returncode == 0 or (done.returncode == 2 and name.encode() in done.stderr), done


def test_no_report(tmp_path):
    assert "POPLAR_ENGINE_OPTIONS" in refusal("ipu", tmp_path)
    assert "No such file" in refusal("ipu", tmp_path / "absent")
