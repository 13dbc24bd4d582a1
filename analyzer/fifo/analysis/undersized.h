/* Which FIFOs of a bounded run are too shallow for its speed, once units are measured. */
#ifndef FIFO_ANALYSIS_UNDERSIZED_H
#define FIFO_ANALYSIS_UNDERSIZED_H

#include "fifo/model/fifo_set.h"

/* The likeliest first. A zeroed struct is empty. */
struct undersized {
    const struct fifo *first;
    struct strings names, remedies;
};

/* An entry of a FIFO is free again `latency` + 1 cycles after it was taken, at the soonest. So a
 * very shallow one is full, and then empty, for this long even where that delays nobody. */
uint64_t fifo_turnaround_cycles(const struct fifo *fifo);

/* Adds those that pass words as fast as their depth allows. `limit` is the bottleneck. */
void undersized_find_at_full_rate(struct undersized *undersized, const struct fifo_set *set,
                                  const struct graph *graph, const struct unit *limit);
/* Adds those that block their writer, and whose reader is starved, for more than this share. */
void undersized_find_costly(struct undersized *undersized, const struct fifo_set *set,
                            const struct graph *graph, const struct unit *limit,
                            double least_share);
void undersized_free(struct undersized *undersized);

#endif
