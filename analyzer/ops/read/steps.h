/* What a run's steps were spent on, from step_trace_time.csv. */
#ifndef OPS_READ_STEPS_H
#define OPS_READ_STEPS_H

#include "base/error.h"

enum activity { COMPUTING, COMMUNICATING, FREE, ACTIVITY_COUNT };

/* The mean over files of each activity's share. A zeroed one is empty. */
struct step_shares {
    double sums[ACTIVITY_COUNT];
    size_t files;
};

enum verdict {
    VERDICT_UNKNOWN,
    VERDICT_HOST_BOUND,
    VERDICT_COMPUTE_BOUND,
    VERDICT_COMMUNICATION_BOUND,
    VERDICT_BALANCED,
};

/* Returns the shares of one file. */
bool steps_read(const char *path, struct step_shares *shares, uint64_t *rows, struct error *err);
void steps_merge(struct step_shares *into, const struct step_shares *from);
/* NaN when empty. */
double steps_share(const struct step_shares *shares, enum activity activity);

enum verdict steps_verdict(const struct step_shares *shares);
/* NULL when unknown. */
const char *verdict_name(enum verdict verdict);

#endif
