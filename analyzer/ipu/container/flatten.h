/* A JSON value of any shape, as lines of a path and a text. */
#ifndef IPU_CONTAINER_FLATTEN_H
#define IPU_CONTAINER_FLATTEN_H

#include <jansson.h>

typedef void flatten_fn(void *context, const char *path, const char *text);

/* Paths look like "a.b.0". A list of plain values is one line, such as "[3, 3]". */
void flatten_json(json_t *value, flatten_fn *take, void *context);

#endif
