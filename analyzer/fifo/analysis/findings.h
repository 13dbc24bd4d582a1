/* Findings that need no graph. */
#ifndef FIFO_ANALYSIS_FINDINGS_H
#define FIFO_ANALYSIS_FINDINGS_H

#include "fifo/model/fifo_set.h"
#include "report/report.h"

/* Of every command that reads FIFOs. Ends with NULL. */
extern const char *const fifo_finding_kinds[];
/* The same, and `quiet`. */
extern const char *const watch_finding_kinds[];

/* What is wrong with the logs themselves, or may be with their graph. */
void findings_of_logs(const struct fifo_set *set, struct report *report);
/* Occupancy that grows, or had not settled. */
void findings_of_growth(const struct fifo_set *set, struct report *report);
/* Of a design that is not deadlocked: words left over, FIFOs never used, a run too short. */
void findings_of_ending(const struct fifo_set *set, size_t design, struct report *report);

#endif
