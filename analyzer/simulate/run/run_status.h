/* Whether a run did what it should, and how to tell the user when it did not. */
#ifndef SIMULATE_RUN_RUN_STATUS_H
#define SIMULATE_RUN_RUN_STATUS_H

#include "fifo/present/explain.h"
#include "simulate/run/run_spec.h"

enum run_status {
    RUN_PASSED,
    RUN_LATE, /* the right words, after the deadline */
    RUN_DEADLOCK,
    RUN_WRONG_OUTPUT,
    RUN_REFUSED,
    RUN_ASSERTION,
    RUN_NEVER_ENDS,
    RUN_STATUS_COUNT,
};

const char *run_status_label(enum run_status status);
enum run_status run_status_of(const struct testbench *bench, const struct run_spec *spec,
                              const struct run_result *result);

/* The FIFOs of a run, from its logs where the trial wrote some and `reads_logs` allows, and
 * otherwise from the gauges' own counts. NULL on failure. */
struct fifo_set *run_fifo_set(const struct testbench *bench, const struct run_spec *spec,
                              const struct run_result *result, const char *phase, bool reads_logs,
                              struct error *err);

/* What was outstanding in a deadlock. The caller frees it. */
char *run_status_describe_deadlock(const struct testbench *bench, const struct run_spec *spec,
                                   const struct run_result *result);
/* Adds the finding for a deadlock, from the gauges' counts alone. */
bool run_status_report_deadlock(const struct testbench *bench, const struct run_spec *spec,
                                const struct run_result *result, struct report *report,
                                struct error *err);
/* Adds the finding for any failure but a deadlock, and fails the design. A run that never ends is
 * an error instead, since the configuration is what must change. */
bool run_status_report(const struct testbench *bench, const struct run_spec *spec,
                       const struct run_result *result, struct report *report, struct error *err);

/* The table `streams`, and notes on the stimulus. */
void run_status_add_streams(const struct testbench *bench, const struct run_result *result,
                            struct report *report);

#endif
