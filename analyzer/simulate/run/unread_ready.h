/* FIFOs whose writers never look at ready, or not at that alone. Such a writer goes by credits or
 * by a level, which may shrink with the depth, so a low peak says nothing of the depth that is
 * needed. */
#ifndef SIMULATE_RUN_UNREAD_READY_H
#define SIMULATE_RUN_UNREAD_READY_H

#include "simulate/run/testbench.h"
#include "simulate/trial/verdict.h"

/* Sets is_ready_unread on each gauge, and the marks beside it, from the netlist. */
void unread_ready_mark(struct testbench *bench);
/* Adds a doubt for each such gauge that `depths` make smaller than it is built, or whose built
 * depth is not known. */
void unread_ready_doubt(const struct testbench *bench, const uint64_t *depths,
                        struct verdict *verdict);

#endif
