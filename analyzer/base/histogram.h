/* Percentiles of whole numbers in bounded memory: exact up to HISTOGRAM_EXACT, and within 0.4%
 * above. It grows with the largest value, to at most 85 KiB. A zeroed struct is empty. */
#ifndef BASE_HISTOGRAM_H
#define BASE_HISTOGRAM_H

#include <stddef.h>
#include <stdint.h>

enum { HISTOGRAM_EXACT = 4096 };

struct histogram {
    uint64_t *buckets;
    size_t bucket_count;
    uint64_t count, min, max; /* all exact */
    double sum;
};

void histogram_add(struct histogram *histogram, uint64_t value, uint64_t times);
/* By nearest rank; 0 when it is empty. */
uint64_t histogram_percentile(const struct histogram *histogram, unsigned percent);
/* The value that stands for those counted in a bucket. */
uint64_t histogram_bucket_value(const struct histogram *histogram, size_t bucket);
void histogram_free(struct histogram *histogram);

#endif
