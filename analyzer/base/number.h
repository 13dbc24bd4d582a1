/* Strict reading of numbers that people type, and their display. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

/* The whole string must be the number: no spaces, no unit. The result is untouched on failure. */
bool number_parse_count(const char *text, uint64_t *count); /* digits only, up to INT64_MAX */
bool number_parse_real(const char *text, double *real);     /* finite, with a decimal point */

/* Whether it is like 2.000 or 2,000, which may be two or two thousand. */
bool number_may_be_thousands(const char *text);
/* Below 2^32, and not ambiguous like that. Tools save 32 as 32.0 in a column with empty cells. */
bool number_parse_whole_cell(const char *text, uint64_t *number);

/* Returned by value, so that `number_grouped(n).text` can be an argument of printf. */
struct number_text {
    char text[48];
};

struct number_text number_grouped(uint64_t count);          /* 1,234,567 */
struct number_text number_fixed(double real, int decimals); /* -1,234.50 */
struct number_text number_bytes(uint64_t bytes);            /* 1.5 MiB */

uint64_t number_round_up_to_power_of_two(uint64_t number);
uint64_t number_common_divisor(uint64_t a, uint64_t b); /* the greatest */

#endif
