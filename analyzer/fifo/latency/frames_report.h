/* What frames add to a report. Where there are none, the facts are null. */
#ifndef FIFO_LATENCY_FRAMES_REPORT_H
#define FIFO_LATENCY_FRAMES_REPORT_H

#include "fifo/latency/frames.h"
#include "report/report.h"

/* The table `frames`, its facts, and the chart `frame_latency`. */
void frames_report(const struct frames *frames, struct report *report);
/* Then, those of the design before it was sized: the facts `frame_latency_<suffix>` and
 * `frame_interval_<suffix>`, and a curve. `label` is for people, such as "as written". */
void frames_report_before(const struct frames *frames, const char *suffix, const char *label,
                          struct report *report);
/* The table `frame_changes`, if both reports have a figure. */
void frames_report_changes(const struct report *baseline, struct report *report);

#endif
