/* Follows flows from some bits, forwards or backwards, and visits no bits twice. */
#ifndef RTL_SIGNALS_WALK_H
#define RTL_SIGNALS_WALK_H

#include "rtl/netlist/netlist.h"

/* Set the first two members, and zero the rest. */
struct walk {
    const struct netlist *netlist;
    bool is_backward;

    struct index seen; /* of spans, which is also the queue */
    size_t current, next_flow;
};

/* A flow that reads the bits `near`, or writes them if the walk is backward. `far` is its other
 * end, cut to those bits where the flow keeps them apart. */
struct step {
    const struct flow *flow;
    struct bit_span near, far;
    size_t instance; /* that holds the flow's statement */
};

/* Queues the flows at these bits, unless it has done so before. */
void walk_add(struct walk *walk, struct bit_span span);
bool walk_next(struct walk *walk, struct step *step);
void walk_free(struct walk *walk);

bool spans_overlap(struct bit_span a, struct bit_span b);

#endif
