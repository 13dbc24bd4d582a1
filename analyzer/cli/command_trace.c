#include "cli/command.h"
#include "trace/analyse.h"
#include "trace/model/time.h"

#include <string.h>

static const struct option_spec options[] = {
    {"--name", "PATTERN", "Only events of this name; * and ? are wildcards", 0},
    {"--category", "PATTERN", "Only events of this category or channel", 0},
    {"--process", "PATTERN", "Only processes of this name or pid", 0},
    {"--thread", "PATTERN", "Only threads of this name or tid", 0},
    {"--from", "TIME", "Start this long after the first event: 250 (µs), 1.5ms, 2s", 0},
    {"--to", "TIME", "End this long after the first event", 0},
    {"--group-by", "KEY", "Split each name by this argument, such as args.detail", 0},
    {"--top-n", "N", "How many rows each ranked table keeps, and each table shows", 0},
    {0},
};

static bool read_time(const struct arguments *arguments, const char *name, int64_t *time,
                      struct error *err)
{
    const char *text = option_text(arguments, name);
    if (text && !trace_parse_offset(text, time))
        return error_set(err,
                         "%s: '%s' is not a time since the first event; write microseconds, or add "
                         "ns, us, ms or s, as in 1.5ms",
                         name, text);
    return true;
}

static bool run(struct invocation *invocation, struct report *report, struct error *err)
{
    const struct arguments *arguments = &invocation->arguments;
    const char *table = option_text(arguments, "--table");
    uint64_t top_n = 0;
    struct trace_request request = {
        .paths = &arguments->operands,
        .baseline = invocation->baseline,
        .filter = {.to = INT64_MAX},
        .wants_timeline = invocation->output_folder || invocation->format == FORMAT_HTML,
        .lists_launches = table && strcmp(table, "launches") == 0,
        .jobs = invocation->jobs,
        .progress = invocation->progress,
    };
    struct trace_filter *filter = &request.filter;
    if (!read_time(arguments, "--from", &filter->from, err) ||
        !read_time(arguments, "--to", &filter->to, err) ||
        !option_count(arguments, "--top-n", 1, &top_n, err))
        return false;
    if (filter->from >= filter->to)
        return error_set(err, "the time window is empty; give a --to that is later than --from");
    option_all(arguments, "--name", &filter->patterns[FILTER_NAME]);
    option_all(arguments, "--category", &filter->patterns[FILTER_CATEGORY]);
    option_all(arguments, "--process", &filter->patterns[FILTER_PROCESS]);
    option_all(arguments, "--thread", &filter->patterns[FILTER_THREAD]);
    option_all(arguments, "--group-by", &request.group_by);
    request.top_n = top_n;
    bool ok = trace_analyse(&request, report, err);
    trace_filter_free(filter);
    strings_free(&request.group_by);
    return ok;
}

const struct command command_trace = {
    .name = "trace",
    .operands = "PATH...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Find where a host program's time goes, from its trace",
    .details =
        "PATH is Trace Event JSON, gzipped or not, as PyTorch, the Ascend profiler, clang and "
        "flowgauge's tracepoint library write it, the Ascend profiler's database, or a folder of "
        "such files; - is standard input. Several files, such as those of ranks, share one "
        "timeline. A pattern option or --group-by may be repeated. --baseline takes other traces, "
        "or a saved report.\n"
        "Tables: events, call_tree, threads, processes, gaps, instants, counters; with a "
        "device, devices, host_waits, device_gaps and launches; with --baseline, changes.",
    .examples = "flowgauge trace trace_view.json -o report\n"
                "flowgauge trace run.json.gz --name 'aten::*' --from 20ms --to 1.5s\n"
                "flowgauge trace build/ --name Source --group-by args.detail --top-n 20\n"
                "flowgauge trace after.json --baseline before.json",
    .options = options,
    .finding_kinds = trace_finding_kinds,
    .run = run,
};
