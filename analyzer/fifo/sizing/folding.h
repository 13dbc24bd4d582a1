/* FINN's folding configuration, into a copy of which depths are merged. */
#ifndef FIFO_SIZING_FOLDING_H
#define FIFO_SIZING_FOLDING_H

#include "fifo/sizing/depth_report.h"

struct folding;

/* NULL on failure. */
struct folding *folding_read(const char *path, struct error *err);
/* Attaches folding_config.json, and reports the names that do not match. */
void folding_merge(struct folding *folding, const struct sizing *sizing, struct report *report);
void folding_free(struct folding *folding);

#endif
