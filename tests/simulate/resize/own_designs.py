"""Writes designs around own_fifo, and applies what `minimize` hands back."""
import subprocess

from simulation import DESIGNS


def lane_ports(name):
    return (
        f"input [7:0] {name}_in_data, input {name}_in_valid, output {name}_in_ready, "
        f"output [7:0] {name}_out_data, output {name}_out_valid, input {name}_out_ready"
    )


def lane_pins(name, **others):
    pins = {
        f"{side}_{signal}": f"{name}_{way}_{signal}"
        for side, way in (("s", "in"), ("m", "out"))
        for signal in ("data", "valid", "ready")
    } | others
    return ".clk, .rst, " + ", ".join(f".{pin}({net})" for pin, net in pins.items())


def top(lanes, body, parameters=""):
    """Each lane is a stream in and a stream out."""
    ports = ",\n  ".join(map(lane_ports, lanes))
    return f"module top {parameters}(input clk, rst,\n  {ports});\n{body}\nendmodule\n"


def write_design(folder, source, text="", sources="top.sv"):
    (folder / "top.sv").write_text(source, newline="")
    (folder / "own_fifo.sv").write_text((DESIGNS / "own_fifo.sv").read_text())
    (folder / "design.ini").write_text(
        f"[design]\ntop = top\nsources = {sources} own_fifo.sv\n{text}\n"
        "[run]\nwords = 40\nidle_cycles = 200\n[stream *_out]\nwords = run.words\n"
        "[fifo own_fifo]\n"
    )
    return folder / "design.ini"


def new_values(report):
    return {row["fifos"]: row["new"] for row in report["tables"]["edits"]}


def apply(folder, patch, *command):
    with open(patch, "rb") as content:
        subprocess.run(command, stdin=content, cwd=folder, check=True, capture_output=True)
