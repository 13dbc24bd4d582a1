/* A process's place in a parallel job, from profiler_metadata.json. */
#ifndef OPS_READ_PLACEMENT_H
#define OPS_READ_PLACEMENT_H

#include "base/error.h"

/* Each is negative if it is unknown. */
struct placement {
    int64_t rank, stage;
    int64_t first_replica; /* the first rank of its data-parallel group, which all do equal work */
};

#define PLACEMENT_UNKNOWN ((struct placement){-1, -1, -1})

/* Fills in what the file says. A rank that is already known stays. */
bool placement_read(const char *path, struct placement *placement, struct error *err);

#endif
