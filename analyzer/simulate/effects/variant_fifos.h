/* A testbench's FIFOs and ports in the netlist of any variant of its design. */
#ifndef SIMULATE_EFFECTS_VARIANT_FIFOS_H
#define SIMULATE_EFFECTS_VARIANT_FIFOS_H

#include "simulate/run/testbench.h"

/* INDEX_NONE if it is not there. */
size_t fifo_instance(const struct testbench *bench, size_t gauge, const struct netlist *netlist);
bool top_has_same_ports(const struct testbench *bench, const struct netlist *netlist);
/* False if the pin is none, or its port is not there. */
bool top_find_pin(const struct testbench *bench, struct bits pin, const struct netlist *netlist,
                  struct bit_span *span);
/* Whether a run would show a change in those bits. A source's ready shows only that it waited. */
bool top_is_watched(const struct testbench *bench, const struct netlist *netlist,
                    struct bit_span span, bool with_readies);
/* The arrays of a FIFO that has no module of its own; NULL for any other. */
const struct strings *fifo_arrays(const struct testbench *bench, size_t gauge);
/* Of a FIFO of the user's own. */
struct netlist_storage fifo_storage(const struct testbench *bench, size_t gauge,
                                    const struct netlist *netlist);
/* A gauge's DEPTH, or the longest array. 0 if unknown. */
uint64_t fifo_entries(const struct testbench *bench, size_t gauge, const struct netlist *netlist);
uint64_t fifo_width(const struct testbench *bench, size_t gauge, const struct netlist *netlist);
/* Whether the two are the same outside the instances that `skips` marks in each. It may mark more
 * FIFOs, which only seem to differ. */
bool fifos_are_all_that_differs(const struct testbench *bench, const struct netlist *low,
                                const struct netlist *high, bool *skips[2]);

#endif
