#include "ipu/container/flatten.h"

#include "base/text.h"

#include <stdlib.h>

enum { LONGEST_PATH = 500 }; /* Every leaf repeats the path above it. */

static bool is_plain(const json_t *value)
{
    return !json_is_object(value) && !json_is_array(value);
}

static bool is_one_line(const json_t *value)
{
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!is_plain(json_array_get(value, i)))
            return false;
    return !json_is_object(value);
}

static void append_line(struct text *out, const json_t *value)
{
    if (json_is_string(value)) {
        text_append(out, json_string_value(value));
    } else if (json_is_array(value)) {
        text_append(out, "[");
        for (size_t i = 0; i < json_array_size(value); i++) {
            text_append(out, i ? ", " : "");
            append_line(out, json_array_get(value, i));
        }
        text_append(out, "]");
    } else {
        char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
        text_append(out, text ? text : "");
        free(text);
    }
}

static void flatten_at(const char *path, json_t *value, flatten_fn *take, void *context)
{
    if (is_one_line(value)) {
        struct text line = {0};
        append_line(&line, value);
        take(context, path, text_string(&line));
        text_free(&line);
        return;
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        char *longer = mem_format("%.*s%s%zu", LONGEST_PATH, path, *path ? "." : "", i);
        flatten_at(longer, json_array_get(value, i), take, context);
        free(longer);
    }
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        char *longer = mem_format("%.*s%s%.*s", LONGEST_PATH, path, *path ? "." : "", LONGEST_PATH,
                                  json_object_iter_key(at));
        flatten_at(longer, json_object_iter_value(at), take, context);
        free(longer);
    }
}

void flatten_json(json_t *value, flatten_fn *take, void *context)
{
    if (value)
        flatten_at("", value, take, context);
}
