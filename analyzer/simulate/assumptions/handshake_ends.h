/* Where one unit's logic ends: at a ready, or at the valid of the next unit. */
#ifndef SIMULATE_ASSUMPTIONS_HANDSHAKE_ENDS_H
#define SIMULATE_ASSUMPTIONS_HANDSHAKE_ENDS_H

#include "simulate/run/testbench.h"

/* The caller frees the index. */
struct index handshake_ends_find(const struct testbench *bench);
bool is_handshake_end(const struct index *ends, struct bit_span bits);

#endif
