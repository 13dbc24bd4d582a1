/* What writes and what reads each FIFO of a design. docs/reference/graph.md has the rules. */
#ifndef RTL_TOPOLOGY_TOPOLOGY_H
#define RTL_TOPOLOGY_TOPOLOGY_H

#include "rtl/fifo_ports.h"
#include "rtl/netlist/netlist.h"

enum neighbour_kind { NEIGHBOUR_OUTSIDE, NEIGHBOUR_UNIT, NEIGHBOUR_WIRE, NEIGHBOUR_UNKNOWN };

struct neighbour {
    enum neighbour_kind kind;
    char *name;      /* of a unit; the caller frees it */
    size_t number;   /* the same for both ends of a wire */
    const char *why; /* it is unknown, as a clause; static */
};

struct topology_fifo {
    const char *name;
    size_t instance;                /* or INDEX_NONE */
    const struct fifo_ports *ports; /* NULL for a fifo_gauge or a fifo_probe */
    struct neighbour writer, reader;
};

/* One of the top's. A width of 0 is no signal. */
struct topology_stream {
    const char *name;
    bool is_source;
    struct bit_span valid, ready, data;
    bool is_memory; /* which takes its time, and so counts as a unit */
};

/* Sets each FIFO's writer and reader. */
void topology_find(const struct netlist *netlist, struct topology_fifo *fifos, size_t fifo_count,
                   const struct topology_stream *streams, size_t stream_count);

#endif
