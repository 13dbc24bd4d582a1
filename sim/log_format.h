/* The text of a log line, without printf. Each function may scribble up to LOG_FORMAT_SLACK bytes
 * past the end that it returns: whole-word stores are what makes it fast. */
#ifndef SIM_LOG_FORMAT_H
#define SIM_LOG_FORMAT_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>
#ifdef __x86_64__
#include <emmintrin.h>
#endif

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The harness needs a little-endian machine"
#endif

enum { LOG_FORMAT_SLACK = 32 };

static inline void log_format_limb_portable(char *at, uint64_t bits)
{
    for (int i = 15; i >= 0; i--, bits >>= 4)
        at[i] = "0123456789abcdef"[bits & 15];
}

/* All 16 digits. Every x86-64 has SSE2. */
static inline void log_format_limb(char *at, uint64_t bits)
{
#ifdef __x86_64__
    __m128i bytes = _mm_cvtsi64_si128((long long)__builtin_bswap64(bits));
    __m128i digits =
        _mm_and_si128(_mm_unpacklo_epi8(_mm_srli_epi64(bytes, 4), bytes), _mm_set1_epi8(15));
    __m128i letters =
        _mm_and_si128(_mm_cmpgt_epi8(digits, _mm_set1_epi8(9)), _mm_set1_epi8('a' - '9' - 1));
    _mm_storeu_si128((__m128i *)at,
                     _mm_add_epi8(_mm_or_si128(digits, _mm_set1_epi8('0')), letters));
#else
    log_format_limb_portable(at, bits);
#endif
}

/* In hexadecimal, with no leading zeros. The lowest limb comes first in `limbs`. */
static inline char *log_format_word(char *at, const uint64_t *limbs, size_t count)
{
    while (count > 1 && limbs[count - 1] == 0)
        count--;
    unsigned zeros = (unsigned)__builtin_clzll(limbs[count - 1] | 1) / 4;
    log_format_limb(at, limbs[--count] << (4 * zeros));
    for (at += 16 - zeros; count-- > 0; at += 16)
        log_format_limb(at, limbs[count]);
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

static inline char *log_format_ending(char *at, const struct log_ending *ending, unsigned direction)
{
    size_t length = ending->length;
    memcpy(at, ending->text, 16);
    if (length > 16)
        memcpy(at + 16, ending->text + 16, 16);
    at[1] = (char)('0' + direction);
    return at + length;
}

#endif
