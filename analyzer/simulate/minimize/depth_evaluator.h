/* Evaluates depths by simulation, against the unbounded run of every stimulus. */
#ifndef SIMULATE_MINIMIZE_DEPTH_EVALUATOR_H
#define SIMULATE_MINIMIZE_DEPTH_EVALUATOR_H

#include "simulate/minimize/budget.h"
#include "simulate/minimize/journal.h"

struct depth_evaluator {
    struct testbench *bench;
    const uint64_t *reference_depths; /* borrowed; NULL for unbounded */
    const struct strings *sources;    /* borrowed; set by a caller that builds them again */
    struct run_result *references;    /* for each stimulus */
    uint64_t inputs_digest;           /* of the files that they read */
    double reference_seconds;
    /* Once it has started. */
    const struct goal *goal;
    struct budget budget;
    struct journal journal;
};

/* Runs the references. Whatever happens, the caller closes the evaluator. */
bool depth_evaluator_open(struct depth_evaluator *evaluator, struct testbench *bench,
                          const uint64_t *depths, struct error *err);
/* If a reference failed, puts that in the report, with `design_failed`. Otherwise opens the
 * journal, whose keys have that many numbers; `salt` stands for what they mean. */
bool depth_evaluator_start(struct depth_evaluator *evaluator, const struct goal *goal,
                           size_t key_count, uint64_t salt, struct report *report,
                           struct error *err);
void depth_evaluator_close(struct depth_evaluator *evaluator, bool finished);

/* Runs every stimulus on `bench`, which may be a variant, and files the result under `key`. A NULL
 * bench is one that did not compile. Several threads may call it at once. */
bool depth_evaluator_record(struct depth_evaluator *evaluator, const uint64_t *key,
                            struct testbench *bench, const uint64_t *depths, double slack,
                            struct error *err);
/* From the journal, or by simulating. NULL on failure. */
const struct journal_entry *depth_evaluator_try(struct depth_evaluator *evaluator,
                                                const uint64_t *depths, double slack,
                                                struct error *err);
/* How to search from a trial that passed, for this goal and budget. */
struct search_plan depth_evaluator_plan(const struct depth_evaluator *evaluator,
                                        const struct journal_entry *start);

/* Runs the depths on twice the frames, and adds a finding if they do not keep up. If they
 * deadlock, the design has failed. */
bool depth_evaluator_check_steady(struct depth_evaluator *evaluator, struct testbench *bench,
                                  const uint64_t *depths, double slack, bool *steady,
                                  struct report *report, struct error *err);
/* Runs depths that are known to fail to their end, and reports why they do. */
bool depth_evaluator_explain_failure(struct depth_evaluator *evaluator, const uint64_t *depths,
                                     double slack, struct report *report, struct error *err);

struct run_spec reference_spec(const struct depth_evaluator *evaluator, size_t stimulus);
/* A run that is a little late goes on to its end, to show by how much. */
struct run_spec bounded_spec(const struct depth_evaluator *evaluator, size_t stimulus,
                             const uint64_t *depths, double slack);
/* As run_status_of, and late if it is slower than the goal and the slack allow. */
enum run_status trial_status(const struct depth_evaluator *evaluator, const struct testbench *bench,
                             const struct run_spec *spec, const struct run_result *result,
                             double slack);
/* The findings and the headline of a run that failed. */
bool trial_report_failure(const struct testbench *bench, const struct run_spec *spec,
                          const struct run_result *result, struct report *report,
                          struct error *err);

#endif
