/* What a run assumes of the traffic, where only the user knows. */
#ifndef SIMULATE_ASSUMPTIONS_ASSUMPTIONS_H
#define SIMULATE_ASSUMPTIONS_ASSUMPTIONS_H

#include "simulate/run/testbench.h"
#include "simulate/trial/backend.h"

void backend_list_assumptions(const struct testbench *bench, struct backend *backend);

#endif
