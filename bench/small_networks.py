"""Seeded designs for small_network.sv, and their fewest bits by brute force."""
import random
import subprocess
from dataclasses import astuple, dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
FIFOS = NONE = 10
FRAMES, FRAME_WORDS = 4, 32


@dataclass
class Unit:
    """The fields of unit_t, in its order. It reads both inputs at once, and writes to both."""
    in_a: int = NONE
    in_b: int = NONE
    out_a: int = NONE
    out_b: int = NONE
    takes: int = 0  # after so many reads
    gives: int = 0  # it has so many words to write
    interval: int = 1
    latency: int = 1
    room: int = 0  # for words that it has not written yet


def random_units(seed: int) -> list[Unit]:
    dice = random.Random(seed)
    units: list[Unit] = []

    def add(in_a: int, in_b: int, out_a: int, out_b: int, takes: int, gives: int) -> None:
        latency = dice.choice([1, 1, 2, 5, 12])
        units.append(Unit(in_a, in_b, out_a, out_b, takes, gives, dice.choice([1, 1, 1, 2, 3]),
                          latency, gives + dice.choice([1, latency + 1, gives + latency])))

    def same_rate() -> tuple[int, int]:
        block = dice.choice([1, 1, 1, 4, 8, 16])
        return block, block

    fifo, words = 0, FRAME_WORDS
    while fifo < FIFOS - 1:
        lengths = dice.randint(1, 3), dice.randint(1, 3)
        if dice.random() < 0.5 and fifo + sum(lengths) + 1 < FIFOS:
            ends = fifo + lengths[0], fifo + sum(lengths)
            add(fifo, NONE, fifo + 1, ends[0] + 1, *same_rate())
            for link in range(fifo + 1, ends[1]):
                if link != ends[0]:
                    add(link, NONE, link + 1, NONE, *same_rate())
            add(*ends, ends[1] + 1, NONE, *same_rate())
            fifo = ends[1] + 1
            continue
        takes, gives = dice.choice([same_rate(), same_rate(), (1, 2), (2, 1), (1, 4), (4, 1)])
        if 16 <= words * gives // takes <= 128:
            add(fifo, NONE, fifo + 1, NONE, takes, gives)
            fifo, words = fifo + 1, words * gives // takes
    return units


def frame_words_out(units: list[Unit]) -> int:
    words = {0: FRAME_WORDS}
    for unit in units:
        words[unit.out_a] = words[unit.out_b] = words[unit.in_a] * unit.gives // unit.takes
    return words[FIFOS - 1]


def wiring(units: list[Unit]) -> str:
    rows = units + [Unit()] * (FIFOS - len(units))
    return "".join("".join(f"{value:08x}" for value in astuple(row)) + "\n" for row in rows)


def save(units: list[Unit], folder: Path) -> Path:
    """Gives the configuration."""
    writers = {n: f"u{i}" for i, unit in enumerate(units) for n in (unit.out_a, unit.out_b)}
    readers = {n: f"u{i}" for i, unit in enumerate(units) for n in (unit.in_a, unit.in_b)}
    (folder / "units.hex").write_text(wiring(units))
    (folder / "graph.csv").write_text("fifo,from,to\n" + "".join(
        f"f[{n}].g,{writers.get(n, '')},{readers.get(n, '')}\n" for n in range(FIFOS)))
    (folder / "small.ini").write_text(
        f'[design]\ntop = small_network\nsources = "{HERE}/small_network.sv"\ngraph = graph.csv\n'
        f"[run]\nwords = {FRAME_WORDS}\nframes = {FRAMES}\nidle_cycles = 100\n"
        f"[stream m]\nwords = {frame_words_out(units)}\n")
    return folder / "small.ini"


def build_brute_force(folder: Path) -> Path:
    subprocess.run(["cc", "-O2", HERE / "brute_force.c", "-o", folder / "brute_force"], check=True)
    return folder / "brute_force"


def optimum(program: Path, units: list[Unit]) -> tuple[int, int, dict[str, int]]:
    """The cycles, the bits and the depths."""
    words = FRAMES * FRAME_WORDS, FRAMES * frame_words_out(units)
    cycles, bits, *depths = map(int, subprocess.run(
        [program, *map(str, words)], input=wiring(units), text=True, check=True,
        stdout=subprocess.PIPE).stdout.split())
    return cycles, bits, {f"f[{n}].g": depth for n, depth in enumerate(depths)}
