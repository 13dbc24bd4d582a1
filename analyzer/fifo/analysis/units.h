/* How each unit spent its cycles, from the activity of the FIFOs around it. */
#ifndef FIFO_ANALYSIS_UNITS_H
#define FIFO_ANALYSIS_UNITS_H

#include "fifo/model/fifo_set.h"

bool units_measure(struct fifo_set *set, size_t jobs, struct error *err);

/* As a share of the cycles over which it was measured. */
static inline double unit_share(uint64_t cycles, const struct unit *unit)
{
    return (double)cycles / (double)unit->stats.cycles;
}

#endif
