/* Less their times and arguments, a trace's events repeat a few thousand texts. So Jansson parses
 * each such template once, and that is most of the reader's speed. */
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

/* A number's digits too, since they were put in quotes. NULL if it is absent or no string. */
static inline const char *trace_json_member(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

#endif
