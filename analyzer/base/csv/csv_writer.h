/* CSV cells that stay text in a spreadsheet. */
#ifndef BASE_CSV_CSV_WRITER_H
#define BASE_CSV_CSV_WRITER_H

#include <stdio.h>

/* Writes one cell, quoted where it must be. Text that a spreadsheet would run as a formula gets
 * an apostrophe before it. */
void csv_write_text(FILE *out, const char *text);
/* The cell without that apostrophe. */
const char *csv_unguarded(const char *cell);

#endif
