/* The frames of a search's answer, beside those of the design before it. */
#ifndef SIMULATE_MINIMIZE_SEARCH_FRAMES_H
#define SIMULATE_MINIMIZE_SEARCH_FRAMES_H

#include "simulate/minimize/depth_evaluator.h"

struct sized_design {
    struct testbench *bench; /* NULL for a design that does not work */
    const uint64_t *depths;
};

/* Trials do not time their frames, so each design is run once more, on the first stimulus, and the
 * fact `runs` rises. With no `as_written`, the reference is what came before. Ctrl-C only leaves
 * the frames out. */
bool search_frames_report(const struct depth_evaluator *evaluator, struct sized_design answer,
                          const struct sized_design *as_written, struct report *report,
                          struct error *err);

#endif
