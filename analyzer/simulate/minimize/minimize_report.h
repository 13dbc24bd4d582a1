/* A finished or interrupted search, and its report. */
#ifndef SIMULATE_MINIMIZE_MINIMIZE_REPORT_H
#define SIMULATE_MINIMIZE_MINIMIZE_REPORT_H

#include "simulate/minimize/gauge_search.h"
#include "simulate/minimize/minimize.h"

struct minimization {
    struct depth_evaluator evaluator;
    struct gauge_search search;
    struct search_result found; /* for the first slack */
    struct sizing sizing;
    size_t *gauge_of_row; /* for each of those */
    const struct journal_entry *
        *answers; /* for each slack whose search ended; the first may have been cut short */
    size_t answer_count;
    bool verified, interrupted, is_refuted;
};

void minimize_report(const struct minimization *work, const struct minimize_options *options,
                     struct report *report);

#endif
