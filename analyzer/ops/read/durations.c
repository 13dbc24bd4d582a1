#include "ops/read/durations.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

static void count_in_histogram(struct durations *durations, double microseconds)
{
    histogram_add(&durations->nanoseconds, (uint64_t)llround(microseconds * 1000), 1);
}

void durations_add(struct durations *durations, double microseconds)
{
    if (!durations->nanoseconds.count && durations->kept_count < DURATIONS_KEPT) {
        *ARRAY_PUSH(durations->kept, durations->kept_count) = microseconds;
        return;
    }
    while (durations->kept_count > 0)
        count_in_histogram(durations, durations->kept[--durations->kept_count]);
    free(durations->kept);
    durations->kept = NULL;
    count_in_histogram(durations, microseconds);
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

void durations_free(struct durations *durations)
{
    free(durations->kept);
    histogram_free(&durations->nanoseconds);
}
