/* The order in which people see a table's rows. */
#ifndef REPORT_STYLE_TABLE_ORDER_H
#define REPORT_STYLE_TABLE_ORDER_H

#include "base/memory.h"
#include "report/table.h"

struct row_rank {
    const struct row *row;
    double rank;
};

/* How many rows from `first` on share its value of `group_by`: all the rest, without one. */
size_t table_group_length(const struct table *table, size_t first);
/* Those rows, with the largest `rank_by` first and unknowns last. The caller frees them. */
struct row_rank *table_rank_rows(const struct table *table, size_t first, size_t count) NEVER_NULL;

#endif
