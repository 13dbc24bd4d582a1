/* Figures and findings of FIFOs that were watched as built, by a probe or in a waveform. */
#ifndef FIFO_ANALYSIS_OBSERVED_H
#define FIFO_ANALYSIS_OBSERVED_H

#include "fifo/model/fifo_set.h"
#include "report/report.h"

/* Dropped words, FIFOs that ran full, and FIFOs with room to spare. */
void observed_report(const struct fifo_set *set, struct report *report);
/* The dropped words alone, as the headline too. */
void observed_report_losses(const struct fifo_set *set, struct report *report);
/* With no graph: the FIFO whose reader seems to set the pace, or NULL. It adds the finding. */
const struct fifo *observed_report_bottleneck(const struct fifo_set *set, size_t design,
                                              struct report *report);
/* Both append a sentence, and give whether they had one. The second needs a FIFO set with no gauge.
 */
bool observed_describe_losses(const struct fifo_set *set, struct text *headline);
bool observed_describe_sizes(const struct fifo_set *set, struct text *headline);

#endif
