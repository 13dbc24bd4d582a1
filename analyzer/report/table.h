/* A table of a report. It copies every string that it is given. */
#ifndef REPORT_TABLE_H
#define REPORT_TABLE_H

#include "report/string_pool.h"

struct column {
    const char *name;    /* the CSV column and JSON key: a contract */
    const char *heading; /* a plainer one for people; optional */
    const char *help;    /* what it means, for the page; optional */
    enum number_style style;
    int decimals; /* shown of a real; 0 picks a sensible number, and -1 shows none */
    bool detail;  /* left out of the terminal unless --table asks for this table */
};

struct row {
    const char *key; /* links it to the series, bars, nodes and edges with that key; or NULL */
    struct value *cells;
};

struct table {
    struct string_pool *pool;
    const char *name; /* the JSON key and CSV file's stem: a contract */
    const char *title;
    const char *note; /* shown under it; optional */
    struct column *columns;
    size_t column_count;
    struct row *rows;
    size_t row_count;

    /* For people only. Files and --table always have every row, in the order added. */
    const char *rank_by;  /* the column whose largest values lead; optional */
    const char *group_by; /* the column whose runs of equal values each get a table; optional */
    bool leads;           /* it comes before the graph, the facts and the other tables */
    size_t preview_rows;  /* how many the terminal shows, of each group; 0 leaves the table out */
};

/* Only while it has no rows. */
void table_add_column(struct table *table, struct column column);
static inline struct table *table_set_preview(struct table *table, size_t rows)
{
    table->preview_rows = rows;
    return table;
}

void table_set_note(struct table *table, const char *note);
/* `count` must be the number of columns. */
void table_add_row(struct table *table, const char *key, const struct value *cells, size_t count);

#define TABLE_ADD_ROW(table, key, ...)                             \
    table_add_row(table, key, (const struct value[]){__VA_ARGS__}, \
                  sizeof((const struct value[]){__VA_ARGS__}) / sizeof(struct value))

void table_keep_first_rows(struct table *table, size_t count);

/* INDEX_NONE if there is none. */
size_t table_find_column(const struct table *table, const char *name);
/* Null if there is no such column. */
struct value table_cell(const struct table *table, size_t row, const char *column);
/* Of the column's numbers; 0 for a NULL table. */
double table_sum(const struct table *table, const char *column);
void table_free(struct table *table);

#endif
