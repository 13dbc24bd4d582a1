/* The charts of a FIFO report. */
#ifndef FIFO_PRESENT_CHARTS_H
#define FIFO_PRESENT_CHARTS_H

#include "fifo/model/fifo_set.h"
#include "report/report.h"

/* `limits` has each design's bottleneck, or NULL. */
void charts_add_graphs(const struct fifo_set *set, const struct unit *const *limits,
                       struct report *report);
/* Occupancy, latency, its distribution, and the peak by FIFO. */
void charts_add_fifos(const struct fifo_set *set, struct report *report);

#endif
