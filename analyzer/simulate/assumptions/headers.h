/* Whether a design looks in an input's data for values that made-up words would not bring. */
#ifndef SIMULATE_ASSUMPTIONS_HEADERS_H
#define SIMULATE_ASSUMPTIONS_HEADERS_H

#include "simulate/run/testbench.h"

struct header {
    struct source_place place; /* of a test that can steer a handshake; with no file if none does */
    const char *state;         /* of a parser, the register that follows the sequence; or NULL */
    bool tests_for_extremes;   /* all zeros or all ones, which can steer one too */
};

/* `mapped` is a source, or the reads from a memory. */
struct header header_find(const struct testbench *bench, const struct mapped_stream *mapped);

#endif
