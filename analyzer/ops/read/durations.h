/* The durations of one operator's calls, for percentiles in bounded memory: exact for up to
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
/* Call it after the last duration is added. */
void durations_sort(struct durations *durations);
/* By nearest rank; NaN when empty. */
double durations_percentile(const struct durations *durations, unsigned percent);
void durations_free(struct durations *durations);

#endif
