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

/* Empty, or N/A or NA as profilers and spreadsheets write it. */
static inline bool csv_cell_is_unknown(const char *cell)
{
    const char *word = cell + (cell[0] == '#');
    if ((word[0] | ' ') != 'n')
        return !cell[0];
    word += word[1] == '/' ? 2 : 1;
    return (word[0] | ' ') == 'a' && !word[1];
}

/* The slow part of csv_number_parse. */
const char *csv_number_parse_any(struct csv_numbers *numbers, const char *cell, uint64_t line,
                                 double *number);

static inline const char *csv_add_digits(const char *at, uint64_t *value)
{
    for (uint64_t digit; (digit = (uint64_t)(unsigned char)*at - '0') <= 9; at++)
        *value = 10 * *value + digit;
    return at;
}

/* NULL when *number is set. Otherwise the cause and remedy, worded to follow the value:
 * "'abc' <is not a number; ...>".
 *
 * Nearly every cell is a few digits around the known mark. One division of two exact doubles rounds
 * just as strtod does, in a fraction of its time. */
__attribute__((always_inline)) static inline const char *
csv_number_parse(struct csv_numbers *numbers, const char *cell, uint64_t line, double *number)
{
    enum { EXACT_DIGITS = 15 };
    static const double powers[EXACT_DIGITS] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                                1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
    uint64_t value = 0;
    const char *mark = csv_add_digits(cell, &value);
    const char *decimals = mark + (*mark == numbers->decimal_mark && numbers->is_certain);
    const char *end = csv_add_digits(decimals, &value);
    if (*end || mark == cell || end - cell > EXACT_DIGITS)
        return csv_number_parse_any(numbers, cell, line, number);
    *number = (double)(int64_t)value / powers[end - decimals];
    return NULL;
}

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
