/* Where the latency goes: the table and the chart `latency_path`. */
#ifndef FIFO_LATENCY_PATH_REPORT_H
#define FIFO_LATENCY_PATH_REPORT_H

#include "fifo/latency/frames.h"
#include "fifo/latency/traffic.h"
#include "report/report.h"

/* For the first frame and the last, whose cycles must be those of the logs; with no frames, for
 * the whole run. Where verbose logs and a graph with units still show no path, a note says why. */
void path_report(struct traffic *traffic, const struct frames *frames, struct report *report);

#endif
