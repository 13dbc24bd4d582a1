"""Random networks for tests/designs/wired_network.sv, and a model that counts their words."""
import csv
import json
import re
import subprocess
from dataclasses import astuple, dataclass, field

from simulation import DESIGNS
from support import PROGRAM

FIFOS = UNITS = NONE = 8
NEVER = 2**31 - 1
HOLDS, WITHDRAWS, OFFERS_ANOTHER = range(3)
SOUND, HANGS, GOES_MUTE, DOUBLES, REPEATS_ONE, FINISHES, IGNORES_READY = range(7)
GAUGE_NAMES = {1: "a b", 2: "x,y", 3: "größe", 4: "-n<&>'"}
UNIT_NAMES = ["scale", "two words", 'say "hi"', "a,b", "日本", "$(x)", "=1+1", "u[7]"]


@dataclass
class Unit:
    """The fields of unit_t, in its order."""
    in_a: int = NONE
    in_b: int = NONE
    out_a: int = NONE
    out_b: int = NONE
    arbitrates: int = 0  # it reads either input; otherwise both at once
    deals: int = 0  # it writes its outputs in turn; otherwise both at once
    retry: int = HOLDS  # what it does with an offer that is refused
    takes: int = 1  # after so many reads
    gives: int = 1  # it has so many words to write
    interval: int = 1
    latency: int = 1
    burst: int = 1  # after so many reads
    pause: int = 0  # it rests for so many cycles
    looks_ahead: int = 0  # it reads only while its input holds so many words
    writes_per_flush: int = 0  # of its last output, which is flushed
    reads_per_flush: int = NEVER  # once its reader has taken so many
    is_constant: int = 0  # all its words are 0
    fault: int = SOUND
    fault_at: int = 0  # in reads if it hangs or finishes, and otherwise in writes

    @property
    def outputs(self):
        return [fifo for fifo in (self.out_a, self.out_b) if fifo != NONE]

    @property
    def inputs(self):
        return [fifo for fifo in (self.in_a, self.in_b) if fifo != NONE]


@dataclass
class Network:
    units: list  # each after those that feed it
    words: int
    frames: int = 4
    source: dict = field(default_factory=dict)  # keys of [stream]
    sink: dict = field(default_factory=dict)
    is_probed: bool = False
    depths: list = None
    reset_delay: int = 0
    stretches_reset: int = 0
    has_null_byte: int = 0
    is_logged: bool = False

    def count(self, frames=None):
        """Each unit's reads and writes, and the words that come out, with no FIFO ever full."""
        words, reads, writes, packets = {0: self.words * (frames or self.frames)}, [], [], {}
        for unit in self.units:
            there = (sum if unit.arbitrates else min)(words[fifo] for fifo in unit.inputs)
            if unit.in_a in packets:
                whole, rest = divmod(there, packets[unit.in_a])
                there = whole * unit.reads_per_flush + min(rest, unit.reads_per_flush)
            reads.append(max(0, there - max(0, unit.looks_ahead - 1)))
            if unit.fault == HANGS:
                reads[-1] = min(reads[-1], unit.fault_at)
            made = reads[-1] // unit.takes * unit.gives
            later = max(0, made - unit.fault_at)
            made += {GOES_MUTE: -later, DOUBLES: later, REPEATS_ONE: later > 0}.get(unit.fault, 0)
            writes.append(made)
            for turn, fifo in enumerate(unit.outputs):
                words[fifo] = (made + 1 - turn) // 2 if unit.deals else made
            if unit.writes_per_flush:
                packets[unit.outputs[-1]] = unit.writes_per_flush
        return reads, writes, words[FIFOS - 1]

    def words_out(self, frames=None):
        return self.count(frames)[2]

    def give_count(self):
        """Sets the output's `words`, if each frame gives as many."""
        each = self.words_out(1)
        if each and all(self.words_out(n) == n * each for n in (self.frames, 2 * self.frames)):
            self.sink["words"] = each
        return "words" in self.sink

    def fifo_name(self, fifo):
        return (f"fifo[{fifo}].own.queue" if self.is_probed
                else GAUGE_NAMES.get(fifo, f"fifo[{fifo}].sized.queue"))

    def save(self, folder):
        rows = [astuple(unit) for unit in self.units]
        rows += [astuple(Unit(takes=0))] * (UNITS - len(rows))
        rows.append((self.reset_delay, self.stretches_reset, self.has_null_byte,
                     *reversed(self.depths or [0] * FIFOS)))
        (folder / "network.hex").write_text(
            "".join("".join(f"{value:08x}" for value in row) + "\n" for row in rows))
        named = list(zip(UNIT_NAMES, self.units))
        writers = {fifo: name for name, unit in named for fifo in unit.outputs}
        readers = {fifo: name for name, unit in named for fifo in unit.inputs}
        write_csv(folder / "graph.csv", ["fifo", "from", "to"],
                  [(self.fifo_name(f), writers.get(f), readers.get(f)) for f in range(FIFOS)])
        write_csv(folder / "depths.csv", ["fifo", "depth"],
                  [(self.fifo_name(f), depth) for f, depth in enumerate(self.depths or [])])
        sections = {
            "design": dict(top="wired_network", sources=f'"{DESIGNS / "wired_network.sv"}"',
                           graph="graph.csv", parameters=f"PROBED={int(self.is_probed)}"),
            "run": dict(words=self.words, frames=self.frames, idle_cycles=150),
            "log": dict.fromkeys(["debug_fifo", "fifo_log_verbose"], str(self.is_logged).lower()),
            "stream s": self.source, "stream m": self.sink,
            **({"fifo wired_fifo": {}} if self.is_probed else {})}
        (folder / "network.ini").write_text("".join(
            f"[{name}]\n" + "".join(f"{key} = {value}\n" for key, value in keys.items())
            for name, keys in sections.items()))

    def run(self, folder, command, *options):
        self.save(folder)
        if self.depths and not self.is_probed:
            options += ("--depths", folder / "depths.csv")
        return Outcome(subprocess.run(
            [PROGRAM, command, folder / "network.ini", "--format", "json", *options],
            capture_output=True, encoding="utf-8", timeout=600, cwd=folder))


def write_csv(path, header, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])


class Outcome:
    def __init__(self, done):
        assert done.returncode in (0, 1), done.stderr
        self.failed = done.returncode == 1
        self.report = json.loads(done.stdout)
        self.headline = self.report["facts"]["headline"]
        self.verified = self.report["facts"].get("verified")
        self.kinds = {finding["kind"] for finding in self.report["findings"]}
        # Of the design's first run; `minimize` shows none.
        line = re.search(r"counters: (.*)", done.stderr)
        self.counters = line and {name: int(value)
                                  for name, value in re.findall(r"(\w+)=(\d+)", line[1])}

    def __repr__(self):
        return f"{self.headline} {self.kinds} {self.counters}"


def stage(dice, fifo):
    takes, gives = dice.choice([(1, 1)] * 4 + [(1, 2), (2, 1), (4, 4), (2, 2)])
    return [Unit(fifo, out_a=fifo + 1, takes=takes, gives=gives)]


def bypass(dice, fifo):
    block = dice.choice([1, 2, 4])
    return [Unit(fifo, out_a=fifo + 1, out_b=fifo + 2),
            Unit(fifo + 1, out_a=fifo + 3, takes=block, gives=block),
            Unit(fifo + 3, fifo + 2, fifo + 4)]


def arbiter(dice, fifo):
    return [Unit(fifo, out_a=fifo + 1, out_b=fifo + 2, deals=dice.randrange(2)),
            Unit(fifo + 1, out_a=fifo + 3), Unit(fifo + 3, fifo + 2, fifo + 4, arbitrates=1)]


def monitor(dice, fifo):
    """A unit at the side that reads, and writes nothing."""
    return [Unit(fifo, out_a=fifo + 2, out_b=fifo + 1), Unit(fifo + 1, gives=0)]


def look_ahead(dice, fifo):
    return [Unit(fifo, out_a=fifo + 1, looks_ahead=dice.randint(2, 4))]


def flush(dice, fifo):
    """The reader takes the start of each packet, and the rest is flushed."""
    return [Unit(fifo, out_a=fifo + 1, writes_per_flush=4),
            Unit(fifo + 1, out_a=fifo + 2, reads_per_flush=dice.randint(1, 3))]


def history(dice, fifo):
    """The last few words are kept at the side, and flushed unread."""
    return [Unit(fifo, out_a=fifo + 2, out_b=fifo + 1, writes_per_flush=dice.randint(3, 7)),
            Unit(fifo + 1, gives=0, reads_per_flush=0)]


PLAIN_PARTS = [stage, stage, stage, bypass, bypass, arbiter]
ALL_PARTS = PLAIN_PARTS + [monitor, look_ahead, flush, history]


def wire(dice, parts):
    units, fifo = [], 0
    while fifo < FIFOS - 1:
        part = dice.choice(parts)(dice, fifo)
        end = max(output for unit in part for output in unit.outputs)
        if end < FIFOS and not any(end in unit.inputs for unit in part):
            units, fifo = units + part, end
    for unit in units:
        unit.interval, unit.latency = dice.choice([1, 1, 2, 3, 4]), dice.choice([1, 1, 2, 5, 9])
        if dice.random() < 0.3:
            unit.burst, unit.pause = dice.choice([4, 8, 16]), dice.randint(2, 20)
    return units


def sound_network(dice):
    """With every odd but legal thing that the design can do."""
    network = Network(
        wire(dice, ALL_PARTS), words=dice.choice([8, 12, 16]), frames=dice.choice([2, 3, 4]),
        source=dice.choice([{}, {}, dict(interval=3), dict(idle_percent=40), dict(frame_gap=30)]),
        sink=dice.choice([{}, {}, dict(interval=6), dict(backpressure_percent=50), dict(start=90)]),
        reset_delay=dice.choice([0, 0, 1, 3, 20, 40]), stretches_reset=dice.randrange(2),
        has_null_byte=dice.randrange(2))
    for unit in network.units:
        unit.retry = dice.choice([HOLDS, HOLDS, WITHDRAWS, OFFERS_ANOTHER])
        unit.is_constant = int(dice.random() < 0.1)
    return network if network.words_out() >= 4 else sound_network(dice)
