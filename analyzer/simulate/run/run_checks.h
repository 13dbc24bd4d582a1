/* What one run cannot show, settled by further runs. */
#ifndef SIMULATE_RUN_RUN_CHECKS_H
#define SIMULATE_RUN_RUN_CHECKS_H

#include "report/report.h"
#include "simulate/run/run_spec.h"

/* Where the result gives cause, runs again to learn whether words were dropped, are stuck, or go on
 * past their count, and notes that in the result. With `always_drains`, it looks for surplus words
 * and stopped output with no cause too. */
bool run_cross_check(struct testbench *bench, const struct run_spec *spec,
                     struct run_result *result, bool always_drains, struct error *err);
/* Of a run that passed: adds a finding for each reason why it verifies nothing, and gives whether
 * there was one. */
bool run_report_doubts(const struct testbench *bench, const struct run_result *result,
                       struct report *report);
/* For the best run that a search reached: the same, for each FIFO that still drops words. */
bool run_report_drops(const struct testbench *bench, const struct run_result *result,
                      struct report *report);

#endif
