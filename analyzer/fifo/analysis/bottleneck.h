/* The finding on what limits a design's throughput, from one run and any that were made to settle
 * it. */
#ifndef FIFO_ANALYSIS_BOTTLENECK_H
#define FIFO_ANALYSIS_BOTTLENECK_H

#include "fifo/model/fifo_set.h"
#include "report/report.h"

struct bottleneck {
    const struct unit *unit; /* a unit, source or sink of the design's graph; or NULL */
    bool is_guess;
    const struct fifo *slow_output; /* in place of a unit: see rate_limit.h */
    const struct fifo *shallow;     /* in place of a unit: its writer waits for credits */
};

/* A number in the sources that sets a FIFO's depth, its credits, or both. */
struct raised_setting {
    char *place;       /* NULL if no run raised one */
    char *depth_place; /* of the depth, if that is another number and grew in proportion; or NULL */
    const struct fifo *fifo;
    const struct fifo *held; /* whose writer waits: that FIFO, or one before it */
    bool is_depth;
    uint64_t written, tried;
    uint64_t enough; /* a value that was just as fast; or 0 */
};

/* What further runs showed of a bounded one. */
struct depth_trials {
    struct fifo_set *unbounded; /* the same design, with its units measured */
    uint64_t cycles, unbounded_cycles;
    struct strings deepened;      /* the FIFOs to deepen; none if the depths cost next to nothing */
    uint64_t deepened_cycles;     /* with just those unbounded */
    struct raised_setting raised; /* in place of lifting the bounds */
};

/* Adds the finding, if there is a bottleneck. The units must have been measured. `trials` may be
 * NULL. With `spares_sources`, no source is named. */
struct bottleneck bottleneck_report(const struct fifo_set *set, size_t design,
                                    const struct depth_trials *trials, bool spares_sources,
                                    struct report *report);
/* What to mark in the table of units and in the graph; or NULL. */
const struct unit *bottleneck_part(struct bottleneck found);

#endif
