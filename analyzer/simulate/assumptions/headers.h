/* Whether a design looks in an input's data for values that made-up words would not bring. */
#ifndef SIMULATE_ASSUMPTIONS_HEADERS_H
#define SIMULATE_ASSUMPTIONS_HEADERS_H

#include "simulate/assumptions/steering.h"

struct header {
    struct source_place place; /* of a test that can steer a handshake; with no file if none does */
    /* If that is no rare value, words such as "values that steer ...". The caller frees it. */
    char *sought;
};

/* What a burst of words that pass a test may overrun. */
enum burst_risk {
    BURSTS_WAIT,
    BURSTS_MAY_OVERRUN_FIFO,   /* whose ready nothing reads */
    BURSTS_MAY_OVERRUN_STREAM, /* which cannot wait */
};

/* `mapped` is a source, or the reads from a memory. */
struct header header_find(struct steering *steering, const struct mapped_stream *mapped,
                          enum burst_risk risk);

#endif
