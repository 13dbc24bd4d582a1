#include "trace/read/prepare.h"

#include "base/input/json_scan.h"
#include "base/utf8.h"

#include <ctype.h>
#include <string.h>

enum { MOST_GROWTH = 3, ESCAPE_BYTES = 6 };

#define REPLACEMENT "\xEF\xBF\xBD"

struct cursor {
    const char *in, *end;
    char *out;
};

static void copy(struct cursor *cursor, size_t length)
{
    cursor->out = mempcpy(cursor->out, cursor->in, length);
    cursor->in += length;
}

static void replace(struct cursor *cursor, size_t length, const char *with)
{
    cursor->out = stpcpy(cursor->out, with);
    cursor->in += length;
}

/* Whether `at` holds \uDxyz, with x among `digits`. */
static bool is_surrogate(const char *at, const char *end, const char *digits)
{
    return end - at >= ESCAPE_BYTES && strncasecmp(at, "\\ud", 3) == 0 && at[3] &&
           strchr(digits, at[3]);
}

static void copy_escape(struct cursor *cursor)
{
    const char *in = cursor->in, *end = cursor->end;
    if (is_surrogate(in, end, "89abAB") && is_surrogate(in + ESCAPE_BYTES, end, "cdefCDEF"))
        copy(cursor, ESCAPE_BYTES + ESCAPE_BYTES);
    else if (is_surrogate(in, end, "89abcdefABCDEF") ||
             (end - in >= ESCAPE_BYTES && memcmp(in, "\\u0000", ESCAPE_BYTES) == 0))
        replace(cursor, ESCAPE_BYTES, REPLACEMENT);
    else
        copy(cursor, end - in >= 2 ? 2 : 1);
}

static void copy_unusual(struct cursor *cursor)
{
    uint32_t character;
    char c = *cursor->in;
    size_t length = c & 0x80 ? utf8_decode(cursor->in, &character) : 1;
    if (c == '\\')
        copy_escape(cursor);
    else if (c == '\t')
        replace(cursor, 1, "\\t");
    else if (c == '\n' || c == '\0' || length > 1) /* the first two are signs of damage */
        copy(cursor, MIN(length, (size_t)(cursor->end - cursor->in)));
    else
        replace(cursor, 1, REPLACEMENT);
}

static void copy_string(struct cursor *cursor)
{
    *cursor->out++ = *cursor->in++;
    for (;;) {
        const char *in = cursor->in, *end = cursor->end;
        char *out = cursor->out;
        while (in < end && (signed char)*in >= ' ' && *in != '"' && *in != '\\')
            *out++ = *in++;
        *cursor = (struct cursor){in, end, out};
        if (in == end)
            return;
        if (*in == '"')
            break;
        copy_unusual(cursor);
    }
    *cursor->out++ = *cursor->in++;
}

static bool is_in_number(char c)
{
    return (c >= '0' && c <= '9') || c == '.' || c == '-' || c == '+' || c == 'e' || c == 'E';
}

static size_t number_length(const char *at, const char *end)
{
    static const char *const words[] = {"NaN",  "Infinity", "-Infinity", "nan",
                                        "-nan", "inf",      "-inf"};
    const char *digit = at + (*at == '-');
    if (digit < end && *digit >= '0' && *digit <= '9') {
        while (digit < end && is_in_number(*digit))
            digit++;
        return (size_t)(digit - at);
    }
    bool may_be_word = digit < end && ((*digit | ' ') == 'n' || (*digit | ' ') == 'i');
    for (size_t i = 0; may_be_word && i < COUNT_OF(words); i++) {
        size_t length = strlen(words[i]);
        if ((size_t)(end - at) >= length && memcmp(at, words[i], length) == 0)
            return length;
    }
    return 0;
}

static bool is_key(struct slice quoted, const char *key, size_t length)
{
    return quoted.length == length + 2 && memcmp(quoted.bytes + 1, key, length) == 0;
}

#define IS_KEY(quoted, literal) is_key(quoted, literal, sizeof(literal) - 1)

static size_t plain_string_length(const char *at, const char *end)
{
    const char *close = at + 1;
    while (close < end && (signed char)*close >= ' ' && *close != '"' && *close != '\\')
        close++;
    return close < end && *close == '"' ? (size_t)(close + 1 - at) : 0;
}

/* The length of the value at `at` if it was lifted, or 0. */
static size_t lift(struct lifted *lifted, struct slice key, const char *at, const char *end)
{
    if (*at == '{' && IS_KEY(key, "args")) {
        lifted->args =
            (struct slice){at, json_scan(&(struct json_scan){0}, at, (size_t)(end - at))};
        return lifted->args.length;
    }
    size_t which = IS_KEY(key, "ts")     ? LIFTED_TS
                   : IS_KEY(key, "dur")  ? LIFTED_DUR
                   : IS_KEY(key, "id")   ? LIFTED_ID
                   : IS_KEY(key, "tts")  ? LIFTED_TTS
                   : IS_KEY(key, "tdur") ? LIFTED_TDUR
                                         : LIFTED_KEYS;
    if (which == LIFTED_KEYS)
        return 0;
    size_t quotes = *at == '"';
    size_t length = quotes ? plain_string_length(at, end) : number_length(at, end);
    if (length <= 2 * quotes || length >= sizeof lifted->values[0])
        return 0;
    *(char *)mempcpy(lifted->values[which], at + quotes, length - 2 * quotes) = '\0';
    return length;
}

static void copy_colon(struct cursor *cursor, struct slice key, struct lifted *lifted)
{
    *cursor->out++ = *cursor->in++;
    while (cursor->in < cursor->end && isspace((unsigned char)*cursor->in))
        cursor->in++;
    size_t length = cursor->in < cursor->end ? lift(lifted, key, cursor->in, cursor->end) : 0;
    if (length > 0)
        replace(cursor, length, "null");
}

void trace_prepare_json(struct slice text, struct prepared *out, struct lifted *lifted)
{
    if (out->capacity <= MOST_GROWTH * text.length) {
        out->capacity = MOST_GROWTH * text.length + 1;
        out->bytes = mem_resize(out->bytes, out->capacity, 1);
    }
    struct cursor cursor = {text.bytes, text.bytes + text.length, out->bytes};
    struct slice last_string = {0};
    for (size_t depth = 0, length; cursor.in < cursor.end;) {
        const char *start = cursor.in;
        if (*start == '"') {
            copy_string(&cursor);
            last_string = (struct slice){start, (size_t)(cursor.in - start)};
        } else if (*start == ':' && depth == 1 && lifted) {
            copy_colon(&cursor, last_string, lifted);
            last_string.length = 0;
        } else if (*start == ',' || *start == ' ' || *start == '\n') {
            *cursor.out++ = *cursor.in++;
        } else if ((length = number_length(start, cursor.end)) > 0) {
            *cursor.out++ = '"';
            copy(&cursor, length);
            *cursor.out++ = '"';
        } else {
            depth += (size_t)((*start == '{' || *start == '[') - (*start == '}' || *start == ']'));
            *cursor.out++ = *cursor.in++;
        }
    }
    out->length = (size_t)(cursor.out - out->bytes);
}
