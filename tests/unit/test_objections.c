/* Each case is the body of a module, elaborated with D = 16 as written and with another value. */
#include "base/input/input.h"
#include "base/os/output.h"
#include "base/os/path.h"
#include "rtl/legality/objections.h"
#include "simulate/build/elaborate.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define MEMORY "reg [7:0] m[0:D-1]; reg [$clog2(D)-1:0] p; assign y = m[p]; "
#define AT_EDGE "always @(posedge clk) "

static const struct {
    int value;
    const char *objection; /* a part of it; NULL if the value is legal */
    const char *body;
} CASES[] = {
    {4, "too few", "if (D < 8) $error(\"too few\");"},
    {4, "too few", "if (D < 8) $fatal(1, \"too few\");"},
    {32, "too many", "initial if (D > 16) $error(\"too many\");"},
    {4, "too few", "initial if (D < 8) $fatal(1, \"too few\");"},
    {4, "failed", "initial assert (D >= 8);"},
    {4, "ends the simulation", "initial if (D < 8) $stop;"},
    {4, "ends the simulation", "initial begin #1; if (D < 8) $finish; end"},
    {4, "ERROR: 4", "initial if (D < 8) $display(\"ERROR: %0d\", D);"},
    {4, "must be", "task no; $display(\"D must be 8\"); endtask initial if (D < 8) no();"},
    {4, "too small", AT_EDGE "if (!rst && D < 8) $display(\"too small\");"},
    {4, NULL, "initial $display(\"D = %0d, ERROR_BITS = %0d\", D, D / 2);"},
    {4, NULL, "initial $display(\"Warning: a model of %d words\", D);"},
    {4, "8 or more", "initial if (D < 8) $display(\"%m: give D as 8 or more\");"},
    {4, "8 or more", "initial begin $display(\"v1\"); if (D < 8) $display(\"8 or more\"); end"},
    {4, "not implemented", "initial if (D < 8) $display(\"this is not implemented\");"},
    {4, NULL, "initial if (D < 8) $display(\"%m uses registers\");"},
    {4, NULL, "initial if (D < 8) $display(\"registers\"); else $display(\"a RAM\");"},
    {4, NULL, "initial if (D > 8) $display(\"a RAM\");"},
    {4, NULL, "if (D < 8) begin " AT_EDGE "if (push) $error(\"overflow\"); end"},

    {4, "out of range", "reg [D-1:0] r; assign y[0] = r[5];"},
    {1, "-1:0",
     "/* verilator lint_off LITENDIAN */ reg [$clog2(D)-1:0] r; /* verilator lint_on LITENDIAN */"},
    {2, "constant", "reg [7:0] n; " AT_EDGE "n <= x; assign y[0] = n >= 8'(D - 2);"},
    {32, "32 does not fit in 5", "reg [4:0] n; " AT_EDGE "n <= x[4:0]; assign y[0] = n == D;"},
    {40, "39 does not fit in 5", "localparam [4:0] LAST = D - 1; assign y = 8'(LAST);"},
    {32, NULL, "localparam [4:0] LAST = D - 1; assign y = 8'(LAST);"},
    {5, NULL, "reg [D-1:0] r; " AT_EDGE "r <= x; assign y = r;"},
    {1, NULL, "wire [D-1:0] one = {{(D - 1){1'b0}}, 1'b1};"},

    {11, "p counts to 15", MEMORY AT_EDGE "if (rst) p <= 0; else if (push) p <= p + 1'b1;"},
    {8, NULL, MEMORY AT_EDGE "if (rst) p <= 0; else if (push) p <= p + 1'b1;"},
    {11, "p counts to 15", MEMORY AT_EDGE "p <= rst ? 0 : p + push;"},
    {11, "p counts to 15",
     MEMORY "reg [$clog2(D)-1:0] n; always @* begin n = p; if (push) n = n + 1; end " AT_EDGE
            "p <= n;"},
    {11, "p counts to 15",
     "reg [7:0] m[D]; reg [7:0] p; assign y = m[p[$clog2(D)-1:0]]; " AT_EDGE "p <= p + 1;"},
    {11, "p counts to 15",
     "reg [D-1:0][7:0] m; reg [$clog2(D)-1:0] p; assign y = m[p]; " AT_EDGE "p <= p + 1;"},
    {11, "p counts to 15", "reg [$clog2(D)-1:0] p; ram #(D) r(p, y); " AT_EDGE "p <= p + 1;"},
    {4, "p counts to 15", "reg [7:0] m[D]; reg [3:0] p; assign y = m[p]; " AT_EDGE "p <= p + 1;"},
    {32, "p cannot go beyond 15",
     "reg [7:0] m[D]; reg [3:0] p; assign y = m[p]; " AT_EDGE "p <= p + 1;"},
    {11, "p counts to 15", MEMORY "wire is_first = p == 0; " AT_EDGE "p <= p + 1;"},
    {11, "p counts to 15", MEMORY "wire is_past_half = p > D / 2; " AT_EDGE "p <= p + 1;"},
    {11, "p counts to 15", MEMORY AT_EDGE "p <= p == 15 ? 0 : p + 1;"},
    {11, "p counts to 12",
     MEMORY "wire wraps = push && p == 12; " AT_EDGE "if (rst || wraps) p <= 0; else p <= p + 1;"},
    {11, NULL, MEMORY AT_EDGE "p <= p == 5 ? 0 : p + 1;"},
    {11, NULL, MEMORY "wire [7:0] n = p + 1; " AT_EDGE "p <= n == D ? 0 : n;"},
    {11, NULL, MEMORY AT_EDGE "p <= p == D - 1 ? 0 : p + 1;"},
    {11, NULL, MEMORY AT_EDGE "p <= (p + 1) % D;"},
    {11, NULL, MEMORY "wire [7:0] n = p + 1; " AT_EDGE "p <= n >= D ? n - D : n;"},
    {11, NULL, MEMORY AT_EDGE "begin p <= p + 1; if (p == x) p <= 0; end"},
    {11, NULL, MEMORY AT_EDGE "if (push) p <= p + 1; else p <= p - 1;"},
    {11, NULL, MEMORY "reg last; " AT_EDGE "begin last <= p == D - 2; p <= last ? 0 : p + 1; end"},
    {11, NULL, "reg [7:0] m[D]; int p; assign y = m[p % D]; " AT_EDGE "p <= p + 1;"},
};

/* Case i has the file's line i + 1. */
static void find_objections(bool as_written, struct objections *objections)
{
    char folder[] = "/tmp/flowgauge-objections-XXXXXX";
    assert_non_null(mkdtemp(folder));
    struct text source = {0}, lint = {0};
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        text_format(&source,
                    "module case_%zu #(D = 1) (input clk, rst, push, input [7:0] x, "
                    "output [7:0] y); %s endmodule\n",
                    i, CASES[i].body);
    text_append(&source, "module ram #(D = 1) (input [$clog2(D)-1:0] a, output [7:0] y);\n"
                         "reg [7:0] m[D]; assign y = m[a]; endmodule\n"
                         "module top(input clk, rst, push, input [7:0] x);\n");
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        text_format(&source, "case_%zu #(%d) u%zu(.*, .y());\n", i,
                    as_written ? 16 : CASES[i].value, i);
    text_append(&source, "endmodule\n");
    char *path = path_join(folder, "top.sv"), *tree = path_join(folder, "tree"),
         *log = path_join(folder, "log");
    struct strings argv = {0};
    struct netlist netlist = {0};
    struct error err;
    strings_split(&argv, "verilator -Wno-fatal -Wno-lint --assert --timing --top-module top", " ");
    strings_add(&argv, path);
    if (!output_write_file(path, source.data, source.length, &err) ||
        !elaborate(&argv, folder, tree, log, &err) || !netlist_read(&netlist, tree, folder, &err) ||
        !input_read_text_file(log, SIZE_MAX, &lint, &err) || !path_remove_tree(folder, &err))
        fail_msg("%s", err.message);
    objections_find(objections, &netlist, text_string(&lint));
    netlist_free(&netlist);
    strings_free(&argv);
    text_free(&source);
    text_free(&lint);
    free(path);
    free(tree);
    free(log);
}

static void test_a_value_is_illegal_only_for_a_new_objection(void **state)
{
    struct objections known = {0}, found = {0};
    struct text said[COUNT_OF(CASES)] = {0};
    size_t wrong = 0, ram_case = 0;
    (void)state;
    find_objections(true, &known);
    find_objections(false, &found);
    while (!strstr(CASES[ram_case].body, "ram #"))
        ram_case++;
    for (size_t i = 0; i < found.keys.count; i++) {
        size_t line = strtoul(found.messages.items[i] + strlen("top.sv:"), NULL, 10);
        if (index_find(&known.keys, found.keys.keys[i].bytes) == INDEX_NONE)
            text_append(&said[line <= COUNT_OF(CASES) ? line - 1 : ram_case],
                        found.messages.items[i]);
    }
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        if (CASES[i].objection ? !strstr(text_string(&said[i]), CASES[i].objection)
                               : said[i].length > 0) {
            print_error("At %d, %s\n  gives: %s\n", CASES[i].value, CASES[i].body,
                        text_string(&said[i]));
            wrong++;
        }
        text_free(&said[i]);
    }
    objections_free(&known);
    objections_free(&found);
    assert_int_equal(wrong, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_value_is_illegal_only_for_a_new_objection)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
