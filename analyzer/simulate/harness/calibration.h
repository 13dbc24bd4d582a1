/* Learns what a number does by elaborating the design with other values of it. */
#ifndef SIMULATE_HARNESS_CALIBRATION_H
#define SIMULATE_HARNESS_CALIBRATION_H

#include "simulate/effects/variant_fifos.h"
#include "simulate/harness/harness.h"

/* Finds the setting's FIFOs, how they grow, and which values build distinct hardware. If it is not
 * a depth at all, *refusal says why, and the caller frees that. */
bool setting_calibrate(const struct harness *harness, struct depth_setting *setting, char **refusal,
                       struct error *err);
/* The larger of the two values at which it is first tried. The other is half of that. */
uint64_t calibration_high_sample(uint64_t written);

#endif
