/* The top module's ports, as the harness reaches them. */
#ifndef SIMULATE_BUILD_PORTS_H
#define SIMULATE_BUILD_PORTS_H

#include "rtl/netlist/netlist.h"

enum port_direction { PORT_UNKNOWN, PORT_INPUT, PORT_OUTPUT, PORT_INOUT };

struct port {
    char *name;       /* as in the design */
    char *usual_name; /* by which a stream or a bus knows it: in_valid_i for in_req_i.valid */
    char *member;     /* as in the Verilated class */
    enum port_direction direction;
    uint64_t width;    /* of one element */
    uint64_t elements; /* 1 unless it is an unpacked array */
    bool is_bits;      /* not a real or a string */

    /* A struct with a handshake in it is also listed field by field, after all the whole ports. */
    bool is_split;
    size_t whole;    /* of a field; INDEX_NONE for any other */
    uint64_t offset; /* of a field, in its struct */
    uint64_t stride; /* of a field in a packed array of structs; otherwise 0 */
};

/* Some bits of one element of a port. A width of 0 is no signal. */
struct bits {
    size_t port;
    uint64_t element, first, width;
};

struct ports {
    struct port *items;
    size_t count;
};

void ports_list(struct ports *ports, const struct netlist *netlist);
/* The list that sim/model.cpp includes. `header` is that of the Verilated class. */
bool ports_save_include(const struct ports *ports, const char *header, const char *path,
                        struct error *err);
/* The same bits in a whole port, and in the netlist. */
struct bits ports_locate(const struct ports *ports, struct bits bits);
struct bit_span ports_span(const struct ports *ports, const struct netlist *netlist,
                           struct bits bits);
/* False if there are no such bits. */
bool ports_overlap(const struct ports *ports, const struct netlist *netlist, struct bit_span span,
                   struct bits bits);
void ports_free(struct ports *ports);
/* INDEX_NONE if there is none, or `name` is NULL. */
size_t ports_find(const struct ports *ports, const char *name);

#endif
