"""Plays Vitis HLS: writes a project in its shape, with FIFOs of the depths that the pragmas give.

split -> feed -> summer -> sums -> join
  +------------> skip -------------+

Run as a program, it writes the project into the folder that is named.
"""
import math
import re
import sys
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
BLOCK = 100
RTL = "kernel_prj/solution1/syn/verilog"
SOURCE = """void kernel(hls::stream<word> &x, hls::stream<word> &y) {\r
    #pragma HLS DATAFLOW\r
    // #pragma HLS STREAM variable=skip depth=7\r
    #pragma HLS STREAM variable=skip depth=400\r
    #pragma HLS stream depth = 4 * 4 variable = feed  // 16 words\r
    #pragma HLS STREAM variable=sums depth=16 dim=1\r
}\r
"""
FIFO = """module {name} #(parameter DATA_WIDTH = {width}, {parameters}) (
  input wire clk, reset, if_write_ce, if_write, if_read_ce, if_read,
  input wire [DATA_WIDTH-1:0] if_din, output wire [DATA_WIDTH-1:0] if_dout,
  output wire if_full_n, if_empty_n, output wire [9:0] if_num_data_valid, if_fifo_cap);
  staged_fifo #(DATA_WIDTH, {entries}, {stages}) body(clk, reset, if_din, if_write, if_full_n,
                                                  if_dout, if_empty_n, if_read);
  assign if_fifo_cap = DEPTH;
endmodule
"""
CONTROL = "input ap_clk, ap_rst, ap_start, output ap_ready"
PROCESSES = f"""
module kernel_split({CONTROL}, output start_write, input start_full_n,
    input [15:0] x_dout, input x_empty_n, output x_read,
    output [15:0] a_din, b_din, input a_full_n, b_full_n, output a_write, b_write);
  reg [15:0] offset[1];
  int n;
  initial begin #0 n = 0; $readmemh("./offset.dat", offset); end
  assign x_read = ap_start && x_empty_n && a_full_n && b_full_n && (n != 0 || start_full_n);
  assign {{a_write, b_write, a_din, b_din}} = {{x_read, x_read, x_dout + offset[0], x_dout}};
  assign start_write = x_read && n == 0, ap_ready = x_read && n == {BLOCK - 1};
  always @(posedge ap_clk) n <= ap_rst || ap_ready ? 0 : n + int'(x_read);
endmodule
module kernel_summer(input ap_clk, ap_rst, input [15:0] a_dout, input a_empty_n, output a_read,
    output [15:0] s_din, input s_full_n, output s_write);
  wire wants, offers;
  block_sum #({BLOCK}) body(ap_clk, ap_rst, a_dout, a_empty_n, wants, s_din, offers, s_full_n);
  assign a_read = wants && a_empty_n, s_write = offers && s_full_n;
endmodule
module kernel_join({CONTROL}, input ap_continue,
    input [15:0] s_dout, b_dout, input s_empty_n, b_empty_n, output s_read, b_read,
    output [15:0] y_TDATA, output y_TVALID, input y_TREADY);
  int n;
  assign y_TVALID = ap_start && ap_continue && s_empty_n && b_empty_n, y_TDATA = s_dout ^ b_dout;
  assign s_read = y_TVALID && y_TREADY, b_read = s_read, ap_ready = s_read && n == {BLOCK - 1};
  always @(posedge ap_clk) n <= ap_rst || ap_ready ? 0 : n + int'(s_read);
endmodule
module kernel_unused(input ap_clk, ap_rst); block_sum body(ap_clk, ap_rst, 0, 0, , , , 0); endmodule
"""
TOP = """(* CORE_GENERATION_INFO="kernel,hls_ip_2023_2,{{}}" *)
module kernel(input ap_clk, ap_rst_n, ap_start, ap_continue, output ap_ready,
    input [15:0] x_dout, input x_empty_n, output x_read,
    output [15:0] y_TDATA, output y_TVALID, input y_TREADY);
  wire ap_rst = !ap_rst_n;
{fifos}
  kernel_split split_U0(.*, .start_write(token_write), .start_full_n(token_full_n{more_room}),
    .a_din(feed_din), .a_full_n(feed_full_n), .a_write(feed_write),
    .b_din(skip_din), .b_full_n(skip_full_n), .b_write(skip_write));
  kernel_summer summer_U0(.*, .a_dout(feed_dout), .a_empty_n(feed_empty_n), .a_read(feed_read),
    .s_din(sums_din), .s_full_n(sums_full_n), .s_write(sums_write));
  kernel_join join_U0(.*, .ap_start(token_empty_n), .ap_ready(token_read),
    .s_dout(sums_dout), .s_empty_n(sums_empty_n), .s_read(sums_read),
    .b_dout(skip_dout), .b_empty_n(skip_empty_n), .b_read(skip_read));
endmodule
"""
INSTANCES = {
    "feed": "feed_V_V_U",
    "skip": "skip_U",
    "sums": "sums_i_U",
    "token": "start_for_join_U0_U",
    "gain": "gain_c_U",
}


def depths_in(source: str) -> dict[str, int]:
    lines = [line.split("//")[0] for line in source.splitlines()]
    return {
        name[1]: math.prod(map(int, depth[1].split("*")))
        for line in lines
        if (name := re.search(r"variable ?= ?(\w+)", line))
        and (depth := re.search(r"depth ?= ?([\d *]+)", line))
    }


SCALAR = """  assign gain_write = token_write, gain_din = x_dout, gain_read = token_read;
"""


def fifo_module(stream: str, depth: int, is_new: bool) -> dict[str, Any]:
    """Beyond 1,024 bits it is a RAM and an output register, which only newer DEPTHs count."""
    in_ram = stream != "token" and depth * 16 > 1024
    entries = depth - in_ram
    return dict(
        name="kernel_start_for_join_U0"
        if stream == "token"
        else f"kernel_fifo_w16_d{depth}_{'SA'[in_ram]}",
        width=1 if stream == "token" else 16,
        parameters=f"DEPTH = {depth}, MEM_DEPTH = {entries}"
        if is_new and in_ram
        else f"DEPTH = {entries}",
        entries=entries,
        stages=int(in_ram),
    )


def synthesize(folder: Path, token_depth: int = 2, **changes: int) -> Path:
    """A depth for `gain` adds a scalar's FIFO, and gives the RTL of a newer release."""
    is_new = "gain" in changes
    source = folder / "firmware/kernel.cpp"
    if not source.exists():
        source.parent.mkdir(parents=True)
        source.write_text(SOURCE, newline="")
    files, fifos = {"kernel_processes": PROCESSES}, ""
    for stream, depth in (depths_in(source.read_text()) | {"token": token_depth} | changes).items():
        module = fifo_module(stream, depth, is_new)
        files[module["name"]] = FIFO.format(**module)
        pins = ["write", "full_n", "read", "empty_n", "din", "dout"]
        fifos += (
            f"  wire {', '.join(f'{stream}_{pin}' for pin in pins[:4])};\n"
            f"  wire [{module['width'] - 1}:0] {stream}_din, {stream}_dout;\n"
            f"  {module['name']} {INSTANCES[stream]}(.clk(ap_clk), .reset(ap_rst), "
            ".if_write_ce(1'b1), .if_read_ce(1'b1), .if_num_data_valid(), .if_fifo_cap(), "
            f"{', '.join(f'.if_{pin}({stream}_{pin})' for pin in pins)});\n"
        )
    files["kernel"] = TOP.format(
        fifos=fifos + SCALAR * is_new, more_room=" && gain_full_n" * is_new
    )
    files |= {name: (HERE / f"{name}.sv").read_text() for name in ("staged_fifo", "block_sum")}
    for copy in RTL, RTL.replace("syn", "impl"):
        (folder / copy).mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (folder / copy / f"{name}.v").write_text(text)
    (folder / RTL / "offset.dat").write_text("7\n")
    return folder


if __name__ == "__main__":
    synthesize(Path(sys.argv[1]))
