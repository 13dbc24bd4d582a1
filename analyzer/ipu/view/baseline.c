/* What changed from the baseline: in total, by tile, category and variable, and in cycles. */
#include "ipu/view/views.h"
#include "report/compare.h"

#include <stdlib.h>

enum { PREVIEW_ROWS = 8 };

/* Adds one side's rows. A side that has no such data adds none. */
typedef void side_fn(const struct ipu_analysis *side, struct table *table);

static void add_named(struct table *table, const char *name, struct value amount)
{
    if (amount.kind != VALUE_NULL)
        TABLE_ADD_ROW(table, name, value_text(name), amount);
}

static void list_totals(const struct ipu_analysis *side, struct table *table)
{
    const struct ipu_model *model = side->model;
    const struct ipu_usage *usage = &side->usage;
    add_named(table, "total_bytes", ipu_measure_sum(model, IPU_TOTAL, model->selection));
    add_named(table, "total_bytes_with_gaps",
              ipu_measure_sum(model, IPU_TOTAL_WITH_GAPS, model->selection));
    add_named(table, "fullest_tile_bytes",
              ipu_max(ipu_spread_of(ipu_needed_bytes(model), model->selection)));
    add_named(table, "always_live_bytes", ipu_amount(usage->always_live_bytes));
    if (usage->peak_step != INDEX_NONE)
        add_named(table, "peak_not_always_live_bytes",
                  value_count(usage->by_step[usage->peak_step]));
    add_named(table, "tiles_out_of_memory",
              ipu_amount(ipu_tiles_out_of_memory(model, ipu_all_tiles(model))));
    add_named(table, "cycles", ipu_amount(side->cycles.end));
}

static void list_tiles(const struct ipu_analysis *side, struct table *table)
{
    const struct ipu_model *model = side->model;
    for (size_t tile = model->selection.first;
         ipu_needed_bytes(model) && tile < model->selection.end; tile++) {
        struct ipu_range one = {tile, tile + 1};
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

/* Ids differ between compilations, so what has one name is added up. */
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
    const char *key, *figures[3];
    side_fn *list;
} subjects[] = {
    {"changes", "Changes from the baseline", "totals", "name", {"value"}, list_totals},
    {"tile_changes",
     "Changes by tile",
     "tiles",
     "tile",
     {"total_bytes_with_gaps", "total_bytes"},
     list_tiles},
    {"category_changes", "Changes by category", "categories", "name", {"bytes"}, list_categories},
    {"variable_changes", "Changes by variable", "variables", "name", {"bytes"}, list_variables},
    {"cycle_changes", "Changes in cycles by kind", "cycles", "kind", {"cycles"}, list_kinds},
    {"step_changes", "Changes in cycles by step", "steps", "name", {"cycles"}, list_steps},
};

static struct table *list_side(struct report *scratch, const struct subject *subject,
                               const struct ipu_analysis *side)
{
    struct table *table = report_add_table(scratch, subject->name, subject->title, NULL, 0);
    table_add_column(table, (struct column){subject->key, .style = STYLE_ID});
    for (const char *const *figure = subject->figures; *figure; figure++)
        table_add_column(table, (struct column){.name = *figure});
    subject->list(side, table);
    return table;
}

static void compare(struct ipu_analysis *analysis, const struct ipu_analysis *baseline,
                    const struct subject *subject)
{
    struct report *scratch = report_new(analysis->report->command);
    const struct table *before = list_side(scratch, subject, baseline);
    const struct table *after = list_side(scratch, subject, analysis);
    const char *const keys[] = {subject->key, NULL};
    struct comparison comparison = {subject->name, subject->title, keys, subject->figures, 2};
    if (before->row_count && after->row_count) {
        struct table *table = report_add_comparison(analysis->report, &comparison, before, after);
        size_t status = table_find_column(table, "status"), changed = 0;
        while (changed < MIN(table->row_count, PREVIEW_ROWS) &&
               !string_starts_with(table->rows[changed].cells[status].text, "same"))
            changed++;
        table->columns[status + 1].detail = false; /* there is room for what it was */
        table->preview_rows = subject == subjects ? PREVIEW_ROWS : changed;
    } else if (before->row_count || after->row_count) {
        report_add_note(analysis->report, "The %s are not compared: only %s has them.",
                        subject->noun, before->row_count ? "the baseline" : "this report");
    }
    report_free(scratch);
}

void ipu_add_comparison(struct ipu_analysis *analysis, const struct ipu_analysis *baseline)
{
    const struct ipu_model *model = analysis->model, *earlier = baseline->model;
    for (size_t i = 0; i < COUNT_OF(subjects); i++)
        compare(analysis, baseline, &subjects[i]);
    if (!analysis->request->draws || !ipu_needed_bytes(model) || !ipu_needed_bytes(earlier) ||
        model->selected_tile != IPU_UNKNOWN)
        return;
    struct chart *chart = ipu_add_tile_chart(
        analysis, "tile_changes", "Memory by tile, against the baseline", "Bytes with gaps");
    ipu_add_series(chart, "This report", NULL, SERIES_STEPS, ipu_needed_bytes(model),
                   model->selection);
    ipu_add_series(chart, "Baseline", NULL, SERIES_STEPS, ipu_needed_bytes(earlier),
                   earlier->selection);
}
