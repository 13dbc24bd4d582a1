/* A FIFO's fill and latency over time, in a few hundred slices that widen as the run goes on, so
 * that no peak is lost and memory stays the same. Times are cycles since the window's start. */
#ifndef FIFO_MODEL_OCCUPANCY_SERIES_H
#define FIFO_MODEL_OCCUPANCY_SERIES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { COURSE_SLICES = 512 };

struct slice {
    uint64_t peak, low;
    uint64_t longest_wait; /* the largest latency of a word that left, plus 1; 0 if none did */
};

struct course {
    struct slice *slices;
    size_t count;
    unsigned shift; /* a slice is 2^shift cycles */
};

enum trend { TREND_LEVEL, TREND_LATE_PEAK, TREND_RISING };

struct growth {
    enum trend trend;
    double words_a_cycle; /* when rising */
    uint64_t earlier_peak;
};

/* Whether reaching `time` would widen the slices. */
bool course_would_widen(const struct course *course, uint64_t time);
/* Carries the fill forward to `time`, and gives the slice that holds it. */
struct slice *course_reach(struct course *course, uint64_t time, uint64_t fill);
/* How the fill went while input arrived. */
struct growth course_growth(const struct course *course, uint64_t first_input, uint64_t last_input);
void course_free(struct course *course);

#endif
