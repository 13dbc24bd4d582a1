/* `minimize` for FIFOs that a generator builds: the runs use a model of them, and the depths go
 * back to the generator. */
#ifndef SIMULATE_GENERATED_GENERATED_H
#define SIMULATE_GENERATED_GENERATED_H

#include "simulate/generated/hls_streams.h"
#include "simulate/minimize/minimize.h"

/* For a design with no such FIFO, it is resize_run. */
bool generated_run(struct testbench *bench, const struct minimize_options *options,
                   const struct strings *hls_sources, struct report *report, struct error *err);

#endif
