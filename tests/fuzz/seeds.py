"""Small inputs that each fuzz target starts from. Most come from the other tests' generators."""
import gzip
import json
import re
import subprocess
import tempfile
from pathlib import Path

import cbor2
from captures import pcap, pcapng
from fifo import logs
from fifo.onnx_models import chain
from onnx_writer import fifo, model
from ipu.generated import Design, change, files
from ops import profiles
from fifo.waveform import waves

DESIGN = Design(ipus=2, tiles_per_ipu=2, layers=1, repeats=2, hot_tile=1, table_bytes=60000)
PLAIN_LOG = "# data_in\n1f\nxz\n0\n" + logs.summary(9, 2, 3, 3)
GRAPH = "fifo,from,to,width,depth,latency,frame_words\na,,u,8,2,1,4\nb,u,,8,,2,\n"


def parts(*contents):
    """One input for several files; fuzz_write_parts splits it."""
    return b"\n=====\n".join(part.encode() if isinstance(part, str) else part for part in contents)


def saved_forms(text):
    return [text.encode(), gzip.compress(text.encode(), mtime=0),
            text.replace("\n", "\r\n").encode("utf-16")]


def saved_report(table, *rows):
    return json.dumps({"format_version": 1, "facts": {}, "tables": {table: rows}})


def log_lines():
    lines = [f"{'9aF0' * 20:.{digits}} {digits % 2} {10 ** (digits % 19)}\n"
             for digits in range(1, 40)]
    return [*map(parts, (logs.SMALL, PLAIN_LOG, "".join(lines[:18]), "".join(lines[18:]))),
            parts(logs.verbose_log(logs.served(range(95, 125), 1)))]


def fifo_logs():
    slow = logs.verbose_log(logs.served(range(0, 400, 8), 11), 600)
    stuck = logs.verbose_log(logs.events_of([0, 1, 2], [1]), 900)
    return [*saved_forms(logs.SMALL), parts(slow, logs.SMALL, GRAPH), parts(PLAIN_LOG, slow, GRAPH),
            parts(stuck, stuck, GRAPH.replace(",,u", ",u,v").replace("u,,", "v,u,")),
            parts("1 0 5\n1 1 70000\n2 0 1\n2 1 4000000000\n3 0", stuck, GRAPH)]


def waveform():
    run = waves.simulate(cycles=14, depth=2, quiet=(5, 6, 7))
    strobes = run.signals("tb.f", ["wr_en", "full", "din", "empty", "rd_en", "dout"], 70)
    level = {"tb.q.usedw": (4, [0, 1, 3, "x", 2]), "tb.req": (1, [0, 1, 1]),
             "tb.ack": (1, [0, 0, 1])}
    return [*saved_forms(waves.vcd(run.signals(), paused=(6, 7))),
            parts(waves.vcd(strobes, ("tb",), "rst_n", resets=(9,)) + "$comment a $end\nr1.5 !\n"),
            parts(waves.vcd(run.signals(names="av ar ad bv br bd".split())),
                  "[design]\nclock = clk\nreset = rst\n[fifo tb.dut]\ndepth = 2\n"
                  "in_valid = av\nin_ready = ar\n"
                  "out_valid = bv\nout_ready = br\nin_data = ad\nout_data = bd\n"),
            parts(waves.vcd(level, ()), "[fifo *]\nlevel = usedw\nperiod = 10\n"),
            parts(waves.vcd(level, ("tb",)), "[stream r]\nvalid = tb.req\nready = tb.ack\n")]


def settings():
    design = "[design]\ntop = t ; comment\nsources = 'design.ini'\n  design.ini\nparameters = N=1\n"
    return [*saved_forms(design + "[run]\nwords = 8\nseeds = 1 2\n[log]\nfifo_log_gzip = on\n"),
            parts(design + "[stream s*]\nidle_percent = 1.5\nwords = run.words\n[ports]\nx = 1\n"
                  "[stimulus slow]\nstream.s.interval = 2\n[clock c]\nmultiple = 2\n[gauge g]\n"
                  "depth = 4\n[fifo f]\nwrite = w\nfull = f\nin_data = a b\nreset = r\n",
                  "run.frames=2\nlog.writer=fwrite"),
            parts(design + "[stream s]\npacket_bytes = 60 64..1518\n"),
            *(parts("", "", form([b"a packet", bytes(200)])) for form in (pcap, pcapng)),
            parts("", "", "0x3f_ffff_ffff_ffff_ffff, 7 // a word\r\n# more\n1 0\n"),
            parts("", "", "", '{"enable": "true", "directory": "d", "channels": ["io"]}'),
            parts("", "", "", "", "write 0x10 8'hf guess # c\r\nread 4 0b1\npoll 0 3 2\nwait 9")]


def file_list():
    return [b'/* a */ +incdir+a+b // c\n# d\n-GA=8\'h1 -GB=\'"x y"\' "$(HOME)/a b.v" ${A}\\ $B\n']


def source_text():
    return [parts((Path(__file__).parents[1] / "designs/own_fifo.sv").read_text()),
            parts("`define D 8 'h 1_0 \\\n + 1.5e3 // c\n f #(\\a+b , \"s\\\"\", 'sb1) /* open"),
            parts('`include "source" `ifdef SIM `define A `elsif B // translate_off\n`else `endif\n'
                  "`ifndef A module m; parameter P = 1; f #(1, 2) a(), b[1:0](); endmodule"),
            parts("interface i; endinterface module top import p::*; #(N = 1) ((* a *) i.m a[N], b,"
                  " `ifdef X i c, `endif input t d, interface e); endmodule"),
            parts('#pragma HLS STREAM variable=&a.b[1] depth=2*N off\n#define S(v) P(v)\n'
                  '_Pragma("HLS stream variable=s depth=4") hls::stream<ap_int<8>, 4> s_1("s");\n'
                  "syn.directive.stream=depth=4 f s\nP(stream variable=p->d depth=3)"),
            parts("\ufeffa // b\rc\r\n\"d\\\r\ne\" \\\r\r\nf\r")]


def tool_output():
    writer = (Path(__file__).parents[2] / "sim" / "results.c").read_text()
    names = re.findall(r'(?:PUT\w*\([^,]+, |out, ")(\w+)', writer)
    fields = ["ending=idle", *(f"{name}=1" for name in names)]
    records = [word for kind in ("run", "gauge", "probe", "stream", "frame")
               for word in (kind, *fields)]
    return [parts("\0".join([*records, "input_file", "path=a.hex", "end", ""])),
            parts("", "hello\nflowgauge-files-follow folder\n9 2 ./a\0ab1 1 ./b\0c")]


SMALL_DESIGN = """`include "a.svh"
`define W 2
package p; typedef struct packed {logic valid; logic [`W:0] data;} t; endpackage
interface i; logic v; modport m(input v); endinterface
module f #(DEPTH = 2) (input clk, in_valid, out_ready, output in_ready, out_valid, i.m s);
  p::t q[DEPTH]; assign {in_ready, out_valid} = {s.v, q[1].valid}; // "
  always @(posedge clk) for (int k = 1; k < 2; k++) if (out_ready) q[k] <= q[k-1] + 4'(in_valid);
endmodule
module top(input c, input [1:0] v, output [1:0] r, o); i s(); f u[1:0](c, v, o, r, o, s); endmodule
"""


def depths_in_text():
    vhdl = ("package p is constant N, M : natural := 2**4; end;\n"
            "entity f is generic (W : bit := '1'; DEPTH : natural := 4); port (c : bit); end;\n"
            "entity tb is end; architecture a of tb is component f generic (DEPTH : natural := 2);"
            " end component; begin -- \"x\"\n u : entity work.f(a) generic map (DEPTH => p.N);\n"
            "v : f generic map (open, 8) port map (c); w : f port map (c); end;")
    verilog = ("`define D 8\nmodule t import p::*; #(DEPTH = `D) (input c); localparam A = 3;\n"
               "f #(.DEPTH(1 << A)) u(c); f #(1, DEPTH + 1) v(c); endmodule")
    return [parts(vhdl), parts(vhdl, verilog), parts("", verilog)]


def bench_output():
    printed = "ERROR: tb.v:3: bad\n\x1b[31m0 errors\x1b[0m, TEST PASSED\ntook 1,200.5 us\n"
    results = ('<testsuites><testsuite><testcase name="a" classname="t" sim_time_ns="10.5"/>'
               '<testcase name="b"><failure/></testcase><testcase><skipped/></testcase>'
               "</testsuite></testsuites>")
    return [parts(printed), parts(printed, results)]


def probe_logs():
    edges = "".join(f"0 {pins} 0101 0101 {10 * time}\n" for time, pins in enumerate(
        ["0 1 0 1", "1 1 0 0", "0 1 1 1", "0 1 0 1"]))
    return [parts("0 4 ,D=4, tb.dut.lane\n", edges)]


def sources():
    return [parts(SMALL_DESIGN), parts(SMALL_DESIGN, "module tb; top \\u (); /* x */ endmodule")]


def netlist():
    """What the installed Verilator writes, and a little of the JSON of newer ones."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "top.sv").write_text(SMALL_DESIGN.partition("\n")[2])
        for form in ("xml-only --xml-output", "json-only --json-only-output"):
            subprocess.run(f"verilator -Wno-fatal top.sv --{form} tree".split(), cwd=folder,
                           capture_output=True)
        written = Path(folder, "tree").read_text()
    bit = {"type": "BASICDTYPE", "addr": "(B)", "keyword": "logic", "range": "3:0"}
    wires = [{"type": "VAR", "name": name, "dtypep": "(B)", "direction": way, "loc": "e,1:2,1:3"}
             for name, way in [("a", "INPUT"), ("y", "OUTPUT")]]
    copy = {"type": "ASSIGNW", **{side: [{"type": "VARREF", "name": name, "dtypep": "(B)"}]
                                  for side, name in [("rhsp", "a"), ("lhsp", "y")]}}
    tree = {"type": "NETLIST", "miscsp": [bit],
            "modulesp": [{"type": "MODULE", "name": "top", "stmtsp": [*wires, copy]}]}
    files = '{"files": {"e": {"filename": "top.sv"}}}'
    lint = ("%Warning-WIDTH: top.sv:3:4: Operator EQ expects 32 bits on the LHS, but LHS's VARREF "
            "'n' generates 1 bits.\n : ... In instance top.u[0]\n    3 | (n == DEPTH + 1)\n"
            "%Warning-SELRANGE: top.sv:4:1: Selection index out of range\n")
    return [parts(written, files, lint), parts(json.dumps(tree), files)]


def graph():
    body = chain(fifo(0), "MVAU_0", fifo(1), fifo(2))
    more = "c,u,v\nd,v,u\n,v,w\ne,(wire 1),(unknown)\n"
    return [*saved_forms(GRAPH.replace("\na,", f"\n{fifo(1)},") + more), model(body),
            model(chain(fifo(0), "FINNLoop_0", fifo(1), "Pool_0", "Pool_1", body=body))]


def sizing():
    name = f"FINNLoop_0_{fifo(1)}"
    folding = json.dumps({"Defaults": {}, f"FINNLoop_0_body_{fifo(1)}": {"depth": 2, "x": [0.1]},
                          fifo(7): {"depth": 32}})
    return [*saved_forms("fifo,depth\nskip,32\nfeed,2.0\n"), parts("", folding, "", logs.SMALL),
            parts("", "{}", saved_report("depths", {"fifo": name, "depth": 3, "bits": 9}),
                  PLAIN_LOG),
            parts("", "", saved_report("fifos", {
                "name": name, "scope": "FINNLoop_0", "phase": None, "max_occupancy": 3, "depth": 4,
                "latency_p99": 7, "mean_occupancy": 0.5, "stall_cycles": 1}), logs.SMALL)]


def csv():
    return [*saved_forms('name,time,n\n"a ""b""\nc",1.5,2\n\'=x,"1,234.5",3.0\n# remark\n'),
            "Title\n\nName;Time(µs);n\r\ncafé;1.234,5;1e3\r\n".encode("utf-32"),
            "name\ttime\n算子名称很长很长\t1 000\n".encode() + b"# \xf6\ncaf\xe9\t1\n",
            "\ufeffname|Time（us）\r算子\u00a0|-1e-3\r".encode()]


def operators():
    def call(kind, inputs, output, start, **more):
        return {**profiles.call(kind, 12.5, inputs, output, types="DT_BF16;INT8", **more),
                "Start Time(us)": start}

    products = [call("MatMul", "2,64;8,4,16,16", "2,120", 0, formats="ND;FRACTAL_NZ",
                     aic_mac_ratio=0.9, aic_mte2_ratio=0.4, **{"Block Dim": 2, "Step Id": 1}),
                call("BatchMatMul", "2,3,4,4;1,3,4,4", "2,3,4,4", 20, Device_id=1),
                call("GroupedMatmul", "7,8;2,8,6;;;;;;2", "7,6", 40)]
    paged = "4,16,1,512;9,1,128,512;9,1,128,512" + ";" * 12 + "4,9" + ";" * 10 + "4,16,1,64"
    others = [call("FusedInferAttentionScore", paged, None, 0, core="MIX_AIC"),
              call("FusedInferAttentionScore", "8,4,16;8,2,16;8,2,16;;8,8;4;4", "8,4,16", 20),
              call("RmsNorm", "2,4;4", "2,4", 40, aiv_vec_ratio=0.5, core="AI_VECTOR_CORE"),
              call("FlashAttentionScore", "9,2,8;9,2,4;9,2,4;;;;9,9", "2,2,9,8", 45),
              call("FlashAttentionScoreGrad", "9,2,8;9,2,8;9,2,8;9,2,8;9,2,8;9,2,8", None, 50),
              call("Conv2D", "2,1,9,9,8;9,1,16,8;4", "2,1,7,7,8", 55, **{"aicore_time(us)": 9}),
              call("Conv2D", "2,4,9,9;4,2,3,3", "2,4,7,7", 56, formats="NCHW;NCHW"),
              call("hcom_allReduce_", None, None, 60, core="COMMUNICATION")]
    text = profiles.csv_text
    return [parts(text(products), "", "",
                  "Step,Computing,Communication(Not Overlapped),Free\n1,9,2,8",
                  '{"DeviceInfo": [{"ai_core_num": 20, "aiv_num": 40, "aic_frequency": "1800"}]}'),
            parts(*[""] * 7, '{"distributed_args": {"rank": 1, "world_size": 2, '
                  '"pipeline_model_parallel_size": 2}, "parallel_group_info": {"g": '
                  '{"group_name": "pp", "group_rank": 1, "global_ranks": [0, 1]}}}',
                  "Op Name,Op Type,Task Duration(us),\nk,vector,9,",
                  "block_id,aiv_vec_ratio,\n0,0.5,\n1,NA,"),
            parts(text(others), text(profiles.as_op_summary(others[2:]))),
            parts("", text(profiles.as_op_summary(products[:1]), delimiter=";"),
                  text([profiles.statistic("MatMul", 2, 30)])),
            parts("", "", "", "", "",
                  "<!-- --><h2>MatMul</h2><table><td>&quot;2,3;3,4&quot;</td></table>",
                  text([{"OP Type": "MatMul", "Input Shapes": '"2,3;3,4"'}]))]


def operator_database():
    calls = [profiles.call("MatMul", 9, "2,3;3,4", "2,4", aic_mac_ratio=0.9),
             profiles.call("hcom_send_", 200, core="COMMUNICATION")]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        profiles.write_database(folder / "calls.db", calls, f"""
            INSERT INTO STEP_TIME VALUES (1, 0, {2**62});
            INSERT INTO CANN_API VALUES (5, 9, 1, 0, 0)""")
        profiles.write_analysis(folder, (1, 9, 2, 8))
        return [parts(*((folder / file).read_bytes() for file in ("calls.db", "analysis.db")))]


def trace():
    def event(phase, name, ts, **more):
        return {"ph": phase, "name": name, "ts": ts, "pid": 1, "tid": 1, **more}

    events = [event("M", "thread_name", 0, args={"name": "main"}),
              event("X", "loop", 10, dur=900.5, cat="a,b", args={"n": [1], "s": "é\U0001f600\""}),
              event("B", "copy", "20"), event("E", "copy", 40), event("i", "epoch", 50),
              event("X", "work", 3e1, dur=2000, tid="t"), event("s", "flow", 1, id=2),
              event("C", "memory", 60, id=1, args={"heap": 1, "loss": float("nan")})]
    whole = json.dumps({"unit": "ms", "traceEvents": events, "n": 1})
    device = json.dumps({"baseTimeNanoseconds": 10**18, "traceEvents": [
        event("M", "process_labels", 0, pid=0, args={"labels": "GPU 0"}),
        event("X", "launch", 20, dur=5), event("s", "ac2g", 20, id=1),
        event("X", "k", 9, dur=2, pid=0, cat="kernel"), event("X", "k", 30, dur=2, pid=0),
        event("f", "ac2g", 30, id=1, pid=0, bp="e"), event("X", "k", 0, dur=0, cat="kernel"),
        event("b", "Source", 1, id=0, cat="Source"), event("e", "Source", 8, id=0, cat="Source"),
        event("b", "get", 2, id2={"global": 3}), event("e", "get", 7, id2={"global": 3})]})
    return [*saved_forms(whole), parts(json.dumps(events)[:-30].replace("}, {", "},\n~\n{")),
            parts(whole, json.dumps(events[:3])), *(parts(device + " " * n) for n in range(4)),
            parts(device.replace('"launch"', '"a"b"')),
            parts(whole, saved_report("events", {"name": "loop", "calls": 2, "total_us": 1.5,
                                                 "self_us": 1}))]


def generated_report(script=""):
    with tempfile.TemporaryDirectory() as name:
        folder = files.write_report(DESIGN, Path(name))
        change(folder / "profile.pop", script)
        return (folder / "profile.pop").read_bytes(), (folder / "debug.cbor").read_bytes()


def ipu_documents():
    graph, execution = files.legacy_graph(DESIGN), files.legacy_execution(DESIGN)
    modes = [{"profilerMode": "SINGLE_TILE_COMPUTE_SETS", "computeSetCycles": [5, 7]},
             {"profilerMode": "EXTERNAL_EXCHANGES", "externalExchangeCycles": [[1, 9, 2]]},
             {"profilerMode": "VERTICES", "vertexCycles": [1, 2], "vertexComputeSet": [0, 1]}]
    return [parts(json.dumps(graph), json.dumps(execution)),
            parts(cbor2.dumps(graph), cbor2.dumps(execution)),
            cbor2.dumps({"graphProfile": graph, "executionProfile": execution}),
            *(parts("", json.dumps(mode)) for mode in modes), generated_report()[1],
            files.archive({f"t_{tile}.elf": files.tile_elf(56) for tile in range(2)}),
            parts("", "", '{"a": {"b": [2, 3], "c": [{"d": NaN}], "e": "\\u00e9", "f": true}}')]


def ipu_profile():
    cache = """DROP TABLE version_info; DROP TABLE target_info; CREATE TABLE cache_info(id);
        CREATE TABLE execution_trace_blocks_v3(id, parent_id, tag, ipu, name, cycles_from,
                                               cycles_to, tile_balance);
        INSERT INTO execution_trace_blocks_v3 VALUES (1, NULL, 'FlameGraphNode', 0, 'a', 0, 9, 0),
            (2, 1, 'OnTileExecute', 0, 'b', 0, 5, 0.5), (3, 1, 'Sync', 1, NULL, 5, 9, 1)"""
    return [generated_report(script)[0] for script in (
        "", "DROP TABLE var_bytes_by_eq_class", "DROP TABLE eq_class_step", cache)]


SEEDS = {"logs": fifo_logs, **{seeds.__name__: seeds for seeds in (
    log_lines, waveform, settings, tool_output,
    source_text, sources, depths_in_text, netlist, graph, sizing, csv, operators, trace,
    ipu_documents, ipu_profile, file_list, operator_database, bench_output, probe_logs)}}
