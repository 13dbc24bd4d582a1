/* The probes among a testbench's gauges. No run can change their depths. */
#ifndef SIMULATE_RUN_PROBES_H
#define SIMULATE_RUN_PROBES_H

#include "simulate/run/testbench.h"

/* Marks them, applies their [fifo] sections, and refuses a section whose module is not used. */
bool probes_adopt(struct testbench *bench, const struct run_result *listing, struct error *err);
/* Takes their depths and latencies from what a run showed, for the graph. */
void probes_learn(struct testbench *bench, const struct run_result *result);
/* False, and says why, if there is nothing but probes. `purpose` is what needs gauges. */
bool probes_require_gauges(const struct testbench *bench, const char *purpose, struct error *err);

#endif
