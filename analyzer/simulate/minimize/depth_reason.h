/* Why a FIFO needs its depth. */
#ifndef SIMULATE_MINIMIZE_DEPTH_REASON_H
#define SIMULATE_MINIMIZE_DEPTH_REASON_H

#include "simulate/minimize/budget.h"
#include "simulate/minimize/journal.h"

/* `below` is the step below the variable's value, or 0; `trial` is the one that tried it. */
struct depth_reason depth_reason(const struct goal *goal, const struct search_variable *variable,
                                 uint64_t below, const struct journal_entry *trial);

/* A trial that was stopped as late while no word came out may have been a deadlock. It is worth
 * running to its end, if the budget has room. */
bool depth_reason_wants_rerun(const struct budget *budget, const struct journal_entry *trial);

#endif
