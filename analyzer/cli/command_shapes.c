#include "cli/command.h"
#include "ops/shapes/shapes.h"

#include <string.h>

static const struct option_spec options[] = {
    {"--op", "TYPE,...", "matmul (default), rmsnorm, fia, flash, conv, all, or an exact type", 0},
    {"--output", "FILE", "Write a row for each call there: .csv, .json or .xlsx", 0},
    {"--html-file", "FILE", "Rewrite the shapes in this op_analysis_combined.html", 0},
    {"--pattern", "GLOB", "Also read the files with such a name; may be repeated", 0},
    {"--input", "PATH", "The same as PATH", 0},
    {0},
};

static const char *const lacks[] = {"--baseline", NULL};
static const char *const finding_kinds[] = {"shape_conflict", "damaged_row", "impossible_counter",
                                            "unreadable_file", NULL};

static bool run(struct invocation *invocation, struct report *report, struct error *err)
{
    const struct arguments *arguments = &invocation->arguments;
    const char *input = option_text(arguments, "--input"), *op = option_text(arguments, "--op");
    const char *table = option_text(arguments, "--table");
    if (arguments->operands.count + (input != NULL) != 1)
        return error_set(err, "name one profile; write 'flowgauge shapes PATH', or --input PATH");
    if (invocation->baseline)
        return error_set(err, "shapes compares no runs; use 'flowgauge ops PATH --baseline PATH'");
    struct shapes_settings settings = {
        .path = input ? input : arguments->operands.items[0],
        .output = option_text(arguments, "--output"),
        .html_file = option_text(arguments, "--html-file"),
        .lists_calls = invocation->output_folder || (table ? strcmp(table, "distinct_shapes") != 0
                                                           : invocation->format != FORMAT_TEXT),
        .jobs = invocation->jobs,
        .progress = invocation->progress,
    };
    strings_split(&settings.operators, op ? op : "matmul", ", ");
    option_all(arguments, "--pattern", &settings.patterns);
    bool ok = shapes_analyse(&settings, report, err);
    strings_free(&settings.operators);
    strings_free(&settings.patterns);
    return ok;
}

const struct command command_shapes = {
    .name = "shapes",
    .operands = "PATH",
    .most_operands = 1,
    .summary = "Name the dimensions of Ascend operators: M, K and N, heads, tokens",
    .details = "PATH is a folder with kernel_details, op_summary or op_analysis_details files, or "
               "the profiler's databases, at any depth, or one such file.",
    .examples = "flowgauge shapes docs/examples/ops/decoder\n"
                "flowgauge shapes profile/ --op fia --output attention.xlsx",
    .options = options,
    .lacks = lacks,
    .finding_kinds = finding_kinds,
    .run = run,
};
