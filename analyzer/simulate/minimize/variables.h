/* Describes FIFOs to the search. All of this only chooses what it tries. */
#ifndef SIMULATE_MINIMIZE_VARIABLES_H
#define SIMULATE_MINIMIZE_VARIABLES_H

#include "simulate/minimize/depth_evaluator.h"

/* Adds to a variable's weight and `feeds_join` what the references show of one of its FIFOs. */
void variable_note_fifo(struct search_variable *variable, const struct depth_evaluator *evaluator,
                        size_t gauge);
/* From the graph. `variable_of` has an entry for each gauge, which may be INDEX_NONE. */
void variables_find_neighbours(struct search_space *space, const struct testbench *bench,
                               const size_t *variable_of);
/* The greatest depth at which the gauge could not move its words in time; 0 if there is none. */
uint64_t variable_too_slow(const struct depth_evaluator *evaluator, size_t gauge, double slack);
/* How deep to look for steps of cost: a much deeper FIFO may be a cheaper one. */
uint64_t variable_reach(const struct depth_evaluator *evaluator, size_t gauge);

#endif
