/* What the files of this folder share. */
#ifndef SIMULATE_FAILURE_CAUSES_H
#define SIMULATE_FAILURE_CAUSES_H

#include "simulate/run/run_status.h"

static inline bool lacks_output(enum run_status status)
{
    return status == RUN_DEADLOCK || status == RUN_NO_OUTPUT || status == RUN_NEVER_ENDS;
}

/* The stream of a script that the run left in the middle of a step, or INDEX_NONE. */
size_t stuck_script(const struct testbench *bench, const struct run_result *result);

void report_wrong_output(const struct testbench *bench, const struct run_spec *spec,
                         const struct run_result *result, struct report *report);
void report_refusal(const struct testbench *bench, const struct run_spec *spec,
                    const struct run_result *result, struct report *report);
void report_underruns(const struct testbench *bench, const struct run_spec *spec,
                      const struct run_result *result, struct report *report);

#endif
