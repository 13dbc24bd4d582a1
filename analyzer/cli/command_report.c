#include "cli/fifo_baseline.h"
#include "config/fifo_sections.h"
#include "fifo/analysis/findings.h"
#include "fifo/latency/frames_report.h"
#include "fifo/latency/latency.h"
#include "fifo/load/load.h"
#include "fifo/present/explain.h"
#include "fifo/present/tables.h"
#include "fifo/present/timeline.h"

static const struct option_spec options[] = {
    {"--graph", "FILE", "A graph.csv or FINN's ONNX model (default: the one beside the logs)", 0},
    {"--map", "FILE", "For a waveform: [fifo] and [stream] sections that name its signals", 0},
    {"--from", "CYCLE", "The first cycle to count", 0},
    {"--to", "CYCLE", "The last cycle to count", 0},
    {"--timeline", NULL,
     "With -o, also write timeline.json: every change of occupancy and every stall, for Perfetto",
     0},
    {0},
};

static bool analyse(struct invocation *invocation, const struct signal_map *map,
                    struct report *report, struct error *err)
{
    const struct arguments *arguments = &invocation->arguments;
    const char *graph = option_text(arguments, "--graph");
    struct window window = WHOLE_RUN;
    if (!option_count(arguments, "--from", 0, &window.from, err) ||
        !option_count(arguments, "--to", window.from, &window.to, err))
        return false;
    if (option_given(arguments, "--timeline") && !invocation->output_folder)
        return error_set(err, "--timeline writes a file; add -o DIR to say where");

    struct report *baseline = report_new(report->command);
    struct fifo_set *set = fifo_set_new(window);
    set->map = map;
    set->keeps_activity = option_given(arguments, "--timeline");
    report_set_title(report, "FIFOs of %s%s", arguments->operands.items[0],
                     arguments->operands.count > 1 ? " and more" : "");
    bool ok = fifo_set_load(set, &arguments->operands, graph, invocation->jobs,
                            invocation->progress, err) &&
              fifo_set_explain(set, NULL, invocation->jobs, report, err) &&
              latency_report(set, report, err) &&
              fifo_baseline_load(invocation, window, map, baseline, err);
    tables_add_changes(baseline, report);
    frames_report_changes(baseline, report);
    report_free(baseline);
    if (ok && set->keeps_activity)
        timeline_attach(set, report);
    else
        fifo_set_free(set);
    return ok;
}

static bool run(struct invocation *invocation, struct report *report, struct error *err)
{
    const char *map_path = option_text(&invocation->arguments, "--map");
    struct config config = {0};
    struct signal_map map = {0};
    bool ok = (!map_path || (config_load_part(&config, map_path, err) &&
                             fifo_sections_read(&map, &config, err))) &&
              analyse(invocation, map_path ? &map : NULL, report, err);
    fifo_sections_free(&map);
    config_free(&config);
    return ok;
}

const struct command command_report = {
    .name = "report",
    .operands = "PATH...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Replay FIFO logs or waveforms: depths, latency, stalls, the bottleneck, deadlocks",
    .details = "A PATH is a log, gzipped or not, a folder with logs anywhere under it, or - for "
               "standard input. It may also be a waveform: VCD, gzipped or not, or FST. --baseline "
               "takes the logs or the report.json of an earlier run.",
    .examples = "flowgauge report build/enriched/debug/fifo_logs/fifo_sizing\n"
                "flowgauge report finn_output -o report\n"
                "flowgauge report run.vcd --map signals.ini\n"
                "flowgauge report logs --from 10000 --to 20000 --table fifos\n"
                "flowgauge report logs --baseline old_logs --fail-on accumulating",
    .options = options,
    .finding_kinds = fifo_finding_kinds,
    .run = run,
};
