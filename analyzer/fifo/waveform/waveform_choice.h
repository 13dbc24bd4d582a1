/* Units and wrappers have two handshakes too. This tells the FIFOs from them, by what they did. */
#ifndef FIFO_WAVEFORM_WAVEFORM_CHOICE_H
#define FIFO_WAVEFORM_WAVEFORM_CHOICE_H

#include "fifo/graph/graph.h"
#include "fifo/waveform/waveform_sampler.h"

enum choice {
    CHOICE_KEPT,
    CHOICE_OBSTACLE,
    CHOICE_CHANGES_WORDS,
    CHOICE_HOLDS_FIFOS,
    CHOICE_IN_GRAPH,
    CHOICE_UNUSED,
    CHOICE_WRONG_GUESS, /* its words show that the handshakes taken were not the FIFO's */
    CHOICE_REPEATS,     /* another target is the same FIFO */
};

/* Fills one choice for each target. */
void waveform_choose(const struct targets *targets, const struct sampled *results,
                     const struct graph *graph, enum choice *choices);
/* Why it is left out, as a clause; NULL if it is kept, or is measured under another name. */
const char *choice_reason(enum choice choice, const struct sampled *result);

#endif
