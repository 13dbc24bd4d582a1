/* Finds the best that the design does with its settings raised until nothing improves. */
#ifndef SIMULATE_RESIZE_FULL_SPEED_H
#define SIMULATE_RESIZE_FULL_SPEED_H

#include "simulate/minimize/depth_evaluator.h"
#include "simulate/resize/rebuild.h"

/* The design at some values, and its run of each stimulus. */
struct speed_sample {
    uint64_t *values;
    struct rebuild rebuild;
    struct depth_evaluator evaluator;
    bool has_passed, has_asserted, has_lost_words;
    size_t dropping;        /* FIFOs, over all stimuli */
    uint64_t words, cycles; /* of the outputs, over all stimuli */
};

/* Gives the smallest values that were tried and reach it, with exact settings unbounded. For a
 * design that always fails, the last. `quick` is set to whether runs are so short that building is
 * what takes the time. NULL on failure. */
struct speed_sample *full_speed_find(struct depth_settings *settings, bool *quick,
                                     struct error *err);
void speed_sample_free(struct speed_sample *sample, bool finished);

#endif
