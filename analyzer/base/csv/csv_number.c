#include "base/csv/csv_number.h"

#include "base/number.h"

#include <string.h>

enum { LONGEST_NUMBER = 63 };

#define PLAIN_NUMBERS "save the file with plain numbers, such as 1234.5"

static const char NOT_A_NUMBER[] = "is not a number; correct it, or write N/A";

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

const char *csv_number_parse_any(struct csv_numbers *numbers, const char *cell, uint64_t line,
                                 double *number)
{
    double with_point = 0, with_comma = 0;
    bool point_fits = parse_with_mark(cell, '.', &with_point);
    bool comma_fits = parse_with_mark(cell, ',', &with_comma);
    bool both_fit = point_fits && comma_fits;
    if (!point_fits && !comma_fits)
        return NOT_A_NUMBER;
    if (both_fit && with_point == with_comma) {
        *number = with_point;
        return NULL;
    }
    char mark = !point_fits || (both_fit && strchr(cell, ',')) ? ',' : '.';
    if (numbers->decimal_mark && numbers->decimal_mark != mark)
        return "has another decimal mark than the numbers before it, or a thousands "
               "separator; " PLAIN_NUMBERS;
    if (both_fit && !numbers->decimal_mark) {
        snprintf(numbers->first_ambiguous, sizeof numbers->first_ambiguous, "%s", cell);
        numbers->first_ambiguous_line = line;
    }
    numbers->decimal_mark = mark;
    /* Where the point groups digits, the comma is the decimal mark and separates no cells. */
    numbers->is_certain |= !both_fit || (mark == '.' && numbers->separator == ',');
    *number = mark == '.' ? with_point : with_comma;
    return NULL;
}

enum csv_reading csv_numbers_settle(const struct csv_numbers *columns, size_t count, size_t column,
                                    const char *path, const char *heading, struct error *doubt)
{
    const struct csv_numbers *own = &columns[column];
    bool confirmed = false, contradicted = false;
    for (size_t i = 0; i < count; i++) {
        confirmed |= columns[i].is_certain && columns[i].decimal_mark == own->decimal_mark;
        contradicted |= columns[i].is_certain && columns[i].decimal_mark != own->decimal_mark;
    }
    if (!own->decimal_mark || confirmed)
        return CSV_READING_CERTAIN;
    bool is_comma = own->decimal_mark == ',';
    error_write(doubt, path, own->first_ambiguous_line,
                "%s '%s' is ambiguous: its %s may be a decimal mark or a thousands "
                "separator; " PLAIN_NUMBERS,
                heading, own->first_ambiguous, is_comma ? "comma" : "point");
    return contradicted || (is_comma && own->separator != ';') ? CSV_READING_AMBIGUOUS
                                                               : CSV_READING_LIKELY;
}
