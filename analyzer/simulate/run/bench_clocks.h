/* Which clock each stream and each FIFO of a testbench is on. */
#ifndef SIMULATE_RUN_BENCH_CLOCKS_H
#define SIMULATE_RUN_BENCH_CLOCKS_H

#include "simulate/run/run_spec.h"

/* Puts each stream that names no clock on the one that registers its handshake. May take a run. */
bool bench_clocks_place_streams(struct testbench *bench, struct error *err);
/* Notes the streams that are on another clock than the main one, or might have been. */
void bench_clocks_report(const struct testbench *bench, struct report *report);
/* Gives the links, in the order of the gauges, the clocks and widths that a run showed. */
void bench_clocks_learn(const struct testbench *bench, const struct run_spec *spec,
                        const struct run_result *result, struct graph *graph);
/* Whether the two sides of a FIFO may be on unrelated clocks, as one that the design makes may. */
bool bench_clocks_may_drift(const struct testbench *bench, const struct run_spec *spec,
                            size_t gauge);

#endif
