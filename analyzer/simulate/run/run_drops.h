/* Whether a writer that did not wait for ready lost words, or only withdrew its offers. */
#ifndef SIMULATE_RUN_RUN_DROPS_H
#define SIMULATE_RUN_RUN_DROPS_H

#include "simulate/run/run_spec.h"

/* Sets the overflows of the FIFOs whose writers lost words. For gauges that takes an unbounded run;
 * it may be NULL. */
void run_count_drops(const struct testbench *bench, const struct run_spec *spec,
                     struct run_result *result, const struct run_result *unbounded);
/* Whether backpressure remains at the end, so that missing words may only be waiting. */
bool run_is_jammed(const struct testbench *bench, const struct run_result *result);
/* Of all outputs, and the gauges that stand for them. */
uint64_t run_output_words(const struct testbench *bench, const struct run_result *result);

#endif
