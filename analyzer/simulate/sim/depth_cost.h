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
/* credit_cost.c: the same for a run with no bounds, where the slowest part may be waiting for
 * credits. It builds the design again, with the number that sets them raised. */
bool credit_cost_measure(struct testbench *bench, const struct run_result *result,
                         struct fifo_set *set, struct depth_trials *trials, struct error *err);
/* After those. Sets `memory_cycles` in the set that the bottleneck is taken from. */
bool depth_cost_of_memory(struct testbench *bench, const struct run_spec *spec,
                          const struct run_result *result, struct fifo_set *set,
                          const struct depth_trials *trials, struct error *err);
void depth_cost_free(struct depth_trials *trials);

/* For credit_cost.c: runs with every gauge unbounded. `cycles` gets 0 unless that passes with so
 * many words out. Then `set`, which is optional, gets its FIFOs and units; the caller frees it. */
bool depth_cost_compare(struct testbench *bench, uint64_t output_words, struct fifo_set **set,
                        uint64_t *cycles, struct error *err);
bool depth_cost_is_negligible(uint64_t cycles, uint64_t best_cycles);

#endif
