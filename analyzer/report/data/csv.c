#include "report/data/csv.h"

#include "base/csv/csv_writer.h"

#include <inttypes.h>

void csv_write_header(FILE *out, const struct column *columns, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        csv_write_text(out, columns[i].name);
        fputc(i + 1 < count ? ',' : '\n', out);
    }
}

void csv_write_row(FILE *out, const struct value *cells, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (cells[i].kind == VALUE_BOOL)
            fputs(cells[i].truth ? "true" : "false", out);
        else if (cells[i].kind == VALUE_INT)
            fprintf(out, "%" PRId64, cells[i].integer);
        else if (cells[i].kind == VALUE_REAL)
            fprintf(out, "%.15g", cells[i].real);
        else if (cells[i].kind == VALUE_TEXT)
            csv_write_text(out, cells[i].text);
        fputc(i + 1 < count ? ',' : '\n', out);
    }
}

void csv_write_table(FILE *out, const struct table *table)
{
    csv_write_header(out, table->columns, table->column_count);
    for (size_t i = 0; i < table->row_count; i++)
        csv_write_row(out, table->rows[i].cells, table->column_count);
}
