/* Counters: their ranges, and their values over time. */
#include "trace/model/time.h"
#include "trace/section/sections.h"

#include <stdlib.h>

enum { CHART_SLICES = 250, CHARTED_COUNTERS = 100 };

struct range {
    const struct trace_sample *least, *most;
    double mean;
};

static const struct column columns[] = {
    {.name = "process"},
    {"pid", .style = STYLE_ID, .detail = true},
    {.name = "name"},
    {"series", .help = "The key of the value among the event's arguments"},
    {.name = "samples"},
    {.name = "min"},
    {"mean", .help = "Of the samples, however they are spaced"},
    {.name = "max"},
    {"last", .detail = true},
};

static struct range range_of(const struct trace_sample *samples, size_t count)
{
    struct range range = {samples, samples, 0};
    long double sum = 0;
    for (size_t i = 0; i < count; i++) {
        range.least = samples[i].value < range.least->value ? &samples[i] : range.least;
        range.most = samples[i].value > range.most->value ? &samples[i] : range.most;
        sum += samples[i].value;
    }
    range.mean = (double)(sum / (long double)count);
    return range;
}

/* A long counter keeps the extremes of each slice. */
static void add_series(struct chart *chart, const struct trace_view *view,
                       const struct trace_counter *counter, const char *key)
{
    double unit = trace_time_unit((double)(view->window.end - view->window.start)).nanoseconds;
    size_t series = chart_add_series(chart, key, key, SERIES_STEPS);
    size_t step = (counter->sample_count + CHART_SLICES - 1) / CHART_SLICES;
    for (size_t i = 0; i < counter->sample_count; i += step) {
        struct range range = range_of(&counter->samples[i], MIN(step, counter->sample_count - i));
        const struct trace_sample *ends[] = {MIN(range.least, range.most),
                                             MAX(range.least, range.most)};
        for (size_t end = ends[0] == ends[1]; end < 2; end++)
            chart_add_point(chart, series, (double)(ends[end]->time - view->trace->first) / unit,
                            ends[end]->value);
    }
}

/* Counters differ in unit, so each has an axis of its own. */
static struct chart *add_chart(struct report *report, const struct trace_view *view)
{
    char *label = mem_format("Time (%s)",
                             trace_time_unit((double)(view->window.end - view->window.start)).name);
    struct chart *chart =
        report_add_chart(report, (struct chart_spec){.kind = CHART_LINES,
                                                     .name = "counters",
                                                     .title = "Counters that change",
                                                     .x_label = label,
                                                     .panels = true});
    free(label);
    return chart;
}

void trace_report_counters(struct report *report, const struct trace_view *view)
{
    const struct trace *trace = view->trace;
    struct table *table = REPORT_ADD_TABLE(report, "counters", "Counters", columns, 3);
    struct chart *chart = NULL;
    for (size_t i = 0; i < trace->counter_count; i++) {
        const struct trace_counter *counter = &trace->counters[i];
        const struct trace_process *process = &trace->processes[counter->process];
        if (!counter->sample_count)
            continue;
        struct range range = range_of(counter->samples, counter->sample_count);
        const char *name = trace_name(trace, counter->name);
        char *key = mem_format("%s: %s", name, trace_word(trace, counter->series));
        TABLE_ADD_ROW(table, key, value_word(trace, process->name),
                      value_identifier(trace, process->pid), value_text(name),
                      value_word(trace, counter->series), value_count(counter->sample_count),
                      value_real(range.least->value), value_real(range.mean),
                      value_real(range.most->value),
                      value_real(counter->samples[counter->sample_count - 1].value));
        if (range.least->value < range.most->value) {
            chart = chart ? chart : add_chart(report, view);
            if (chart->series_count < CHARTED_COUNTERS)
                add_series(chart, view, counter, key);
            else
                report_add_note(report,
                                "The chart of counters has the first %d; choose others with --name "
                                "or --process.",
                                CHARTED_COUNTERS);
        }
        free(key);
    }
}
