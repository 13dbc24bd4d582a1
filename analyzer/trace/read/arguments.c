#include "trace/read/arguments.h"

#include "base/utf8.h"

#include <stdlib.h>
#include <string.h>

enum { DETAIL_BYTES = 400, ARGUMENT_COLUMNS = 120 };

/* With no quotes inside a list or object, since the reader has put them around numbers too. */
static void append_value(struct text *out, const json_t *value)
{
    if (json_is_string(value)) {
        text_append(out, json_string_value(value));
        return;
    }
    char *dumped = json_dumps(value, JSON_ENCODE_ANY);
    for (const char *at = dumped; at && *at; at++) {
        if (*at != '"')
            text_append_bytes(out, at, *at == '\\' ? 2 : 1);
        at += *at == '\\';
    }
    free(dumped);
}

char *trace_arguments_text(json_t *args)
{
    struct text lines = {0}, shown = {0};
    const char *key;
    json_t *value;
    json_object_foreach(args, key, value)
    {
        text_append(&lines, lines.length ? "\n" : "");
        if (lines.length > DETAIL_BYTES) {
            text_append(&lines, "…");
            break;
        }
        text_clear(&shown);
        append_value(&shown, value);
        utf8_append_shortened(&lines, key, ARGUMENT_COLUMNS);
        text_append(&lines, ": ");
        utf8_append_shortened(&lines, text_string(&shown), ARGUMENT_COLUMNS);
    }
    text_free(&shown);
    return lines.data;
}

/* A key may itself hold dots. */
static const json_t *find(const json_t *object, const char *path)
{
    const char *dot;
    while (!json_object_get(object, path) && (dot = strchr(path, '.'))) {
        char *key = mem_strndup(path, (size_t)(dot - path));
        object = json_object_get(object, key);
        path = dot + 1;
        free(key);
    }
    return json_object_get(object, path);
}

char *trace_arguments_pick(json_t *args, const struct strings *keys)
{
    struct text values = {0};
    bool found = false;
    for (size_t i = 0; i < keys->count; i++) {
        const char *key = keys->items[i];
        const json_t *value = find(args, string_starts_with(key, "args.") ? key + 5 : key);
        text_append(&values, i ? " | " : "");
        if (value)
            append_value(&values, value);
        found |= value != NULL;
    }
    if (!found)
        text_free(&values);
    return found ? values.data : NULL;
}
