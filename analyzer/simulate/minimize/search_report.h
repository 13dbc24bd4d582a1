/* What every search reports, whether it ran gauges or rebuilt the design. */
#ifndef SIMULATE_MINIMIZE_SEARCH_REPORT_H
#define SIMULATE_MINIMIZE_SEARCH_REPORT_H

#include "simulate/minimize/depth_evaluator.h"
#include "simulate/minimize/minimize.h"

struct search_summary {
    const struct depth_evaluator *evaluator;
    const struct minimize_options *options;
    const struct sizing *sizing;
    const struct journal_entry *best; /* the run behind the depths; NULL for the reference */
    const struct journal_entry *const *answers; /* for each slack whose search ended */
    size_t answer_count;
    bool is_minimal;
    /* The depth of a row of the sizing in a trial, and the bits of that trial. */
    uint64_t (*depth_in)(const void *context, const struct journal_entry *trial, size_t row);
    uint64_t (*bits_in)(const void *context, const struct journal_entry *trial);
    const void *context;
};

/* All but the headline. */
void search_report(const struct search_summary *work, struct report *report);
/* After that, appends "FIFOs of 96 LUTs, 0.04% of the device, keep full speed", or the like. */
void search_describe_device_use(const struct goal *goal, double slack, const struct report *report,
                                struct text *text);

#endif
