/* A simulator that stays for the trials of a search, so that each starts where it first differs
 * from the one before. A checkpoint is a paused process: it forks, and waits while its child goes
 * on. So they form a stack, and only the newest process ever runs. */
#ifndef SIM_CHECKPOINTS_H
#define SIM_CHECKPOINTS_H

#include "run.h"

/* Before anything else. It returns once for each run that must start from nothing. */
void checkpoints_start(void);
/* Between two cycles. It returns at once, and again for each later run that can go on from here. */
void checkpoints_take(struct run *run);
/* With the results written: waits until the plan's file has the next run. It returns if there is
 * none. */
void checkpoints_await_run(void);

#endif
