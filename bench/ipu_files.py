"""Writes a Design in Graphcore's formats, with the tables and keys that flowgauge reads.

    python3 bench/ipu_files.py docs/examples/ipu
"""
import itertools
import json
import sqlite3
import struct
import sys
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import cbor2

from ipu_design import REGIONS, VERTEX_TYPES, Design, Program

CATEGORIES = ("variable", "message", "stack", "controlCode", "vertexCode")
TYPES = {"Sequence": 1, "OnTileExecute": 2, "Repeat": 3, "DoExchange": 11, "GlobalExchange": 12,
         "StreamCopyBegin": 17, "StreamCopyMid": 18, "StreamCopyEnd": 19}
VERTEX_DATA = "copy_ptr_bytes, descriptor_bytes, edge_ptr_bytes, padding_bytes, vertex_data_bytes"
VERTEX_BYTES, CODE_BYTES = 24, 1536

Row = Sequence[object]


def varint(number: int) -> bytes:
    groups = [number & 127 | 128]
    while number := number >> 7:
        groups.append(number & 127)
    return bytes(reversed(groups))


def plain(numbers: Iterable[int]) -> bytes:
    return b"".join(map(varint, numbers))


def run_length(numbers: Iterable[int]) -> bytes:
    runs = [(value, len(list(copies))) for value, copies in itertools.groupby(numbers)]
    encoded = b""
    for single, group in itertools.groupby(runs, lambda run: run[1] == 1):
        part = list(group)
        encoded += (varint(2 * len(part) + 1) + plain(value for value, _ in part) if single
                    else b"".join(plain((2 * count, value)) for value, count in part))
    return encoded


def variable_context(design: Design, variable: int) -> int:
    return 2 * len(design.programs) + 1 + variable


class ProfileWriter:
    def __init__(self, design: Design, database: sqlite3.Connection) -> None:
        self.design, self.database = design, database
        self.works = list(design.cycles_by_work)
        self.active = {work: run_length(int(count > 0) for count in cycles)
                       for work, cycles in design.cycles_by_work.items()}

    def table(self, name: str, columns: str, rows: Iterable[Row] = ()) -> None:
        """A first column that ends in * is the primary key."""
        self.database.execute(f"CREATE TABLE {name} ("
                              f"{columns.replace('*', ' INTEGER PRIMARY KEY')})")
        marks = ", ".join("?" * len(columns.split(",")))
        self.database.executemany(f"INSERT INTO {name} VALUES ({marks})", rows)

    def cycle_lists(self) -> Sequence[Row]:
        """The first is all zeros; then one for each kind of work, on its IPU."""
        size = self.design.tiles_per_ipu
        return [(0, run_length([0] * size))] + [
            (number, run_length(cycles[(ipu or 0) * size:][:size]))
            for number, ((_, ipu), cycles) in enumerate(self.design.cycles_by_work.items(), 1)]

    def cycle_ids(self, program: Program) -> bytes:
        work = self.design.work(program)
        return plain(self.works.index(work) + 1 if ipu == work[1] else 0
                     for ipu in range(self.design.ipus))

    def identity(self) -> None:
        design = self.design
        self.table("version_info", "major, minor, point, file_type", [(3, 8, 0, "graph_profile")])
        self.table("poplar_version", "string", [("3.3.0 (generated example)",)])
        self.table("target_info", "num_tiles, tiles_per_ipu, tiles_per_replica, num_ipus, "
                   "num_replicas, bytes_per_tile, clock_frequency, architecture, type_",
                   [(design.tiles, design.tiles_per_ipu, design.tiles, design.ipus, 1,
                     design.bytes_per_tile, design.clock_hz, "ipu2", "IPU_MODEL")])
        self.table("graph_info", "num_compute_sets, num_vertices, num_edges, num_vars",
                   [tuple(graph_size(design).values())])
        self.table("compilation_parameters", "name, value, is_default",
                   [("debug.allowOutOfMemory", "true", 0), ("debug.verify", "false", 1),
                    ("profiler.includeCycleEstimates", "true", 0)])

    def graph(self) -> None:
        design, sets = self.design, self.design.compute_sets
        zeros = run_length([0] * design.tiles)
        data = {work: run_length(VERTEX_BYTES * (count > 0) for count in cycles)
                for work, cycles in design.cycles_by_work.items()}
        layers = [sum(design.ipu_of(layer) == ipu for layer in range(design.layers))
                  for ipu in range(design.ipus)]
        self.table("vertex_types", "id*, name, size, source",
                   [(number, name, VERTEX_BYTES, "asm")
                    for number, name in enumerate(VERTEX_TYPES)])
        self.table("memory_by_vertex_type", f"vertex_type*, code_bytes, {VERTEX_DATA}",
                   [(number, plain([CODE_BYTES] * design.tiles), *[plain([0] * design.tiles)] * 4,
                     plain(VERTEX_BYTES * layers[kind.ipu] for kind in design.kinds))
                    for number in range(len(VERTEX_TYPES))])
        self.table("compute_sets", "compute_set*, name, debug_id, vertex_types, vertex_counts, "
                   "cycles_by_tile_ids",
                   [(number, program.name, program.id + 1, plain([number % 2]),
                     plain([design.tiles_per_ipu]), self.cycle_ids(program))
                    for number, program in enumerate(sets)])
        self.table("vertex_instances", "compute_set, vertex_type, instances_by_tile",
                   [(number, number % 2, self.active[design.work(program)])
                    for number, program in enumerate(sets)])
        self.table("memory_by_compute_set", f"compute_set*, {VERTEX_DATA}",
                   [(number, *[zeros] * 4, data[design.work(program)])
                    for number, program in enumerate(sets)])
        self.table("compilation_cycles_by_tile", "id*, cycles_by_tile_rle", self.cycle_lists())

    def programs(self) -> None:
        design, programs = self.design, self.design.programs
        moved = {work: run_length(cycles) for work, cycles in design.cycles_by_work.items()}
        self.table("program_types", "id*, name", [(number, name) for name, number in TYPES.items()])
        self.table("programs", "compilation_step_id, id, variant, variant_index, children, name, "
                   "debug_id",
                   [(None, program.id, TYPES[program.type], program.id, plain(program.children),
                     None if program.type == "OnTileExecute" else program.name or None,
                     program.id + 1) for program in programs])
        self.table("control_programs", "compilation_step_id, id, program", [(None, 0, 0)])
        self.table("depth_first_steps", "id*, program_id, parent_step_id",
                   [(program.id, program.id, program.parent) for program in programs])
        self.table("program_type_on_tile_execute", "id*, compute_set",
                   [(program.id, number) for number, program in enumerate(design.compute_sets)])
        self.table("program_type_repeat", "id*, repeat_count", [(4, design.repeats)])
        self.table("host_exchange_from_host", "stream_copy_mid_id, stream", [(2, "tokens")])
        for kind, table, cycles in (("DoExchange", "do_exchange", "cycles"),
                                    ("GlobalExchange", "global_exchange", "estimated_cycles"),
                                    ("StreamCopyMid", "stream_copy_mid", "estimated_cycles")):
            self.table("program_type_" + table, "id*, bytes_sent_by_tile_rle, "
                       f"bytes_received_by_tile_rle, {cycles}_by_tile_ids",
                       [(program.id, *[moved[design.work(program)]] * 2, self.cycle_ids(program))
                        for program in programs if program.type == kind])

    def memory(self) -> None:
        design = self.design
        tiles = [design.memory(tile) for tile in range(design.tiles)]
        peaks = {id(memory): max(memory.by_step) for memory in design.memories.values()}
        self.table("memory_by_tile", f"tile*, {', '.join(REGIONS)}, total, total_including_gaps, "
                   "always_live_bytes, not_always_live_max_bytes",
                   [(tile, *[memory.regions[region] for region in REGIONS], memory.total,
                     memory.with_gaps, memory.always_live, peaks[id(memory)])
                    for tile, memory in enumerate(tiles)])
        parts = list(itertools.product(REGIONS, (False, True)))
        self.table("memory_by_category", "category_id, " + ", ".join(
            f"{region}_{'' if shared else 'non_'}overlapped" for region, shared in parts),
            [(name, *[plain(memory.categories[name, region, shared] for memory in tiles)
                      for region, shared in parts]) for name in CATEGORIES])
        curve = [0] + design.not_always_live(range(design.tiles))
        self.table("memory_not_always_live_by_step_and_ipu", "ipu, step_id, delta_bytes",
                   [(None, step, after - before)
                    for step, (before, after) in enumerate(itertools.pairwise(curve))
                    if after != before])

    def variables(self) -> None:
        """Each variable has a liveness class of its own, with its id plus 1."""
        design, variables = self.design, list(enumerate(self.design.variables))
        names = [(number, variable.name) for number, variable in variables]
        self.table("unlowered_vars", "id*, name", names)
        self.table("vars_string_table", "id*, string", names)
        self.table("var_categories", "id*, name", enumerate(CATEGORIES))
        self.table("debug_ids", "variable_id, ids",
                   [(number, plain([variable_context(design, number)])) for number, _ in variables])
        self.table("eq_classes", "id*, is_always_live",
                   [(number + 1, not variable.live) for number, variable in variables])
        self.table("eq_class_step", "eq_class_id, step_id_from, step_id_to",
                   [(number + 1, variable.live.start, variable.live.stop)
                    for number, variable in variables if variable.live])

    def blocks(self) -> None:
        """SQLite copies each kind's blocks to its tiles, which is much faster than Python."""
        design, kinds = self.design, {kind: n for n, kind in enumerate(self.design.memories)}
        self.table("temp.tiles", "tile*, kind", enumerate(kinds[kind] for kind in design.kinds))
        self.table("temp.blocks", "kind, variable, offset, size, category",
                   [(kinds[kind], block.variable, block.offset, block.size,
                     CATEGORIES.index(design.variables[block.variable].category))
                    for kind, memory in design.memories.items() for block in memory.blocks])
        self.table("vars_info", "var_id*, tile, name_base_id, name_suffix, size_bytes, alignment, "
                   "offset, category, equivalence_class, unlowered_var_id, bitset")
        self.table("var_bytes_by_eq_class", "unlowered_var_id, eq_class_id, bytes, tile")
        self.database.executescript(f"""
            CREATE INDEX temp.by_kind ON blocks (kind, variable);
            INSERT INTO vars_info SELECT tile * {len(design.variables)} + variable, tile, variable,
                '#' || tile, size, 8, offset, category, variable + 1, variable, 1
                FROM tiles CROSS JOIN blocks USING (kind);
            INSERT INTO var_bytes_by_eq_class SELECT variable, variable + 1, sum(size * count), NULL
                FROM (SELECT kind, count(*) AS count FROM tiles GROUP BY kind)
                JOIN blocks USING (kind) GROUP BY variable;
            INSERT INTO var_bytes_by_eq_class SELECT variable, variable + 1, size, tile
                FROM tiles CROSS JOIN blocks USING (kind);""")

    def execution(self) -> None:
        design, spans = self.design, list(self.design.spans())
        balances = {work: sum(cycles) / design.tiles_per_ipu / max(cycles)
                    for work, cycles in design.cycles_by_work.items()}
        self.table("cycles_by_tile", "id*, cycles_by_tile_rle", self.cycle_lists())
        self.table("compute_set_cycles_by_tile", "compute_set_id*, cycles_by_tile_ids",
                   enumerate(map(self.cycle_ids, design.compute_sets)))
        self.table("runs", "id*, name, num_steps, elapsed_microseconds",
                   [(0, "inference", len(spans), None)])
        self.table("steps", "id*, type, program, sync_type",
                   [(span.step, span.type, *((None, "Internal") if span.type == "Sync"
                                             else (span.program.id, None))) for span in spans])
        self.table("steps_by_ipu", "step_id, ipu, cycles_base, active_cycles_from_min, "
                   "active_cycles_to_max, active_tiles, tile_balance, tile_cycles_id",
                   [(span.step, span.ipu, span.start // 2, span.start - span.start // 2,
                     span.start - span.start // 2 + span.cycles, design.tiles_per_ipu,
                     *((1.0, None) if span.type == "Sync" else
                       (balances[work], self.works.index(work) + 1)))
                    for span in spans for work in [design.work(span.program)]])


def graph_size(design: Design) -> dict[str, int]:
    vertices = len(design.compute_sets) * design.tiles_per_ipu
    return {"numComputeSets": len(design.compute_sets), "numVertices": vertices,
            "numEdges": 2 * vertices,
            "numVars": sum(len(design.memory(tile).blocks) for tile in range(design.tiles))}


def write_profile(design: Design, path: Path) -> None:
    path.unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as database:
        page = 512 if design.tiles * design.layers < 1000 else 4096  # keeps the example small
        database.executescript(f"PRAGMA page_size = {page}; PRAGMA journal_mode = OFF; "
                               "PRAGMA synchronous = OFF;")
        writer = ProfileWriter(design, database)
        for part in (writer.identity, writer.graph, writer.programs, writer.memory,
                     writer.variables, writer.blocks, writer.execution):
            part()
        database.commit()


def write_debug(design: Design, path: Path, unused_contexts: int = 0) -> None:
    """A program's context lies in a library, and its parent's in model.py. Parents come last."""
    strings = {"": 0}

    def context(number: int, name: str, file: str, line: int, **more: object) -> bytes:
        name_at, file_at, function_at = (strings.setdefault(text, len(strings))
                                         for text in (name, file, "build"))
        return bytes(cbor2.dumps({"id": number, "name": name_at, **more, "location": {
            "fileName": file_at, "functionName": function_at, "lineNumber": line}}))

    count = len(design.programs)
    with path.open("wb") as out:
        out.write(b"\xa2\x68contexts\x9f")
        for program in design.programs:
            out.write(context(program.id + 1, program.name, "poplibs/Operation.cpp", 100,
                              layer="poplar", category="program", parentId=count + program.id + 1))
        for program in design.programs:
            out.write(context(count + program.id + 1, program.name, "model.py", program.line,
                              layer="popartbuilder", category="api"))
        for number, variable in enumerate(design.variables):
            if variable.category == "variable":
                out.write(context(variable_context(design, number), variable.name, "model.py",
                                  8 if variable.layer is None else 20 + variable.layer,
                                  layer="poplar", category="var", type="half"))
        first = variable_context(design, len(design.variables))
        for number in range(first, first + unused_contexts):
            out.write(context(number, f"temporary{number}", "model.py", 1, layer="poplar",
                              category="var", shape=[3, 3], type="half"))
        out.write(b"\xff\x6bstringTable" + cbor2.dumps(list(strings)))


def write_report(design: Design, folder: Path, unused_contexts: int = 0) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    write_profile(design, folder / "profile.pop")
    write_debug(design, folder / "debug.cbor", unused_contexts)
    return folder


def legacy_graph(design: Design) -> dict[str, Any]:
    tiles = [design.memory(tile) for tile in range(design.tiles)]
    curve = design.not_always_live(range(design.tiles))
    regions = dict(zip(REGIONS, ("nonInterleaved", "interleaved", "overflowed")))

    def live_tree(step: int) -> dict[str, Any]:
        return {"bytes": curve[step],
                "children": [live_tree(child) for child in design.programs[step].children]}

    return {
        "computeSets": {"names": [program.name for program in design.compute_sets]},
        "exchanges": {"codeBytesByTile": [[48] * design.tiles]},
        "graph": graph_size(design),
        "memory": {
            "byTile": {"total": [memory.total for memory in tiles],
                       "totalIncludingGaps": [memory.with_gaps for memory in tiles]},
            "byCategory": {name: {key: {
                part: [memory.categories[name, region, shared] for memory in tiles]
                for part, shared in (("nonOverlapped", False), ("overlapped", True))}
                for region, key in regions.items()} for name in CATEGORIES},
            "byVertexType": {key: [[size] * design.tiles for _ in VERTEX_TYPES] for key, size in (
                ("codeBytes", CODE_BYTES), ("vertexDataBytes", VERTEX_BYTES), ("edgePtrBytes", 8))},
            "liveness": {
                "alwaysLive": {"bytesByTile": [memory.always_live for memory in tiles]},
                "notAlwaysLive": {"maxBytesByTile": [max(memory.by_step) for memory in tiles],
                                  "byProgram": [live_tree(0)]}}},
        "programs": [{"type": program.type, "name": program.name, "children": program.children}
                     for program in design.programs],
        "target": {"type": "IPU_MODEL", "numTiles": design.tiles, "numIPUs": design.ipus,
                   "tilesPerIPU": design.tiles_per_ipu, "bytesPerTile": design.bytes_per_tile,
                   "clockFrequency": float(design.clock_hz)},
        "vertexTypes": {"names": VERTEX_TYPES},
    }


def legacy_execution(design: Design) -> dict[str, Any]:
    sets = {program.id: number for number, program in enumerate(design.compute_sets)}
    steps = [{"type": span.type, "cycles": span.cycles,
              **({"name": span.program.name, "computeSet": sets[span.program.id]}
                 if span.type == "OnTileExecute" else {})} for span in design.spans()]
    return {"computeSetCyclesByTile": list(map(design.tile_cycles, design.compute_sets)),
            "profilerMode": "COMPUTE_SETS",
            "simulation": {"cycles": sum(span.cycles for span in design.spans()), "steps": steps}}


def tile_elf(text_bytes: int) -> bytes:
    names = b"\0.text\0.shstrtab\0\0\0\0"
    header = struct.pack("<4s5B7x2H5I6H", b"\x7fELF", 1, 1, 1, 255, 0, 2, 248, 1, 0x4c010, 0,
                         52, 2, 52, 0, 0, 40, 3, 2)
    sections = [(0,) * 10, (1, 1, 7, 0x4c010, 172 + len(names), text_bytes, 0, 0, 4, 0),
                (7, 3, 0, 0, 172, len(names), 0, 0, 1, 0)]
    return (header + b"".join(struct.pack("<10I", *section) for section in sections) + names
            + bytes(text_bytes))


def archive(members: dict[str, bytes]) -> bytes:
    return b"!<arch>\n" + b"".join(
        f"{name + '/':<16}{0:<12}{0:<6}{0:<6}{644:<8}{len(content):<10}`\n".encode()
        + content + b"\n" * (len(content) % 2) for name, content in members.items())


def write_examples(folder: Path) -> None:
    """A program that does not fit, and the same with a smaller embedding."""
    for name, design in (("report", Design(table_bytes=44000)), ("smaller", Design())):
        write_report(design, folder / name)
        (folder / name / "app.json").write_text(json.dumps(
            {"model": "generated example", "embedding_bytes": design.table_bytes}) + "\n")


if __name__ == "__main__":
    write_examples(Path(sys.argv[1]))
