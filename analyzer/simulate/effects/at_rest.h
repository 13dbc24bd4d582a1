/* What goes on while no word moves. That tells a count of cycles from a count of words. */
#ifndef SIMULATE_EFFECTS_AT_REST_H
#define SIMULATE_EFFECTS_AT_REST_H

#include "simulate/run/testbench.h"

/* For each variable of a variant of the design, whether it may step while every handshake lacks its
 * valid or its ready. Only that of a register means anything. The caller frees it. */
bool *registers_stepping_at_rest(const struct testbench *bench,
                                 const struct netlist *netlist) NEVER_NULL;
/* Whether a register, once it has left 0, counts cycles until it is back. No word has a say in it.
 */
bool register_is_one_shot(const struct testbench *bench, size_t variable);

#endif
