/* A table as a workbook, through libxlsxwriter. Rows are streamed, numbers stay numbers, and text
 * is never a formula. */
#ifndef REPORT_DATA_XLSX_H
#define REPORT_DATA_XLSX_H

#include "base/error.h"
#include "report/table.h"

struct xlsx;

/* NULL on failure. It borrows the arguments until closed. Rows that do not fit on the sheet `name`
 * go on "name 2", and so on. */
struct xlsx *xlsx_open(const char *path, const char *name, const struct column *columns,
                       size_t column_count, struct error *err);
/* Text must be valid UTF-8. */
bool xlsx_add_row(struct xlsx *xlsx, const struct value *cells, struct error *err);
/* Both free it. Commit replaces `path` only with a whole workbook. */
bool xlsx_commit(struct xlsx *xlsx, struct error *err);
void xlsx_discard(struct xlsx *xlsx);

#endif
