/* What a FIFO set's figures leave out, and how to get it. */
#ifndef FIFO_ANALYSIS_CAVEATS_H
#define FIFO_ANALYSIS_CAVEATS_H

#include "fifo/model/fifo_set.h"
#include "report/report.h"

/* After the findings. `skipped_logs`: there are verbose logs, which were not read. */
void caveats_report(const struct fifo_set *set, bool skipped_logs, bool is_simulated,
                    struct report *report);

#endif
