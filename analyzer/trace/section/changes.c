/* What changed since the baseline. */
#include "report/compare.h"
#include "trace/model/time.h"
#include "trace/section/sections.h"

#include <stdlib.h>
#include <string.h>

/* A report saved before there were sides: each name takes the side that it has now. */
static const struct table *add_sides(struct report *scratch, const struct table *old,
                                     const struct table *events)
{
    struct index names = {0};
    struct value *sides = mem_alloc(events->row_count, sizeof *sides);
    for (size_t row = events->row_count; row-- > 0;)
        sides[index_add(&names, cell_text(events, row, "name"))] = table_cell(events, row, "side");
    struct table *table = report_add_table(scratch, "sided", "", old->columns, old->column_count);
    table_add_column(table, (struct column){.name = "side"});
    struct value *cells = mem_alloc(table->column_count, sizeof *cells);
    for (size_t row = 0; row < old->row_count; row++) {
        size_t known = index_find(&names, cell_text(old, row, "name"));
        memcpy(cells, old->rows[row].cells, old->column_count * sizeof *cells);
        cells[old->column_count] =
            known == INDEX_NONE ? value_text(trace_side_name(SIDE_HOST)) : sides[known];
        table_add_row(table, NULL, cells, table->column_count);
    }
    free(cells);
    free(sides);
    index_free(&names);
    return table;
}

static double busy_time(const struct table *events)
{
    double sum = 0;
    for (size_t row = 0; row < events->row_count; row++) {
        double self = value_number(table_cell(events, row, "self_us"));
        if (!isnan(self) &&
            (row_is_on(events, row, SIDE_HOST) || row_is_on(events, row, SIDE_DEVICE)))
            sum += self;
    }
    return 1000 * sum;
}

static char *identity(const struct table *table, size_t row)
{
    return mem_format("%s %s", cell_text(table, row, "side"), cell_text(table, row, "name"));
}

static void list_non_leaders(struct index *identities, const struct table *events)
{
    for (size_t row = 0; row < events->row_count; row++) {
        if (!trace_row_may_lead(events, row)) {
            char *key = identity(events, row);
            index_add(identities, key);
            free(key);
        }
    }
}

static void name_largest_change(struct text *out, const struct table *changes,
                                const struct table *baseline, const struct table *events)
{
    struct index passed_over = {0};
    list_non_leaders(&passed_over, baseline);
    list_non_leaders(&passed_over, events);
    bool found = false;
    for (size_t row = 0; !found && row < changes->row_count; row++) {
        char *key = identity(changes, row);
        found = index_find(&passed_over, key) == INDEX_NONE;
        if (found && strcmp(cell_text(changes, row, "status"), "same") != 0) {
            text_append(out, ". The largest change is in ");
            trace_append_row_name(out, changes, row);
        }
        free(key);
    }
    index_free(&passed_over);
}

void trace_report_changes(struct report *report, struct report *scratch)
{
    static const char *const figures[] = {"self_us", "calls",  "total_us", "mean_us",
                                          "p99_us",  "max_us", NULL};
    const struct table *events = report_find_table(report, "events");
    const struct table *baseline = report_find_table(scratch, "events");
    if (baseline->row_count && table_find_column(baseline, "side") == INDEX_NONE)
        baseline = add_sides(scratch, baseline, events);
    bool is_grouped = table_find_column(events, "group") != INDEX_NONE;
    const char *const keys[] = {"name", is_grouped ? "group" : "side", is_grouped ? "side" : NULL,
                                NULL};
    struct comparison comparison = {"changes", "Changes from the baseline", keys, figures, 2};
    struct table *changes = report_add_comparison(report, &comparison, baseline, events);
    for (size_t i = 0; i < report->table_count; i++)
        report->tables[i]->preview_rows = 0;
    changes->preview_rows = 20;
    /* Without it, the row of a name that is gone would be blank. */
    changes->columns[table_find_column(changes, "self_us_baseline")].detail = false;

    double before = busy_time(baseline), after = busy_time(events);
    struct text headline = {0};
    text_format(&headline, "Self time in all went from %s to %s", trace_time_text(before).text,
                trace_time_text(after).text);
    if (before > 0)
        text_format(&headline, " (%+.1f%%)", 100 * (after - before) / before);
    name_largest_change(&headline, changes, baseline, events);
    report_set_headline(report, "%s.", text_string(&headline));
    text_free(&headline);
}
