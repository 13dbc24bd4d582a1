#include "report/table.h"

#include "base/memory.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

void table_add_column(struct table *table, struct column column)
{
    assert(table->row_count == 0);
    column.name = string_pool_text(table->pool, column.name);
    column.heading = column.heading ? string_pool_text(table->pool, column.heading) : column.name;
    column.help = string_pool_text(table->pool, column.help);
    *ARRAY_PUSH(table->columns, table->column_count) = column;
}

void table_set_note(struct table *table, const char *note)
{
    table->note = string_pool_text(table->pool, note);
}

void table_add_row(struct table *table, const char *key, const struct value *cells, size_t count)
{
    assert(count == table->column_count);
    struct row *row = ARRAY_PUSH(table->rows, table->row_count);
    row->key = string_pool_text(table->pool, key);
    row->cells = mem_alloc(count, sizeof *row->cells);
    for (size_t i = 0; i < count; i++)
        row->cells[i] = string_pool_value(table->pool, cells[i]);
}

void table_keep_first_rows(struct table *table, size_t count)
{
    while (table->row_count > count)
        free(table->rows[--table->row_count].cells);
}

size_t table_find_column(const struct table *table, const char *name)
{
    for (size_t i = 0; name && i < table->column_count; i++)
        if (strcmp(table->columns[i].name, name) == 0)
            return i;
    return INDEX_NONE;
}

struct value table_cell(const struct table *table, size_t row, const char *column)
{
    size_t at = table_find_column(table, column);
    return at == INDEX_NONE ? value_null() : table->rows[row].cells[at];
}

double table_sum(const struct table *table, const char *column)
{
    double sum = 0;
    for (size_t row = 0; table && row < table->row_count; row++) {
        double number = value_number(table_cell(table, row, column));
        sum += isnan(number) ? 0 : number;
    }
    return sum;
}

void table_free(struct table *table)
{
    for (size_t i = 0; i < table->row_count; i++)
        free(table->rows[i].cells);
    free(table->rows);
    free(table->columns);
    free(table);
}
