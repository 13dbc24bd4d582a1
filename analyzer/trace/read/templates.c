#include "trace/read/templates.h"

#include "base/memory.h"

#include <stdlib.h>

enum { MOST_TEMPLATES = 8192, MOST_BYTES = 2 * 1024 * 1024 };

const struct event_template *templates_parse(struct templates *templates,
                                             const struct prepared *text, json_error_t *problem)
{
    size_t known = index_find_bytes(&templates->texts, text->bytes, text->length);
    if (known != INDEX_NONE)
        return &templates->items[known];
    json_t *object = json_loadb(text->bytes, text->length, 0, problem);
    if (!object)
        return NULL;
    if (templates->texts.count == MOST_TEMPLATES || templates->bytes > MOST_BYTES)
        templates_free(templates);
    size_t count = index_add_bytes(&templates->texts, text->bytes, text->length);
    struct event_template *added = ARRAY_PUSH(templates->items, count);
    *added = (struct event_template){
        .object = object,
        .phase = trace_json_member(object, "ph"),
        .name = trace_json_member(object, "name"),
        .category = trace_json_member(object, "cat"),
        .pid = trace_json_member(object, "pid"),
        .tid = trace_json_member(object, "tid"),
    };
    templates->bytes += text->length;
    return added;
}

void templates_free(struct templates *templates)
{
    for (size_t i = 0; i < templates->texts.count; i++)
        json_decref(templates->items[i].object);
    free(templates->items);
    index_free(&templates->texts);
    *templates = (struct templates){0};
}
