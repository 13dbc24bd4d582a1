"""Tops as people write them: each goes from `init` to a run with no wrapper."""
import pytest

from simulate.resize.own_designs import apply, new_values
from simulation import DESIGNS, settings
from support import findings, refusal, rows, run, run_json

WORDS = [3, 1, 4, 1, 5, 9, 2, 6]


def initialize(folder, source, *options):
    (folder / "top.sv").write_text(source)
    (folder / "own_fifo.sv").write_text((DESIGNS / "own_fifo.sv").read_text())
    made = run("init", "top.sv", "own_fifo.sv", "--top", "top", *options, cwd=folder)
    (folder / "design.ini").write_text(made.stdout)
    (folder / "words.hex").write_text("".join(f"{word}\n" for word in WORDS))
    return made


def pass_words(folder, inputs, outputs, *assignments):
    """Slowly enough for each FIFO to run full, and then empty."""
    report = run_json("sim", "design.ini", *settings(
        *(f"stream.{name}.data=words.hex" for name in inputs),
        *(f"stream.{name}.{key}" for name in outputs
          for key in ["expect=words.hex", "start=30", "backpressure_percent=30"]),
        "run.frames=6", "stream.*.idle_percent=40", *assignments), cwd=folder)
    assert {name.split(".")[0]: row["words"] for name, row in rows(report, "streams").items()} == {
        name: 6 * len(WORDS) for name in [*inputs, *outputs]}
    return report


def fifo(name, valid_in, ready_in, data_in, valid_out, ready_out, data_out, depth=4, more=""):
    return (f"own_fifo #(.DEPTH({depth}){more}) {name}(.clk, .rst, .s_valid({valid_in}), "
            f".s_ready({ready_in}), .s_data({data_in}), .m_valid({valid_out}), "
            f".m_ready({ready_out}), .m_data({data_out}));")


STROBES = f"""
module top(input clk, rst,
  input a_push, output a_full, input [7:0] a_din, input a_pop, output a_empty, output [7:0] a_dout,
  input b_wr_en_n, output b_full_n, input [7:0] b_wdata,
  input b_rd_en, output b_empty_n, output logic [7:0] b_rdata,
  input c_v_i, output c_ready_and_o, input [7:0] c_data_i,
  output c_v_o, input c_yumi_i, output [7:0] c_data_o,
  input d_push_i, output d_accept_o, input [7:0] d_data_in_i,
  output d_valid_o, input d_pop_i, output [7:0] d_data_out_o,
  input EN_put, output RDY_put, input [7:0] put_x, input EN_deq, output RDY_deq, output [7:0] first,
  input f_empty, output f_rd, input [7:0] f_din, input f_full, output f_wr, output [7:0] f_dout,
  input g_empty, output g_rd, input [7:0] g_din, input g_full, output g_wr, output reg [7:0] g_dout,
  input EN_reset, output RDY_reset, input read_enable);
  wire a_room, a_has, f_room, f_has; wire [7:0] b_word;
  assign a_full = !a_room, a_empty = !a_has, f_rd = f_room && !f_empty, f_wr = f_has && !f_full;
  {fifo("a", "a_push", "a_room", "a_din", "a_has", "a_pop", "a_dout")}
  {fifo("b", "!b_wr_en_n", "b_full_n", "b_wdata", "b_empty_n", "b_rd_en", "b_word")}
  stream_fifo #(8, 4) c(clk, rst, c_data_i, c_v_i, c_ready_and_o, c_data_o, c_v_o, c_yumi_i);
  {fifo("d", "d_push_i", "d_accept_o", "d_data_in_i", "d_valid_o", "d_pop_i", "d_data_out_o",
        more=", .OUTPUT_REGISTER(1)")}
  {fifo("e", "EN_put", "RDY_put", "put_x", "RDY_deq", "EN_deq", "first")}
  {fifo("f", "!f_empty", "f_room", "f_din", "f_has", "!f_full", "f_dout")}
  reg g_has = 0;
  assign g_rd = !rst && !g_empty && !g_full, g_wr = g_has && !g_full;
  always @(posedge clk) if (!g_full) begin g_dout <= g_din; g_has <= g_rd; end
  always @(posedge clk) if (b_rd_en) b_rdata <= b_word;
  always @(posedge clk) if (!rst) assert (read_enable && !EN_reset && !(
    a_push && a_full || a_pop && a_empty || !b_wr_en_n && !b_full_n || b_rd_en && !b_empty_n ||
    c_yumi_i && !c_v_o || d_pop_i && !d_valid_o || EN_put && !RDY_put || EN_deq && !RDY_deq));
endmodule"""


def test_strobes_are_raised_only_while_their_flags_allow(tmp_path):
    """Only b's word follows its read. Those of c, d and g are registered too, but before it."""
    assert "reset = rst\nreset_active" in initialize(tmp_path, STROBES).stdout
    pass_words(tmp_path, [f"{lane}_in" for lane in "abcdfg"] + ["put"],
               [f"{lane}_out" for lane in "abcdfg"] + ["deq"])


STRUCTS = f"""
typedef struct packed {{ logic [7:0] data; logic valid; }} word_t;
typedef struct packed {{ logic spare, ready; }} answer_t;
typedef struct packed {{ logic valid; logic [6:0] value; }} maybe_t;
module top(input clk, rst,
  input word_t [1:0] in_req_i, output answer_t [1:0] in_rsp_o,
  output word_t [1:0] out_o, input [1:0] out_ready_i,
  input s_valid, output s_ready, input maybe_t s_data,
  output m_valid, input m_ready, output maybe_t m_data);
  for (genvar i = 0; i < 2; i++) begin : lane
    {fifo("q", "in_req_i[i].valid", "in_rsp_o[i].ready", "in_req_i[i].data",
          "out_o[i].valid", "out_ready_i[i]", "out_o[i].data")}
  end
  {fifo("plain", "s_valid", "s_ready", "s_data", "m_valid", "m_ready", "m_data")}
endmodule"""


def test_the_fields_of_a_struct_make_a_stream(tmp_path):
    assert "[ports]" not in initialize(tmp_path, STRUCTS).stdout
    report = pass_words(tmp_path, ["in", "s"], ["out", "m"])
    assert {"in.0", "in.1", "out.0", "out.1"} < set(rows(report, "streams"))


INTERFACES = f"""
interface link_if #(parameter BITS = 4) (input logic clk);
  logic [BITS-1:0] data; logic valid, ready;
  modport sink(input clk, data, valid, output ready);
endinterface
module top #(parameter SLOTS = 9) (
  input clk, rst,
  link_if.sink in[2],  // Its signals become ports.
  link_if
    left, right);
  {fifo("a", "in[0].valid", "in[0].ready", "in[0].data", "left.valid", "left.ready", "left.data",
        "SLOTS").replace(".clk", ".clk(left.clk)")}
  {fifo("b", "in[1].valid", "in[1].ready", "in[1].data", "right.valid", "right.ready",
        "right.data", 7).replace(".clk", ".clk(right.clk)")}
endmodule
"""


@pytest.mark.once
def test_a_top_with_interface_ports_is_patched_in_place(tmp_path):
    made = initialize(tmp_path, INTERFACES, "--parameter", "*.BITS=8")
    assert "the interface left has BITS=8" in made.stdout
    pass_words(tmp_path, ["in"], ["left", "right"])
    report = run_json("minimize", "design.ini", "--set", "run.words=32", cwd=tmp_path)
    assert new_values(report) == {"a": 2, "b": 2} and report["facts"]["verified"]
    apply(tmp_path, tmp_path / "build/design/depths.patch", "patch", "-p1")
    expected = INTERFACES.replace("= 9", "= 2").replace("(7)", "(2)")
    assert (tmp_path / "top.sv").read_text() == expected


def test_interfaces_may_each_have_their_own_clock(tmp_path):
    made = initialize(tmp_path, INTERFACES.replace("input clk, rst,", "input rst,"))
    assert "[clock left_clk]" in made.stdout and "[clock right_clk]" in made.stdout


def test_a_struct_with_no_ready_is_no_stream_and_its_last_tie_counts(tmp_path):
    initialize(tmp_path, f"""
      typedef struct packed {{logic valid; logic [3:0] data;}} status_t;
      module top(input clk, rst, s_valid, m_ready, output s_ready, m_valid, input [7:0] s_data,
        output [7:0] m_data, input status_t mode, output status_t status);
        assign status = mode;
        {fifo("a", "s_valid", "s_ready", "s_data", "m_valid", "m_ready", "m_data", 4)}
      endmodule""")
    report = run_json("sim", "design.ini", "--set", "ports.mode=0x1f", "--set", "run.words=8",
                      cwd=tmp_path)
    assert set(rows(report, "streams")) == {"s", "m"}
    assert rows(report, "traffic")["mode"]["traffic"] == "tied to 31"


@pytest.mark.parametrize("assignment, message", [
    ("middle.BITS=8", "is for no interface port of top"),
    ("left.BITS(1),.X=8", "is no parameter of an interface"),
    ("left.BITS=`include", "is no parameter of an interface"),
])
def test_a_parameter_of_an_interface_stays_a_value(tmp_path, assignment, message):
    (tmp_path / "top.sv").write_text(INTERFACES)
    (tmp_path / "design.ini").write_text(
        f"[design]\ntop = top\nsources = top.sv\nparameters = {assignment}\n")
    assert message in refusal("sim", "design.ini", cwd=tmp_path)


# Words go out on a link, and a credit comes back over the same link for each that is used.
HEADERS_AND_LINK = f"""
module top #(parameter CREDITS = 30) (input clk, rst,
  input s_hdr_valid, output s_hdr_ready, input [7:0] s_hdr_data,
  input s_valid, s_last, output s_ready, input [7:0] s_data,
  output tx_valid, input tx_ready, output [7:0] tx_data, input rx_valid, input [7:0] rx_data,
  output m_valid, input m_ready, output [7:0] m_data);
  logic is_open; int used;
  wire may = is_open && used < CREDITS;
  assign s_hdr_ready = !is_open || s_valid && s_ready && s_last;
  assign s_ready = may && tx_ready, tx_valid = may && s_valid, tx_data = s_data;
  always @(posedge clk) begin
    if (s_hdr_ready) is_open <= s_hdr_valid;
    used <= used + int'(tx_valid && tx_ready) - int'(m_valid && m_ready);
    if (rst) {{is_open, used}} <= 0;
  end
  {fifo("far", "rx_valid", "", "rx_data", "m_valid", "m_ready", "m_data", "CREDITS")}
endmodule"""


@pytest.mark.once
def test_a_header_goes_with_its_packets_and_a_link_comes_back(tmp_path):
    assert "\nper_packet = s " in initialize(tmp_path, HEADERS_AND_LINK).stdout
    report = run_json("minimize", "design.ini", *settings(
        "stream.rx.from=tx", "stream.rx.delay=6", "stream.s.packet_words=1..9", "run.frames=40",
        "parameter.CREDITS.values=7 8 9 30"), cwd=tmp_path)
    # A credit is out for the delay and a cycle in the FIFO, and is free in the cycle after that.
    assert new_values(report) == {"far": 6 + 2} and report["facts"]["verified"]
    streams = rows(report, "streams")
    assert streams["s_hdr"]["words"] == 40 and streams["m"]["words"] == streams["s"]["words"]
    assert "'m' is not another input with a tlast" in refusal(
        "sim", "design.ini", "--set", "stream.s_hdr.per_packet=m", cwd=tmp_path)
    assert "do not have the same signals" in refusal(
        "sim", "design.ini", "--set", "stream.s.from=tx", cwd=tmp_path)


def test_a_bus_with_no_model_points_to_the_users_bench(tmp_path):
    made = initialize(tmp_path, f"""
module top(input clk, rst, psel, penable, input real gain, output m_valid, input m_ready,
  output [7:0] m_data);
  {fifo("q", "psel && penable", "", "8'd1", "m_valid", "m_ready", "m_data")}
endmodule""")
    assert "Tied off the APB port with psel" in made.stderr and "--bench" in made.stderr
    assert "cannot run, since nothing can drive the input gain" in made.stderr
    source = tmp_path / "top.sv"
    source.write_text(source.read_text().replace("input real gain, ", ""))
    report = run_json("sim", "design.ini", cwd=tmp_path, code=1)
    assert "--bench" in report["facts"]["headline"] and findings(report, "bus_tied")
