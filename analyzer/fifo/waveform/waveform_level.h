/* The figures of a FIFO of which only the occupancy is known. */
#ifndef FIFO_WAVEFORM_WAVEFORM_LEVEL_H
#define FIFO_WAVEFORM_WAVEFORM_LEVEL_H

#include "fifo/model/fifo.h"

/* Set the first three members, and zero the rest. */
struct level_trace {
    struct fifo *fifo;
    struct window window;
    bool counts_cycles; /* otherwise times are the file's own, and only peak and mean are kept */
    uint64_t level, since;
    uint64_t cycles_at_peak;
    long double area;
};

/* The level is this from the end of `cycle` on. */
void level_trace_set(struct level_trace *trace, uint64_t cycle, uint64_t level);
void level_trace_reset(struct level_trace *trace, uint64_t cycles);
/* The FIFO's declared depth must be set by now. */
void level_trace_finish(struct level_trace *trace, uint64_t cycles);

#endif
