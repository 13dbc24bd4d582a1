/* Counts that change with a setting. One may be a time-out, which only a long pause would show. */
#ifndef SIMULATE_HARNESS_TIME_OUTS_H
#define SIMULATE_HARNESS_TIME_OUTS_H

#include "simulate/harness/harness.h"

struct longest_count {
    double cycles; /* an estimate, with its prescaler; 0 if there is none */
    const struct netlist_variable *signal;
};

/* For each instance of `high`: the longest count in it that differs from `low`. The caller frees
 * them. */
struct longest_count *time_outs_find(const struct testbench *bench, const struct netlist *low,
                                     const struct netlist *high) NEVER_NULL;
/* Whether it is more than a FIFO of so many entries needs for its pointers and its level. */
bool count_may_be_time_out(struct longest_count count, uint64_t entries);

#endif
