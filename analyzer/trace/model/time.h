/* Times are whole nanoseconds. A trace writes them in microseconds. */
#ifndef TRACE_MODEL_TIME_H
#define TRACE_MODEL_TIME_H

#include "base/number.h"

#include <stddef.h>

/* These keep every sum and difference of two times within 64 bits. */
#define TRACE_LATEST INT64_C(4000000000000000000)
#define TRACE_LONGEST INT64_C(1000000000000000000)

/* Decimal microseconds, read digit by digit and rounded to the nanosecond. A time beyond
 * TRACE_LATEST comes back as just beyond it. */
bool trace_parse_microseconds(const char *text, int64_t *nanoseconds);
/* As people type it: "250" (microseconds), "1.5ms", "2 s", "40ns". */
bool trace_parse_offset(const char *text, int64_t *nanoseconds);

/* Shortest first. */
void trace_sort_times(int64_t *times, size_t count);
/* The longest is number 1. It overwrites the times, and is fast for a small `n`. */
int64_t trace_nth_longest(int64_t *times, size_t count, size_t n);

struct time_unit {
    const char *name;
    double nanoseconds;
};

/* Seconds, milliseconds or microseconds, whichever suits. */
struct time_unit trace_time_unit(double nanoseconds);
struct number_text trace_time_text(double nanoseconds); /* 12.3 ms */

#endif
