/* CBOR, through libcbor's streaming decoder, which allocates nothing. */
#include "ipu/container/document_syntax.h"

#include <cbor.h>
#include <math.h>

enum item_kind {
    ITEM_NULL,
    ITEM_AMOUNT,
    ITEM_REAL,
    ITEM_BOOL,
    ITEM_STRING,
    ITEM_STRING_PIECES,
    ITEM_LIST,
    ITEM_MAP,
    ITEM_BREAK,
    ITEM_TAG,
};

struct item {
    enum item_kind kind;
    uint64_t number; /* its value, its length or its count */
    double real;
    const unsigned char *bytes;
};

#define ON_VALUE(name, type, ...)                          \
    static void name(void *item, type value)               \
    {                                                      \
        *(struct item *)item = (struct item){__VA_ARGS__}; \
    }
#define ON_MARK(name, mark)                                                          \
    static void name(void *item)                                                     \
    {                                                                                \
        *(struct item *)item = (struct item){.kind = (mark), .number = IPU_UNKNOWN}; \
    }

ON_VALUE(on_uint8, uint8_t, ITEM_AMOUNT, .number = value)
ON_VALUE(on_uint16, uint16_t, ITEM_AMOUNT, .number = value)
ON_VALUE(on_uint32, uint32_t, ITEM_AMOUNT, .number = value)
ON_VALUE(on_uint64, uint64_t, ITEM_AMOUNT, .number = value)
ON_VALUE(on_negative8, uint8_t, ITEM_REAL, .real = -1 - (double)value)
ON_VALUE(on_negative16, uint16_t, ITEM_REAL, .real = -1 - (double)value)
ON_VALUE(on_negative32, uint32_t, ITEM_REAL, .real = -1 - (double)value)
ON_VALUE(on_negative64, uint64_t, ITEM_REAL, .real = -1 - (double)value)
ON_VALUE(on_float, float, ITEM_REAL, .real = value)
ON_VALUE(on_double, double, ITEM_REAL, .real = value)
ON_VALUE(on_bool, bool, ITEM_BOOL, .number = value)
ON_VALUE(on_tag, uint64_t, ITEM_TAG, .number = value)
ON_VALUE(on_list, uint64_t, ITEM_LIST, .number = MIN(value, IPU_MOST_AMOUNT))
ON_VALUE(on_map, uint64_t, ITEM_MAP, .number = MIN(value, IPU_MOST_AMOUNT))
ON_MARK(on_open_list, ITEM_LIST)
ON_MARK(on_open_map, ITEM_MAP)
ON_MARK(on_pieces, ITEM_STRING_PIECES)
ON_MARK(on_break, ITEM_BREAK)
ON_MARK(on_null, ITEM_NULL)

static void on_string(void *item, cbor_data bytes, uint64_t length)
{
    *(struct item *)item = (struct item){ITEM_STRING, .number = length, .bytes = bytes};
}

static const struct cbor_callbacks callbacks = {
    .uint8 = on_uint8,
    .uint16 = on_uint16,
    .uint32 = on_uint32,
    .uint64 = on_uint64,
    .negint8 = on_negative8,
    .negint16 = on_negative16,
    .negint32 = on_negative32,
    .negint64 = on_negative64,
    .byte_string = on_string,
    .byte_string_start = on_pieces,
    .string = on_string,
    .string_start = on_pieces,
    .array_start = on_list,
    .indef_array_start = on_open_list,
    .map_start = on_map,
    .indef_map_start = on_open_map,
    .tag = on_tag,
    .float2 = on_float,
    .float4 = on_float,
    .float8 = on_double,
    .undefined = on_null,
    .null = on_null,
    .boolean = on_bool,
    .indef_break = on_break,
};

/* Decodes the next item, and returns its length without consuming it. Tags are skipped. */
static size_t look(struct document *document, struct item *item)
{
    while (!document->failed) {
        size_t available = document->end - document->at;
        struct cbor_decoder_result result = {.status = CBOR_DECODER_NEDATA, .required = 1};
        *item = (struct item){0};
        if (available)
            result =
                cbor_stream_decode(document->window + document->at, available, &callbacks, item);
        if (result.status == CBOR_DECODER_FINISHED && item->kind != ITEM_TAG)
            return result.read;
        if (result.status == CBOR_DECODER_FINISHED)
            document->at += result.read;
        else if (result.status != CBOR_DECODER_NEDATA)
            document_refuse(document, "this is not CBOR");
        else if (result.required > DOCUMENT_LARGEST_VALUE || result.required <= available)
            document_refuse(document,
                            "a string claims an impossible length, past the limit of 32 MiB");
        else if (!document_read_more(document))
            document_refuse_cut(document);
    }
    *item = (struct item){0};
    return 0;
}

static struct item take(struct document *document)
{
    struct item item;
    size_t length = look(document, &item);
    document->at += length;
    return item;
}

/* A string's bytes are also appended to `string`, unless that is NULL. */
static struct item take_scalar(struct document *document, struct text *string)
{
    struct item item = take(document), piece;
    if (item.kind == ITEM_STRING && string)
        text_append_bytes(string, item.bytes, item.number);
    if (item.kind == ITEM_STRING_PIECES) {
        while ((piece = take(document)).kind == ITEM_STRING &&
               (!string || string->length < DOCUMENT_LARGEST_VALUE))
            if (string)
                text_append_bytes(string, piece.bytes, piece.number);
        if (piece.kind != ITEM_BREAK)
            document_refuse(document, "a string does not end");
        item.kind = ITEM_STRING;
    }
    if (item.kind == ITEM_BREAK)
        document_refuse(document, "a list or map ends where a value is expected");
    return item;
}

static enum document_shape peek(struct document *document)
{
    struct item item;
    look(document, &item);
    return item.kind == ITEM_MAP    ? DOCUMENT_MAP
           : item.kind == ITEM_LIST ? DOCUMENT_LIST
                                    : DOCUMENT_SCALAR;
}

static uint64_t enter(struct document *document)
{
    uint64_t count = take(document).number;
    if (count != IPU_UNKNOWN && count > UINT32_MAX)
        document_refuse(document, "a list or map claims an impossible length");
    return count;
}

static bool next(struct document *document, const struct document_level *level)
{
    struct item item;
    if (level->count == IPU_UNKNOWN && look(document, &item) && item.kind == ITEM_BREAK) {
        take(document);
        return false;
    }
    if (level->shape == DOCUMENT_MAP) {
        text_clear(&document->key);
        if (take_scalar(document, &document->key).kind != ITEM_STRING)
            document_refuse(document, "a key is not text");
    }
    return true;
}

static json_t *json_of_number(double number)
{
    if (fabs(number) <= (double)IPU_MOST_AMOUNT && number == floor(number))
        return json_integer((json_int_t)number);
    return isfinite(number) ? json_real(number) : json_null();
}

static json_t *scalar(struct document *document)
{
    struct text string = {0};
    struct item item = take_scalar(document, &string);
    json_t *value = item.kind == ITEM_STRING   ? json_string_nocheck(text_string(&string))
                    : item.kind == ITEM_AMOUNT ? json_of_number((double)item.number)
                    : item.kind == ITEM_REAL   ? json_of_number(item.real)
                    : item.kind == ITEM_BOOL   ? json_boolean(item.number)
                                               : json_null();
    text_free(&string);
    return value;
}

static void skip_scalar(struct document *document)
{
    take_scalar(document, NULL);
}

static uint64_t amount(struct document *document)
{
    struct item item = take_scalar(document, NULL);
    if (item.kind == ITEM_REAL && item.real >= 0 && item.real <= (double)IPU_MOST_AMOUNT &&
        item.real == floor(item.real))
        return (uint64_t)item.real;
    return item.kind == ITEM_AMOUNT && item.number <= IPU_MOST_AMOUNT ? item.number : IPU_UNKNOWN;
}

const struct document_syntax document_cbor = {
    peek, enter, next, scalar, skip_scalar, amount, .has_lines = false};
