"""Plays FINN: writes a build folder in its shape, with FIFOs of the depths in a folding file.

0 -> fork -> 1 -> summer -> 3 -> join
       +---> 2 -------------------+

Run as a program, it writes the build into the folder that is named.
"""
import json
import sys
from pathlib import Path
from typing import Any

from onnx_writer import field, fifo, model, node

HERE = Path(__file__).parent
BLOCK = 300
FOLDING: dict[str, Any] = {
    "Summer_0": {"PE": 2},
    **{fifo(n): {"depth": 200, "impl_style": "rtl"} for n in range(4)},
}
FOREIGN = "/home/builder/finn_tmp"
PORTS = """input ap_clk, ap_rst_n, input [15:0] in0_V_TDATA, input in0_V_TVALID,
  output in0_V_TREADY, output [15:0] out0_V_TDATA, output out0_V_TVALID, input out0_V_TREADY"""
PINS = """ap_clk, !ap_rst_n, in0_V_TDATA, in0_V_TVALID, in0_V_TREADY,
  out0_V_TDATA, out0_V_TVALID, out0_V_TREADY"""
PLAIN_PORTS = """input clk, rst, input [W-1:0] idat, input ivld, output irdy,
  output [W-1:0] odat, output ovld, input ordy"""
# The rules of docs/reference/fifo-models.md, for RAM_STYLE "auto".
LIBRARY = {
    "fifo": f"""module fifo #(DEPTH = 2, DATA_WIDTH = 8, RAM_STYLE = "auto", W = DATA_WIDTH)
  ({PLAIN_PORTS});
  localparam ULTRA = DEPTH > 2028, NEEDED = DEPTH - (ULTRA ? 17 : 1), WHOLE = 1 << $clog2(NEEDED);
  localparam REST = 1 << $clog2(NEEDED - WHOLE / 2);
  localparam SPLITS = WHOLE > (ULTRA ? 4096 : 512) && REST < WHOLE / 2;
  localparam WORDS = SPLITS ? WHOLE / 2 + (REST < 2 ? 2 : REST) : WHOLE;
  if (DEPTH <= 257) staged_fifo #(W, DEPTH < 5 ? 4 : DEPTH - 1, 1) body(.*);
  else if (!ULTRA) staged_fifo #(W, WORDS, 2) body(.*);
  else staged_fifo #(W, WORDS, 5 + ((SPLITS ? WHOLE / 2 : WHOLE) - 1) / 8192, 17) body(.*);
endmodule
""",
    "Q_srl": f"""module Q_srl #(depth = 2, width = 8, W = width) ({PLAIN_PORTS});
  staged_fifo #(W, depth, 0) body(.*);
endmodule
""",
}
INNER = {"fifo": "fifo #(.DEPTH({}), .DATA_WIDTH(16))", "Q_srl": "Q_srl #(.depth({}), .width(16))"}
VIVADOS = """module {name}_imp_1XK2({ports}); finn_design_fifo_0 fifo(.*); endmodule
module finn_design_fifo_0({ports});
  axis_data_fifo_v2_0_9_top #(.C_AXIS_TDATA_WIDTH(16), .C_FIFO_DEPTH({depth})) inst(
    .s_axis_aclk(ap_clk), .s_axis_aresetn(ap_rst_n), .s_axis_tdata(in0_V_TDATA),
    .s_axis_tvalid(in0_V_TVALID), .s_axis_tready(in0_V_TREADY), .m_axis_tdata(out0_V_TDATA),
    .m_axis_tvalid(out0_V_TVALID), .m_axis_tready(out0_V_TREADY));
endmodule
"""
TOP_PORTS = """input ap_clk, ap_rst_n, input [15:0] s_axis_0_tdata, input s_axis_0_tvalid,
  output s_axis_0_tready, output [15:0] m_axis_0_tdata, output m_axis_0_tvalid,
  input m_axis_0_tready"""
TOP = """module finn_design_wrapper({ports}); finn_design finn_design_i(.*); endmodule
module finn_design({ports});
  wire [15:0] id[4], od[4];
  wire [3:0] iv, ir, ov, rd;
{fifos}
  assign {{id[0], iv[0], s_axis_0_tready}} = {{s_axis_0_tdata, s_axis_0_tvalid, ir[0]}};
  assign rd[0] = ir[1] && ir[2], iv[2:1] = {{2{{ov[0] && rd[0]}}}}, id[1] = od[0], id[2] = od[0];
  block_sum #(shape_pkg::BLOCK) Summer_0(ap_clk, !ap_rst_n, od[1], ov[1], rd[1],
    id[3], iv[3], ir[3]);
  assign m_axis_0_tvalid = ov[2] && ov[3], m_axis_0_tdata = od[2] ^ od[3];
  assign rd[3:2] = {{2{{m_axis_0_tvalid && m_axis_0_tready}}}};
endmodule
"""


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def wrapper(name: str, kind: str, entry: dict[str, Any], has_gauge: bool) -> tuple[str, str]:
    """The module for the block design to instantiate, and its text."""
    if entry.get("impl_style") == "vivado":
        return f"{name}_imp_1XK2", VIVADOS.format(name=name, ports=PORTS, depth=entry["depth"])
    body = f"{INNER[kind].format(entry['depth'])} fifo({PINS});"
    if has_gauge:
        gauge = f"fifo_gauge #(.WIDTH(16)) fifo({PINS}, , );"
        body = f"`ifdef FINN_SIMULATION\n{gauge}\n`else\n{body}\n`endif"
    return f"finn_design_{name}_0", (
        f"module finn_design_{name}_0({PORTS}); {name} inst(.*); endmodule\n"
        f"module {name}({PORTS});\n{body}\nendmodule\n"
    )


def onnx_model() -> bytes:
    shape = dict(
        dataType=field(4, "UINT16"), folded_shape=field(8, 1) + field(8, BLOCK) + field(8, 1)
    )
    nodes = [
        (fifo(0), ["input"]),
        ("Fork_0", [fifo(0)]),
        (fifo(1), ["Fork_0"]),
        (fifo(2), ["Fork_0"]),
        ("Summer_0", [fifo(1)]),
        (fifo(3), ["Summer_0"]),
        ("Join_0", [fifo(2), fifo(3)]),
    ]
    return model(
        b"".join(
            node(name, name.rsplit("_", 1)[0], inputs, **(shape if "FIFO" in name else {}))
            for name, inputs in nodes
        )
    )


# FINN too makes constants of unpacked structs.
PACKAGE = f"""package shape_pkg;
  typedef struct {{ int words; }} shape_t;
  function shape_t shape(); return '{{words: {BLOCK}}}; endfunction
  localparam shape_t SHAPE = shape();
  localparam BLOCK = SHAPE.words;
endpackage
"""


def build(folder: Path, kind: str, folding: dict[str, Any], has_gauges: bool = False) -> Path:
    """Its list has another machine's paths, repeats, a late package and a stray header."""
    stitched, listed, fifos = folder / "stitched_ip", [], ""
    project = f"{FOREIGN}/vivado_stitch_proj_x1"

    def add(listed_in: str, name: str, text: str, here: str = "ip/src") -> None:
        write(stitched / here / name, text)
        listed.append(f"{listed_in}/{name}")

    for n in range(4):
        module, text = wrapper(fifo(n), kind, folding[fifo(n)], has_gauges)
        add(f"{FOREIGN}/code_gen_{n}", f"{kind}.sv", LIBRARY[kind])
        add(f"{FOREIGN}/code_gen_{n}", f"{fifo(n)}.v", text)
        pins = ", ".join(f"{signal}[{n}]" for signal in ("id", "iv", "ir", "od", "ov", "rd"))
        fifos += f"  {module} {fifo(n)}(ap_clk, ap_rst_n, {pins});\n"
    add(f"{project}/gen/hdl", "finn_design.v", TOP.format(ports=TOP_PORTS, fifos=fifos), "gen/hdl")
    add(f"{project}/gen/hls", "monitor_top.vh", "assign monitor_reset = !ap_rst_n;\n", "gen/hls")
    add(
        f"{project}/gen/lib",
        "axis_data_fifo_v2_0_vl_rfs.v",
        "module axis_data_fifo_v2_0_9_top; xpm_fifo_axis inner(); endmodule\n",
        "gen/lib",
    )
    for name in "staged_fifo.sv", "block_sum.sv":
        add(f"{FOREIGN}/code_gen_units", name, (HERE / name).read_text())
    for n in range(2):
        add(f"{FOREIGN}/code_gen_{n}", "shape_pkg.sv", PACKAGE)
    write(
        stitched / "all_verilog_srcs.txt",
        "\n".join([*listed, listed[0], f"{project}/fifo.xci", ""]),
    )
    write(folder / "final_hw_config.json", json.dumps(folding))
    (folder / "intermediate_models").mkdir(exist_ok=True)
    (folder / "intermediate_models/step_create_stitched_ip.onnx").write_bytes(onnx_model())
    return folder


if __name__ == "__main__":
    build(Path(sys.argv[1]), "fifo", FOLDING, has_gauges=True)
