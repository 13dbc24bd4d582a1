/* The values worth trying where cost rises in steps, and not always upwards. */
#ifndef SIMULATE_SEARCH_COST_STEPS_H
#define SIMULATE_SEARCH_COST_STEPS_H

#include "config/ladder.h"

/* HUGE_VAL for a value that cannot be built. Values of one cost must lie together. */
typedef double value_cost_fn(const void *context, uint64_t value);

/* Of the legal values, up to the step that holds `reach`: each that is cheaper than all above it,
 * which is the largest of its step. The caller frees the list. It is empty if none can be built. */
struct ladder cost_steps(const struct ladder *legal, uint64_t reach, value_cost_fn *cost,
                         const void *context);

#endif
