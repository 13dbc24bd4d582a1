#include "base/histogram.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* Above the exact range, each doubling is cut into 2^STEP_BITS equal buckets. */
enum { EXACT_BITS = 12, STEP_BITS = 7, STEPS = 1 << STEP_BITS };

static size_t bucket_of(uint64_t value)
{
    if (value <= HISTOGRAM_EXACT)
        return value;
    unsigned top_bit = 63 - (unsigned)__builtin_clzll(value);
    size_t step = (value >> (top_bit - STEP_BITS)) - STEPS;
    return HISTOGRAM_EXACT + 1 + (size_t)(top_bit - EXACT_BITS) * STEPS + step;
}

uint64_t histogram_bucket_value(const struct histogram *histogram, size_t bucket)
{
    if (bucket <= HISTOGRAM_EXACT)
        return bucket;
    size_t above = bucket - HISTOGRAM_EXACT - 1;
    size_t shift = above / STEPS + EXACT_BITS - STEP_BITS;
    uint64_t middle = ((uint64_t)(STEPS + above % STEPS) << shift) + (UINT64_C(1) << (shift - 1));
    return MIN(MAX(middle, histogram->min), histogram->max);
}

static void reach_bucket(struct histogram *histogram, size_t bucket)
{
    size_t had = histogram->bucket_count;
    if (bucket < had)
        return;
    histogram->bucket_count = bucket + MIN(bucket, STEPS) + 1;
    histogram->buckets = mem_resize(histogram->buckets, histogram->bucket_count, sizeof(uint64_t));
    memset(histogram->buckets + had, 0, (histogram->bucket_count - had) * sizeof(uint64_t));
}

void histogram_add(struct histogram *histogram, uint64_t value, uint64_t times)
{
    if (!times)
        return;
    size_t bucket = bucket_of(value);
    reach_bucket(histogram, bucket);
    histogram->buckets[bucket] += times;
    histogram->min = histogram->count ? MIN(histogram->min, value) : value;
    histogram->max = MAX(histogram->max, value);
    histogram->count += times;
    histogram->sum += (double)value * (double)times;
}

uint64_t histogram_percentile(const struct histogram *histogram, unsigned percent)
{
    uint64_t count = histogram->count;
    uint64_t rank = count / 100 * percent + (count % 100 * percent + 99) / 100;
    uint64_t seen = 0;
    for (size_t i = 0; i < histogram->bucket_count; i++) {
        seen += histogram->buckets[i];
        if (seen > 0 && seen >= rank)
            return histogram_bucket_value(histogram, i);
    }
    return 0;
}

void histogram_free(struct histogram *histogram)
{
    free(histogram->buckets);
    *histogram = (struct histogram){0};
}
