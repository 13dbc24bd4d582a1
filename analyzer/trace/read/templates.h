/* Without their times and arguments, a trace's events are a few thousand distinct texts. Jansson
 * parses each such template once and it is cached, which gives the reader most of its speed. */
#ifndef TRACE_READ_TEMPLATES_H
#define TRACE_READ_TEMPLATES_H

#include "base/index.h"
#include "trace/read/prepare.h"

#include <jansson.h>

struct event_template {
    json_t *object;
    const char *phase, *name, *category, *pid, *tid; /* inside it; NULL where absent */
};

/* For one thread at a time. A zeroed struct is empty. */
struct templates {
    struct index texts;
    struct event_template *items;
    size_t bytes;
};

/* Valid until the next call. NULL, with `problem`, if the text is not JSON. */
const struct event_template *templates_parse(struct templates *templates,
                                             const struct prepared *text, json_error_t *problem);
void templates_free(struct templates *templates);

/* Also works for numbers, which were quoted. NULL if it is absent or not a string. */
static inline const char *trace_json_member(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

#endif
