/* We drive and sample every stream on the main clock, and the design may use another for it. */
#ifndef SIMULATE_RUN_STREAM_CLOCKS_H
#define SIMULATE_RUN_STREAM_CLOCKS_H

#include "simulate/run/testbench.h"

/* Where only another clock registers a stream's handshake: refuses a report that fails the design,
 * and adds a note to any other. That clock may be enabled on the main one's edges alone, so the
 * netlist by itself is no reason to refuse. */
bool stream_clocks_check(const struct testbench *bench, struct report *report, struct error *err);

#endif
