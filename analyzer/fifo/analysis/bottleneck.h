/* Which unit limits a design's throughput. */
#ifndef FIFO_ANALYSIS_BOTTLENECK_H
#define FIFO_ANALYSIS_BOTTLENECK_H

#include "fifo/model/fifo_set.h"
#include "report/report.h"

/* A unit, source or sink of the design's graph, once units are measured; or NULL. */
const struct unit *bottleneck_find(const struct fifo_set *set, size_t design);
/* "the unit centre", "the source of feed". The caller frees it. */
char *bottleneck_describe(const struct graph *graph, const struct unit *unit);
void bottleneck_report(const struct fifo_set *set, size_t design, const struct unit *unit,
                       struct report *report);

#endif
