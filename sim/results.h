/* What a run found: the records that analyzer/simulate/run/run_result.c reads. */
#ifndef SIM_RESULTS_H
#define SIM_RESULTS_H

#include "run.h"

/* `detail` says where and why a design failed. */
void results_write(const struct run *run, const char *detail);

#endif
