/* The smallest depths that keep a design's speed, found by simulating again. */
#ifndef SIMULATE_MINIMIZE_MINIMIZE_H
#define SIMULATE_MINIMIZE_MINIMIZE_H

#include "fifo/sizing/folding.h"
#include "simulate/minimize/journal.h"

struct minimize_options {
    /* In percent, or SLACK_ANY. The first is for the answer; the rest, each larger, for comparison.
     */
    double *slacks;
    size_t slack_count;
    struct folding *folding; /* optional */
};

/* After Ctrl-C it reports the best depths so far, if it has any. */
bool minimize_run(struct testbench *bench, const struct minimize_options *options,
                  struct report *report, struct error *err);

#endif
