/* Lowers settings one after another, until none can go down a step. Where a trial is a build, a
 * good hint settles a setting in two: the hint, and the value beside it. The path depends only on
 * the answers, so the result is the same for any number of jobs. */
#ifndef SIMULATE_RESIZE_LADDER_SEARCH_H
#define SIMULATE_RESIZE_LADDER_SEARCH_H

#include "simulate/resize/depth_settings.h"

struct ladder_evaluator {
    /* Whether these values have been evaluated, and if so whether they passed. */
    bool (*look_up)(void *context, const uint64_t *values, bool *has_passed);
    /* Makes them known to look_up. Several threads may call it at once. */
    bool (*evaluate)(void *context, const uint64_t *values, struct error *err);
    void *context;
};

/* `values` pass, and still do after a failure. A hint of 0 leaves that setting alone. */
bool ladder_search(const struct depth_settings *settings, uint64_t *values, const uint64_t *hints,
                   const struct ladder_evaluator *evaluator, struct error *err);

#endif
