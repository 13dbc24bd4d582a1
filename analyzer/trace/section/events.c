/* Time by name, side and group. */
#include "trace/model/time.h"
#include "trace/section/sections.h"

#include <stdlib.h>

enum { CHARTED_NAMES = 20 };

struct totals {
    const char *name, *group; /* the second may be NULL */
    enum trace_side side;
    uint32_t word, category;
    bool mixed_categories;
    size_t calls;
    double total, self; /* sums over many threads can pass 64 bits */
    int64_t longest, *lengths;
};

struct tally {
    const struct trace *trace;
    struct totals *rows;
    size_t count;
    struct index keys;
    unsigned *sides_of_word, sides; /* a bit for each side */
};

static const struct column figure_columns[] = {
    {.name = "calls"},
    {"total_us", "total µs", "The sum of its durations, children included", .decimals = 1},
    {"self_us", "self µs", "Time in it and in none of its children", .decimals = 1},
    {"self_share", "self", "Of all the self time of hosts and devices", .style = STYLE_PERCENT},
    {"mean_us", "mean µs", "The mean duration", .decimals = 2},
    {"p99_us", "p99 µs", "99% of its calls took at most this long", .decimals = 2},
    {"max_us", "max µs", "Its longest call", .decimals = 1},
    {"category", .help = "Empty if its calls have none, or differ", .detail = true},
};

static size_t find_row(struct tally *tally, enum trace_side side, uint32_t word, uint32_t group)
{
    const uint32_t key[] = {side, word, group};
    size_t number = index_add_bytes(&tally->keys, key, sizeof key);
    if (number == tally->count)
        *ARRAY_PUSH(tally->rows, tally->count) =
            (struct totals){.name = trace_name(tally->trace, word),
                            .group = group ? trace_word(tally->trace, group) : NULL,
                            .side = side,
                            .word = word};
    tally->sides_of_word[word] |= 1U << side;
    tally->sides |= 1U << side;
    return number;
}

/* `latest` spares most spans a search: for each word, 1 more than the row that it last had. */
static void add_thread(struct tally *tally, const struct trace_thread *thread, size_t *latest)
{
    const uint32_t *groups = tally->trace->groups;
    for (size_t i = 0; i < thread->span_count; i++) {
        const struct trace_span *span = &thread->spans[i];
        size_t *row = &latest[span->name];
        if (!*row || groups || tally->rows[*row - 1].side != thread->side)
            *row = 1 + find_row(tally, thread->side, span->name, groups ? groups[span->order] : 0);
        struct totals *totals = &tally->rows[*row - 1];
        totals->mixed_categories |= totals->calls && totals->category != span->category;
        totals->category = span->category;
        totals->total += (double)(span->end - span->start);
        totals->longest = MAX(totals->longest, span->end - span->start);
        totals->self += (double)span->self;
        *ARRAY_PUSH(totals->lengths, totals->calls) = span->end - span->start;
    }
}

/* Async spans and sums repeat time that is counted elsewhere. */
static bool has_share(const struct totals *totals)
{
    return totals->side <= SIDE_DEVICE;
}

static int compare_totals(const void *a, const void *b)
{
    const struct totals *left = a, *right = b;
    if (left->side != right->side && !(has_share(left) && has_share(right)))
        return COMPARE(left->side, right->side);
    if (left->self != right->self)
        return COMPARE(right->self, left->self);
    int order = string_compare_natural(left->name, right->name);
    order = order ? order : COMPARE(left->side, right->side);
    return order ? order
                 : string_compare_natural(left->group ? left->group : "",
                                          right->group ? right->group : "");
}

/* The name, and what else it takes to tell the row from others. The caller frees it. */
static char *label_of(const struct tally *tally, const struct totals *totals)
{
    struct text label = {0};
    text_append(&label, totals->name);
    if (totals->group)
        text_format(&label, ": %s", totals->group);
    if (totals->side != SIDE_HOST && tally->sides_of_word[totals->word] != 1U << totals->side)
        text_format(&label, " (%s)", trace_side_name(totals->side));
    return text_take(&label);
}

static void add_chart(struct report *report, const struct tally *tally, size_t most_bars)
{
    const struct totals *rows = tally->rows;
    struct time_unit unit = trace_time_unit(rows[0].self);
    char *axis = mem_format("Self time (%s)", unit.name);
    struct chart *chart = report_add_chart(report, (struct chart_spec){.kind = CHART_BARS,
                                                                       .name = "self_time",
                                                                       .title = "Most self time",
                                                                       .y_label = axis});
    size_t series = chart_add_series(chart, "self time", NULL, SERIES_LINE);
    for (size_t i = 0; i < MIN(tally->count, most_bars) && has_share(&rows[i]) == has_share(rows);
         i++) {
        char *label = label_of(tally, &rows[i]);
        size_t bar = chart_add_category(chart, label, label);
        chart_add_point(chart, series, (double)bar, rows[i].self / unit.nanoseconds);
        free(label);
    }
    free(axis);
}

static struct table *add_table(struct report *report, const struct tally *tally)
{
    struct table *table = report_add_table(report, "events", "Time by name", NULL, 0);
    table_add_column(table, (struct column){.name = "name"});
    if (tally->trace->details.group_by)
        table_add_column(table, (struct column){"group", .help = "Its value for --group-by"});
    for (size_t i = 0; i < COUNT_OF(figure_columns); i++)
        table_add_column(table, figure_columns[i]);
    table_add_column(
        table, (struct column){"side", .help = "host, device, async, or the profiler's summary",
                               .detail = tally->sides <= 1U << SIDE_HOST});
    /* So that the terminal has room for the side or the group. */
    table->columns[table_find_column(table, "p99_us")].detail =
        tally->sides > 1U << SIDE_HOST || tally->trace->details.group_by;
    return table_set_preview(table, 12);
}

static void add_row(struct table *table, const struct tally *tally, const struct totals *totals,
                    double all_self)
{
    size_t calls = totals->calls, p99_rank = (calls * 99 + 99) / 100;
    int64_t p99 = trace_nth_longest(totals->lengths, calls, calls + 1 - p99_rank);
    struct value cells[] = {
        value_text(totals->name),
        value_text(totals->group),
        value_count(calls),
        value_microseconds(totals->total),
        value_microseconds(totals->self),
        value_if(has_share(totals), value_real(totals->self / all_self)),
        value_microseconds(totals->total / (double)calls),
        value_microseconds((double)p99),
        value_microseconds((double)totals->longest),
        value_if(!totals->mixed_categories, value_word(tally->trace, totals->category)),
        value_text(trace_side_name(totals->side))};
    size_t first = COUNT_OF(cells) - table->column_count; /* 1 where there is no group */
    cells[first] = cells[0];
    char *key = label_of(tally, totals);
    table_add_row(table, key, cells + first, table->column_count);
    free(key);
}

void trace_report_events(struct report *report, const struct trace_view *view)
{
    const struct trace *trace = view->trace;
    struct tally tally = {trace, .sides_of_word = mem_alloc(trace->words.count, sizeof(unsigned))};
    size_t *latest = mem_alloc(trace->words.count, sizeof *latest);
    for (size_t t = 0; t < trace->thread_count; t++)
        add_thread(&tally, &trace->threads[t], latest);
    free(latest);
    index_free(&tally.keys);
    array_sort(tally.rows, tally.count, sizeof *tally.rows, compare_totals);

    double all_self = 0;
    for (size_t i = 0; i < tally.count && has_share(&tally.rows[i]); i++)
        all_self += tally.rows[i].self;
    struct table *table = add_table(report, &tally);
    for (size_t i = 0; i < tally.count; i++) {
        add_row(table, &tally, &tally.rows[i], all_self);
        free(tally.rows[i].lengths);
    }
    if (tally.count)
        add_chart(report, &tally, MIN(rows_wanted(view, CHARTED_NAMES), CHARTED_NAMES));
    free(tally.rows);
    free(tally.sides_of_word);
}
