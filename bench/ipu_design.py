"""An invented program for IPUs: a stack of layers in a loop, laid out in memory and run.

It knows no file format. ipu_files.py writes it out, and tests take their expected values from it.
"""
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

SYNC_CYCLES = 40
WIDTHS = (8, 9, 10, 9, 8, 7, 8)  # the share of a layer that neighbouring tiles get
REGIONS = ("non_interleaved", "interleaved", "overflowed")
VERTEX_TYPES = ("poplin::ConvPartial1x1Out<half,float>", "popnn::NonLinearity2D<half>")


@dataclass(frozen=True)
class TileKind:
    """Tiles of one kind have the same memory and do the same work."""
    ipu: int
    width: int
    hot: bool


@dataclass
class Program:
    """Its id is also its step: ids are in pre-order."""
    id: int
    type: str
    parent: int | None
    name: str = ""
    layer: int | None = None
    line: int = 0
    children: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Variable:
    name: str
    category: str
    unit_bytes: int
    layer: int | None = None
    live: range | None = None  # None is always
    slot: str = ""  # variables of one slot start at one address
    only_hot: bool = False


@dataclass(frozen=True)
class Block:
    variable: int
    offset: int
    size: int


@dataclass(frozen=True)
class Span:
    step: int
    ipu: int
    type: str
    program: Program
    start: int
    cycles: int


@dataclass
class Design:
    ipus: int = 2
    tiles_per_ipu: int = 32
    layers: int = 4
    repeats: int = 3
    bytes_per_tile: int = 65536
    weight_bytes: int = 1024
    table_bytes: int = 24000  # of an embedding that was left on one tile
    hot_tile: int = 5
    clock_hz: int = 1_000_000_000

    @property
    def tiles(self) -> int:
        return self.ipus * self.tiles_per_ipu

    @property
    def interleaved_start(self) -> int:
        return self.bytes_per_tile // 3 // 1024 * 1024

    def ipu_of(self, layer: int) -> int:
        return layer * self.ipus // self.layers

    @cached_property
    def kinds(self) -> list[TileKind]:
        return [TileKind(tile // self.tiles_per_ipu, WIDTHS[tile % len(WIDTHS)],
                         tile == self.hot_tile) for tile in range(self.tiles)]

    @cached_property
    def programs(self) -> list[Program]:
        programs = [Program(0, "Sequence", None, "main", line=10)]

        def add(parent: int, kind: str, name: str, layer: int | None, line: int) -> int:
            programs[parent].children.append(len(programs))
            programs.append(Program(len(programs), kind, parent, name, layer, line))
            return len(programs) - 1

        for part in ("Begin", "Mid", "End"):
            add(0, "StreamCopy" + part, "", 0, 12)
        body = add(add(0, "Repeat", "", None, 14), "Sequence", "", None, 14)
        for layer in range(self.layers):
            group = add(body, "Sequence", f"layer{layer}", None, 20 + layer)
            crosses = layer and self.ipu_of(layer) != self.ipu_of(layer - 1)
            for kind, name in (("GlobalExchange" if crosses else "DoExchange", "gather"),
                               ("OnTileExecute", "matmul"), ("OnTileExecute", "relu")):
                add(group, kind, f"layer{layer}/{name}", layer, 20 + layer)
        return programs

    @cached_property
    def compute_sets(self) -> list[Program]:
        return [program for program in self.programs if program.type == "OnTileExecute"]

    @cached_property
    def variables(self) -> list[Variable]:
        variables = [Variable("controlCode", "controlCode", 128),
                     Variable("vertexCode", "vertexCode", 384),
                     Variable("stack", "stack", 64),
                     Variable("embedding", "variable", self.table_bytes, only_hot=True)]
        for layer, matmul in enumerate(self.compute_sets[::2]):
            name, step = f"layer{layer}/", matmul.id
            last = min(step + 4, len(self.programs))  # after the next layer's gather
            variables += [
                Variable(name + "weights", "variable", self.weight_bytes, layer),
                Variable(name + "input", "message", 96, layer, range(step - 1, step + 1), "input"),
                Variable(name + "partials", "variable", 256 + 128 * (layer % 3), layer,
                         range(step, step + 1), "partials"),
                Variable(name + "output", "variable", 160, layer, range(step, last),
                         f"output{layer % 2}")]
        return variables

    def size_on(self, variable: Variable, kind: TileKind) -> int:
        if variable.only_hot:
            return variable.unit_bytes if kind.hot else 0
        if variable.layer is None:
            return variable.unit_bytes * WIDTHS[0]
        return variable.unit_bytes * kind.width if self.ipu_of(variable.layer) == kind.ipu else 0

    def lay_out(self, kind: TileKind) -> list[Block]:
        """Always-live variables come first; the others go in interleaved memory, by slot."""
        sizes = [self.size_on(variable, kind) for variable in self.variables]
        blocks, end = [], 16
        for number, variable in enumerate(self.variables):
            if sizes[number] and not variable.live:
                blocks.append(Block(number, end, sizes[number]))
                end += sizes[number]
        end = max(end, self.interleaved_start)
        for slot in sorted({variable.slot for variable in self.variables} - {""}):
            members = [Block(number, end, sizes[number])
                       for number, variable in enumerate(self.variables)
                       if variable.slot == slot and sizes[number]]
            blocks += members
            end += max((block.size for block in members), default=0)
        return blocks

    @cached_property
    def memories(self) -> dict[TileKind, "TileMemory"]:
        return {kind: TileMemory(self, self.lay_out(kind)) for kind in dict.fromkeys(self.kinds)}

    def memory(self, tile: int) -> "TileMemory":
        return self.memories[self.kinds[tile]]

    def not_always_live(self, tiles: range) -> list[int]:
        counts = Counter(self.kinds[tile] for tile in tiles)
        return [sum(self.memories[kind].by_step[step] * count for kind, count in counts.items())
                for step in range(len(self.programs))]

    def work(self, program: Program) -> tuple[str, int | None]:
        """Programs with equal work take equal cycles on each tile."""
        ipu = None if program.layer is None else self.ipu_of(program.layer)
        uneven = program.name == "layer0/relu"
        return "uneven" if uneven else program.name.partition("/")[2] or program.type, ipu

    @cached_property
    def cycles_by_work(self) -> dict[tuple[str, int | None], list[int]]:
        rates = {"matmul": 900, "relu": 100, "uneven": 40, "gather": 60, "StreamCopyBegin": 500,
                 "StreamCopyMid": 200, "StreamCopyEnd": 20}
        works = dict.fromkeys(self.work(program) for program in self.programs
                              if program.layer is not None)
        return {(name, ipu): [0 if kind.ipu != ipu else
                              9000 if name == "uneven" and kind.hot else rates[name] * kind.width
                              for kind in self.kinds] for name, ipu in works}

    def tile_cycles(self, program: Program) -> list[int]:
        return self.cycles_by_work[self.work(program)]

    def spans(self) -> Iterator[Span]:
        """One IPU works at a time while the others wait, and a sync precedes each exchange."""
        longest = {work: max(cycles) for work, cycles in self.cycles_by_work.items()}
        leaves = [program for program in self.programs if program.layer is not None]
        step = start = 0
        for program in leaves[:3] + leaves[3:] * self.repeats:
            parts = [("Sync", SYNC_CYCLES)] if program.type.endswith("Exchange") else []
            for kind, cycles in parts + [(program.type, longest[self.work(program)])]:
                yield Span(step, self.work(program)[1] or 0, kind, program, start, cycles)
                step, start = step + 1, start + cycles


class TileMemory:
    def __init__(self, design: Design, blocks: list[Block]) -> None:
        self.blocks = blocks
        self.with_gaps = max(block.offset + block.size for block in blocks)
        self.always_live = 0
        self.by_step = [0] * len(design.programs)
        for block in blocks:
            live = design.variables[block.variable].live
            self.always_live += 0 if live else block.size
            for step in live or ():
                self.by_step[step] += block.size
        self.regions: Counter[str] = Counter()
        self.categories: Counter[tuple[str, str, bool]] = Counter()  # name, region, overlapped
        self.count_addresses(design)
        self.total = sum(self.regions.values())

    def count_addresses(self, design: Design) -> None:
        limits = [design.interleaved_start, design.bytes_per_tile]
        changes: dict[int, Counter[str]] = {limit: Counter() for limit in limits}
        for block in self.blocks:
            category = design.variables[block.variable].category
            changes.setdefault(block.offset, Counter())[category] += 1
            changes.setdefault(block.offset + block.size, Counter())[category] -= 1
        users: Counter[str] = Counter()
        addresses = sorted(changes)
        for address, end in zip(addresses, addresses[1:]):
            users.update(changes[address])
            region = REGIONS[sum(address >= limit for limit in limits)]
            self.regions[region] += end - address if users.total() else 0
            for category, count in users.items():
                self.categories[category, region, users.total() > 1] += count * (end - address)
