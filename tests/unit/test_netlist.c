/* The elaborated design, as the Verilator on PATH writes it. */
#include "base/os/output.h"
#include "base/os/path.h"
#include "simulate/build/elaborate.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static const char SOURCE[] =
    "package sizes; localparam int LESS = -3; function int same(int a); return a; endfunction "
    "endpackage\n"
    "module fifo #(DEPTH = 2) (input clk, push, input [7:0] din, output full, spare, output [7:0] "
    "q);\n"
    "  localparam BITS = $clog2(DEPTH);\n"
    "  reg [7:0] words[1 << BITS]; reg [2:0][3:0] tags; reg [3:0][1:0] word; reg [BITS-1:0] at;\n"
    "  assign full = &at, spare = full, q = words[0] + 8'(tags) + word;\n"
    "  always @(posedge clk) if (push && !full) begin\n"
    "    words[at] <= din; tags[0] <= din[3:0]; word <= din; at <= at + 1; "
    "$display(\"\\033\xc3\xa9\\377%d\", "
    "DEPTH);\n"
    "  end\n"
    "endmodule\n"
    "module wrapper(input clk, output full, output [7:0] q);\n"
    "  fifo inner(clk, 1'b1, 8'd1, full, , q);\n"
    "endmodule\n"
    "module top #(DEPTH = 33, CREDITS = 4) (input clk, input [7:0] d, output [3:0][7:0] q);\n"
    "  wire [1:0] full; wire ignored, looked_at; wire unused = &{1'b0, ignored};\n"
    "  for (genvar i = 0; i < 2; i++) begin : lane\n"
    "    fifo #(DEPTH) f(clk, i ? !full[i] : sizes::same(d) < CREDITS, d, full[i], , q[i]);\n"
    "  end\n"
    "  wrapper w[1:0](clk, {looked_at, ignored}, q[3:2]);\n"
    "  reg seen; always @(posedge clk) if (looked_at) seen <= 1;\n"
    "endmodule\n";

static void read_design(struct netlist *netlist, const char *parameter)
{
    char folder[] = "/tmp/flowgauge-netlist-XXXXXX";
    assert_non_null(mkdtemp(folder));
    char *source = path_join(folder, "d\xc3\xa9&sign.sv"), *tree = path_join(folder, "tree"),
         *log = path_join(folder, "log");
    struct strings argv = {0};
    struct error err;
    strings_split(&argv, "verilator -Wno-fatal --top-module top", " ");
    strings_add(&argv, parameter);
    strings_add(&argv, source);
    if (!output_write_file(source, SOURCE, strlen(SOURCE), &err) ||
        !elaborate(&argv, folder, tree, log, &err) || !netlist_read(netlist, tree, folder, &err) ||
        !path_remove_tree(folder, &err)) {
        fail_msg("%s", err.message);
        abort(); /* not reached, which the static analyser cannot see */
    }
    strings_free(&argv);
    free(source);
    free(tree);
    free(log);
}

static void check_places_and_parameters(const struct netlist *netlist)
{
    size_t lane = netlist_find_instance(netlist, "TOP.top.lane[1].f");
    assert_string_equal(netlist->instances[lane].name, "lane[1].f");
    assert_string_equal(netlist_module_name(netlist, lane), "fifo");
    struct source_place place = netlist->instances[lane].place;
    assert_string_equal(path_name(place.file), "d\xc3\xa9&sign.sv");
    assert_true(place.line == 16 && place.column == 19);
    const struct netlist_variable *depth = netlist_find_parameter(netlist, lane, "DEPTH"),
                                  *bits = netlist_find_parameter(netlist, lane, "BITS");
    assert_true(depth->value == 33 && !depth->is_local && bits->value == 6 && bits->is_local);
    assert_true(depth->place.line == 2 && depth->place.column == 15);
    assert_int_equal(
        netlist_find_parameter(netlist, netlist_find_instance(netlist, "sizes"), "LESS")->value,
        -3);
    assert_int_equal(netlist_find_instance(netlist, "top.lane[1]"), INDEX_NONE);
}

static void test_instances_storage_and_readers(void **state)
{
    struct netlist netlist;
    (void)state;
    read_design(&netlist, "-GDEPTH=33");
    check_places_and_parameters(&netlist);
    size_t ignored = netlist_find_instance(&netlist, "top.lane[0].f");
    struct netlist_storage storage = netlist_storage_of(&netlist, ignored);
    assert_int_equal(storage.entries, 64);
    assert_int_equal(storage.bits, 64 * 8 + 3 * 4);
    assert_int_equal(netlist_storage_of(&netlist, netlist_find_instance(&netlist, "top.w[0]")).bits,
                     2 * 8 + 3 * 4);
    assert_true(netlist_is_read(&netlist, ignored, "q"));
    assert_false(netlist_is_read(&netlist, ignored, "full"));
    assert_false(netlist_is_read(&netlist, ignored, "spare"));
    assert_true(
        netlist_is_read(&netlist, netlist_find_instance(&netlist, "top.lane[1].f"), "full"));
    assert_false(
        netlist_is_read(&netlist, netlist_find_instance(&netlist, "top.w[0].inner"), "full"));
    assert_true(
        netlist_is_read(&netlist, netlist_find_instance(&netlist, "top.w[1].inner"), "full"));
    netlist_free(&netlist);
}

static uint64_t digest_with(const char *parameter)
{
    struct netlist netlist;
    read_design(&netlist, parameter);
    uint64_t digest = netlist_digest(&netlist);
    netlist_free(&netlist);
    return digest;
}

static void test_the_digest_is_of_the_hardware(void **state)
{
    (void)state;
    uint64_t as_written = digest_with("-GDEPTH=33");
    assert_int_equal(digest_with("-GDEPTH=64"), as_written);
    assert_int_not_equal(digest_with("-GDEPTH=65"), as_written);
    assert_int_not_equal(digest_with("-GCREDITS=5"), as_written);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_instances_storage_and_readers),
                                       cmocka_unit_test(test_the_digest_is_of_the_hardware)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
