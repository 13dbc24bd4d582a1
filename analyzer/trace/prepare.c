#include "trace/prepare.h"

#include "base/utf8.h"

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
        copy(cursor, LESSER(length, (size_t)(cursor->end - cursor->in)));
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

static const char *end_of_object(const char *at, const char *end)
{
    for (size_t depth = 0; at < end; at++) {
        if (*at == '"') {
            for (at++; at < end && *at != '"'; at++)
                at += *at == '\\' && at + 1 < end;
            if (at == end)
                break;
        } else if (*at == '{') {
            depth++;
        } else if (*at == '}' && --depth == 0) {
            return at + 1;
        }
    }
    return end;
}

void trace_prepare_json(struct slice text, struct prepared *out, struct slice *args)
{
    if (out->capacity <= MOST_GROWTH * text.length) {
        out->capacity = MOST_GROWTH * text.length + 1;
        out->bytes = mem_resize(out->bytes, out->capacity, 1);
    }
    struct cursor cursor = {text.bytes, text.bytes + text.length, out->bytes};
    bool after_args = false;
    for (size_t depth = 0, length; cursor.in < cursor.end;) {
        const char *start = cursor.in;
        if (*start == '"') {
            copy_string(&cursor);
            after_args =
                args && depth == 1 && cursor.in - start == 6 && memcmp(start, "\"args\"", 6) == 0;
        } else if (*start == '{' && after_args) {
            *args = (struct slice){start, (size_t)(end_of_object(start, cursor.end) - start)};
            replace(&cursor, args->length, "0");
            after_args = false;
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
