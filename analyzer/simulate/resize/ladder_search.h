/* Lowers settings one after another, until none can go down a step. Where a trial is a build, a
 * good hint settles a setting in two: the hint, and the value beside it. The path depends only on
 * the answers, so the result is the same for any number of jobs. */
#ifndef SIMULATE_RESIZE_LADDER_SEARCH_H
#define SIMULATE_RESIZE_LADDER_SEARCH_H

#include "simulate/resize/setting_space.h"

/* `values` pass, and still do after a failure. A hint of 0 leaves that setting alone.
 * `trials` gets the number on its path. */
bool ladder_search(const struct setting_space *space, uint64_t *values, const uint64_t *hints,
                   const struct search_evaluator *evaluator, size_t *trials, struct error *err);

#endif
