/* Simulators that stay between the trials of a search, each with the checkpoints of its last run.
 */
#ifndef SIMULATE_BUILD_RESIDENTS_H
#define SIMULATE_BUILD_RESIDENTS_H

#include "base/os/process.h"

struct resident {
    size_t stimulus;
    size_t number;           /* of its files */
    struct process *process; /* NULL before its first run, and once it has ended */
    bool is_busy;
};

/* A zeroed one is empty. */
struct residents {
    struct resident **items;
    size_t count;
};

/* One that is idle, or a new one. NULL for a stimulus that gets none. Any thread may call this and
 * the next. */
struct resident *residents_claim(struct residents *residents, size_t stimulus);
void residents_release(struct resident *resident);
void residents_dismiss(struct residents *residents);

#endif
