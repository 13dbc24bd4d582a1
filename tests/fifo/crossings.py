"""A model of tests/designs/crossing_fifo.sv in exact time, and its figures by their definitions."""
import bisect
import functools
import math
import random
from dataclasses import dataclass, field
from fractions import Fraction


@dataclass
class Clock:
    period: Fraction  # nanoseconds
    first: Fraction   # the edge that ends cycle 0

    def edge(self, cycle):
        return self.first + cycle * self.period

    def edges_until(self, time):
        return max(math.floor((time - self.first) / self.period) + 1, 0)


@dataclass
class Paced:
    """A stream of the harness, as docs/reference/keys.md describes its pacing."""
    frame_words: int
    frames: int
    start: int = 0
    interval: int = 1
    frame_gap: int = 0
    words: int = 0
    is_active: bool = False

    def offers(self, cycle):
        if not self.is_active and cycle >= self.start and not self.is_done():
            self.is_active, self.start = True, cycle + self.interval
        return self.is_active

    def takes(self, cycle):
        return cycle >= self.start

    def moved(self, cycle, is_source):
        self.is_active = False
        self.words += 1
        self.start = self.start if is_source else cycle + self.interval
        if self.words % self.frame_words == 0:
            self.start = max(self.start, cycle + 1) + self.frame_gap

    def is_done(self):
        return self.words >= self.frame_words * self.frames


@dataclass
class Random(Paced):
    chance: float = 0.5
    draws: random.Random = None

    def offers(self, cycle):
        self.is_active |= not self.is_done() and self.draws.random() < self.chance
        return self.is_active

    def takes(self, cycle):
        return self.draws.random() < self.chance


@dataclass
class Crossing:
    clocks: tuple  # of the input and the output
    widths: tuple
    depth: int     # in the narrower words
    samples: tuple = field(default_factory=lambda: ([], []))  # (valid, ready) at each edge

    def __post_init__(self):
        self.per_in, self.per_out = (width // min(self.widths) for width in self.widths)
        self.counts, self.passing, self.seen = [0, 0], [0, 0], [0, 0]

    def next_time(self):
        return min(clock.edge(len(edges)) for clock, edges in zip(self.clocks, self.samples))

    def step(self, source, sink):
        now, before = self.next_time(), list(self.counts)
        for side, stream in enumerate((source, sink)):
            cycle = len(self.samples[side])
            if self.clocks[side].edge(cycle) != now:
                continue
            if side == 0:
                valid = source.offers(cycle)
                ready = before[0] - self.seen[0] + self.per_in <= self.depth
            else:
                valid, ready = self.seen[1] - before[1] >= self.per_out, sink.takes(cycle)
            self.samples[side].append((valid, ready))
            self.seen[side], self.passing[side] = self.passing[side], before[1 - side]
            if valid and ready:
                self.counts[side] += (self.per_in, self.per_out)[side]
                stream.moved(cycle, side == 0)

    def run(self, source, sink, until=None):
        """Until the sink has all its words, or through that time."""
        while self.next_time() <= until if until is not None else not sink.is_done():
            self.step(source, sink)
        return self

    def cycles_of(self, side):
        return [cycle for cycle, pins in enumerate(self.samples[side]) if all(pins)]

    def times_of(self, side):
        return [self.clocks[side].edge(cycle) for cycle in self.cycles_of(side)]

    def stays(self):
        """When each word entered, and when its last part left."""
        left = self.times_of(1)
        return [(time, left[((word + 1) * self.per_in - 1) // self.per_out])
                for word, time in enumerate(self.times_of(0))]

    def levels(self):
        """The occupancy after each instant in which a word entered or left."""
        entered, left = map(list, zip(*self.stays()))
        return {time: bisect.bisect_right(entered, time) - bisect.bisect_right(left, time)
                for time in sorted(entered + left)}

    def figures(self, last_transfer=None):
        """Of a run that has drained. Another FIFO of the design may move later."""
        stays, (writing, reading) = self.stays(), self.clocks
        entered, left = map(list, zip(*stays))
        cycles = sorted(reading.edges_until(end) - reading.edges_until(start)
                        for start, end in stays)
        times = [end - start for start, end in stays]
        stalled = "".join("s" if pins == (True, False) else " " for pins in self.samples[1])
        inside = [bisect.bisect_left(entered, time) - bisect.bisect_left(left, time)
                  for time in map(writing.edge, range(len(self.samples[0])))]
        whole = [bisect.bisect_left(entered, time) * self.per_in
                 - bisect.bisect_left(self.times_of_reads, time) * self.per_out >= self.per_out
                 for time in map(reading.edge, range(len(self.samples[1])))]
        active = sum(writing.edge(cycle - 1) < (last_transfer or left[-1])
                     for cycle in range(len(self.samples[0])))
        return {
            "cycles": len(self.samples[0]), "width": self.widths[0], "out_width": self.widths[1],
            "words_in": len(stays), "words_out": len(self.times_of_reads), "words_dropped": 0,
            "final_occupancy": 0, "max_occupancy": max(self.levels().values()),
            "mean_occupancy": float(sum(times) / writing.period / active),
            "depth": 1 + max(inside[cycle] for cycle in self.cycles_of(0)),
            "full_cycles": sum(held > 0 and not ready
                               for held, (_, ready) in zip(inside, self.samples[0])),
            "stall_cycles": stalled.count("s"),
            "longest_stall": max(map(len, stalled.split()), default=0),
            "empty_cycles": whole.count(False),
            "transit_cycles": sum(has and not valid
                                  for has, (valid, _) in zip(whole, self.samples[1])),
            "latency_min": cycles[0], "latency_max": cycles[-1],
            "latency_mean": sum(cycles) / len(cycles),
            "latency_p50": cycles[math.ceil(len(cycles) / 2) - 1],
            "latency_p99": cycles[math.ceil(len(cycles) * 99 / 100) - 1],
            "latency_min_ns": float(min(times)), "latency_max_ns": float(max(times)),
            "latency_mean_ns": float(sum(times) / len(times)),
        }

    @functools.cached_property
    def times_of_reads(self):
        return self.times_of(1)

    def word(self, side, number, is_highest_first=False):
        """Made of parts that differ from their neighbours."""
        bits, count = min(self.widths), (self.per_in, self.per_out)[side]
        parts = [random.Random(number * count + i).getrandbits(bits) for i in range(count)]
        ordered = parts[::-1] if is_highest_first else parts
        return sum(part << bits * i for i, part in enumerate(ordered))

    def log(self, **order):
        lines = sorted((time, side, f"{self.word(side, number, **order):x} {side} {cycle}\n")
                       for side in (0, 1) for number, (time, cycle)
                       in enumerate(zip(self.times_of(side), self.cycles_of(side))))
        return ("# data dir cycle\n" + "".join(line for _, _, line in lines)
                + f"# [f @0] Cycles: {len(self.samples[0])};"
                f" MaxFill: {max(self.levels().values())};"
                f" Transactions: in={len(self.cycles_of(0))} out={len(self.cycles_of(1))}\n")

    def vcd(self, clock_names=("wr_clk", "rd_clk"), **order):
        """In femtoseconds. Each side's signals change at its falling edge."""
        names, changes = [], {0: ["0a0", "0a1"]}
        for side, (clock, prefix) in enumerate(zip(self.clocks, ("in", "out"))):
            names += [f"1 a{side} {clock_names[side]}", f"1 b{side} {prefix}_valid",
                      f"1 c{side} {prefix}_ready", f"{self.widths[side]} d{side} {prefix}_data"]
            words = 0
            for cycle, (valid, ready) in enumerate(self.samples[side]):
                rise = clock.edge(cycle) + 1000
                changes.setdefault(round((rise - clock.period / 2) * 10**6), []).extend(
                    [f"0a{side}", f"{valid:d}b{side}", f"{ready:d}c{side}",
                     f"b{self.word(side, words, **order):b} d{side}"])
                changes.setdefault(round(rise * 10**6), []).append(f"1a{side}")
                words += valid and ready
        return ("$timescale 1 fs $end $scope module tb $end $scope module fifo $end\n"
                + "".join(f"$var wire {name} $end\n" for name in names)
                + "$upscope $end $upscope $end $enddefinitions $end\n"
                + "".join(f"#{time}\n" + "\n".join(changes[time]) + "\n"
                          for time in sorted(changes)))
