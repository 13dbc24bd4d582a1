/* A file of rows that the user names: CSV, a JSON array of objects or a workbook, by its
 * extension. */
#ifndef REPORT_FOLDER_ROW_FILE_H
#define REPORT_FOLDER_ROW_FILE_H

#include "base/error.h"
#include "report/table.h"

#include <stdio.h>

typedef bool row_sink_fn(void *sink, const struct value *cells, struct error *err);

/* Rows that are made one at a time, so that they are never all held. Text must be valid UTF-8. */
struct row_source {
    const char *name;
    const struct column *columns;
    size_t column_count;
    bool (*produce)(const void *context, row_sink_fn *take, void *sink, struct error *err);
    const void *context;
};

/* To refuse a name before the work is done. */
bool row_file_check_name(const char *path, struct error *err);
/* Replaces the file only with a whole new one, and only if we wrote it. */
bool row_file_save(const char *path, const struct row_source *source, struct error *err);

bool row_source_write_csv(const struct row_source *source, FILE *out, struct error *err);

#endif
