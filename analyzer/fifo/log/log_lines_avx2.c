/* The fast path for lines exactly as a gauge writes them. Any other goes to log_line_parse. */
#include "fifo/log/log_lines.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <string.h>

#define AVX2 __attribute__((target("avx2,bmi,bmi2,lzcnt,popcnt")))

enum { STRIP_BYTES = 4096 };

/* Loaded from offset n, it keeps the last n of 16 bytes. */
static const int8_t keep_last[32] = {0,  0,  0,  0,  0,  0,  0,  0,  0,  0,  0,
                                     0,  0,  0,  0,  0,  -1, -1, -1, -1, -1, -1,
                                     -1, -1, -1, -1, -1, -1, -1, -1, -1, -1};

AVX2 static inline __m128i load(const void *at)
{
    return _mm_loadu_si128((const __m128i *)at);
}

/* The last `count` (1 to 16) characters before `end` as one number. False unless all are 0-9, a-f.
 */
AVX2 static inline bool parse_hex(const char *end, size_t count, uint64_t *bits)
{
    __m128i text = load(end - 16);
    __m128i is_letter = _mm_cmpgt_epi8(text, _mm_set1_epi8('9'));
    __m128i digits = _mm_sub_epi8(text, _mm_and_si128(is_letter, _mm_set1_epi8('a' - '9' - 1)));
    digits = _mm_and_si128(digits, _mm_set1_epi8(15));
    /* A character is valid if converting its digit back to text gives the same character. */
    __m128i right = _mm_cmpeq_epi8(_mm_shuffle_epi8(load("0123456789abcdef"), digits), text);
    __m128i keep = load(keep_last + count);
    __m128i pairs = _mm_maddubs_epi16(_mm_and_si128(digits, keep), _mm_set1_epi16(0x0110));
    *bits =
        (uint64_t)_mm_cvtsi128_si64(_mm_shuffle_epi8(pairs, _mm_set1_epi64x(0x00020406080A0C0E)));
    return _mm_testc_si128(right, keep);
}

AVX2 static inline uint64_t parse_decimal(__m128i digits, size_t count)
{
    digits = _mm_and_si128(digits, load(keep_last + count));
    __m128i pairs = _mm_maddubs_epi16(digits, _mm_set1_epi16(0x010A));
    __m128i fours = _mm_madd_epi16(pairs, _mm_set1_epi32(0x00010064));
    __m128i eights = _mm_madd_epi16(_mm_packus_epi32(fours, fours), _mm_set1_epi32(0x00012710));
    uint64_t halves = (uint64_t)_mm_cvtsi128_si64(eights);
    return (halves & UINT32_MAX) * 100000000 + (halves >> 32);
}

AVX2 static bool parse_wide_word(const char *end, size_t count, uint64_t *word)
{
    bool right = true;
    *word = 0;
    for (uint64_t limb = 0; count > 0; limb++, end -= 16) {
        size_t taken = count < 16 ? count : 16;
        uint64_t bits;
        right &= parse_hex(end, taken, &bits);
        *word ^= event_digest_limb(bits, limb);
        count -= taken;
    }
    return right;
}

/* Reads from the right: the cycle's digits, " 0 " or " 1 ", and then the word. */
AVX2 static inline bool parse_event(const char *start, const char *end, struct event *event)
{
    __m128i digits = _mm_sub_epi8(load(end - 16), _mm_set1_epi8('0'));
    uint32_t others = (uint32_t)_mm_movemask_epi8(_mm_adds_epu8(digits, _mm_set1_epi8(128 - 10)));
    size_t cycle_length = _lzcnt_u32(others << 16 | 0x8000);
    const char *word_end = end - cycle_length - 3;
    uint32_t middle;
    memcpy(&middle, word_end, sizeof middle);
    if ((middle & 0xFFFEFF) != (' ' | '0' << 8 | ' ' << 16) || cycle_length == 0)
        return false;
    event->when = 2 * parse_decimal(digits, cycle_length) + (middle >> 8 & 1);
    size_t word_length = (size_t)(word_end - start);
    if (__builtin_expect(word_length != 0 && word_length <= 16, 1))
        return parse_hex(word_end, word_length, &event->word);
    return word_end > start && parse_wide_word(word_end, word_length, &event->word);
}

AVX2 static inline __m256i load_two(const void *first, const void *second)
{
    return _mm256_inserti128_si256(_mm256_castsi128_si256(load(first)), load(second), 1);
}

/* What parse_event does, for two lines with words of up to 16 digits: one in each half of a vector.
 */
AVX2 static inline bool parse_two_events(const char *start, const char *first_end,
                                         const char *second_end, struct event *events)
{
    __m256i digits =
        _mm256_sub_epi8(load_two(first_end - 16, second_end - 16), _mm256_set1_epi8('0'));
    uint32_t others =
        (uint32_t)_mm256_movemask_epi8(_mm256_adds_epu8(digits, _mm256_set1_epi8(128 - 10)));
    size_t cycle_lengths[] = {_lzcnt_u32(others << 16 | 0x8000), _lzcnt_u32(others | 0x8000)};
    const char *word_ends[] = {first_end - cycle_lengths[0] - 3, second_end - cycle_lengths[1] - 3};
    size_t lengths[] = {(size_t)(word_ends[0] - start), (size_t)(word_ends[1] - first_end - 1)};
    if (((lengths[0] - 1) | (lengths[1] - 1)) >= 16)
        return false;

    digits = _mm256_and_si256(digits,
                              load_two(keep_last + cycle_lengths[0], keep_last + cycle_lengths[1]));
    __m256i fours = _mm256_madd_epi16(_mm256_maddubs_epi16(digits, _mm256_set1_epi16(0x010A)),
                                      _mm256_set1_epi32(0x00010064));
    __m256i twice_eights =
        _mm256_madd_epi16(_mm256_packus_epi32(fours, fours), _mm256_set1_epi32(0x00024E20));
    __m256i when = _mm256_add_epi64(_mm256_mul_epu32(twice_eights, _mm256_set1_epi64x(100000000)),
                                    _mm256_srli_epi64(twice_eights, 32));

    /* " 0 " or " 1 ", and then a digit rather than the newline. */
    __m256i middle = _mm256_xor_si256(load_two(word_ends[0], word_ends[1]),
                                      _mm256_set1_epi32(' ' | '0' << 8 | ' ' << 16 | '0' << 24));
    when = _mm256_or_si256(when,
                           _mm256_and_si256(_mm256_srli_epi64(middle, 8), _mm256_set1_epi64x(1)));
    __m256i wrong = _mm256_and_si256(middle, _mm256_set_epi64x(0, 0x30FFFEFF, 0, 0x30FFFEFF));

    __m256i text = load_two(word_ends[0] - 16, word_ends[1] - 16);
    __m256i keep = load_two(keep_last + lengths[0], keep_last + lengths[1]);
    __m256i letters = _mm256_and_si256(_mm256_cmpgt_epi8(text, _mm256_set1_epi8('9')),
                                       _mm256_set1_epi8('a' - '9' - 1));
    __m256i nibbles = _mm256_and_si256(_mm256_sub_epi8(text, letters), _mm256_set1_epi8(15));
    __m256i spelled =
        _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(load("0123456789abcdef")), nibbles);
    wrong = _mm256_or_si256(wrong, _mm256_and_si256(_mm256_xor_si256(spelled, text), keep));
    __m256i word = _mm256_shuffle_epi8(
        _mm256_maddubs_epi16(_mm256_and_si256(nibbles, keep), _mm256_set1_epi16(0x0110)),
        _mm256_set1_epi64x(0x00020406080A0C0E));
    _mm256_storeu_si256((__m256i *)events, _mm256_unpacklo_epi64(when, word));
    return _mm256_testz_si256(wrong, wrong);
}

/* Not inlined, so that the loop over pairs keeps its constants in registers. */
AVX2 __attribute__((noinline)) static struct event parse_one(const char *text, size_t start,
                                                             size_t end)
{
    struct event event;
    return parse_event(text + start, text + end, &event) ? event : log_line_parse(text, start, end);
}

/* Stores four offsets at a time, wanted or not, so that the usual block takes no branch. */
AVX2 static inline uint32_t *find_newlines(const char *text, size_t from, size_t to, uint32_t *ends)
{
    const __m256i newline = _mm256_set1_epi8('\n');
    for (size_t at = from; at < to; at += 64) {
        const __m256i *block = (const __m256i *)(text + at);
        uint32_t low =
            (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(block), newline));
        uint32_t high = (uint32_t)_mm256_movemask_epi8(
            _mm256_cmpeq_epi8(_mm256_loadu_si256(block + 1), newline));
        uint64_t found = (uint64_t)high << 32 | low;
        if (to - at < 64)
            found = _bzhi_u64(found, (unsigned)(to - at));
        uint32_t *next = ends;
        ends += _mm_popcnt_u64(found);
        do {
#pragma GCC unroll 4
            for (int i = 0; i < 4; i++, found = _blsr_u64(found))
                *next++ = (uint32_t)(at + _tzcnt_u64(found));
        } while (found);
    }
    return ends;
}

AVX2 size_t log_lines_parse_avx2(const char *text, size_t length, struct event *events)
{
    uint32_t ends[STRIP_BYTES + 4] = {0};
    struct event *event = events;
    size_t start = 0;
    for (size_t from = 0; from < length; from += STRIP_BYTES) {
        size_t to = length - from < STRIP_BYTES ? length : from + STRIP_BYTES;
        const uint32_t *last = find_newlines(text, from, to, ends);
        for (const uint32_t *end = ends; end < last;) {
            for (; end + 1 < last &&
                   parse_two_events(text + start, text + end[0], text + end[1], event);
                 end += 2, event += 2)
                start = end[1] + 1;
            if (end < last) {
                *event++ = parse_one(text, start, *end);
                start = *end++ + 1;
            }
        }
    }
    return (size_t)(event - events);
}
#endif
