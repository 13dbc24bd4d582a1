#include "base/os/interrupt.h"
#include "cli/command.h"
#include "ipu/analyse.h"
#include "ipu/load/remote.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_TOP_N = 1000 };

static const struct option_spec options[] = {
    {"--view", "NAME", "summary (default), memory, liveness, program, execution or all", 0},
    {"--tile", "LIST", "Only these tiles, as in 5 or 3,8-11, with their vertices and addresses", 0},
    {"--ipu", "N", "Only the tiles of this IPU", 0},
    {"--variable", "NAME", "Show this variable across the tiles; may be repeated", 0},
    {"--step", "LIST", "Show these steps' variables, vertices and source (default: the peak)", 0},
    {"--run", "N", "Only the cycles of this run, as the table runs numbers it", 0},
    {"--filter", "TEXT", "Only the steps that have TEXT in their name", 0},
    {"--search", "TEXT", "Only the programs that have TEXT in their name or source", 0},
    {"--top-n", "N", "How many rows the lists of variables and steps keep (default: 1000)", 0},
    {0},
};

/* The view that the other options ask for. */
static enum ipu_view implied_view(const struct arguments *arguments)
{
    if (option_given(arguments, "--step") || option_given(arguments, "--filter"))
        return IPU_VIEW_LIVENESS;
    if (option_given(arguments, "--search"))
        return IPU_VIEW_PROGRAM;
    if (option_given(arguments, "--run") && !option_given(arguments, "--variable"))
        return IPU_VIEW_EXECUTION;
    bool narrows = option_given(arguments, "--tile") || option_given(arguments, "--ipu");
    return narrows || option_given(arguments, "--variable") ? IPU_VIEW_MEMORY : IPU_VIEW_SUMMARY;
}

static bool names_remote(const struct invocation *invocation)
{
    const struct strings *operands = &invocation->arguments.operands;
    bool found = invocation->baseline && remote_is_named(invocation->baseline);
    for (size_t i = 0; i < operands->count; i++)
        found |= remote_is_named(operands->items[i]);
    return found;
}

/* "7", "8-11" or "8..11" */
static bool parse_range(char *text, struct ipu_range *range)
{
    char *dash = strchr(text, '-'), *mark = dash ? dash : strstr(text, "..");
    char *second = mark ? mark + (dash ? 1 : 2) : text;
    uint64_t first, last;
    if (mark)
        *mark = '\0';
    if (!number_parse_count(string_trim(text), &first) ||
        !number_parse_count(string_trim(second), &last) || last < first)
        return false;
    *range = (struct ipu_range){first, .end = last + 1};
    return true;
}

static bool read_numbers(const struct arguments *arguments, const char *name,
                         struct ipu_numbers *numbers, struct error *err)
{
    struct strings values = {0};
    bool ok = true;
    option_all(arguments, name, &values);
    for (size_t i = 0; ok && i < values.count; i++) {
        struct strings parts = {0};
        strings_split(&parts, values.items[i], ",");
        ok = parts.count > 0;
        for (size_t k = 0; ok && k < parts.count; k++)
            ok = parse_range(parts.items[k], ARRAY_PUSH(numbers->ranges, numbers->count));
        if (!ok)
            error_write(err, NULL, 0,
                        "%s is '%s'; give a whole number, 0 or more, or a list such as 3,8-11",
                        name, values.items[i]);
        strings_free(&parts);
    }
    strings_free(&values);
    ipu_numbers_join(numbers);
    return ok;
}

static bool read_single(const struct arguments *arguments, const char *name, uint64_t *number,
                        struct error *err)
{
    struct strings values = {0};
    option_all(arguments, name, &values);
    size_t count = values.count;
    strings_free(&values);
    *number = IPU_UNKNOWN;
    if (count > 1)
        return error_set(err, "%s is given %zu times; give it once", name, count);
    return option_count(arguments, name, 0, number, err);
}

static bool run(struct invocation *invocation, struct report *report, struct error *err)
{
    static const char *const views[] = {"summary",   "memory", "liveness", "program",
                                        "execution", "all",    NULL};
    const struct arguments *arguments = &invocation->arguments;
    const char *filter = option_text(arguments, "--filter");
    struct ipu_request request = {
        .operands = &arguments->operands,
        .baseline = invocation->baseline,
        .draws = invocation->output_folder || invocation->format == FORMAT_HTML,
        .needs_fit = strings_contain(&invocation->fail_on, "out_of_memory"),
        .needs_view = invocation->format == FORMAT_CSV && !option_given(arguments, "--table") &&
                      !invocation->baseline,
        .search = filter ? filter : option_text(arguments, "--search"),
        .progress = invocation->progress,
    };
    size_t view = implied_view(arguments);
    uint64_t top_n = DEFAULT_TOP_N;
    if (!option_choice(arguments, "--view", views, &view, err) ||
        !read_single(arguments, "--ipu", &request.ipu, err) ||
        !read_single(arguments, "--run", &request.run, err) ||
        !option_count(arguments, "--top-n", 1, &top_n, err))
        return false;
    if (filter && option_given(arguments, "--search"))
        return error_set(err, "--filter and --search are both given; give one of them");
    request.view = (enum ipu_view)view;
    request.top_n = top_n;
    request.adds_other_views =
        request.draws || option_given(arguments, "--table") ||
        (invocation->format == FORMAT_JSON && !option_given(arguments, "--view"));
    option_all(arguments, "--variable", &request.variables);
    if (names_remote(invocation))
        interrupt_catch(); /* so that the fetched copy is removed */
    bool ok = read_numbers(arguments, "--tile", &request.tiles, err) &&
              read_numbers(arguments, "--step", &request.steps, err) &&
              ipu_analyse(&request, report, err);
    free(request.tiles.ranges);
    free(request.steps.ranges);
    strings_free(&request.variables);
    return ok;
}

const struct command command_ipu = {
    .name = "ipu",
    .operands = "PATH...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Memory, liveness, programs and cycles of a Graphcore IPU report",
    .details =
        "PATH is a report's folder, or some of its files; [user@]host:path fetches it through ssh. "
        "To capture a report, run the program with POPLAR_ENGINE_OPTIONS='{\"autoReport.all\": "
        "\"true\"}'. With -o, the page holds every view, and trace.json the run. --baseline takes "
        "another Graphcore report, or a saved report.json or its folder.",
    .examples = "flowgauge ipu docs/examples/ipu/report\n"
                "flowgauge ipu report/ --tile 5\n"
                "flowgauge ipu report/ --view liveness --step 12\n"
                "flowgauge ipu me@pod:runs/bert --baseline old/ -o out\n"
                "flowgauge ipu report/ --fail-on out_of_memory",
    .options = options,
    .finding_kinds =
        (const char *const[]){"out_of_memory", "imbalance", "waste_in_gaps", "time_in_sync",
                              "time_in_host", "incomplete_debug_info", NULL},
    .run = run,
};
