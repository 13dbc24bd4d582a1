/* Shows of many numbers at once that each sets the depth of its FIFOs and nothing else. That takes
 * a few elaborations in all, where calibration.h takes three for each. */
#ifndef SIMULATE_HARNESS_PLAIN_SETTINGS_H
#define SIMULATE_HARNESS_PLAIN_SETTINGS_H

#include "simulate/harness/harness.h"

/* A zeroed one is empty. */
struct plain_settings {
    struct depth_setting *items; /* once they are sifted, the plain come first */
    size_t count, plain_count;
    struct fifo_samples *fifos; /* for each gauge */
};

/* That number should set the depth of that FIFO. */
void plain_settings_propose(struct plain_settings *settings, const struct origin *origin,
                            size_t gauge);
/* Those that it does not show to be plain may or may not be. */
bool plain_settings_sift(struct plain_settings *settings, const struct harness *harness,
                         struct error *err);
/* Calibrates a plain setting as one of the design's that is like it. False if there is none. */
bool plain_settings_calibrate(const struct plain_settings *settings, const struct harness *harness,
                              struct depth_setting *setting);
void plain_settings_free(struct plain_settings *settings);

#endif
