/* Chooses among files that hold the same calls, so that none is counted twice. */
#ifndef OPS_READ_REPEATS_H
#define OPS_READ_REPEATS_H

#include "ops/read/sources.h"

/* Looks at the start of each file, and skips those that are empty, unreadable or repeats. */
bool sources_skip_repeats(struct sources *sources, struct error *err);

#endif
