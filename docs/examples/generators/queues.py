"""Plays a generator: writes FIFOs in Chisel's shape, each depth as a module and a file of its own.

Run as a program, it writes a design of one queue into rtl/.
"""
from pathlib import Path

QUEUE_ENTRIES = 24
QUEUE = """module {name}(
  input clock, reset, io_enq_valid, io_deq_ready, output io_enq_ready, io_deq_valid,
  input [3:0] io_enq_bits_high, io_enq_bits_low, output [3:0] io_deq_bits_low, io_deq_bits_high,
  output [7:0] io_count);
  reg [7:0] ram[0:{last}];
  integer head, tail, held;
  wire passes = {flow} && held == 0 && io_deq_ready;
  wire put = io_enq_valid && io_enq_ready && !passes, get = io_deq_valid && io_deq_ready && !passes;
  wire [7:0] word = {{io_enq_bits_high, io_enq_bits_low}};
  assign io_enq_ready = held <= {last} || {pipe} && io_deq_ready;
  assign io_deq_valid = held != 0 || {flow} && io_enq_valid;
  assign {{io_deq_bits_high, io_deq_bits_low}} = {flow} && held == 0 ? word : ram[head];
  assign io_count = 8'(held);
  always @(posedge clock) begin
    if (put) ram[tail] <= word;
    if (put) tail <= tail == {last} ? 0 : tail + 1;
    if (get) head <= head == {last} ? 0 : head + 1;
    held <= held + int'(put) - int'(get);
    if (reset) {{head, tail, held}} <= 0;
  end
endmodule
"""


def queue(name: str, entries: int, flow: int = 0, pipe: int = 0) -> str:
    return QUEUE.format(name=name, last=entries - 1, flow=f"1'b{flow}", pipe=f"1'b{pipe}")


def instance(module: str, lane: str, count: str = "") -> str:
    """Between that lane's streams."""
    return f"""  {module} {lane}(.clock(clk), .reset(rst), .io_count({count}),
    .io_enq_valid({lane}_in_valid), .io_enq_ready({lane}_in_ready),
    .io_enq_bits_high({lane}_in_data[7:4]), .io_enq_bits_low({lane}_in_data[3:0]),
    .io_deq_valid({lane}_out_valid), .io_deq_ready({lane}_out_ready),
    .io_deq_bits_high({lane}_out_data[7:4]), .io_deq_bits_low({lane}_out_data[3:0]));
"""


def main() -> None:
    if QUEUE_ENTRIES < 3:
        raise ValueError("this generator makes no queue so short")
    module = f"Queue{QUEUE_ENTRIES}_Beat"
    Path("rtl").mkdir(exist_ok=True)
    Path(f"rtl/{module}.sv").write_text(queue(module, QUEUE_ENTRIES))
    Path("rtl/top.sv").write_text(
        "module top(input clk, rst, q_in_valid, q_out_ready, input [7:0] q_in_data,\n"
        "  output q_in_ready, q_out_valid, output [7:0] q_out_data);\n"
        f"{instance(module, 'q')}endmodule\n"
    )


if __name__ == "__main__":
    main()
