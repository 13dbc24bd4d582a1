#include "report/style/table_order.h"

static bool are_equal(struct value a, struct value b)
{
    if (a.kind != b.kind)
        return false;
    switch (a.kind) {
    case VALUE_BOOL:
        return a.truth == b.truth;
    case VALUE_INT:
        return a.integer == b.integer;
    case VALUE_REAL:
        return a.real == b.real;
    case VALUE_TEXT:
        return a.text == b.text; /* Strings are pooled, so equal ones have the same address. */
    default:
        return true;
    }
}

size_t table_group_length(const struct table *table, size_t first)
{
    size_t by = table_find_column(table, table->group_by), end = first;
    while (end < table->row_count && (by == INDEX_NONE || are_equal(table->rows[end].cells[by],
                                                                    table->rows[first].cells[by])))
        end++;
    return end - first;
}

static int compare_row_ranks(const void *left, const void *right)
{
    const struct row_rank *a = left, *b = right;
    return a->rank != b->rank ? COMPARE(b->rank, a->rank) : COMPARE(a->row, b->row);
}

struct row_rank *table_rank_rows(const struct table *table, size_t first, size_t count)
{
    size_t by = table_find_column(table, table->rank_by);
    struct row_rank *ranks = mem_alloc(count, sizeof *ranks);
    for (size_t i = 0; i < count; i++) {
        ranks[i].row = &table->rows[first + i];
        if (by != INDEX_NONE)
            ranks[i].rank = fmax(value_number(ranks[i].row->cells[by]), -HUGE_VAL);
    }
    array_sort(ranks, count, sizeof *ranks, compare_row_ranks);
    return ranks;
}
