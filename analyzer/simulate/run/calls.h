/* A top with HLS block control, which gets one call for each frame. */
#ifndef SIMULATE_RUN_CALLS_H
#define SIMULATE_RUN_CALLS_H

#include "simulate/run/run_spec.h"

enum { MOST_WORDS_PER_CALL = 1 << 24 };

/* Where the configuration does not say how many words a call takes, runs find out. */
bool calls_measure_inputs(struct testbench *bench, struct error *err);
/* Notes what they found. */
void calls_report(const struct testbench *bench, struct report *report);
/* Fails for a run that is stuck only because the calls did not take all their input. */
bool calls_check_input(const struct testbench *bench, const struct run_spec *spec,
                       const struct run_result *result, struct error *err);
/* A sentence, after a space, on how block control may have caused a deadlock; or "". */
const char *calls_explain_deadlock(const struct testbench *bench, const struct run_result *result);

#endif
