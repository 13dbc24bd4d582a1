/* Every change of fill and every stall, in the Trace Event format. */
#ifndef FIFO_PRESENT_TIMELINE_H
#define FIFO_PRESENT_TIMELINE_H

#include "fifo/model/fifo_set.h"
#include "report/report.h"

/* Attaches timeline.json. The report takes the study, which must have kept its activity. */
void timeline_attach(struct study *study, struct report *report);

#endif
