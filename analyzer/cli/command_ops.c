#include "base/os/path.h"
#include "cli/command.h"
#include "ops/ops.h"

#include <stdlib.h>

static const struct option_spec options[] = {
    {"--top-n", "N", "How many operators to break down (default: 3, or 5 if compute-bound)", 0},
    {"--steps", "LIST", "Count only these steps, such as 3, 2..5 or 2,4; 2.. leaves out step 1", 0},
    {"--input-path", "PATH", "The same as PATH, but N is 3, and the files go to PATH/output", 0},
    {"--output-path", "DIR", "The same as --output-dir", 0},
    {0},
};

static const char *const finding_kinds[] = {
    "host_bound",
    "communication_bound",
    "pipe_bound",
    "underused",
    "short_calls",
    "ai_cpu",
    "slow_rank",
    "regression",
    "damaged_row",
    "impossible_counter",
    "statistic_mismatch",
    "shape_conflict",
    "unreadable_file",
    "ambiguous_number",
    "missing_calls",
    "outlier",
    "peer_wait",
    "warm_up",
    NULL,
};

static char *default_output_folder(const char *input)
{
    char *folder = path_is_folder(input) ? mem_strdup(input) : path_folder(input);
    char *output = path_join(folder, "output");
    free(folder);
    return output;
}

static bool run(struct invocation *invocation, struct report *report, struct error *err)
{
    const struct arguments *arguments = &invocation->arguments;
    const char *input = option_text(arguments, "--input-path");
    const char *output = option_text(arguments, "--output-path");
    if (arguments->operands.count + (input != NULL) != 1)
        return error_set(err, "name one profile; write 'flowgauge ops PATH', or --input-path PATH");
    if (output && invocation->output_folder)
        return error_set(err, "--output-path and --output-dir are the same; give one of them");
    if (!invocation->output_folder && (output || input))
        invocation->output_folder = output ? mem_strdup(output) : default_output_folder(input);
    struct strings step_lists = {0};
    struct text steps = {0};
    option_all(arguments, "--steps", &step_lists);
    for (size_t i = 0; i < step_lists.count; i++)
        text_format(&steps, "%s%s", i ? "," : "", step_lists.items[i]);
    struct ops_settings settings = {
        .steps = step_lists.count ? text_string(&steps) : NULL,
        .path = input ? input : arguments->operands.items[0],
        .baseline = invocation->baseline,
        .top_n = input ? OPS_TOP_N : 0,
        .will_save = invocation->output_folder != NULL,
        .jobs = invocation->jobs,
        .progress = invocation->progress,
    };
    if (!invocation->baseline)
        report_add_blind_spot(report, "regression", "give an earlier profile with --baseline");
    bool ok = option_count(arguments, "--top-n", 1, &settings.top_n, err) &&
              ops_analyse(&settings, report, err);
    strings_free(&step_lists);
    text_free(&steps);
    return ok;
}

const struct command command_ops = {
    .name = "ops",
    .operands = "PATH",
    .most_operands = 1,
    .summary = "Rank the operators of an Ascend profile, and say what limits each shape",
    .details = "PATH is a folder with kernel_details, op_summary or op_statistic files, the "
               "profiler's databases or the output of msprof op, at any "
               "depth; or one such file. --baseline takes another profile, or a saved report.",
    .examples = "flowgauge ops docs/examples/ops/decoder\n"
                "flowgauge ops profile/ --top-n 10 -o report/\n"
                "flowgauge ops profile/ --steps 2.. --table steps\n"
                "flowgauge ops profile/ --table operators\n"
                "flowgauge ops after/ --baseline before/ --fail-on regression",
    .options = options,
    .finding_kinds = finding_kinds,
    .run = run,
};
