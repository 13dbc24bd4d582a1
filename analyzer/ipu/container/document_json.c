/* The brackets and commas of JSON. Jansson reads every value between them. */
#include "ipu/container/document_syntax.h"

#include "base/input/json_scan.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { INT64_DIGITS = 19 };

static int peek_mark(struct document *document)
{
    do {
        for (; document->at < document->end; document->at++) {
            unsigned char mark = document->window[document->at];
            if (mark != ' ' && mark != '\n' && mark != '\r' && mark != '\t')
                return mark;
        }
    } while (document_read_more(document));
    document_refuse_cut(document);
    return 0;
}

static void take_mark(struct document *document, int mark)
{
    if (peek_mark(document) == mark)
        document->at++;
    else
        document_refuse(document, "'%c' is expected", mark);
}

static enum document_shape peek(struct document *document)
{
    int mark = peek_mark(document);
    return mark == '{' ? DOCUMENT_MAP : mark == '[' ? DOCUMENT_LIST : DOCUMENT_SCALAR;
}

static uint64_t enter(struct document *document)
{
    document->at++;
    return IPU_UNKNOWN;
}

/* Up to a string's closing quote, or the delimiter after a bare word. 0 when the file ends
 * first. */
static size_t scalar_length(struct document *document)
{
    bool quoted = peek_mark(document) == '"';
    struct json_scan scan = {0};
    size_t length = !quoted;
    do {
        const char *start = (const char *)document->window + document->at;
        size_t held = document->end - document->at;
        if (quoted)
            length += json_scan(&scan, start + length, held - length);
        while (!quoted && length < held && !strchr(",]} \n\r\t", start[length]))
            length++;
        if (scan.done || length < held)
            return length;
    } while (document_read_more(document));
    document_refuse_cut(document);
    return 0;
}

/* Python writes these, though JSON has no such numbers. */
static bool is_python_number(const char *word, size_t length)
{
    static const char *const words[] = {"NaN", "Infinity", "-Infinity"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strlen(words[i]) == length && memcmp(words[i], word, length) == 0)
            return true;
    return false;
}

/* Jansson refuses an integer beyond 64 bits, unless told to read it as a real. */
static bool overflows(const char *word)
{
    errno = 0;
    return strtoll(word, NULL, 10) != 0 && errno == ERANGE;
}

static json_t *scalar(struct document *document)
{
    size_t length = scalar_length(document);
    if (document->failed)
        return NULL;
    const char *start = (const char *)document->window + document->at;
    json_error_t problem = {0};
    size_t flags = JSON_DECODE_ANY | JSON_ALLOW_NUL |
                   (length >= INT64_DIGITS && overflows(start) ? JSON_DECODE_INT_AS_REAL : 0);
    json_t *value = is_python_number(start, length) ? json_stringn(start, length)
                                                    : json_loadb(start, length, flags, &problem);
    if (!value)
        document_refuse(document, "%s", problem.text);
    document->at += length;
    return value;
}

static void skip_scalar(struct document *document)
{
    json_decref(scalar(document));
}

static uint64_t amount(struct document *document)
{
    json_t *value = scalar(document);
    uint64_t number = amount_of_json(value);
    json_decref(value);
    return number;
}

static bool next(struct document *document, const struct document_level *level)
{
    if (peek_mark(document) == (level->shape == DOCUMENT_MAP ? '}' : ']')) {
        document->at++;
        return false;
    }
    if (level->taken)
        take_mark(document, ',');
    if (level->shape == DOCUMENT_MAP) {
        if (peek_mark(document) != '"')
            document_refuse(document, "a key in double quotes is expected");
        json_t *key = scalar(document);
        text_clear(&document->key);
        text_append(&document->key, key ? json_string_value(key) : "");
        json_decref(key);
        take_mark(document, ':');
    }
    return true;
}

const struct document_syntax document_json = {
    peek, enter, next, scalar, skip_scalar, amount, .has_lines = true};
