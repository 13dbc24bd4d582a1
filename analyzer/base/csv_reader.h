/* CSV as people save it, through libcsv: commas, semicolons or tabs; any line ending; UTF-8 or
 * UTF-16; gzipped or not; blank rows, comment rows and a title above the header. */
#ifndef BASE_CSV_READER_H
#define BASE_CSV_READER_H

#include "base/error.h"

struct csv_field {
    const char *name; /* in the header, in any letter case */
    bool required;
};

/* `values` follows the order of the fields asked for, with "" for a column that is absent. They
 * are trimmed, and borrowed until the function returns. */
typedef bool csv_record_fn(void *context, const char *const *values, uint64_t line,
                           struct error *err);

/* Streams the rows under the first one that names every required field. */
bool csv_read_records(const char *path, const struct csv_field *fields, size_t field_count,
                      csv_record_fn *on_record, void *context, struct error *err);

#endif
