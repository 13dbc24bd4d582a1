/* A FIFO whose output is too slow or too narrow for its input. No unit is to blame then. */
#ifndef FIFO_ANALYSIS_RATE_LIMIT_H
#define FIFO_ANALYSIS_RATE_LIMIT_H

#include "fifo/model/fifo_set.h"
#include "report/report.h"

/* Adds the finding `bottleneck` and gives the FIFO, if there is one. */
const struct fifo *rate_limit_report(const struct fifo_set *set, size_t design,
                                     struct report *report);
/* The name of its output's clock, or its own where only the width differs. */
const char *rate_limit_subject(const struct fifo *fifo);
/* "the clock tx_clk". The caller frees it. */
char *rate_limit_describe(const struct fifo *fifo);

#endif
