#include "ipu/container/document_syntax.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_WINDOW_BYTES = 64 * 1024 };

static uint64_t lines_taken(const struct document *document)
{
    uint64_t lines = document->lines_before;
    for (size_t i = 0; document->syntax->has_lines && i < document->at; i++)
        lines += document->window[i] == '\n';
    return lines;
}

static void fail(struct document *document, const char *state, const char *remedy)
{
    if (document->failed)
        return;
    document->failed = true;
    if (document->syntax->has_lines)
        error_write(&document->error, document->name, lines_taken(document) + 1, "it is %s; %s",
                    state, remedy);
    else
        error_write(&document->error, document->name, 0, "it is %s, at byte %" PRIu64 "; %s", state,
                    document->bytes_before + document->at, remedy);
}

void document_refuse(struct document *document, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *cause = mem_vformat(format, args), *state = mem_format("corrupt: %s", cause);
    va_end(args);
    fail(document, state, "copy or capture the report again");
    free(state);
    free(cause);
}

void document_refuse_size(struct document *document, const char *excess)
{
    char *state = mem_format("too large: %s", excess);
    fail(document, state, "check that it is a Graphcore report, and whole");
    free(state);
}

void document_refuse_cut(struct document *document)
{
    document->was_cut |= !document->failed;
    fail(document, "cut short", "copy it again, once the program that writes it has ended");
}

bool document_read_more(struct document *document)
{
    if (document->failed || document->input_ended)
        return false;
    document->lines_before = lines_taken(document);
    document->bytes_before += document->at;
    document->end -= document->at;
    memmove(document->window, document->window + document->at, document->end);
    document->at = 0;
    if (document->end >= DOCUMENT_LARGEST_VALUE) {
        document_refuse_size(document, DOCUMENT_VALUE_EXCESS);
        return false;
    }
    if (document->end == document->capacity) {
        document->capacity *= 2;
        document->window = mem_resize(document->window, document->capacity, 1);
    }
    size_t length = 0;
    document->failed = !input_read(document->input, document->window + document->end,
                                   document->capacity - document->end, &length, &document->error);
    document->end += length;
    document->input_ended = length == 0;
    return !document->failed && length > 0;
}

/* It starts with a map, or with the tag that says "this is CBOR". */
static bool starts_as_cbor(const char *path, bool *is_cbor, struct error *err)
{
    unsigned char first = 0;
    size_t length;
    struct input *input = input_open(path, err);
    if (!input)
        return false;
    bool ok = input_read(input, &first, 1, &length, err);
    input_close(input);
    *is_cbor = (first >= 0xa0 && first <= 0xbf) || first == 0xd9;
    return ok;
}

struct document *document_open(const struct ipu_file *file, struct error *err)
{
    bool is_cbor;
    if (!starts_as_cbor(file->path, &is_cbor, err))
        return NULL;
    struct input *input = is_cbor ? input_open(file->path, err) : input_open_text(file->path, err);
    if (!input)
        return NULL;
    struct document *document = mem_alloc(1, sizeof *document);
    document->syntax = is_cbor ? &document_cbor : &document_json;
    document->name = file->name;
    document->input = input;
    document->capacity = FIRST_WINDOW_BYTES;
    document->window = mem_alloc(document->capacity, 1);
    return document;
}

bool document_close(struct document *document, struct error *err)
{
    bool ok = !document->failed;
    if (!ok)
        *err = document->error;
    input_close(document->input);
    text_free(&document->key);
    free(document->window);
    free(document);
    return ok;
}

bool document_failed(const struct document *document)
{
    return document->failed;
}

bool document_was_cut(const struct document *document)
{
    return document->was_cut;
}

enum document_shape document_peek(struct document *document)
{
    return document->failed ? DOCUMENT_SCALAR : document->syntax->peek(document);
}

static bool descend(struct document *document, enum document_shape shape)
{
    if (document->depth == DOCUMENT_DEEPEST)
        document_refuse_size(document, "it nests deeper than the limit of 2,048 levels");
    if (document->failed)
        return false;
    uint64_t count = document->syntax->enter(document);
    document->levels[document->depth++] = (struct document_level){shape, 0, count};
    return !document->failed;
}

bool document_enter(struct document *document, enum document_shape shape)
{
    if (document_peek(document) == shape)
        return descend(document, shape);
    document_skip(document);
    return false;
}

bool document_next(struct document *document)
{
    if (document->failed || !document->depth)
        return false;
    struct document_level *level = &document->levels[document->depth - 1];
    bool more = level->taken != level->count && document->syntax->next(document, level);
    level->taken++;
    document->depth -= !more;
    return more && !document->failed;
}

void document_skip(struct document *document)
{
    enum document_shape shape = document_peek(document);
    if (document->failed)
        return;
    if (shape == DOCUMENT_SCALAR)
        document->syntax->skip_scalar(document);
    else if (descend(document, shape))
        while (document_next(document))
            document_skip(document);
}

static json_t *build_value(struct document *document, size_t *values_left, uint64_t last_byte)
{
    enum document_shape shape = document_peek(document);
    if (!(*values_left)--)
        document_refuse_size(document, "one value has more parts than the limit of 1,048,576");
    if (document->bytes_before + document->at > last_byte)
        document_refuse_size(document, DOCUMENT_VALUE_EXCESS);
    if (document->failed)
        return NULL;
    if (shape == DOCUMENT_SCALAR)
        return document->syntax->scalar(document);
    json_t *value = shape == DOCUMENT_MAP ? json_object() : json_array();
    for (descend(document, shape); document_next(document);) {
        char *key = shape == DOCUMENT_MAP ? mem_strdup(document_key(document)) : NULL;
        json_t *member = build_value(document, values_left, last_byte);
        if (key)
            json_object_set_new_nocheck(value, key, member);
        else
            json_array_append_new(value, member);
        free(key);
    }
    return value;
}

json_t *document_value(struct document *document)
{
    size_t values_left = IPU_MOST_TILES + 1; /* the longest list by tile */
    json_t *value = build_value(document, &values_left,
                                document->bytes_before + document->at + DOCUMENT_LARGEST_VALUE);
    if (!document->failed)
        return value;
    json_decref(value);
    return NULL;
}

uint64_t document_amount(struct document *document)
{
    if (document_peek(document) == DOCUMENT_SCALAR && !document->failed)
        return document->syntax->amount(document);
    document_skip(document);
    return IPU_UNKNOWN;
}

const char *document_key(const struct document *document)
{
    return text_string(&document->key);
}

bool document_key_is(const struct document *document, const char *key)
{
    return strcmp(document_key(document), key) == 0;
}

uint64_t amount_of_json(const json_t *value)
{
    double number = json_is_number(value) ? json_number_value(value) : -1;
    bool in_range = number >= 0 && number <= (double)IPU_MOST_AMOUNT;
    return in_range && number == (double)(uint64_t)number ? (uint64_t)number : IPU_UNKNOWN;
}
