/* Which unit limits a design's throughput. */
#ifndef FIFO_ANALYSIS_BOTTLENECK_H
#define FIFO_ANALYSIS_BOTTLENECK_H

#include "fifo/model/fifo_set.h"
#include "report/report.h"

struct bottleneck {
    const struct unit *unit; /* a unit, source or sink of the design's graph; or NULL */
    bool is_guess;
    const struct fifo *slow_output; /* in place of a unit: see rate_limit.h */
};

/* What further runs showed of a bounded one. */
struct depth_trials {
    struct fifo_set *unbounded; /* the same design, with its units measured */
    uint64_t cycles, unbounded_cycles;
    struct strings deepened;  /* the FIFOs to deepen; none if the depths cost next to nothing */
    uint64_t deepened_cycles; /* with just those unbounded */
};

/* All of these need the units measured. */

/* Whether the run leaves open what limits it. Adds the FIFOs that look too shallow to `suspects`,
 * the likeliest first. */
bool bottleneck_is_in_doubt(const struct fifo_set *set, size_t design, struct strings *suspects);
/* Adds the finding, if there is a bottleneck. `trials` may be NULL. With `spares_sources`, no
 * source is named. */
struct bottleneck bottleneck_report(const struct fifo_set *set, size_t design,
                                    const struct depth_trials *trials, bool spares_sources,
                                    struct report *report);
/* "the unit centre", "the source of feed". The caller frees it. */
char *bottleneck_describe(const struct graph *graph, const struct unit *unit);

#endif
