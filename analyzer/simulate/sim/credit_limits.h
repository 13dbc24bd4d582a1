/* The numbers in the sources that may say how many credits a writer has. They are candidates, which
 * only a run confirms. */
#ifndef SIMULATE_SIM_CREDIT_LIMITS_H
#define SIMULATE_SIM_CREDIT_LIMITS_H

#include "simulate/harness/harness.h"

/* Adds those of the writer of that gauge, which has `may_wait_for_room`. Gives whether it has a
 * counter of credits, whose limit may also come from a port. */
bool credit_limits_find(struct origins *limits, struct harness *harness, size_t gauge);

#endif
