/* The pieces of an event's JSON. Each function writes at `out` and returns the end of what it
 * wrote. */
#ifndef TRACEPOINT_FORMAT_H
#define TRACEPOINT_FORMAT_H

#include "tracepoint.h"

#include <string.h>
#include <time.h>

enum {
    TRACEPOINT_LABEL_BYTES = 1024,
    TRACEPOINT_CHANNEL_BYTES = 128,
    TRACEPOINT_ARGUMENT_BYTES = 2048, /* of an event's arguments together */
    TRACEPOINT_EVENT_BYTES =
        TRACEPOINT_LABEL_BYTES + TRACEPOINT_CHANNEL_BYTES + TRACEPOINT_ARGUMENT_BYTES + 256,
};

#define PUT_LITERAL(out, literal) ((char *)mempcpy(out, literal, sizeof(literal) - 1))

/* The inside of a JSON string, as valid UTF-8, cut between characters to fit `room` bytes. */
char *tracepoint_put_escaped(char *out, const char *text, size_t room);
/* Microseconds, to three decimals. */
char *tracepoint_put_time(char *out, struct timespec time);
/* The member "args", after a comma. The first that finds no room is cut, and later ones left out.
 */
char *tracepoint_put_arguments(char *out, const struct tracepoint_argument *arguments,
                               size_t count);

#endif
