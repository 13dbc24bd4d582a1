/* An event's arguments as text. `args` may be NULL. The caller frees the results, which are NULL
 * where there is nothing to say. */
#ifndef TRACE_READ_ARGUMENTS_H
#define TRACE_READ_ARGUMENTS_H

#include "base/text.h"

#include <jansson.h>

/* A line for each of the first few. */
char *trace_arguments_text(json_t *args);
/* The values of these keys, each like "detail", "args.detail" or "args.data.url". */
char *trace_arguments_pick(json_t *args, const struct strings *keys);

#endif
