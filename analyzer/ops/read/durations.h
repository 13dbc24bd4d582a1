/* The durations of some calls, for percentiles in bounded memory: exact for up to
 * DURATIONS_KEPT calls, and within 0.4% for more. A zeroed struct is empty. */
#ifndef OPS_READ_DURATIONS_H
#define OPS_READ_DURATIONS_H

#include "base/histogram.h"

enum { DURATIONS_KEPT = 4096 };

struct durations {
    double *kept;
    size_t kept_count;
    struct histogram nanoseconds; /* used once `kept` is full */
};

void durations_add(struct durations *durations, double microseconds);
void durations_merge(struct durations *into, const struct durations *from);
/* Call it after the last duration is added. */
void durations_sort(struct durations *durations);
/* By nearest rank; NaN when empty. */
double durations_percentile(const struct durations *durations, unsigned percent);
/* How many are longer than `limit`, and in `time` their sum. */
uint64_t durations_above(const struct durations *durations, double limit, double *time);
void durations_free(struct durations *durations);

#endif
