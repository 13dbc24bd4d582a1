/* Numbers in cells, with a decimal point or a decimal comma. A column must keep to one of the two.
 * A cell such as 1,234 fits both, so it is read as a decimal until the file shows which it is. */
#ifndef BASE_CSV_CSV_NUMBER_H
#define BASE_CSV_CSV_NUMBER_H

#include "base/error.h"

#include <strings.h>

/* One for each column. Start it with only the separator set. */
struct csv_numbers {
    char separator;
    char decimal_mark; /* once a number has one */
    bool is_certain;   /* some number can be read with no other mark */
    char first_ambiguous[sizeof "-123,456"];
    uint64_t first_ambiguous_line;
};

/* Empty, or N/A as profilers and spreadsheets write it. */
static inline bool csv_cell_is_unknown(const char *cell)
{
    const char *word = cell + (cell[0] == '#');
    return !cell[0] || ((word[0] | ' ') == 'n' &&
                        (strcasecmp(word, "N/A") == 0 || strcasecmp(word, "NA") == 0));
}

/* NULL when *number is set. Otherwise the cause and remedy, worded to follow the value:
 * "'abc' <is not a number; ...>". */
const char *csv_number_parse(struct csv_numbers *numbers, const char *cell, uint64_t line,
                             double *number);

enum csv_reading {
    CSV_READING_CERTAIN,
    CSV_READING_LIKELY, /* go on, but pass the message to the user */
    CSV_READING_AMBIGUOUS,
};

/* Call it after the last row, with all of the file's columns, since one may settle another. Unless
 * the reading of `column` is certain, `doubt` says why. */
enum csv_reading csv_numbers_settle(const struct csv_numbers *columns, size_t count, size_t column,
                                    const char *path, const char *heading, struct error *doubt);

#endif
