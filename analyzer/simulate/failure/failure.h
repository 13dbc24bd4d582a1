/* The findings and the headline of a run that failed. */
#ifndef SIMULATE_FAILURE_FAILURE_H
#define SIMULATE_FAILURE_FAILURE_H

#include "simulate/run/run_status.h"

/* What was outstanding in a deadlock. The caller frees it. */
char *run_describe_deadlock(const struct testbench *bench, const struct run_spec *spec,
                            const struct run_result *result);
/* Adds the finding for a deadlock or for dropped words, if the run had either, from the gauges'
 * counts alone. */
bool run_report_fifo_failure(const struct testbench *bench, const struct run_spec *spec,
                             const struct run_result *result, struct report *report,
                             struct error *err);
/* Adds the finding for any other failure, and fails the design. A run that never ends is
 * an error instead, since the configuration is what must change. */
bool run_report_failure(const struct testbench *bench, const struct run_spec *spec,
                        const struct run_result *result, struct report *report, struct error *err);

/* After those two, since a bus that failed leads the headline. */
void run_report_bus_failure(const struct testbench *bench, const struct run_spec *spec,
                            const struct run_result *result, struct report *report);
/* False for a script that is stuck while every FIFO is empty. */
bool run_blames_fifos(const struct testbench *bench, const struct run_result *result);

#endif
