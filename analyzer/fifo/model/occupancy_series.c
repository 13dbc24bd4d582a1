#include "fifo/model/occupancy_series.h"

#include "base/memory.h"

#include <stdlib.h>

enum { LEAST_RISING_PEAK = 8, QUARTERS = 4 };

static const struct slice BLANK = {.low = UINT64_MAX};

static struct slice combined(struct slice a, struct slice b)
{
    return (struct slice){MAX(a.peak, b.peak), MIN(a.low, b.low),
                          MAX(a.longest_latency, b.longest_latency)};
}

static void widen(struct occupancy_series *series)
{
    for (size_t i = 0; i < series->count; i += 2)
        series->slices[i / 2] =
            combined(series->slices[i], i + 1 < series->count ? series->slices[i + 1] : BLANK);
    series->count = (series->count + 1) / 2;
    series->shift++;
}

bool occupancy_series_would_widen(const struct occupancy_series *series, uint64_t time)
{
    return time >> series->shift >= OCCUPANCY_SLICES;
}

struct slice *occupancy_series_reach(struct occupancy_series *series, uint64_t time,
                                     uint64_t occupancy)
{
    if (!series->slices)
        series->slices = mem_resize(NULL, OCCUPANCY_SLICES, sizeof *series->slices);
    while (occupancy_series_would_widen(series, time))
        widen(series);
    size_t wanted = time >> series->shift;
    while (series->count <= wanted) {
        bool starts_at_time = (uint64_t)series->count << series->shift == time;
        series->slices[series->count++] =
            starts_at_time ? BLANK : (struct slice){occupancy, occupancy, 0};
    }
    return &series->slices[wanted];
}

struct quarter {
    uint64_t peak, low;
    size_t peak_slice;
};

/* Peaks are those so far, so that a quarter between two bursts counts as no rise. */
static void measure_quarters(const struct occupancy_series *series, size_t first, size_t count,
                             struct quarter *quarters)
{
    struct quarter running = {.peak_slice = first};
    for (size_t q = 0, i = 0; q < QUARTERS; q++) {
        for (running.low = UINT64_MAX; i < count * (q + 1) / QUARTERS; i++) {
            const struct slice *slice = &series->slices[first + i];
            if (slice->peak > running.peak) {
                running.peak = slice->peak;
                running.peak_slice = first + i;
            }
            if (i + 1 < count) /* The last slice runs on past the last input. */
                running.low = MIN(running.low, slice->low);
        }
        quarters[q] = running;
    }
}

/* Occupancy accumulates when words are carried over and never worked off. That shows as a peak that
 * climbs in every quarter or, with only two or three bursts, as a last one that starts on what the
 * others left. */
struct growth occupancy_series_growth(const struct occupancy_series *series, uint64_t first_input,
                                      uint64_t last_input)
{
    size_t first = first_input >> series->shift, count = (last_input >> series->shift) - first + 1;
    if (count < QUARTERS || first + count > series->count)
        return (struct growth){.trend = TREND_LEVEL};
    struct quarter q[QUARTERS];
    measure_quarters(series, first, count, q);
    uint64_t peak = q[3].peak, late_rise = peak - q[1].peak, carried = MIN(q[2].low, q[3].low);
    bool climbs = true;
    for (size_t i = 1; i < QUARTERS; i++)
        climbs &= q[i].peak - q[i - 1].peak > (peak - q[0].peak) / 8;
    bool peaks_late = peak > q[2].peak && late_rise >= MAX(4, peak / 5);

    struct growth growth = {.trend = TREND_LEVEL, .earlier_peak = q[1].peak};
    if (peak >= LEAST_RISING_PEAK &&
        ((climbs && carried > 0) || (peaks_late && carried >= late_rise / 2))) {
        growth.trend = TREND_RISING;
        growth.words_per_cycle =
            (double)late_rise /
            (double)((uint64_t)(q[3].peak_slice - q[1].peak_slice) << series->shift);
    } else if (peaks_late && peak >= LEAST_RISING_PEAK && (climbs || late_rise >= q[1].peak)) {
        growth.trend = TREND_LATE_PEAK;
    }
    return growth;
}

void occupancy_series_free(struct occupancy_series *series)
{
    free(series->slices);
    *series = (struct occupancy_series){0};
}
