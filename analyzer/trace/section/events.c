/* Time by name. */
#include "trace/model/time.h"
#include "trace/section/sections.h"

#include <stdlib.h>

enum { CHARTED_NAMES = 20 };

struct totals {
    const char *name;
    uint32_t category;
    bool mixed_categories;
    size_t calls;
    double total, self; /* sums over many threads can pass 64 bits */
    int64_t *lengths;
};

static const struct column columns[] = {
    {.name = "name"},
    {.name = "calls"},
    {"total_us", "total µs", "The sum of its durations, children included", .decimals = 1},
    {"self_us", "self µs", "Time in it and in none of its children", .decimals = 1},
    {"self_share", "self", "Of all the self time in this table", .style = STYLE_PERCENT},
    {"mean_us", "mean µs", "The mean duration", .decimals = 2},
    {"p99_us", "p99 µs", "99% of its calls took at most this long", .decimals = 2},
    {"max_us", "max µs", "Its longest call", .decimals = 1},
    {"category", .help = "Empty if its calls have none, or differ", .detail = true},
};

static void add_up(const struct trace *trace, struct totals *by_word)
{
    for (size_t t = 0; t < trace->thread_count; t++) {
        for (size_t i = 0; i < trace->threads[t].span_count; i++) {
            const struct trace_span *span = &trace->threads[t].spans[i];
            struct totals *totals = &by_word[span->name];
            totals->name = trace_name(trace, span->name);
            totals->mixed_categories |= totals->calls && totals->category != span->category;
            totals->category = span->category;
            totals->total += (double)(span->end - span->start);
            totals->self += (double)span->self;
            *ARRAY_PUSH(totals->lengths, totals->calls) = span->end - span->start;
        }
    }
}

static int compare_totals(const void *a, const void *b)
{
    const struct totals *left = a, *right = b;
    return left->self != right->self ? COMPARE(right->self, left->self)
                                     : string_compare_natural(left->name, right->name);
}

static void add_chart(struct report *report, const struct totals *totals, size_t count)
{
    struct time_unit unit = trace_time_unit(totals[0].self);
    char *label = mem_format("Self time (%s)", unit.name);
    struct chart *chart = report_add_chart(report, (struct chart_spec){.kind = CHART_BARS,
                                                                       .name = "self_time",
                                                                       .title = "Most self time",
                                                                       .y_label = label});
    size_t series = chart_add_series(chart, "self time", NULL, SERIES_LINE);
    for (size_t i = 0; i < MIN(count, CHARTED_NAMES); i++) {
        size_t bar = chart_add_category(chart, totals[i].name, totals[i].name);
        chart_add_point(chart, series, (double)bar, totals[i].self / unit.nanoseconds);
    }
    free(label);
}

static void add_row(struct table *table, const struct trace *trace, const struct totals *totals,
                    double all_self)
{
    size_t calls = totals->calls, p99_rank = (calls * 99 + 99) / 100;
    trace_sort_times(totals->lengths, calls);
    TABLE_ADD_ROW(table, totals->name, value_text(totals->name), value_count(calls),
                  value_microseconds(totals->total), value_microseconds(totals->self),
                  value_real(totals->self / all_self),
                  value_microseconds(totals->total / (double)calls),
                  value_microseconds((double)totals->lengths[p99_rank - 1]),
                  value_microseconds((double)totals->lengths[calls - 1]),
                  value_if(!totals->mixed_categories, value_word(trace, totals->category)));
}

struct table *trace_report_events(struct report *report, const struct trace_view *view)
{
    const struct trace *trace = view->trace;
    struct totals *totals = mem_alloc(trace->words.count, sizeof *totals);
    size_t count = 0;
    double all_self = 0;
    add_up(trace, totals);
    for (size_t word = 0; word < trace->words.count; word++) {
        all_self += totals[word].self;
        if (totals[word].calls)
            totals[count++] = totals[word];
    }
    array_sort(totals, count, sizeof *totals, compare_totals);

    struct table *table = REPORT_ADD_TABLE(report, "events", "Time by name", columns, 12);
    for (size_t i = 0; i < count; i++) {
        add_row(table, trace, &totals[i], all_self);
        free(totals[i].lengths);
    }
    if (count)
        add_chart(report, totals, count);
    free(totals);
    return table;
}
