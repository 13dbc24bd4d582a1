/* The table `edits` and depths.patch: the numbers that the user should change. */
#ifndef SIMULATE_RESIZE_EDITS_H
#define SIMULATE_RESIZE_EDITS_H

#include "simulate/resize/depth_settings.h"

/* Also ends the headline with how to apply the patch. */
bool edits_report(const struct depth_settings *settings, const uint64_t *values, bool is_verified,
                  struct report *report, struct error *err);

#endif
