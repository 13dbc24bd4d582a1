/* What a run found, in the plan's form; see analyzer/simulate/run/run_result.c. */
#ifndef SIM_RESULTS_H
#define SIM_RESULTS_H

#include "run.h"

/* `detail` says where and why a design failed. */
void results_write(const struct run *run, const char *detail);

#endif
