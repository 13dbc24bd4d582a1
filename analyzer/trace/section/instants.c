/* Instant events by name. */
#include "trace/section/sections.h"

#include <stdlib.h>

struct tally {
    const char *name;
    uint64_t count;
    int64_t first, last;
};

static const struct column columns[] = {
    {.name = "name"},
    {.name = "count"},
    {"first_us", "first µs", "Since the first event", .decimals = 1},
    {"last_us", "last µs", "Since the first event", .decimals = 1},
};

static int compare_tallies(const void *a, const void *b)
{
    const struct tally *left = a, *right = b;
    if (left->count != right->count || !left->count)
        return COMPARE(right->count, left->count);
    return string_compare_natural(left->name, right->name);
}

void trace_report_instants(struct report *report, const struct trace_view *view)
{
    const struct trace *trace = view->trace;
    struct tally *tallies = mem_alloc(trace->words.count, sizeof *tallies);
    for (size_t t = 0; t < trace->thread_count; t++) {
        for (size_t i = 0; i < trace->threads[t].instant_count; i++) {
            const struct trace_mark *mark = &trace->threads[t].instants[i];
            struct tally *tally = &tallies[mark->name];
            tally->name = trace_name(trace, mark->name);
            tally->first = tally->count ? MIN(tally->first, mark->time) : mark->time;
            tally->last = tally->count ? MAX(tally->last, mark->time) : mark->time;
            tally->count++;
        }
    }
    array_sort(tallies, trace->words.count, sizeof *tallies, compare_tallies);
    struct table *table = REPORT_ADD_TABLE(report, "instants", "Instant events", columns, 5);
    for (size_t i = 0; i < trace->words.count && tallies[i].count; i++)
        TABLE_ADD_ROW(table, tallies[i].name, value_text(tallies[i].name),
                      value_count(tallies[i].count), value_moment(trace, tallies[i].first),
                      value_moment(trace, tallies[i].last));
    free(tallies);
}
