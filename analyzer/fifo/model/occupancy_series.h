/* A FIFO's occupancy and latency over time, in a few hundred slices that widen as the run goes on,
 * so that no peak is lost and memory stays the same. Times are cycles since the window's start. */
#ifndef FIFO_MODEL_OCCUPANCY_SERIES_H
#define FIFO_MODEL_OCCUPANCY_SERIES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { OCCUPANCY_SLICES = 512 };

struct slice {
    uint64_t peak, low;
    uint64_t longest_latency; /* the largest latency of a word that left, plus 1; 0 if none did */
};

struct occupancy_series {
    struct slice *slices;
    size_t count;
    unsigned shift; /* a slice is 2^shift cycles */
};

enum trend { TREND_LEVEL, TREND_LATE_PEAK, TREND_RISING };

struct growth {
    enum trend trend;
    double words_per_cycle; /* when rising */
    uint64_t earlier_peak;
};

/* Whether reaching `time` would widen the slices. */
bool occupancy_series_would_widen(const struct occupancy_series *series, uint64_t time);
/* Carries the occupancy forward to `time`, and gives the slice that holds it. */
struct slice *occupancy_series_reach(struct occupancy_series *series, uint64_t time,
                                     uint64_t occupancy);
/* How the occupancy went while input arrived. */
struct growth occupancy_series_growth(const struct occupancy_series *series, uint64_t first_input,
                                      uint64_t last_input);
void occupancy_series_free(struct occupancy_series *series);

#endif
