#include "base/os/interrupt.h"
#include "base/os/output.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/fifo_baseline.h"
#include "cli/live_screen.h"
#include "fifo/analysis/findings.h"
#include "fifo/latency/frames_report.h"
#include "fifo/present/tables.h"
#include "fifo/watch/watch.h"
#include "report/data/json.h"

#include <string.h>
#include <unistd.h>

enum { LINES_AROUND_TABLE = 7, LINES_PER_FINDING = 3, MOST_FINDING_LINES = 11, FEWEST_ROWS = 3 };
static const double SLEEP_SECONDS = 0.05;

enum view { VIEW_NONE, VIEW_SCREEN, VIEW_JSON };

static const struct option_spec options[] = {
    {"--interval", "SECONDS", "The time between updates (default: 1)", 0},
    {"--idle", "SECONDS", "Alert when no log has grown for this long (default: 10)", 0},
    {"--graph", "FILE", "A graph.csv or FINN's ONNX model (default: the one beside the logs)", 0},
    {0},
};

static enum view choose_view(const struct invocation *invocation)
{
    if (invocation->format == FORMAT_JSON)
        return VIEW_JSON;
    if (console_is_terminal(invocation->terminal.out))
        return VIEW_SCREEN;
    return option_given(&invocation->arguments, "--format") ? VIEW_NONE : VIEW_JSON;
}

/* Returns whether no log has grown for --idle seconds. */
static bool show(const struct watch *watch, enum view view, FILE *out)
{
    struct report *report = report_new("watch");
    watch_report_live(watch, report);
    if (view == VIEW_JSON) {
        json_write_report(out, report, NULL, true);
    } else if (view == VIEW_SCREEN) {
        size_t taken =
            LINES_AROUND_TABLE + MIN(LINES_PER_FINDING * report->finding_count, MOST_FINDING_LINES);
        size_t height = MAX(live_screen_height(out), taken + FEWEST_ROWS);
        report->tables[0]->preview_rows = height - taken;
        live_screen_show(out, report);
    }
    bool is_quiet = report_find_finding(report, "quiet") != NULL;
    report_free(report);
    return is_quiet;
}

static bool follow(struct watch *watch, const struct invocation *invocation, enum view view,
                   double interval, struct error *err)
{
    FILE *out = invocation->terminal.out;
    while (!interrupt_signal()) {
        double next = progress_clock() + interval, left;
        if (!watch_poll(watch, interval, err))
            return false;
        if (watch_has_ended(watch))
            break;
        bool is_quiet = show(watch, view, out);
        if (!output_flush(out, "standard output", err))
            return false;
        if (is_quiet && strings_contain(&invocation->fail_on, "quiet"))
            break;
        while (!watch_is_behind(watch) && !interrupt_signal() &&
               (left = next - progress_clock()) > 0)
            usleep((useconds_t)(1e6 * MIN(left, SLEEP_SECONDS)));
    }
    return true;
}

static bool run(struct invocation *invocation, struct report *report, struct error *err)
{
    const struct arguments *arguments = &invocation->arguments;
    const char *path = arguments->operands.items[0], *graph = option_text(arguments, "--graph");
    double interval = 1, idle = 10;
    if (!option_real(arguments, "--interval", 0.001, &interval, err) ||
        !option_real(arguments, "--idle", 0, &idle, err))
        return false;
    if (strcmp(path, "-") == 0)
        return error_set(err, "watch follows files; give standard input to 'flowgauge report -'");

    struct watch watch;
    struct report *baseline = report_new(report->command);
    enum view view = choose_view(invocation);
    watch_init(&watch, path, graph, idle);
    report_set_title(report, "FIFOs of %s", path);
    bool ok = fifo_baseline_load(invocation, WHOLE_RUN, NULL, baseline, err);
    if (view == VIEW_SCREEN)
        live_screen_open(invocation->terminal.out);
    ok = ok && follow(&watch, invocation, view, interval, err);
    if (view == VIEW_SCREEN)
        live_screen_close(invocation->terminal.out);
    ok = ok && watch_finish(&watch, invocation->jobs, invocation->progress, report, err);
    tables_add_changes(baseline, report);
    frames_report_changes(baseline, report);
    report_free(baseline);
    watch_free(&watch);
    if (view == VIEW_JSON) {
        invocation->format = FORMAT_JSON;
        invocation->ends_a_stream = true;
    }
    return ok;
}

const struct command command_watch = {
    .name = "watch",
    .operands = "PATH",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Follow FIFO logs while a simulation writes them",
    .details = "PATH is a log or a folder, and need not exist yet. A terminal gets a live table, "
               "and anything else one line of JSON per interval. When every log has its summary, "
               "or on Ctrl-C, it ends with what 'flowgauge report' gives. --fail-on quiet ends it "
               "as soon as all logs have gone quiet.",
    .examples = "flowgauge watch build/enriched/debug/fifo_logs\n"
                "flowgauge watch finn_output/debug/fifo_logs/_live --interval 5\n"
                "flowgauge watch logs --idle 60 --fail-on quiet > progress.jsonl",
    .options = options,
    .finding_kinds = watch_finding_kinds,
    .catches_interrupt = true,
    .run = run,
};
