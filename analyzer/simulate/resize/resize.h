/* `minimize`: sizes the design's own FIFOs and its gauges, and hands back a patch of the numbers.
 */
#ifndef SIMULATE_RESIZE_RESIZE_H
#define SIMULATE_RESIZE_RESIZE_H

#include "simulate/minimize/minimize.h"

/* After Ctrl-C it reports the best values so far, if it has any. */
bool resize_run(struct testbench *bench, const struct minimize_options *options,
                struct report *report, struct error *err);

#endif
