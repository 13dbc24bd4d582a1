/* The smallest depths of a design's gauges that keep its speed, found by simulating again. */
#ifndef SIMULATE_MINIMIZE_MINIMIZE_H
#define SIMULATE_MINIMIZE_MINIMIZE_H

#include "fifo/sizing/folding_merge.h"
#include "simulate/minimize/depth_evaluator.h"
#include "simulate/minimize/journal.h"

struct minimize_options {
    /* In percent, or SLACK_ANY. The first is for the answer; the rest, each larger, for comparison.
     */
    double *slacks;
    size_t slack_count;
    struct goal goal;
    struct folding *folding; /* optional */
    /* Optional: a last word on the answer. If it refutes that, nothing is reported. */
    bool (*confirm)(void *context, struct depth_evaluator *evaluator, const uint64_t *depths,
                    bool *is_refuted, struct error *err);
    void *context;
};

/* After Ctrl-C it reports the best depths so far, if it has any. */
bool minimize_run(struct testbench *bench, const struct minimize_options *options,
                  struct report *report, struct error *err);

/* Parts that a search by rebuilding shares. */
struct sized_fifo minimize_describe_fifo(const struct depth_evaluator *evaluator, size_t number);
/* Of an answer that passed on `bench`: sets `verified`, or adds the findings that say why not. */
bool minimize_check_answer(struct depth_evaluator *evaluator, struct testbench *bench,
                           const uint64_t *depths, double slack, bool *verified,
                           struct report *report, struct error *err);
void minimize_report_failure(const struct testbench *bench, struct report *report);

#endif
