/* What the depths of a bounded run cost in cycles, found by running it again with deeper FIFOs. */
#ifndef SIMULATE_SIM_DEPTH_COST_H
#define SIMULATE_SIM_DEPTH_COST_H

#include "fifo/analysis/bottleneck.h"
#include "simulate/run/run_spec.h"

/* For a run that passed, and `set`, read from its logs. It leaves `trials` zeroed where the run
 * itself leaves no doubt, or the unbounded one cannot be compared with it. Whatever happens, the
 * caller frees `trials`. */
bool depth_cost_measure(struct testbench *bench, const struct run_spec *spec,
                        const struct run_result *result, struct fifo_set *set,
                        struct depth_trials *trials, struct error *err);
void depth_cost_free(struct depth_trials *trials);

#endif
