#include "trace/model/time.h"

#include "base/memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MICROSECOND_DIGITS = 3, LARGEST_EXPONENT = 400 };

static const char *skip_digits(const char *text)
{
    while (*text >= '0' && *text <= '9')
        text++;
    return text;
}

/* The end of the decimal number that starts the text, or NULL. `point` gets how many of its
 * digits stand before the point, once the exponent is applied. */
static const char *measure(const char *digits, long *point)
{
    const char *end = skip_digits(digits);
    *point = end - digits;
    if (*end == '.')
        end = skip_digits(end + 1);
    if (end == digits || (end == digits + 1 && *digits == '.'))
        return NULL;
    if (*end != 'e' && *end != 'E')
        return end;
    char *after;
    long exponent = strtol(end + 1, &after, 10);
    *point += MAX(-LARGEST_EXPONENT, MIN(exponent, LARGEST_EXPONENT));
    return after == end + 1 ? NULL : after;
}

/* The first `count` digits as a whole number, rounded by the next. */
static int64_t leading_digits(const char *digits, long count)
{
    int64_t value = 0;
    for (long i = 0; i <= count; i++) {
        digits += *digits == '.';
        int digit = *digits >= '0' && *digits <= '9' ? *digits++ - '0' : 0;
        if (i < count && value > TRACE_LATEST / 10)
            return TRACE_LATEST + 1;
        value = i < count ? value * 10 + digit : value + (digit >= 5);
    }
    return value;
}

bool trace_parse_microseconds(const char *text, int64_t *nanoseconds)
{
    long point;
    const char *digits = text + (*text == '-'), *end = measure(digits, &point);
    if (!end || *end)
        return false;
    int64_t size = leading_digits(digits, point + MICROSECOND_DIGITS);
    *nanoseconds = *text == '-' ? -size : size;
    return true;
}

bool trace_parse_offset(const char *text, int64_t *nanoseconds)
{
    static const struct {
        const char *name;
        long digits;
    } units[] = {{"", 3}, {"ns", 0}, {"us", 3}, {"µs", 3}, {"ms", 6}, {"s", 9}};
    long point;
    const char *unit = measure(text, &point);
    for (size_t i = 0; unit && i < COUNT_OF(units); i++) {
        if (strcmp(unit + (*unit == ' '), units[i].name) == 0) {
            *nanoseconds = leading_digits(text, point + units[i].digits);
            return true;
        }
    }
    return false;
}

struct time_unit trace_time_unit(double nanoseconds)
{
    double size = fabs(nanoseconds);
    return size >= 1e9   ? (struct time_unit){"s", 1e9}
           : size >= 1e6 ? (struct time_unit){"ms", 1e6}
                         : (struct time_unit){"µs", 1e3};
}

struct number_text trace_time_text(double nanoseconds)
{
    struct number_text result;
    struct time_unit unit = trace_time_unit(nanoseconds);
    double amount = nanoseconds / unit.nanoseconds, size = fabs(amount);
    int decimals = size >= 100 || size == 0 ? 0 : size >= 10 ? 1 : size >= 1 ? 2 : 3;
    snprintf(result.text, sizeof result.text, "%.40s %s", number_fixed(amount, decimals).text,
             unit.name);
    return result;
}

static int compare_times(const void *a, const void *b)
{
    return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

void trace_sort_times(int64_t *times, size_t count)
{
    array_sort(times, count, sizeof *times, compare_times);
}

int64_t trace_nth_longest(int64_t *times, size_t count, size_t n)
{
    size_t kept = 0;
    int64_t too_short = INT64_MIN;
    for (size_t i = 0; i < count; i++) {
        if (times[i] > too_short)
            times[kept++] = times[i];
        if (kept == 2 * n) {
            trace_sort_times(times, kept);
            memcpy(times, times + n, n * sizeof *times);
            too_short = times[0];
            kept = n;
        }
    }
    trace_sort_times(times, kept);
    return times[kept - n];
}
