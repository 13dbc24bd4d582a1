/* Why a FIFO needs its depth. */
#ifndef SIMULATE_MINIMIZE_DEPTH_REASON_H
#define SIMULATE_MINIMIZE_DEPTH_REASON_H

#include "simulate/minimize/journal.h"

/* `below` is the step below the variable's value, or 0; `trial` is the one that tried it. */
struct depth_reason depth_reason(const struct goal *goal, const struct search_variable *variable,
                                 uint64_t below, const struct journal_entry *trial);

#endif
