/* A table, aligned to fit the terminal. */
#ifndef REPORT_TERMINAL_TEXT_TABLE_H
#define REPORT_TERMINAL_TEXT_TABLE_H

#include "report/table.h"
#include "report/terminal/terminal.h"

/* The leading rows and main columns; or, when `whole`, everything, in as many blocks as it takes.
 */
void text_write_table(const struct terminal *terminal, const struct table *table, bool whole);

#endif
