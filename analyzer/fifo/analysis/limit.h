/* Finds the part that limits a design's throughput, and how sure that is. The units must have been
 * measured. */
#ifndef FIFO_ANALYSIS_LIMIT_H
#define FIFO_ANALYSIS_LIMIT_H

#include "fifo/analysis/undersized.h"

/* A unit, source or sink; or NULL. With `spares_sources`, never a source. */
const struct unit *limit_find(const struct fifo_set *set, size_t design, bool spares_sources);
bool limit_is_sure(const struct fifo_set *set, size_t design, const struct unit *limit);
/* Whether the run leaves open what limits it. Adds the FIFOs that look too shallow to `suspects`,
 * the likeliest first. */
bool limit_is_in_doubt(const struct fifo_set *set, size_t design, struct strings *suspects);
/* Gives whether they pass words as fast as their depth allows. */
bool limit_find_undersized(struct undersized *undersized, const struct fifo_set *set,
                           const struct graph *graph, const struct unit *limit);
/* The FIFO whose credits or watermark may be what holds that unit back; or NULL. */
const struct fifo *limit_credited_fifo(const struct fifo_set *set, const struct graph *graph,
                                       const struct unit *unit);
/* The same, for the slowest part. */
const struct fifo *limit_suspect_credits(const struct fifo_set *set, size_t design);

/* The input in which words stalled longest, or NULL if none did. */
const struct fifo *limit_backlog(const struct fifo_set *set, const struct graph *graph,
                                 const struct unit *unit);
/* Its working cycles, and those that it may have worked through while a FIFO turned around. */
uint64_t limit_busy_cycles(const struct fifo_set *set, const struct graph *graph,
                           const struct unit *unit);
bool limit_is_saturated(const struct fifo_set *set, const struct graph *graph,
                        const struct unit *unit);
bool limit_feeds_standing_queue(const struct fifo_set *set, const struct graph *graph,
                                const struct unit *unit);
bool limit_writes_every_cycle(const struct unit *unit);
bool limit_has_run_full(const struct fifo_set *set, size_t design);

#endif
