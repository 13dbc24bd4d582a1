"""flowgauge init --bench: the command, the root, and the depths that it finds in the text."""
import re
import subprocess

import pytest

from simulate.init.test_init import chain, comments, fifo, init, sections, values, write
from support import ROOT, refusal, run

VERILOG = fifo("a_fifo") + chain("top", "a_fifo #(16)")
VHDL_FIFO = """entity fifo is
  generic (WIDTH : positive := 8; DEPTH : positive := 4);
  port (clk : in bit);
end entity fifo;
"""


def vhdl_top(body, declarations="", generics="N : natural := 1", name="top"):
    return f"""entity {name} is generic ({generics}); port (clk : in bit); end;
architecture rtl of {name} is
{declarations}
begin
{body}
end architecture rtl;
"""


def vhdl_instance(label, actuals, entity="fifo"):
    generics = f"generic map ({actuals})" if actuals else ""
    return f"  {label} : entity work.{entity} {generics} port map (clk);\n"


def as_read(folder, text, key):
    """The values of that key, which the reader quotes when it refuses them for another."""
    found = []
    for line in re.findall(rf"^{key}( = .*)", text, re.M):
        write(folder, {"probe.ini": f"[parameter p]\nwant{line}\n"})
        found += re.findall("want is '(.*)'; write", refusal("sim", "probe.ini", cwd=folder), re.S)
    return found


def numbers(folder, text):
    """What each section's pattern finds, which must be one place."""
    found = {}
    for name, path, pattern in zip(sections(text, "parameter"), as_read(folder, text, "file"),
                                   as_read(folder, text, "match"), strict=True):
        pattern = pattern.replace("[[:space:]", r"[\s").replace("[[:blank:]", r"[ \t")
        [number] = re.findall(pattern, (folder / path).read_bytes().decode("latin-1"), re.M)
        assert name not in found
        found[name] = int(number)
    return found


def depths(folder, files, *options):
    write(folder, files)
    return numbers(folder, init(folder, *files, "--bench", "make", *options))


def test_a_design_that_the_harness_could_not_drive_is_only_elaborated(tmp_path):
    write(tmp_path, {"top.sv": fifo("a_fifo") + """
module top(input a, b, inout [7:0] pad, input real level, output [7:0] q);
  a_fifo f(a, b, pad[0], pad[1], pad, , , q);
endmodule"""})
    done = run("init", "top.sv", "--bench", "make -C tb", cwd=tmp_path)
    assert re.findall(r"^\[(.*?)\]", done.stdout, re.M) == ["bench", "design", "fifo a_fifo"]
    assert re.findall(r"^(\w+) =", done.stdout, re.M) == ["command", "top", "sources"]
    assert re.findall(r"^; (\w+) =", done.stdout, re.M) == ["pass", "fail", "waveform", "time"]
    assert "--slack any" in comments(done.stdout) and done.stderr == ""


@pytest.mark.parametrize("command", [
    "make -C tb", "a ; b # c", 'echo "a ; b" $HOME', "'./my run' 'x'", '"a" "b"', " a ",
    "echo 'a ; b' \\", 'echo "a" ; b', "a\u00a0b", "x=1;y=$#"])
def test_the_command_reads_back(tmp_path, command):
    write(tmp_path, {"top.vhd": VHDL_FIFO})
    assert as_read(tmp_path, init(tmp_path, ".", "--bench", command), "command") == [command]


@pytest.mark.parametrize("command, cause", [
    ('echo "a ; b" ; c', "inside and outside double quotes; put the command in a script"),
    ("a\nb", "line break"), ("a\udcff", "not UTF-8"), (" ", "--bench is empty")])
def test_a_command_that_cannot_be_written_is_refused(tmp_path, command, cause):
    write(tmp_path, {"top.vhd": VHDL_FIFO})
    assert cause in refusal("init", ".", "--bench", command, cwd=tmp_path)


def test_the_root_holds_every_source_and_the_command_starts_where_it_did(tmp_path):
    write(tmp_path, {"sim/rtl/top.sv": VERILOG, "sim/rt/my tb/Makefile": ""})
    here = tmp_path / "sim/rt/my tb"
    text = init(here, "../../rtl", "--bench", "true & pwd")
    assert values(text, "root") == ["../.."] and values(text, "sources") == ["../../rtl/top.sv"]
    [command] = as_read(here, text, "command")
    printed = subprocess.check_output(command, shell=True, cwd=tmp_path / "sim", text=True)
    assert printed == f"{here}\n"
    assert "which would be /" in refusal("init", tmp_path, "--bench", "make", cwd="/usr")


def test_only_numbers_that_take_effect_are_offered(tmp_path):
    body = (vhdl_instance("a", "DEPTH => A_DEPTH") + vhdl_instance("b", "DEPTH => 32")
            + "--" + vhdl_instance("c", "DEPTH => 5") + "/*" + vhdl_instance("d", "") + "*/")
    top = vhdl_top(body, "constant Q : character := '\"'; constant S : string := \"/*\";",
                   "A_DEPTH : positive := 64; BIT_DEPTH : positive := 10")
    write(tmp_path, {"design.vhd": VHDL_FIFO + top})
    text = init(tmp_path, ".", "--bench", "ghdl -r tb")
    assert numbers(tmp_path, text) == {"A_DEPTH": 64, "b_DEPTH": 32}
    assert values(text, "time") == ["simulation [a-z]+ @([0-9]+)"] and "[design]" not in text
    assert len(re.findall(r"^\[parameter .*; check.*\n.*\n.*\n; values = ", text, re.M)) == 2


@pytest.mark.parametrize("body, declarations, expected", [
    (vhdl_instance("a", ""), "", {"DEPTH": 4}),
    (vhdl_instance("a", "depth => OPEN"), "", {"DEPTH": 4}),
    (vhdl_instance("a", "9, 20"), "", {"a_depth": 20}),
    (vhdl_instance("a", "Depth => 2**5"), "", {"a_Depth": 5}),
    (vhdl_instance("a", "DEPTH => own"), "constant OWN : natural := 7;", {"OWN": 7}),
    (vhdl_instance("a", "DEPTH => work.sizes.RX"), "constant RX : natural := 7;", {"RX": 24}),
    (vhdl_instance("a", "DEPTH => TX_DEPTH / RX"), "", {"TX_DEPTH": 48}),
    ("a : fifo port map (clk);",
     "component fifo is generic (DEPTH : positive := 6); port (clk : bit); end component;",
     {"DEPTH": 6}),
    ("x : xpm_fifo_sync generic map (FIFO_WRITE_DEPTH => 512) port map (clk);", "",
     {"x_FIFO_WRITE_DEPTH": 512})])
def test_a_depth_is_followed_to_its_number(tmp_path, body, declarations, expected):
    package = ("package sizes is constant RX : natural := 24; constant TX_DEPTH : natural := 48;\n"
               "constant UNUSED_DEPTH : natural := 3; end package sizes;")
    assert depths(tmp_path, {"top.vhdl": vhdl_top(body, declarations), "fifo.vhd": VHDL_FIFO,
                             "sizes.vhd": package}) == expected


def test_a_bench_counts_only_where_it_sets_the_design(tmp_path):
    top = vhdl_top(vhdl_instance("a", "DEPTH => DEPTH"), generics="DEPTH : positive := 64")
    bench = vhdl_top(vhdl_instance("dut", "DEPTH => SIZE", "top") + vhdl_instance("model", "1, 99"),
                     generics="SIZE : natural := 12; LOG_DEPTH : natural := 9", name="top_tb")
    spare = vhdl_top(vhdl_instance("s", "DEPTH => 77"), name="spare")
    files = {"top.vhd": top, "lib.vhd": VHDL_FIFO + spare, "tb.vhd": bench}
    assert depths(tmp_path, files, "--top", "TOP") == {"SIZE": 12}
    assert depths(tmp_path, files) == {"SIZE": 12, "model_depth": 99}


def test_what_holds_the_top_is_not_simulated(tmp_path):
    files = {"all.vhd": VHDL_FIFO + vhdl_top(vhdl_instance("a", "DEPTH => 9"))}
    assert depths(tmp_path, files, "--top", "fifo") == {"DEPTH": 4}


def test_twins_get_their_own_names_and_patterns_that_outlast_a_patch(tmp_path):
    def design(a, b, c):
        actuals = '\n    NAME => "{{é", -- it\'s\n    -- DEPTH => 1,\n\tDEPTH   => {}\n'.format
        inner = vhdl_top(vhdl_instance("a", actuals(c)), name="inner")
        return (VHDL_FIFO + inner + vhdl_top(
            vhdl_instance("a", actuals(a)) + vhdl_instance("aa", actuals(b))
            + vhdl_instance("i", "", "inner"))).replace("\n", "\r\n")

    write(tmp_path, {"my #1.vhd": design(16, 16, 16)})
    text = init(tmp_path, ".", "--bench", "make")
    write(tmp_path, {"my #1.vhd": design(1, 200, 3)})
    assert numbers(tmp_path, text) == {"a_DEPTH": 3, "a_DEPTH_2": 1, "aa_DEPTH": 200}


def test_a_depth_that_is_no_plain_number_is_named(tmp_path):
    odd = vhdl_instance("a", "DEPTH => 1_024")
    write(tmp_path, {"some.vhd": VHDL_FIFO + vhdl_top(odd + vhdl_instance("b", "")),
                     "none.vhd": VHDL_FIFO + vhdl_top(odd)})
    assert "no [parameter a_DEPTH] for some.vhd:9" in init(tmp_path, "some.vhd", "--bench", "make")
    assert "found no plain number" in refusal("init", "none.vhd", "--bench", "make", cwd=tmp_path)


def test_vhdl_needs_a_bench(tmp_path):
    write(tmp_path, {"fifo.vhd": VHDL_FIFO, "whole.sv": VERILOG, "mixed.sv": chain("m", "fifo")})
    for paths in (["fifo.vhd"], ["mixed.sv", "fifo.vhd"]):
        assert re.search("fifo.vhd is VHDL.*--bench", refusal("init", *paths, cwd=tmp_path))
    assert "--bench" in run("init", "whole.sv", "fifo.vhd", cwd=tmp_path).stderr
    assert depths(tmp_path, {"mixed.sv": chain("m", "fifo #(.DEPTH(9))"),
                             "fifo.vhd": VHDL_FIFO}) == {"u0_DEPTH": 9}


def test_verilog_that_verilator_refuses_is_read_as_text(tmp_path):
    parts = ["a_fifo #(.DEPTH(16))", "a_fifo #(.DEPTH(17))", "a_fifo #(p::RX)", "a_fifo #(`TX)",
             "vendor #(.FIFO_DEPTH(1 << AW))"]
    write(tmp_path, {"all.sv": "`define TX 5\npackage p; localparam int W = 1, RX = 6; endpackage\n"
                     + fifo("a_fifo") + chain("top", *parts, header="import p::*; #(AW = 3)")})
    done = run("init", ".", "--bench", "make", cwd=tmp_path)
    assert numbers(tmp_path, done.stdout) == {
        "TX": 5, "RX": 6, "AW": 3, "u0_DEPTH": 16, "u1_DEPTH": 17}
    assert re.search("could not elaborate top .*vendor", done.stderr)
    assert "[design]" not in done.stdout


def test_verilog_with_no_fifo_module_is_read_as_text(tmp_path):
    write(tmp_path, {"top.v": "module top(input clk); localparam BUF_SIZE = 40; endmodule"})
    text = init(tmp_path, ".", "--bench", "make")
    assert numbers(tmp_path, text) == {"BUF_SIZE": 40}
    assert "no module was recognised as a FIFO" in comments(text)


def test_the_cocotb_example_has_its_two_fifos():
    text = init(ROOT / "docs/examples/cocotb", "rtl/", "--bench", "make -C tb")
    assert re.search(r"^\[fifo word_fifo\] +; instances: feed and result$", text, re.M)
