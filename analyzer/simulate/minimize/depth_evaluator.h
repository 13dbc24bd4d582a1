/* Evaluates depths by simulation, against the unbounded run of every stimulus. */
#ifndef SIMULATE_MINIMIZE_DEPTH_EVALUATOR_H
#define SIMULATE_MINIMIZE_DEPTH_EVALUATOR_H

#include "simulate/minimize/journal.h"
#include "simulate/minimize/search.h"

struct depth_evaluator {
    struct testbench *bench;
    struct run_result *references; /* for each stimulus */
    uint64_t inputs_digest;        /* of the files that they read */
    struct journal journal;
};

/* Runs the references. If one of them fails, that is in the report, with `design_failed`. Whatever
 * happens, the caller closes the evaluator. */
bool depth_evaluator_open(struct depth_evaluator *evaluator, struct testbench *bench,
                          struct report *report, struct error *err);
void depth_evaluator_close(struct depth_evaluator *evaluator, bool finished);

/* From the journal, or by simulating. NULL on failure. */
const struct journal_entry *depth_evaluator_try(struct depth_evaluator *evaluator,
                                                const uint64_t *depths, double slack,
                                                struct error *err);
/* Takes the search to its end. After a failure, it still holds the best depths so far. */
bool depth_evaluator_search(struct depth_evaluator *evaluator, struct search *search, double slack,
                            struct error *err);

/* Runs the depths on twice the frames, and adds a finding if they do not keep up. If they
 * deadlock or drop words, the design has failed. */
bool depth_evaluator_check_steady(struct depth_evaluator *evaluator, const uint64_t *depths,
                                  double slack, bool *steady, struct report *report,
                                  struct error *err);
/* Runs depths that are known to fail to their end, and reports why they do. */
bool depth_evaluator_explain_failure(struct depth_evaluator *evaluator, const uint64_t *depths,
                                     double slack, struct report *report, struct error *err);

#endif
