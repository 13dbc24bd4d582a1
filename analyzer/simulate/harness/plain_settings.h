/* Shows of many numbers at once that each sets the depth of its FIFOs and nothing else. That takes
 * a few elaborations in all, where calibration.h takes three for each. */
#ifndef SIMULATE_HARNESS_PLAIN_SETTINGS_H
#define SIMULATE_HARNESS_PLAIN_SETTINGS_H

#include "simulate/harness/harness.h"

/* Each comes with the FIFOs that it should set. It moves those that are plain to the front, with
 * their samples and their FIFOs' entries, and counts them. The rest may or may not be. */
bool plain_settings_sift(const struct harness *harness, struct depth_setting *settings,
                         size_t count, size_t *plain_count, struct error *err);

#endif
