/* The text of a log line, without printf. Each function may scribble up to LOG_FORMAT_SLACK bytes
 * past the end that it returns: whole-word stores are what makes it fast. */
#ifndef SIM_LOG_FORMAT_H
#define SIM_LOG_FORMAT_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The harness needs a little-endian machine"
#endif

enum { LOG_FORMAT_SLACK = 32 };

static inline void log_format_eight_digits(char *at, uint32_t bits)
{
    uint64_t nibbles = bits;
    nibbles = (nibbles | nibbles << 16) & UINT64_C(0x0000FFFF0000FFFF);
    nibbles = (nibbles | nibbles << 8) & UINT64_C(0x00FF00FF00FF00FF);
    nibbles = (nibbles | nibbles << 4) & UINT64_C(0x0F0F0F0F0F0F0F0F);
    uint64_t letters =
        ((nibbles + UINT64_C(0x0606060606060606)) >> 4) & UINT64_C(0x0101010101010101);
    uint64_t text =
        __builtin_bswap64(nibbles + UINT64_C(0x3030303030303030) + letters * ('a' - '9' - 1));
    memcpy(at, &text, sizeof text);
}

/* In hexadecimal, with no leading zeros. The lowest limb comes first in `limbs`. */
static inline char *log_format_word(char *at, const uint64_t *limbs, size_t count)
{
    while (count > 1 && limbs[count - 1] == 0)
        count--;
    unsigned zeros = (unsigned)__builtin_clzll(limbs[count - 1] | 1) / 4;
    uint64_t top = limbs[--count] << (4 * zeros);
    log_format_eight_digits(at, (uint32_t)(top >> 32));
    if (zeros < 7)
        log_format_eight_digits(at + 8, (uint32_t)top);
    else
        at[8] = "0123456789abcdef"[(uint32_t)top >> 28];
    for (at += 16 - zeros; count-- > 0; at += 16) {
        log_format_eight_digits(at, (uint32_t)(limbs[count] >> 32));
        log_format_eight_digits(at + 8, (uint32_t)limbs[count]);
    }
    return at;
}

/* " 0 <cycle>\n". All gauges log the same cycle in turn, so one of these serves them all. */
struct log_ending {
    char text[LOG_FORMAT_SLACK];
    size_t length;
    uint64_t cycle;
};

#define LOG_ENDING_OF_CYCLE_0 \
    {                         \
        " 0 0\n", 5, 0        \
    }

static inline void log_ending_move(struct log_ending *ending, uint64_t cycle)
{
    char *last_digit = &ending->text[ending->length - 2];
    uint64_t step = cycle - ending->cycle;
    ending->cycle = cycle;
    if (step <= (uint64_t)('9' - *last_digit)) {
        *last_digit = (char)(*last_digit + (char)step);
        return;
    }
    char digits[2 * LOG_FORMAT_SLACK] = {0}, *end = digits + 20, *first = end;
    *end = '\n';
    do {
        *--first = (char)('0' + cycle % 10);
    } while (cycle /= 10);
    memcpy(ending->text + 3, first, 24);
    ending->length = (size_t)(end - first) + 4;
}

static inline char *log_format_ending(char *at, struct log_ending *ending, unsigned direction,
                                      uint64_t cycle)
{
    if (cycle != ending->cycle)
        log_ending_move(ending, cycle);
    memcpy(at, ending->text, sizeof ending->text);
    at[1] = (char)('0' + direction);
    return at + ending->length;
}

#endif
