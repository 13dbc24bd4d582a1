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

/* " 0 <cycle>\n". Its text is made once in a hundred cycles, and the last two digits patched. */
struct log_ending {
    char text[LOG_FORMAT_SLACK];
    size_t length;
    uint64_t hundred; /* the cycle at which the text's hundred starts; 0 while there is none */
    uint16_t last_two;
};

static inline void log_ending_move(struct log_ending *ending, uint64_t cycle)
{
    uint64_t rest = cycle - ending->hundred;
    if (__builtin_expect(rest < 100 && cycle >= ending->hundred && ending->hundred, 1)) {
        uint64_t tens = rest * 103 >> 10;
        ending->last_two = (uint16_t)(('0' + tens) | ('0' + rest - 10 * tens) << 8);
        return;
    }
    char digits[2 * LOG_FORMAT_SLACK] = {0}, *end = digits + 24, *first = end;
    ending->hundred = cycle - cycle % 100;
    *end = '\n';
    do {
        *--first = (char)('0' + cycle % 10);
    } while (cycle /= 10);
    *--first = ' ';
    *--first = '0';
    *--first = ' ';
    memcpy(ending->text, first, sizeof ending->text);
    memcpy(&ending->last_two, end - 2, sizeof ending->last_two);
    ending->length = (size_t)(end - first) + 1;
}

static inline char *log_format_ending(char *at, const struct log_ending *ending, unsigned direction)
{
    size_t length = ending->length;
    uint16_t last_two = ending->last_two;
    memcpy(at, ending->text, 16);
    if (length > 16)
        memcpy(at + 16, ending->text + 16, 16);
    at[1] = (char)('0' + direction);
    memcpy(at + length - 3, &last_two, sizeof last_two);
    return at + length;
}

/* The verbose lines of one edge, for words of up to 64 bits, before they are text. */
struct log_edge {
    uint64_t when; /* 4 * cycle, plus LOG_EDGE_IN and LOG_EDGE_OUT */
    uint64_t entering, leaving;
};

enum { LOG_EDGE_IN = 1, LOG_EDGE_OUT = 2, LOG_EDGE_LONGEST_TEXT = 80 };

/* Formats from *next until `end`, or until the text passes `limit`. */
static inline char *log_format_edges(char *at, const char *limit, const struct log_edge **next,
                                     const struct log_edge *end)
{
    struct log_ending ending = {0};
    const struct log_edge *edge = *next;
    for (; edge < end && at < limit; edge++) {
        uint64_t when = edge->when;
        log_ending_move(&ending, when >> 2);
        if (when & LOG_EDGE_IN)
            at = log_format_ending(log_format_word(at, &edge->entering, 1), &ending, 0);
        if (when & LOG_EDGE_OUT)
            at = log_format_ending(log_format_word(at, &edge->leaving, 1), &ending, 1);
    }
    *next = edge;
    return at;
}

#endif
