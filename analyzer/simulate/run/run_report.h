/* What a run adds to a report. */
#ifndef SIMULATE_RUN_RUN_REPORT_H
#define SIMULATE_RUN_RUN_REPORT_H

#include "fifo/model/fifo_set.h"
#include "simulate/run/run_status.h"

/* The FIFOs of a run, from its logs where the trial wrote some and `reads_logs` allows, and
 * otherwise from the gauges' own counts. NULL on failure. */
struct fifo_set *run_fifo_set(const struct testbench *bench, const struct run_spec *spec,
                              const struct run_result *result, const char *phase, bool reads_logs,
                              struct error *err);

/* The tables `streams` and `buses`, and notes on the stimulus. */
void run_report_streams(const struct testbench *bench, const struct run_result *result,
                        struct report *report);

#endif
