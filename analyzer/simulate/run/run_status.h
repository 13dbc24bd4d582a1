/* Whether a run did what it should, and how to tell the user when it did not. */
#ifndef SIMULATE_RUN_RUN_STATUS_H
#define SIMULATE_RUN_RUN_STATUS_H

#include "fifo/present/explain.h"
#include "simulate/run/run_spec.h"

enum verdict {
    VERDICT_PASSED,
    VERDICT_LATE, /* the right words, after the deadline */
    VERDICT_DEADLOCK,
    VERDICT_WRONG_OUTPUT,
    VERDICT_REFUSED,
    VERDICT_ASSERTION,
    VERDICT_NEVER_ENDS,
    VERDICT_COUNT,
};

const char *verdict_label(enum verdict verdict);
enum verdict verdict_of(const struct testbench *bench, const struct trial *trial,
                        const struct outcome *outcome);

/* The FIFOs of a run, from its logs where the trial wrote some and `reads_logs` allows, and
 * otherwise from the gauges' own counts. NULL on failure. */
struct study *verdict_study(const struct testbench *bench, const struct trial *trial,
                            const struct outcome *outcome, const char *phase, bool reads_logs,
                            struct error *err);

/* What was outstanding in a deadlock. The caller frees it. */
char *verdict_describe_deadlock(const struct testbench *bench, const struct trial *trial,
                                const struct outcome *outcome);
/* Adds the finding for a deadlock, from the gauges' counts alone. */
bool verdict_report_deadlock(const struct testbench *bench, const struct trial *trial,
                             const struct outcome *outcome, struct report *report,
                             struct error *err);
/* Adds the finding for any failure but a deadlock, and fails the design. A run that never ends is
 * an error instead, since the configuration is what must change. */
bool verdict_report(const struct testbench *bench, const struct trial *trial,
                    const struct outcome *outcome, struct report *report, struct error *err);

/* The table `streams`, and notes on the stimulus. */
void verdict_add_streams(const struct testbench *bench, const struct outcome *outcome,
                         struct report *report);

#endif
