/* Holds depths against the unbounded runs of every stimulus, and drives a search by that. */
#ifndef SIMULATE_MINIMIZE_DEPTH_EVALUATOR_H
#define SIMULATE_MINIMIZE_DEPTH_EVALUATOR_H

#include "simulate/minimize/journal.h"
#include "simulate/minimize/search.h"

struct examiner {
    struct testbench *bench;
    struct outcome *references; /* for each stimulus */
    struct journal journal;
};

/* Runs the references. If one of them fails, that is in the report, with `design_failed`. Whatever
 * happens, the caller closes the examiner. */
bool examiner_open(struct examiner *examiner, struct testbench *bench, struct report *report,
                   struct error *err);
void examiner_close(struct examiner *examiner, bool finished);

/* From the journal, or by simulating. NULL on failure. */
const struct journal_entry *examiner_try(struct examiner *examiner, const uint64_t *depths,
                                         double slack, struct error *err);
/* Takes the search to its end. After a failure, it still holds the best depths so far. */
bool examiner_search(struct examiner *examiner, struct search *search, double slack,
                     struct error *err);

/* Runs the depths on twice the frames, and adds a finding if they do not keep up. */
bool examiner_check_steady(struct examiner *examiner, const uint64_t *depths, double slack,
                           bool *steady, struct report *report, struct error *err);
/* Runs depths that are known to fail to their end, and reports why they do. */
bool examiner_explain_failure(struct examiner *examiner, const uint64_t *depths, double slack,
                              struct report *report, struct error *err);

#endif
