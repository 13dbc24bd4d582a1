#include "ops/read/durations.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

static void count_in_histogram(struct durations *durations, double microseconds)
{
    histogram_add(&durations->nanoseconds, (uint64_t)llround(fmax(microseconds * 1000, 0)), 1);
}

static void move_to_histogram(struct durations *durations)
{
    while (durations->kept_count > 0)
        count_in_histogram(durations, durations->kept[--durations->kept_count]);
    free(durations->kept);
    durations->kept = NULL;
}

void durations_add(struct durations *durations, double microseconds)
{
    if (!durations->nanoseconds.count && durations->kept_count < DURATIONS_KEPT) {
        *ARRAY_PUSH(durations->kept, durations->kept_count) = microseconds;
        return;
    }
    move_to_histogram(durations);
    count_in_histogram(durations, microseconds);
}

void durations_merge(struct durations *into, const struct durations *from)
{
    const struct histogram *histogram = &from->nanoseconds;
    for (size_t i = 0; i < from->kept_count; i++)
        durations_add(into, from->kept[i]);
    if (histogram->count)
        move_to_histogram(into);
    for (size_t i = 0; i < histogram->bucket_count; i++)
        histogram_add(&into->nanoseconds, histogram_bucket_value(histogram, i),
                      histogram->buckets[i]);
}

static int compare_doubles(const void *a, const void *b)
{
    return COMPARE(*(const double *)a, *(const double *)b);
}

void durations_sort(struct durations *durations)
{
    array_sort(durations->kept, durations->kept_count, sizeof(double), compare_doubles);
}

double durations_percentile(const struct durations *durations, unsigned percent)
{
    if (durations->nanoseconds.count)
        return (double)histogram_percentile(&durations->nanoseconds, percent) / 1000;
    size_t rank = (durations->kept_count * percent + 99) / 100;
    return rank ? durations->kept[rank - 1] : (double)NAN;
}

uint64_t durations_above(const struct durations *durations, double limit, double *time)
{
    const struct histogram *histogram = &durations->nanoseconds;
    uint64_t count = 0;
    *time = 0;
    for (size_t i = durations->kept_count; i-- > 0 && durations->kept[i] > limit; count++)
        *time += durations->kept[i];
    for (size_t i = histogram->bucket_count; i-- > 0;) {
        double duration = (double)histogram_bucket_value(histogram, i) / 1000;
        if (duration <= limit)
            break;
        count += histogram->buckets[i];
        *time += duration * (double)histogram->buckets[i];
    }
    return count;
}

void durations_free(struct durations *durations)
{
    free(durations->kept);
    histogram_free(&durations->nanoseconds);
}
