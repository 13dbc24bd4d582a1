#include "fifo/model/occupancy_series.h"

#include "base/memory.h"

#include <stdlib.h>

enum { LEAST_RISING_PEAK = 8, QUARTERS = 4 };

static const struct slice BLANK = {.low = UINT64_MAX};

static struct slice combined(struct slice a, struct slice b)
{
    return (struct slice){GREATER(a.peak, b.peak), LESSER(a.low, b.low),
                          GREATER(a.longest_wait, b.longest_wait)};
}

static void widen(struct course *course)
{
    for (size_t i = 0; i < course->count; i += 2)
        course->slices[i / 2] =
            combined(course->slices[i], i + 1 < course->count ? course->slices[i + 1] : BLANK);
    course->count = (course->count + 1) / 2;
    course->shift++;
}

bool course_would_widen(const struct course *course, uint64_t time)
{
    return time >> course->shift >= COURSE_SLICES;
}

struct slice *course_reach(struct course *course, uint64_t time, uint64_t fill)
{
    if (!course->slices)
        course->slices = mem_resize(NULL, COURSE_SLICES, sizeof *course->slices);
    while (course_would_widen(course, time))
        widen(course);
    size_t wanted = time >> course->shift;
    while (course->count <= wanted) {
        bool starts_at_time = (uint64_t)course->count << course->shift == time;
        course->slices[course->count++] = starts_at_time ? BLANK : (struct slice){fill, fill, 0};
    }
    return &course->slices[wanted];
}

struct quarter {
    uint64_t peak, low;
    size_t peak_slice;
};

/* Peaks are those so far, so that a quarter between two bursts counts as no rise. */
static void measure_quarters(const struct course *course, size_t first, size_t count,
                             struct quarter *quarters)
{
    struct quarter running = {.peak_slice = first};
    for (size_t q = 0, i = 0; q < QUARTERS; q++) {
        for (running.low = UINT64_MAX; i < count * (q + 1) / QUARTERS; i++) {
            const struct slice *slice = &course->slices[first + i];
            if (slice->peak > running.peak) {
                running.peak = slice->peak;
                running.peak_slice = first + i;
            }
            if (i + 1 < count) /* The last slice runs on past the last input. */
                running.low = LESSER(running.low, slice->low);
        }
        quarters[q] = running;
    }
}

/* Fill accumulates when words are carried over and never worked off. That shows as a peak that
 * climbs in every quarter or, with only two or three bursts, as a last one that starts on what the
 * others left. */
struct growth course_growth(const struct course *course, uint64_t first_input, uint64_t last_input)
{
    size_t first = first_input >> course->shift, count = (last_input >> course->shift) - first + 1;
    if (count < QUARTERS || first + count > course->count)
        return (struct growth){.trend = TREND_LEVEL};
    struct quarter q[QUARTERS];
    measure_quarters(course, first, count, q);
    uint64_t peak = q[3].peak, late_rise = peak - q[1].peak, carried = LESSER(q[2].low, q[3].low);
    bool climbs = true;
    for (size_t i = 1; i < QUARTERS; i++)
        climbs &= q[i].peak - q[i - 1].peak > (peak - q[0].peak) / 8;
    bool peaks_late = peak > q[2].peak && late_rise >= GREATER(4, peak / 5);

    struct growth growth = {.trend = TREND_LEVEL, .earlier_peak = q[1].peak};
    if (peak >= LEAST_RISING_PEAK &&
        ((climbs && carried > 0) || (peaks_late && carried >= late_rise / 2))) {
        growth.trend = TREND_RISING;
        growth.words_a_cycle =
            (double)late_rise /
            (double)((uint64_t)(q[3].peak_slice - q[1].peak_slice) << course->shift);
    } else if (peaks_late && peak >= LEAST_RISING_PEAK && (climbs || late_rise >= q[1].peak)) {
        growth.trend = TREND_LATE_PEAK;
    }
    return growth;
}

void course_free(struct course *course)
{
    free(course->slices);
    *course = (struct course){0};
}
