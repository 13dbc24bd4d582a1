/* Names a waveform's clocks, and places them in time against the first FIFO's. */
#ifndef FIFO_WAVEFORM_WAVEFORM_CLOCKS_H
#define FIFO_WAVEFORM_WAVEFORM_CLOCKS_H

#include "fifo/waveform/waveform_choice.h"

struct waveform_clocks {
    const struct vcd_header *header;
    const struct targets *targets;
    const struct sampled_clock *main; /* NULL if no FIFO's clock rose twice */
    bool are_several;                 /* or some FIFO has two widths */
    bool any_is_uneven;
    const char **names; /* by signal; borrowed from the header */
};

void waveform_clocks_find(struct waveform_clocks *clocks, const struct vcd_header *header,
                          const struct targets *targets, const struct sampled *results,
                          const enum choice *choices);
/* The graph keeps the names. */
struct sides waveform_clocks_sides(const struct waveform_clocks *clocks,
                                   const struct target *target, const struct sampled *result,
                                   struct graph *graph);
void waveform_clocks_free(struct waveform_clocks *clocks);

#endif
