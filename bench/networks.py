"""Seeded dataflow networks of any size: `python3 bench/networks.py FIFOS SEED FOLDER`."""
import random
import sys
from dataclasses import dataclass
from pathlib import Path

FRAME_WORDS = 256
WIDTHS = 16, 32, 64, 128
PORTS = {"layer": "io", "splitter": "iab", "joiner": "abo", "arbiter": "abo"}
# The units have 16 bits of data, and their FIFOs may be wider.
SOURCES = " ".join(f'"{Path(__file__).resolve().parent}/network_{name}.sv"' for name in PORTS)


@dataclass
class Unit:
    module: str
    parameters: dict[str, int]
    inputs: list[int]
    outputs: list[int]


class Network:
    """Blocks in a row. Each method that adds units takes a FIFO, and gives the one after them."""

    def __init__(self, fifos: int, seed: int) -> None:
        self.dice = random.Random(f"{fifos} {seed}")
        self.units: list[Unit] = []
        self.widths: list[int] = []
        last = self.fifo()
        while len(self.widths) < fifos - 3:
            block = self.dice.choices([self.residual, self.shared, self.loop], [8, 1, 1])[0]
            last = self.layers(block(last))

    def fifo(self) -> int:
        self.widths.append(self.dice.choice(WIDTHS))
        return len(self.widths) - 1

    def add(self, module: str, inputs: list[int], outputs: int, **parameters: int) -> list[int]:
        self.units.append(Unit(module, parameters, inputs, [self.fifo() for _ in range(outputs)]))
        return self.units[-1].outputs

    def layer(self, fifo: int, steps: int, reads: int, first_write: int, **timing: int) -> int:
        return self.add("layer", [fifo], 1, STEPS=steps, READS=reads, FIRST_WRITE=first_write,
                        STAGES=self.dice.choice([1, 2, 3, 5, 8]), **timing)[0]

    def pipeline(self, fifo: int) -> int:
        return self.layer(fifo, 1, 1, 0, INTERVAL=self.dice.choice([1, 1, 2, 3]))

    def line_buffer(self, fifo: int) -> int:
        window = self.dice.choice([9, 17, 18, 33, 34, 66])
        return self.layer(fifo, FRAME_WORDS + window, FRAME_WORDS, window,
                          INTERVAL=self.dice.choice([1, 1, 2, 3]))

    def repeat_and_add(self, fifo: int) -> int:
        times = self.dice.choice([2, 3, 4])
        return self.layer(self.layer(fifo, times, 1, 0), times, times, times - 1)

    def add_and_repeat(self, fifo: int) -> int:
        times = self.dice.choice([2, 4, 8])
        return self.layer(self.layer(fifo, times, times, times - 1), times, 1, 0)

    def burst(self, fifo: int) -> int:
        words = self.dice.choice([4, 8, 16, 32, 64])
        return self.layer(fifo, 2 * words, words, words)

    def pause(self, fifo: int) -> int:
        words = self.dice.choice([8, 16, 32, 64])
        return self.layer(fifo, words, words, 0, PAUSE=self.dice.randint(words // 4, 2 * words))

    def layers(self, fifo: int) -> int:
        for _ in range(self.dice.randint(1, 2)):
            fifo = self.dice.choice([self.pipeline, self.line_buffer, self.repeat_and_add,
                                     self.add_and_repeat, self.burst, self.pause])(fifo)
        return fifo

    def residual(self, fifo: int) -> int:
        main, skip = self.add("splitter", [fifo], 2)
        return self.add("joiner", [self.layers(main), skip], 1)[0]

    def shared(self, fifo: int) -> int:
        words = self.dice.choice([1, 4, 16])
        lanes = self.add("splitter", [fifo], 2, TO_A=words, TO_B=words)
        return self.add("arbiter", [self.pause(lanes[0]), self.pipeline(lanes[1])], 1)[0]

    def loop(self, fifo: int) -> int:
        """Each tile goes through the body twice."""
        tile = self.dice.choice([16, 32, 64, 128])
        entry = len(self.units)
        [body] = self.add("joiner", [fifo], 1, FROM_A=tile, FROM_B=tile)
        back, out = self.add("splitter", [self.layer(body, 1, 1, 0)], 2, TO_A=tile, TO_B=tile)
        self.units[entry].inputs.append(back)
        return out

    def verilog(self) -> str:
        lines = ["module network (input logic clk, rst,",
                 "  input logic [15:0] s_tdata, input logic s_tvalid, output logic s_tready,",
                 "  output logic [15:0] m_tdata, output logic m_tvalid, input logic m_tready);"]
        for n, width in enumerate(self.widths):
            lines += [f"  logic [15:0] id{n}; logic [{width - 1}:0] od{n};",
                      f"  logic iv{n}, ir{n}, ov{n}, or{n};",
                      f"  fifo_gauge #(.WIDTH({width})) f{n} (.clk, .rst, .count(), .maxcount(),",
                      f"    .idat({{{width // 16}{{id{n}}}}}), .ivld(iv{n}), .irdy(ir{n}),",
                      f"    .odat(od{n}), .ovld(ov{n}), .ordy(or{n}));"]
        for number, unit in enumerate(self.units):
            ends = [(f"od{n}[15:0]", f"ov{n}", f"or{n}") for n in unit.inputs]
            ends += [(f"id{n}", f"iv{n}", f"ir{n}") for n in unit.outputs]
            pins = ", ".join(f".{port}dat({data}), .{port}vld({valid}), .{port}rdy({ready})"
                             for port, (data, valid, ready) in zip(PORTS[unit.module], ends))
            values = ", ".join(f".{name}({value})" for name, value in unit.parameters.items())
            lines.append(f"  network_{unit.module} #({values}) u{number} (.clk, .rst, {pins});")
        last = len(self.widths) - 1
        lines += ["  assign {id0, iv0, s_tready} = {s_tdata, s_tvalid, ir0};",
                  f"  assign m_tdata = od{last}[15:0];",
                  f"  assign {{m_tvalid, or{last}}} = {{ov{last}, m_tready}};", "endmodule", ""]
        return "\n".join(lines)

    def graph(self) -> str:
        writers = {n: f"u{i}" for i, unit in enumerate(self.units) for n in unit.outputs}
        readers = {n: f"u{i}" for i, unit in enumerate(self.units) for n in unit.inputs}
        return "fifo,from,to\n" + "".join(f"f{n},{writers.get(n, '')},{readers.get(n, '')}\n"
                                          for n in range(len(self.widths)))

    def save(self, folder: Path) -> Path:
        """Gives the configuration."""
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "network.sv").write_text(self.verilog())
        (folder / "graph.csv").write_text(self.graph())
        (folder / "network.ini").write_text(
            f'[design]\ntop = network\nsources = network.sv {SOURCES}\ngraph = graph.csv\n'
            f"[run]\nwords = {FRAME_WORDS}\nframes = 4\nidle_cycles = 500\n"
            "[stream m]\nwords = run.words\n")
        return folder / "network.ini"


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    print(Network(int(sys.argv[1]), int(sys.argv[2])).save(Path(sys.argv[3])))
