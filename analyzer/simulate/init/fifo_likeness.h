/* Whether an instance looks like a FIFO, taken on its own. */
#ifndef SIMULATE_INIT_FIFO_LIKENESS_H
#define SIMULATE_INIT_FIFO_LIKENESS_H

#include "rtl/signals/instance_ports.h"

struct likeness {
    bool is_fifo;
    bool is_named; /* its module is called like one */
    bool is_known; /* as one of a family */
    bool has_depth, has_reset;
    const char *why_not; /* static; NULL if it is one, or if nobody would think so */
};

struct likeness fifo_likeness_of(const struct netlist *netlist, size_t instance);

#endif
