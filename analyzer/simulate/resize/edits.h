/* The table `edits` and depths.patch: the numbers that the user should change. */
#ifndef SIMULATE_RESIZE_EDITS_H
#define SIMULATE_RESIZE_EDITS_H

#include "simulate/resize/depth_settings.h"

/* Also ends the headline with how to apply the patch. */
bool edits_report(const struct depth_settings *settings, const uint64_t *values, bool is_verified,
                  struct report *report, struct error *err);

/* Its parts, for other edits. `count` of them are in the patch, which applies in `root`. */
struct table *edits_add_table(struct report *report);
void edits_say_how_to_apply(const struct testbench *bench, const char *root, size_t count,
                            struct report *report);

#endif
