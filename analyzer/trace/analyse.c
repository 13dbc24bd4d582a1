#include "trace/analyse.h"

#include "base/os/path.h"
#include "base/utf8.h"
#include "report/compare.h"
#include "report/data/baseline.h"
#include "trace/analysis/nesting.h"
#include "trace/model/time.h"
#include "trace/read/reader.h"
#include "trace/section/sections.h"

#include <stdlib.h>
#include <string.h>

enum { HEADLINE_NAME_COLUMNS = 60 };

const char *const trace_finding_kinds[] = {"incomplete_trace",
                                           "unfinished_span",
                                           "unmatched_end",
                                           "skipped_event",
                                           "overlapping_span",
                                           "no_match",
                                           NULL};

static int compare_threads(const void *a, const void *b, void *context)
{
    const struct trace *trace = context;
    const struct trace_thread *left = &trace->threads[*(const size_t *)a];
    const struct trace_thread *right = &trace->threads[*(const size_t *)b];
    int by_pid = string_compare_natural(trace_word(trace, trace->processes[left->process].pid),
                                        trace_word(trace, trace->processes[right->process].pid));
    if (left->process != right->process)
        return by_pid ? by_pid : COMPARE(left->process, right->process);
    return string_compare_natural(trace_word(trace, left->tid), trace_word(trace, right->tid));
}

/* Profilers sample counters long before and after the work, and that time must not count as
 * idle. */
static struct trace_window extent_of_spans(const struct trace *trace)
{
    struct trace_window extent = {trace->last, trace->first};
    for (size_t t = 0; t < trace->thread_count; t++) {
        for (size_t i = 0; i < trace->threads[t].span_count; i++) {
            extent.start = MIN(extent.start, trace->threads[t].spans[i].start);
            extent.end = MAX(extent.end, trace->threads[t].spans[i].end);
        }
    }
    return extent;
}

/* Whether or not it succeeds, the caller frees the trace and the view's threads. */
static bool load(const struct trace_request *request, const char *const *paths, size_t count,
                 struct trace *trace, struct trace_view *view, struct error *err)
{
    for (size_t i = 0; i < count; i++) {
        if (!trace_read(trace, paths[i], request->jobs, request->progress, err))
            return false;
    }
    progress_show(request->progress, "Analysing the trace", -1);
    trace_nest(trace);
    view->trace = trace;
    struct trace_window spans = extent_of_spans(trace);
    view->window = trace_apply_filter(trace, &request->filter);
    view->spanned = MAX(MIN(spans.end, view->window.end) - MAX(spans.start, view->window.start), 0);
    view->threads = mem_alloc(trace->thread_count, sizeof *view->threads);
    for (size_t i = 0; i < trace->thread_count; i++) {
        if (trace->threads[i].span_count || trace->threads[i].instant_count)
            view->threads[view->thread_count++] = i;
    }
    qsort_r(view->threads, view->thread_count, sizeof *view->threads, compare_threads, trace);
    return true;
}

static void add_facts(struct report *report, const struct trace_view *view, uint64_t spans)
{
    const struct trace *trace = view->trace;
    report_set_fact(report, "duration_us", "Duration (µs)",
                    value_if(trace->timed_count > 0,
                             value_microseconds((double)(view->window.end - view->window.start))));
    report_set_fact(report, "spans", "Spans", value_count(spans));
    report_set_fact(report, "threads", "Threads", value_count(view->thread_count));
    report_set_fact(report, "unused_events", NULL, value_count(trace->unused_count));
    report_set_fact(report, "complete", NULL,
                    value_bool(!trace->cut_files.count && !trace->torn.count));
    if (trace->unused_count)
        report_add_note(report,
                        "Not analysed: %s event%s of other kinds, such as flows and async events.",
                        number_grouped(trace->unused_count).text, plural(trace->unused_count));
}

static void append_name(struct text *out, const struct table *table)
{
    utf8_append_shortened(out, table->rows[0].cells[0].text, HEADLINE_NAME_COLUMNS);
}

static void set_headline(struct report *report, const struct table *events)
{
    struct text name = {0};
    if (!events->row_count) {
        report_set_headline(report, "There are no spans to time.");
        return;
    }
    append_name(&name, events);
    double share = value_number(table_cell(events, 0, "self_share"));
    report_set_headline(report, "'%s' has the most self time: %s, %.0f%% of all events' self time.",
                        text_string(&name),
                        trace_time_text(1000 * value_number(table_cell(events, 0, "self_us"))).text,
                        isnan(share) ? 0 : 100 * share);
    text_free(&name);
}

static void check_filter(struct report *report, const struct trace_view *view, const char *subject)
{
    if (view->thread_count || report_find_table(report, "counters")->row_count)
        return;
    report_add_finding(
        report, "no_match", SEVERITY_WARNING, subject,
        "No event passes the filters. A pattern must match a whole name, so write '*copy*' for a "
        "part of one. --from and --to count from the first event, and the trace lasts %s.",
        trace_time_text((double)(view->trace->last - view->trace->first)).text);
}

static void fill_report(struct report *report, const struct trace_request *request,
                        const struct trace_view *view)
{
    uint64_t spans = 0;
    for (size_t i = 0; i < view->trace->thread_count; i++)
        spans += view->trace->threads[i].span_count;
    const char *subject = report->title;
    if (request->wants_timeline)
        trace_report_timeline(report, view);
    const struct table *events = trace_report_events(report, view);
    trace_report_call_tree(report, view);
    trace_report_activity(report, view);
    trace_report_instants(report, view);
    trace_report_counters(report, view);
    add_facts(report, view, spans);
    trace_report_flaws(report, view->trace, subject);
    set_headline(report, events);
    if (trace_filter_is_set(&request->filter))
        check_filter(report, view, subject);
}

/* The result belongs to `scratch`. The flaws of a trace go in `report`. */
static const struct table *read_baseline(const struct trace_request *request,
                                         struct report *scratch, struct report *report,
                                         struct error *err)
{
    const char *path = request->baseline;
    const struct table *events = NULL;
    struct baseline_spec spec = {BASELINE_INPUT_JSON,
                                 .tables = (const char *const[]){"events", NULL}};
    if (baseline_open(path, spec, scratch, err) != BASELINE_RAW) {
        if (trace_filter_is_set(&request->filter))
            report_add_note(report, "The filters do not apply to a saved report; give the "
                                    "baseline's trace to filter both.");
        return report_find_table(scratch, "events");
    }
    struct trace trace = {0};
    struct trace_view view = {0};
    if (load(request, &path, 1, &trace, &view, err)) {
        events = trace_report_events(scratch, &view);
        trace_report_flaws(report, &trace, "the baseline");
    }
    free(view.threads);
    trace_free(&trace);
    return events;
}

static void compare(struct report *report, const struct table *baseline)
{
    static const char *const keys[] = {"name", NULL};
    static const char *const figures[] = {"self_us", "calls",  "total_us", "mean_us",
                                          "p99_us",  "max_us", NULL};
    static const struct comparison comparison = {"changes", "Changes from the baseline", keys,
                                                 figures, 2};
    struct table *changes =
        report_add_comparison(report, &comparison, baseline, report_find_table(report, "events"));
    for (size_t i = 0; i < report->table_count; i++)
        report->tables[i]->preview_rows = 0;
    changes->preview_rows = 20;
    /* Without it, the row of a name that is gone would be blank. */
    changes->columns[table_find_column(changes, "self_us_baseline")].detail = false;
    double before = table_sum(changes, "self_us_baseline"), after = table_sum(changes, "self_us");
    struct text headline = {0};
    text_format(&headline, "Self time in all went from %s to %s",
                trace_time_text(1000 * before).text, trace_time_text(1000 * after).text);
    if (before > 0)
        text_format(&headline, " (%+.1f%%)", 100 * (after - before) / before);
    if (changes->row_count && changes->rows[0].cells[0].kind == VALUE_TEXT &&
        strcmp(changes->rows[0].cells[1].text, "same") != 0) {
        text_append(&headline, ". The largest change is in '");
        append_name(&headline, changes);
        text_append(&headline, "'");
    }
    report_set_headline(report, "%s.", text_string(&headline));
    text_free(&headline);
}

bool trace_analyse(const struct trace_request *request, struct report *report, struct error *err)
{
    const struct strings *paths = request->paths;
    struct trace trace = {0};
    struct trace_view view = {0};
    const char *first =
        strcmp(paths->items[0], "-") ? path_name(paths->items[0]) : "standard input";
    if (paths->count == 1)
        report_set_title(report, "%s", first);
    else
        report_set_title(report, "%s and %zu more", first, paths->count - 1);
    bool ok = load(request, (const char *const *)paths->items, paths->count, &trace, &view, err);
    if (ok)
        fill_report(report, request, &view);
    free(view.threads);
    trace_free(&trace);
    if (!ok || !request->baseline)
        return ok;

    struct report *scratch = report_new(report->command);
    const struct table *baseline = read_baseline(request, scratch, report, err);
    if (baseline)
        compare(report, baseline);
    report_free(scratch);
    return baseline != NULL;
}
