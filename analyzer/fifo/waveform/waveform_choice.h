/* Units and wrappers have two handshakes too. This tells the FIFOs from them, by what they did. */
#ifndef FIFO_WAVEFORM_WAVEFORM_CHOICE_H
#define FIFO_WAVEFORM_WAVEFORM_CHOICE_H

#include "fifo/graph/graph.h"
#include "fifo/waveform/waveform_sampler.h"

enum choice {
    CHOICE_KEPT,
    CHOICE_UNIT,    /* it changes its words, or holds other FIFOs */
    CHOICE_REPEATS, /* another target is the same FIFO */
};

/* Fills one choice for each target. */
void waveform_choose(const struct targets *targets, const struct sampled *results,
                     const struct graph *graph, enum choice *choices);

#endif
