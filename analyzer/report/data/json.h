/* A report as JSON, in the one shape that every command shares. */
#ifndef REPORT_DATA_JSON_H
#define REPORT_DATA_JSON_H

#include "report/report.h"

#include <jansson.h>

enum { REPORT_FORMAT_VERSION = 1 };

/* With every table, or with `only` that one. `one_line` suits a stream of reports. */
void json_write_report(FILE *out, const struct report *report, const struct table *only,
                       bool one_line);

/* Building blocks for other writers. The results are new references. */
json_t *json_of_value(struct value value);
json_t *json_of_row(const struct column *columns, const struct value *cells, size_t count);
/* Writes it on one line, and releases it. */
void json_write_and_release(FILE *out, json_t *json);

#endif
