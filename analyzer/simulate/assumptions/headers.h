/* Whether a design looks in an input's data for values that made-up words would not bring. */
#ifndef SIMULATE_ASSUMPTIONS_HEADERS_H
#define SIMULATE_ASSUMPTIONS_HEADERS_H

#include "simulate/run/testbench.h"

struct header {
    struct source_place place; /* of a test that can steer a handshake; with no file if none does */
    char *
        steered; /* by a test that is not rare by itself, in words; or NULL. The caller frees it. */
};

/* `mapped` is a source, or the reads from a memory. */
struct header header_find(const struct testbench *bench, const struct mapped_stream *mapped);

#endif
