#include "base/csv/csv_number.h"

#include "base/number.h"

#include <string.h>

enum { EXACT_DIGITS = 15, LONGEST_NUMBER = 63 };

static const char NOT_A_NUMBER[] = "is not a number; correct it, or write N/A";

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* Nearly every cell: a few digits around the known mark. One division of two exact doubles rounds
 * just as strtod does, in a fraction of its time. */
static bool parse_short(const char *cell, char mark, double *number)
{
    static const double powers[EXACT_DIGITS + 1] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    uint64_t value = 0;
    size_t whole = 0, decimals = 0;
    for (; is_digit(*cell); whole++)
        value = 10 * value + (uint64_t)(*cell++ - '0');
    if (mark && *cell == mark)
        for (cell++; is_digit(*cell); decimals++)
            value = 10 * value + (uint64_t)(*cell++ - '0');
    if (*cell || !whole || whole + decimals > EXACT_DIGITS)
        return false;
    *number = (double)value / powers[decimals];
    return true;
}

/* The length of a mark that stands before a group of three digits, or 0. */
static size_t group_mark_length(const char *at, char decimal_mark)
{
    static const char *const marks[] = {",", ".", " ", "'", "\xC2\xA0", "\xE2\x80\xAF", "’"};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        size_t length = strlen(marks[i]);
        if (*at != decimal_mark && strncmp(at, marks[i], length) == 0 &&
            strspn(at + length, "0123456789") == 3)
            return length;
    }
    return 0;
}

static bool parse_with_mark(const char *cell, char mark, double *number)
{
    char plain[LONGEST_NUMBER + 1];
    size_t length = 0, digits = strspn(cell + (*cell == '-'), "0123456789");
    bool may_group = digits >= 1 && digits <= 3 && cell[*cell == '-'] != '0';
    for (; *cell && length < LONGEST_NUMBER; cell++) {
        cell += may_group ? group_mark_length(cell, mark) : 0;
        may_group &= *cell != mark;
        if (*cell == '.' && mark != '.')
            return false;
        plain[length++] = (char)(*cell == mark ? '.' : *cell);
    }
    plain[length] = '\0';
    return !*cell && number_parse_real(plain, number);
}

const char *csv_number_parse(struct csv_numbers *numbers, const char *cell, double *number)
{
    if (parse_short(cell, numbers->decimal_mark, number))
        return NULL;
    double with_point = 0, with_comma = 0;
    bool point_fits = parse_with_mark(cell, '.', &with_point);
    bool comma_fits = parse_with_mark(cell, ',', &with_comma);
    if (!point_fits && !comma_fits)
        return NOT_A_NUMBER;
    char mark = point_fits ? '.' : ',';
    if (point_fits && comma_fits && with_point == with_comma) {
        *number = with_point;
        return NULL;
    }
    if (point_fits && comma_fits) /* 1,234 or 1.234: its one mark is taken as the decimal one. */
        mark = strchr(cell, ',') ? ',' : '.';
    if (point_fits && comma_fits && mark == ',' && numbers->separator == ',' &&
        !numbers->decimal_mark)
        return "may have a decimal comma or a thousands separator; save the file with plain "
               "numbers, such as 1234.5";
    if (numbers->decimal_mark && numbers->decimal_mark != mark)
        return "has another decimal mark than the numbers before it, or a thousands separator; "
               "save the file with plain numbers, such as 1234.5";
    numbers->decimal_mark = mark;
    *number = mark == '.' ? with_point : with_comma;
    return NULL;
}
