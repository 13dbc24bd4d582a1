/* A table as CSV. An unknown is an empty cell. */
#ifndef REPORT_DATA_CSV_H
#define REPORT_DATA_CSV_H

#include "report/table.h"

#include <stdio.h>

void csv_write_table(FILE *out, const struct table *table);

/* Building blocks, for rows that are streamed. */
void csv_write_header(FILE *out, const struct column *columns, size_t count);
void csv_write_row(FILE *out, const struct value *cells, size_t count);

#endif
