/* Numbers in cells, with a decimal point or a decimal comma. A column must keep to one of the two,
 * so that 1,234 is never taken for 1.234. */
#ifndef BASE_CSV_CSV_NUMBER_H
#define BASE_CSV_CSV_NUMBER_H

#include <stdbool.h>
#include <strings.h>

/* One for each column. Start it with only the separator set. */
struct csv_numbers {
    char separator;
    char decimal_mark; /* once a number has shown it */
};

/* Empty, or N/A as profilers and spreadsheets write it. */
static inline bool csv_cell_is_unknown(const char *cell)
{
    const char *word = cell + (cell[0] == '#');
    return !cell[0] || ((word[0] | ' ') == 'n' && strcasecmp(word, "N/A") == 0);
}

/* NULL when *number is set. Otherwise the cause and remedy, worded to follow the value:
 * "'abc' <is not a number; ...>". */
const char *csv_number_parse(struct csv_numbers *numbers, const char *cell, double *number);

#endif
