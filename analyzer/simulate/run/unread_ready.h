/* FIFOs whose writers never look at ready. Such a writer goes by credits or by a level, which may
 * shrink with the depth, so a low peak says nothing of the depth that is needed. */
#ifndef SIMULATE_RUN_UNREAD_READY_H
#define SIMULATE_RUN_UNREAD_READY_H

#include "report/report.h"
#include "simulate/run/testbench.h"

/* Sets is_ready_unread on each gauge, from the netlist. */
void unread_ready_mark(struct testbench *bench);
/* Adds a finding for each such gauge that `depths` make smaller than it is built, or whose built
 * depth is not known, and gives whether there was one. */
bool unread_ready_report(const struct testbench *bench, const uint64_t *depths,
                         struct report *report);

#endif
