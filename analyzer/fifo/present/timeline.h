/* Every change of occupancy and every stall, in the Trace Event format. */
#ifndef FIFO_PRESENT_TIMELINE_H
#define FIFO_PRESENT_TIMELINE_H

#include "fifo/model/fifo_set.h"
#include "report/report.h"

/* Attaches timeline.json. The report takes the FIFO set, which must have kept its activity. */
void timeline_attach(struct fifo_set *set, struct report *report);

#endif
