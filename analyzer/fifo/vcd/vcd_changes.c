#include "fifo/vcd/vcd_changes.h"

#include <stdlib.h>
#include <string.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

#define MIXER UINT64_C(0x9E3779B97F4A7C15)

enum { NOT_WATCHED = -4, SHORT_CODE = 8 };

/* Verilog's four values and VHDL's nine. */
static const char BIT_LETTERS[] = "01xXzZuUwWlLhH-";

uint64_t vcd_bit_weight(uint64_t position)
{
    uint64_t weight = UINT64_C(1) << position % 64, factor = MIXER;
    for (uint64_t limb = position / 64; limb; limb /= 2, factor *= factor)
        weight *= limb % 2 ? factor : 1;
    return weight;
}

/* The 8 bytes before `end`, the last as the most significant. */
static inline uint64_t load_before(const char *end)
{
    uint64_t bytes;
    memcpy(&bytes, end - 8, sizeof bytes);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    bytes = __builtin_bswap64(bytes);
#endif
    return bytes;
}

static inline size_t hash_ending(const struct vcd_filter *filter, const char *end)
{
    return (size_t)((load_before(end) >> 40) * MIXER >> filter->ending_shift);
}

static inline struct vcd_short_code *place_of(const struct vcd_filter *filter, uint64_t key)
{
    size_t place = (size_t)(key * MIXER >> filter->code_shift);
    while (filter->short_codes[place].key != key && filter->short_codes[place].key)
        place = (place + 1) & (size_t)(UINT64_MAX >> filter->code_shift);
    return &filter->short_codes[place];
}

static inline int32_t find_signal(const struct vcd_filter *filter, const char *end, size_t length)
{
    if (length > SHORT_CODE) {
        size_t number = index_find_bytes(filter->codes, end - length, length);
        return number == INDEX_NONE ? NOT_WATCHED : (int32_t)number;
    }
    const struct vcd_short_code *found = place_of(filter, load_before(end) >> (64 - 8 * length));
    return found->key ? found->signal : NOT_WATCHED;
}

static void add_code(struct vcd_filter *filter, const struct index_key *code, int32_t signal)
{
    char line[2 * SHORT_CODE] = {0}, *end = line + sizeof line;
    size_t length = MIN(code->length, SHORT_CODE);
    char *start = memcpy(end - length, code->bytes + code->length - length, length);
    uint64_t key = load_before(end) >> (64 - 8 * length);
    if (code->length <= SHORT_CODE)
        *place_of(filter, key) = (struct vcd_short_code){key, signal};
    /* With a short code, the last bytes of a line include some of the value. */
    for (const char *letter = BIT_LETTERS; *letter; letter++) {
        start[-2] = '\n';
        start[-1] = *letter;
        filter->endings[hash_ending(filter, end)] = 1;
        start[-2] = *letter;
        start[-1] = ' ';
        filter->endings[hash_ending(filter, end)] = 1;
    }
}

void vcd_filter_init(struct vcd_filter *filter, const struct index *codes)
{
    unsigned bits = 8;
    while ((size_t)1 << bits < 8 * codes->count)
        bits++;
    unsigned ending_bits = MIN(MAX(bits + 4, 16), 24);
    *filter = (struct vcd_filter){codes, mem_alloc((size_t)1 << ending_bits, 1),
                                  mem_alloc((size_t)1 << bits, sizeof *filter->short_codes),
                                  64 - ending_bits, 64 - bits};
    for (size_t i = 0; i < codes->count; i++)
        if (codes->keys[i].length)
            add_code(filter, &codes->keys[i], (int32_t)i);
}

void vcd_filter_free(struct vcd_filter *filter)
{
    free(filter->endings);
    free(filter->short_codes);
}

static uint64_t value_of_letters(const char *letters, size_t length)
{
    uint64_t value = 0, limb = 0;
    bool has_prefix = length > 2 && letters[0] == '0' && letters[1] == 'b'; /* as PyMTL3 writes */
    for (size_t i = has_prefix ? 2 : 0; i < length; i++) {
        char letter = letters[i];
        bool is_one = letter == '1' || letter == 'H' || letter == 'h';
        if (!is_one && letter != '0' && letter != 'L' && letter != 'l')
            return VCD_UNKNOWN;
        limb = limb << 1 | is_one;
        if ((length - 1 - i) % 64 == 0) {
            value = value * MIXER + limb;
            limb = 0;
        }
    }
    return value;
}

static inline bool parse_time(const char *digits, const char *end, uint64_t *time)
{
    bool is_number = digits < end;
    for (*time = 0; digits < end; digits++) {
        unsigned digit = (unsigned char)*digits - (unsigned)'0';
        is_number &= digit <= 9;
        *time = *time * 10 + digit;
    }
    return is_number;
}

#ifdef __x86_64__
#define QUICK __attribute__((target("avx2,bmi,bmi2,popcnt")))

/* By a line's first byte. They are summed over a chunk, so each has bits of its own. */
#define LINE_TIME UINT64_C(1)
#define LINE_BIT (UINT64_C(1) << 1)
#define LINE_VECTOR (UINT64_C(1) << 32)
static const uint64_t line_kinds[256] = {
    ['#'] = LINE_TIME,   ['0'] = LINE_BIT,    ['1'] = LINE_BIT,    ['x'] = LINE_BIT,
    ['X'] = LINE_BIT,    ['z'] = LINE_BIT,    ['Z'] = LINE_BIT,    ['U'] = LINE_BIT,
    ['L'] = LINE_BIT,    ['H'] = LINE_BIT,    ['W'] = LINE_BIT,    ['-'] = LINE_BIT,
    ['b'] = LINE_VECTOR, ['r'] = LINE_VECTOR, ['s'] = LINE_VECTOR,
};

QUICK static inline uint64_t mask_of(__m256i low, __m256i high)
{
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)(uint32_t)_mm256_movemask_epi8(high)
                                                     << 32;
}

/* Notes where each line that may matter starts and ends, with no branch that depends on it. */
QUICK static size_t pick_lines(const struct vcd_filter *shared, struct vcd_chunk *chunk,
                               uint64_t *kinds, uint64_t *inner_spaces)
{
    const struct vcd_filter filter = *shared;
    const __m256i newline = _mm256_set1_epi8('\n'), printing = _mm256_set1_epi8('!');
    const char *text = chunk->text;
    uint64_t *picked = chunk->picked, start = 0, sum = 0, lines = 0, spaces = 0;
    for (size_t block = 0, length = chunk->length; block < length; block += 64) {
        __m256i low = _mm256_loadu_si256((const __m256i *)(text + block)),
                high = _mm256_loadu_si256((const __m256i *)(text + block + 32));
        uint64_t inside = _bzhi_u64(UINT64_MAX, (unsigned)MIN(length - block, 64));
        uint64_t ends =
            inside & mask_of(_mm256_cmpeq_epi8(low, newline), _mm256_cmpeq_epi8(high, newline));
        spaces += (uint64_t)_mm_popcnt_u64(
            inside & mask_of(_mm256_cmpgt_epi8(printing, low), _mm256_cmpgt_epi8(printing, high)));
        lines += (uint64_t)_mm_popcnt_u64(ends);
        for (; ends; ends = _blsr_u64(ends)) {
            uint64_t end = block + _tzcnt_u64(ends), kind = line_kinds[(unsigned char)text[start]];
            if (!kind)
                return SIZE_MAX;
            *picked = start << 32 | end;
            picked += (filter.endings[hash_ending(&filter, text + end)] | kind) & LINE_TIME;
            sum += kind;
            start = end + 1;
        }
    }
    chunk->lines = lines;
    *kinds = sum;
    *inner_spaces = spaces - lines;
    return (size_t)(picked - chunk->picked);
}

/* Up to 32 letters that end at `end`. False unless all are 0 or 1. */
QUICK static inline bool take_bits(const char *end, size_t length, uint64_t *bits)
{
    const __m256i backwards =
        _mm256_setr_epi8(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11,
                         10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
    __m256i letters = _mm256_loadu_si256((const __m256i *)(end - 32));
    letters = _mm256_permute4x64_epi64(_mm256_shuffle_epi8(letters, backwards), 0x4E);
    uint32_t ones =
                 (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(letters, _mm256_set1_epi8('1'))),
             zeros =
                 (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(letters, _mm256_set1_epi8('0')));
    *bits = _bzhi_u32(ones, (unsigned)length);
    return _bzhi_u32(~(ones | zeros), (unsigned)length) == 0;
}

QUICK static inline uint64_t value_of_vector(const char *letters, size_t length)
{
    uint64_t value = 0, weight = 1, bits;
    for (size_t done = 0; done < length; done += 32) {
        if (!take_bits(letters + length - done, MIN(length - done, 32), &bits))
            return value_of_letters(letters, length);
        value += (bits << done % 64) * weight;
        weight *= done % 64 ? MIXER : 1;
    }
    return value;
}

QUICK static inline bool parse_line(const struct vcd_filter *filter, const char *start,
                                    const char *end, struct vcd_change *change)
{
    if (*start == '#') {
        change->signal = VCD_TIME;
        return parse_time(start + 1, end, &change->value);
    }
    const char *code = start + 1;
    if (line_kinds[(unsigned char)*start] == LINE_BIT) {
        change->value = (*start | 1) == '1' ? (uint64_t)(*start & 1) : value_of_letters(start, 1);
    } else {
        unsigned spaces = (unsigned)_mm_movemask_epi8(
            _mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)(end - 16)), _mm_set1_epi8(' ')));
        code = end - (spaces ? __builtin_clz(spaces) - 16 : 0);
        if (code <= start + 1)
            return false;
        change->value =
            *start == 'b' ? value_of_vector(start + 1, (size_t)(code - start - 2)) : VCD_UNKNOWN;
    }
    if (code == end)
        return false;
    change->signal = find_signal(filter, end, (size_t)(end - code));
    return true;
}

QUICK static bool parse_lines(const struct vcd_filter *shared, struct vcd_chunk *chunk)
{
    const struct vcd_filter filter = *shared;
    uint64_t kinds, inner_spaces;
    size_t count = pick_lines(&filter, chunk, &kinds, &inner_spaces);
    if (count == SIZE_MAX || kinds / LINE_VECTOR != inner_spaces)
        return false;
    struct vcd_change *change = chunk->changes;
    const char *text = chunk->text;
    for (const uint64_t *line = chunk->picked, *end = line + count; line < end; line++) {
        if (!parse_line(&filter, text + (*line >> 32), text + (uint32_t)*line, change))
            return false;
        change += change->signal != NOT_WATCHED;
    }
    chunk->count = (size_t)(change - chunk->changes);
    return true;
}
#endif

bool vcd_parse_quickly(const struct vcd_filter *filter, struct vcd_chunk *chunk)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        return parse_lines(filter, chunk);
#endif
    (void)filter, (void)chunk;
    return false;
}

static void add_change(struct vcd_chunk *chunk, int32_t signal, uint64_t value)
{
    if (signal != NOT_WATCHED)
        chunk->changes[chunk->count++] = (struct vcd_change){signal, value};
}

static bool is_word(const char *word, size_t length, const char *expected)
{
    return length == strlen(expected) && memcmp(word, expected, length) == 0;
}

static void take_command(struct vcd_syntax *syntax, struct vcd_chunk *chunk, const char *word,
                         size_t length)
{
    if (is_word(word, length, "$dumpoff"))
        add_change(chunk, VCD_DUMP_OFF, 0);
    else if (is_word(word, length, "$dumpon"))
        add_change(chunk, VCD_DUMP_ON, 0);
    else
        syntax->in_comment = !is_word(word, length, "$dumpvars") &&
                             !is_word(word, length, "$dumpall") && !is_word(word, length, "$end");
}

static bool take_word(const struct vcd_filter *filter, struct vcd_syntax *syntax,
                      struct vcd_chunk *chunk, const char *word, size_t length)
{
    uint64_t time;
    if (syntax->in_comment) {
        syntax->in_comment = !is_word(word, length, "$end");
    } else if (syntax->awaits_code) {
        syntax->awaits_code = false;
        add_change(chunk, find_signal(filter, word + length, length), syntax->value);
    } else if (word[0] == '$') {
        take_command(syntax, chunk, word, length);
    } else if (word[0] == '#' && parse_time(word + 1, word + length, &time)) {
        add_change(chunk, VCD_TIME, time);
    } else if (strchr("bBrRsS", word[0])) {
        syntax->awaits_code = true;
        syntax->value =
            (word[0] | ' ') == 'b' ? value_of_letters(word + 1, length - 1) : VCD_UNKNOWN;
    } else if (!strchr(BIT_LETTERS, word[0])) {
        return false;
    } else if (length == 1) {
        syntax->awaits_code = true;
        syntax->value = value_of_letters(word, 1);
    } else {
        add_change(chunk, find_signal(filter, word + length, length - 1),
                   value_of_letters(word, 1));
    }
    return true;
}

bool vcd_parse(const struct vcd_filter *filter, struct vcd_syntax *syntax, struct vcd_chunk *chunk,
               const char *path, uint64_t first_line, struct error *err)
{
    chunk->count = chunk->lines = 0;
    for (const char *at = chunk->text, *end = at + chunk->length; at < end; at++) {
        const char *word = at;
        while ((unsigned char)*at > ' ')
            at++;
        if (at > word && !take_word(filter, syntax, chunk, word, (size_t)(at - word)))
            return error_at(err, path, first_line + chunk->lines,
                            "'%.*s' is neither a time nor a change of value; the file is damaged, "
                            "or is extended VCD, so dump it again as plain VCD",
                            (int)MIN(at - word, 40), word);
        chunk->lines += *at == '\n';
    }
    return true;
}
