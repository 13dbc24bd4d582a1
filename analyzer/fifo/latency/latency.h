/* Latency from input to output, from logs alone. */
#ifndef FIFO_LATENCY_LATENCY_H
#define FIFO_LATENCY_LATENCY_H

#include "fifo/model/fifo_set.h"
#include "report/report.h"

/* Frames, and where their latency goes, of the set's first run that shows frames, or else of its
 * first. */
bool latency_report(struct fifo_set *set, struct report *report, struct error *err);

#endif
