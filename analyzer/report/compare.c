#include "report/compare.h"

#include "base/text.h"

#include <stdlib.h>

struct side {
    const struct table *table;
    const struct row *row; /* NULL where only the other side has it */
};

struct pair {
    struct side before, after;
    bool changed;
    double weight;
    size_t order;
};

static struct value cell_of(struct side side, const char *column)
{
    size_t at = table_find_column(side.table, column);
    if (!side.row || at == INDEX_NONE)
        return value_null();
    return value_emphasised(side.row->cells[at], EMPHASIS_NONE);
}

static size_t identify(struct index *identities, struct side side, const char *const *keys)
{
    struct text identity = {0};
    for (; *keys; keys++) {
        struct value cell = cell_of(side, *keys);
        if (cell.kind == VALUE_TEXT)
            text_append(&identity, cell.text);
        else
            text_format(&identity, "%.17g", value_number(cell));
        text_append_bytes(&identity, "", 1);
    }
    size_t number = index_add_bytes(identities, text_string(&identity), identity.length);
    text_free(&identity);
    return number;
}

static struct value change_of(const struct pair *pair, const char *figure)
{
    struct value before = cell_of(pair->before, figure), after = cell_of(pair->after, figure);
    int64_t difference;
    if (before.kind == VALUE_INT && after.kind == VALUE_INT &&
        !__builtin_sub_overflow(after.integer, before.integer, &difference))
        return value_int(difference);
    /* A saved baseline has 15 digits, so ignore differences due to rounding. */
    double change = value_number(after) - value_number(before);
    return value_real(fabs(change) <= 1e-13 * fabs(value_number(after)) ? 0 : change);
}

static void weigh(struct pair *pair, const char *const *figures)
{
    pair->changed = !pair->before.row || !pair->after.row;
    for (const char *const *figure = figures; *figure; figure++)
        pair->changed |= fabs(value_number(change_of(pair, *figure))) > 0;
    double before = value_number(cell_of(pair->before, figures[0]));
    double after = value_number(cell_of(pair->after, figures[0]));
    pair->weight = fabs((isnan(after) ? 0 : after) - (isnan(before) ? 0 : before));
}

static int compare_pairs(const void *a, const void *b)
{
    const struct pair *left = a, *right = b;
    if (left->changed != right->changed)
        return COMPARE(right->changed, left->changed);
    int by_weight = COMPARE(right->weight, left->weight);
    return by_weight ? by_weight : COMPARE(left->order, right->order);
}

/* The terminal shows a baseline figure only where a removed row would otherwise be blank. */
static void add_columns(struct table *table, const struct comparison *comparison,
                        const struct table *current, bool any_removed)
{
    for (const char *const *key = comparison->keys; *key; key++)
        table_add_column(table, current->columns[table_find_column(current, *key)]);
    table_add_column(table, (struct column){.name = "status"});
    for (size_t i = 0; comparison->figures[i]; i++) {
        struct column now = current->columns[table_find_column(current, comparison->figures[i])];
        now.detail = i >= comparison->shown_figures;
        char *was_name = mem_format("%s_baseline", now.name);
        char *change_name = mem_format("%s_change", now.name);
        enum number_style change_style = now.style == STYLE_PERCENT ? STYLE_PERCENT : STYLE_CHANGE;
        table_add_column(table, (struct column){was_name, "was", now.help, now.style, now.decimals,
                                                i > 0 || !any_removed});
        table_add_column(table, now);
        table_add_column(table,
                         (struct column){change_name, "change", "This run minus the baseline",
                                         change_style, now.decimals, now.detail});
        free(was_name);
        free(change_name);
    }
}

static void add_row(struct table *table, const struct comparison *comparison,
                    const struct pair *pair)
{
    struct value *cells = mem_alloc(table->column_count, sizeof *cells), *cell = cells;
    for (const char *const *key = comparison->keys; *key; key++)
        *cell++ = cell_of(pair->after.row ? pair->after : pair->before, *key);
    *cell++ = value_text(!pair->before.row  ? "added"
                         : !pair->after.row ? "removed"
                         : pair->changed    ? "changed"
                                            : "same");
    for (const char *const *figure = comparison->figures; *figure; figure++) {
        struct value change = change_of(pair, *figure);
        *cell++ = cell_of(pair->before, *figure);
        *cell++ = cell_of(pair->after, *figure);
        *cell++ = value_emphasised(change, fabs(value_number(change)) > 0 ? EMPHASIS_STRONG
                                                                          : EMPHASIS_NONE);
    }
    table_add_row(table, pair->after.row ? pair->after.row->key : NULL, cells, table->column_count);
    free(cells);
}

struct table *report_add_comparison(struct report *report, const struct comparison *comparison,
                                    const struct table *baseline, const struct table *current)
{
    struct index identities = {0};
    struct pair *pairs = mem_alloc(baseline->row_count + current->row_count, sizeof *pairs);
    for (size_t i = 0; i < current->row_count; i++) {
        struct side side = {current, &current->rows[i]};
        pairs[identify(&identities, side, comparison->keys)].after = side;
    }
    size_t current_count = identities.count;
    for (size_t i = 0; i < baseline->row_count; i++) {
        struct side side = {baseline, &baseline->rows[i]};
        pairs[identify(&identities, side, comparison->keys)].before = side;
    }
    for (size_t i = 0; i < identities.count; i++) {
        pairs[i].before.table = baseline;
        pairs[i].after.table = current;
        pairs[i].order = i;
        weigh(&pairs[i], comparison->figures);
    }
    array_sort(pairs, identities.count, sizeof *pairs, compare_pairs);

    struct table *table = report_add_table(report, comparison->name, comparison->title, NULL, 0);
    add_columns(table, comparison, current, identities.count > current_count);
    for (size_t i = 0; i < identities.count; i++)
        add_row(table, comparison, &pairs[i]);
    free(pairs);
    index_free(&identities);
    return table;
}
