/* What changed from the baseline: in total, by tile, category and variable, and in cycles. */
#include "ipu/view/views.h"
#include "report/compare.h"

#include <stdlib.h>
#include <string.h>

enum { PREVIEW_ROWS = 8 };

/* Adds the rows of this run or of the baseline; none if it has no such data. */
typedef void side_fn(const struct ipu_analysis *side, struct table *table);

static void add_named(struct table *table, const char *name, struct value amount)
{
    if (amount.kind != VALUE_NULL)
        TABLE_ADD_ROW(table, name, value_text(name), amount);
}

/* The facts that are compared, where they are known. */
static void list_totals(const struct ipu_analysis *side, struct table *table)
{
    static const char *const names[] = {"total_bytes",
                                        "total_bytes_with_gaps",
                                        "fullest_tile_bytes",
                                        "always_live_bytes",
                                        "peak_not_always_live_bytes",
                                        "tiles_out_of_memory",
                                        "cycles"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        add_named(table, names[i], report_fact(side->report, names[i]));
}

static void list_tiles(const struct ipu_analysis *side, struct table *table)
{
    const struct ipu_model *model = side->model;
    for (size_t tile = model->selection.first;
         ipu_needed_bytes(model) && tile < model->selection.end;
         tile = ipu_next(model->selection, tile)) {
        struct ipu_range one = ipu_one_tile(tile);
        TABLE_ADD_ROW(table, NULL, value_count(tile),
                      ipu_measure_sum(model, IPU_TOTAL_WITH_GAPS, one),
                      ipu_measure_sum(model, IPU_TOTAL, one));
    }
}

static void list_categories(const struct ipu_analysis *side, struct table *table)
{
    const struct ipu_model *model = side->model;
    for (size_t i = 0; i < model->category_count; i++) {
        struct ipu_spread bytes = ipu_spread_of(model->categories[i].bytes, model->selection);
        add_named(table, model->categories[i].name, value_if(bytes.sum, value_count(bytes.sum)));
    }
}

/* Ids differ between compilations, so amounts are summed by name. */
struct named_sums {
    struct index names;
    uint64_t *sums;
};

static void add_to_sum(struct named_sums *sums, const char *name, uint64_t amount)
{
    size_t count = sums->names.count, place = index_add(&sums->names, name);
    if (place == count)
        (void)ARRAY_PUSH(sums->sums, count);
    sums->sums[place] += amount;
}

static void list_sums(struct named_sums *sums, struct table *table)
{
    for (size_t i = 0; sums->sums && i < sums->names.count; i++)
        add_named(table, sums->names.keys[i].bytes, value_count(sums->sums[i]));
    index_free(&sums->names);
    free(sums->sums);
}

static void list_variables(const struct ipu_analysis *side, struct table *table)
{
    struct named_sums sums = {0};
    for (size_t i = 0; i < side->usage.share_count; i++)
        add_to_sum(&sums, side->model->variables[side->usage.shares[i].variable].name,
                   side->usage.shares[i].bytes);
    list_sums(&sums, table);
}

static void list_kinds(const struct ipu_analysis *side, struct table *table)
{
    struct named_sums sums = {0};
    for (size_t ipu = 0; ipu < side->cycles.ipu_count; ipu++)
        for (enum ipu_kind kind = 0; ipu_is_selected(side->model, ipu) && kind < IPU_KINDS; kind++)
            if (kind != IPU_OTHER || side->cycles.ipus[ipu].steps[kind])
                add_to_sum(&sums, ipu_kind_name(kind),
                           ipu_activity_cycles(&side->cycles.ipus[ipu], kind));
    list_sums(&sums, table);
}

static void list_steps(const struct ipu_analysis *side, struct table *table)
{
    struct named_sums sums = {0};
    for (size_t i = 0; i < side->cycles.cost_count; i++)
        if (ipu_is_selected(side->model, side->cycles.costs[i].ipu))
            add_to_sum(&sums, side->cycles.costs[i].name, side->cycles.costs[i].cycles);
    list_sums(&sums, table);
}

static const struct subject {
    const char *name, *title, *noun;
    const char *key, *figure, *second_figure;
    side_fn *list;
    const char *saved; /* the table of a saved report that has the key and the figures */
} subjects[] = {
    {"changes", "Changes from the baseline", "totals", "name", "value", NULL, list_totals, NULL},
    {"tile_changes", "Changes by tile", "tiles", "tile", "total_bytes_with_gaps", "total_bytes",
     list_tiles, "tiles"},
    {"category_changes", "Changes by category", "categories", "name", "bytes", NULL,
     list_categories, "categories"},
    {"variable_changes", "Changes by variable", "variables", "name", "bytes", NULL, list_variables,
     "variables"},
    {"cycle_changes", "Changes in cycles by kind", "cycles", "kind", "cycles", NULL, list_kinds,
     "cycles_by_kind"},
    {"step_changes", "Changes in cycles by step", "steps", "name", "cycles", NULL, list_steps,
     "costliest_steps"},
};

/* Whether --top-n or --filter left rows out of a saved table. Those would seem to be added. */
static bool is_cut(const struct report *saved, const struct table *rows)
{
    if (strcmp(rows->name, "variables") == 0)
        return table_sum(rows, "bytes") <
               table_sum(report_find_table(saved, "categories"), "bytes");
    struct value complete = report_fact(saved, "all_steps_listed");
    if (strcmp(rows->name, "costliest_steps") != 0)
        return false;
    if (complete.kind == VALUE_BOOL)
        return !complete.truth;
    /* Release 0.1 did not save that fact. */
    return table_sum(rows, "count") <
           table_sum(report_find_table(saved, "cycles_by_kind"), "steps");
}

static void list_saved(const struct table *rows, const struct subject *subject, struct table *table)
{
    struct named_sums sums = {0};
    for (size_t i = 0; i < rows->row_count; i++) {
        struct value key = table_cell(rows, i, subject->key);
        struct value amount = table_cell(rows, i, subject->figure);
        if (subject->second_figure)
            TABLE_ADD_ROW(table, NULL, key, amount, table_cell(rows, i, subject->second_figure));
        else if (key.kind == VALUE_TEXT && amount.kind == VALUE_INT &&
                 !(subject->list == list_kinds && strcmp(key.text, "idle") == 0))
            add_to_sum(&sums, key.text, (uint64_t)amount.integer);
    }
    list_sums(&sums, table);
}

static struct table *list_side(struct report *scratch, const struct subject *subject,
                               const struct ipu_analysis *side)
{
    struct table *table = report_add_table(scratch, subject->name, subject->title, NULL, 0);
    table_add_column(table, (struct column){subject->key, .style = STYLE_ID});
    table_add_column(table, (struct column){.name = subject->figure});
    if (subject->second_figure)
        table_add_column(table, (struct column){.name = subject->second_figure});
    if (side->model || !subject->saved)
        subject->list(side, table);
    else if (report_find_table(side->report, subject->saved))
        list_saved(report_find_table(side->report, subject->saved), subject, table);
    return table;
}

static void draw_tiles(struct ipu_analysis *analysis, const struct table *before)
{
    const struct ipu_model *model = analysis->model;
    double first = value_number(before->rows[0].cells[0]); /* its IPUs may be of another size */
    struct ipu_range tiles = {.first = first > 0 && first < IPU_MOST_TILES ? (size_t)first : 0};
    tiles.end = tiles.first + before->row_count;
    uint64_t *bytes = mem_alloc(tiles.end, sizeof *bytes);
    for (size_t i = 0; i < before->row_count; i++) {
        const struct value *cells = before->rows[i].cells;
        struct value needed = cells[1].kind == VALUE_INT ? cells[1] : cells[2];
        bytes[tiles.first + i] = needed.kind == VALUE_INT ? (uint64_t)needed.integer : 0;
    }
    struct chart *chart = ipu_add_tile_chart(
        analysis, "tile_changes", "Memory by tile, against the baseline", "Bytes with gaps");
    ipu_add_series(chart, "This report", NULL, SERIES_STEPS, ipu_needed_bytes(model),
                   model->selection);
    ipu_add_series(chart, "Baseline", NULL, SERIES_STEPS, bytes, tiles);
    free(bytes);
}

static void compare(struct ipu_analysis *analysis, const struct ipu_analysis *baseline,
                    const struct subject *subject)
{
    struct report *scratch = report_new(analysis->report->command);
    const struct table *before = list_side(scratch, subject, baseline);
    const struct table *after = list_side(scratch, subject, analysis);
    const char *const keys[] = {subject->key, NULL};
    const char *const figures[] = {subject->figure, subject->second_figure, NULL};
    struct comparison comparison = {subject->name, subject->title, keys, figures, 2};
    const struct table *saved =
        subject->saved ? report_find_table(baseline->report, subject->saved) : NULL;
    bool lacks_view = !baseline->model && !saved;
    if (saved && is_cut(baseline->report, saved)) {
        report_add_note(analysis->report,
                        "The %s are not compared: the saved report may not list them all. Save it "
                        "with a larger --top-n and no --filter, or give its Graphcore report.",
                        subject->noun);
    } else if (before->row_count && after->row_count) {
        struct table *table = report_add_comparison(analysis->report, &comparison, before, after);
        size_t status = table_find_column(table, "status"), changed = 0;
        while (changed < MIN(table->row_count, PREVIEW_ROWS) &&
               !string_starts_with(table->rows[changed].cells[status].text, "same"))
            changed++;
        table->columns[status + 1].detail = false; /* show the baseline figure too */
        table->preview_rows = subject == subjects ? PREVIEW_ROWS : changed;
        if (subject->list == list_tiles && analysis->request->draws &&
            !analysis->model->selected_tiles.count)
            draw_tiles(analysis, before);
    } else if (before->row_count || after->row_count) {
        report_add_note(analysis->report, "The %s are not compared: only %s has them.%s",
                        subject->noun, before->row_count ? "the baseline" : "this report",
                        lacks_view ? " A report saved with --view has only that view's tables."
                                   : "");
    }
    report_free(scratch);
}

void ipu_add_comparison(struct ipu_analysis *analysis, const struct ipu_analysis *baseline)
{
    for (size_t i = 0; i < COUNT_OF(subjects); i++)
        compare(analysis, baseline, &subjects[i]);
}
