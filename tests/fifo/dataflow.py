"""A cycle-by-cycle model of units and FIFOs that writes logs. A FIFO is called <from>_<to>."""
import random
from collections import deque
from dataclasses import dataclass, field

from fifo.logs import IN, OUT, any_report, verbose_log, write, write_graph

OUTSIDE = ("source", "sink")


@dataclass
class Unit:
    interval: float = 1  # cycles between reads; for a source, between writes
    latency: int = 1
    takes: int = 1  # after so many reads
    gives: int = 1  # it has so many words to write,
    write_interval: int = 1  # so many cycles apart
    words: int = 0  # of a source
    burst: int = 0  # after so many words
    pause: int = 0  # it rests for so many cycles
    is_random: bool = False  # the interval is only a mean
    read_turns: tuple = ()  # the one input of each read in turn; otherwise it reads all at once
    write_turns: tuple = ()
    room: int = 0  # for results inside; by default what keeps it at full speed


@dataclass
class Fifo:
    writer: str
    reader: str
    depth: int = 0
    latency: int = 1
    waiting: deque = field(default_factory=deque)
    events: list = field(default_factory=list)
    has_room: bool = True
    offers: bool = False

    @property
    def name(self):
        return f"{self.writer}_{self.reader}"


class Running:
    def __init__(self, name, unit, fifos):
        self.unit, self.chance = unit, random.Random(f"{name}{unit}")
        self.inputs = [fifo for fifo in fifos if fifo.reader == name]
        self.outputs = [fifo for fifo in fifos if fifo.writer == name]
        self.results = deque()
        self.reads = self.writes = self.next_read = self.next_write = 0
        self.room = unit.room or unit.gives * (unit.latency + 1 if unit.gives == 1 else 1)

    def rest(self, cycle, count):
        unit, cycles = self.unit, 1
        if unit.is_random:
            while self.chance.random() > 1 / unit.interval:
                cycles += 1
        else:
            cycles = int(count * unit.interval) - int((count - 1) * unit.interval)
        return cycle + cycles + (unit.pause if unit.burst and count % unit.burst == 0 else 0)

    def write(self, cycle):
        turns = self.unit.write_turns
        outputs = [self.outputs[turns[self.writes % len(turns)]]] if turns else self.outputs
        if cycle < self.next_write or not all(fifo.has_room for fifo in outputs):
            return False
        for fifo in outputs:
            fifo.waiting.append(cycle + fifo.latency)
            fifo.events.append((cycle, IN))
        self.writes += 1
        self.next_write = (cycle + self.unit.write_interval if self.inputs
                           else self.rest(cycle, self.writes))
        return True

    def read(self, cycle):
        unit, turns = self.unit, self.unit.read_turns
        inputs = [self.inputs[turns[self.reads % len(turns)]]] if turns else self.inputs
        is_last = (self.reads + 1) % unit.takes == 0
        has_room = not is_last or len(self.results) < self.room - unit.gives + 2
        if cycle < self.next_read or not has_room or not all(fifo.offers for fifo in inputs):
            return False
        for fifo in inputs:
            fifo.waiting.popleft()
            fifo.events.append((cycle, OUT))
        self.reads += 1
        self.next_read = self.rest(cycle, self.reads)
        if is_last and self.outputs:
            self.results.extend([cycle + unit.latency] * unit.gives)
        return True

    def step(self, cycle):
        if not self.inputs:
            return self.writes < self.unit.words and self.write(cycle)
        wrote = bool(self.results) and self.results[0] <= cycle and self.write(cycle)
        if wrote:
            self.results.popleft()
        return self.read(cycle) or wrote


class Design:
    """`paths` is like "source a b sink, a c b". Units are plain unless given by name."""

    def __init__(self, paths, depth=0, latency=1, depths=None, **units):
        chains = [path.split() for path in paths.split(",")]
        self.fifos = [Fifo(*ends, (depths or {}).get("_".join(ends), depth), latency)
                      for chain in chains for ends in zip(chain, chain[1:])]
        self.units = {name: Running(name, units.get(name, Unit()), self.fifos)
                      for name in dict.fromkeys(sum(chains, []))}
        self.cycles = self.moved_until = 0

    def run(self, idle=300, stop=None):
        """Until nothing has moved for `idle` cycles, or for `stop` cycles in all."""
        while self.cycles - self.moved_until < idle and self.cycles != stop:
            for fifo in self.fifos:
                fifo.has_room = not fifo.depth or len(fifo.waiting) < fifo.depth
                fifo.offers = bool(fifo.waiting) and fifo.waiting[0] <= self.cycles
            if any([unit.step(self.cycles) for unit in self.units.values()]):
                self.moved_until = self.cycles + 1
            self.cycles += 1
        return self

    def is_drained(self):
        return not any(fifo.waiting for fifo in self.fifos)

    def save(self, folder, shows_depths=True):
        def inside(name):
            return "" if name.startswith(OUTSIDE) else name

        for fifo in self.fifos:
            write(folder / f"{fifo.name}.log", verbose_log(sorted(fifo.events), self.cycles))
        write_graph(folder, [(fifo.name, inside(fifo.writer), inside(fifo.reader),
                              shows_depths and fifo.depth or "", fifo.latency)
                             for fifo in self.fifos])
        return folder

    def report(self, folder, *arguments, **saving):
        return any_report(self.save(folder, **saving), *arguments)
