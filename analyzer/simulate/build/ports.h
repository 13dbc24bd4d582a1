/* The top module's ports, as the harness reaches them. */
#ifndef SIMULATE_BUILD_PORTS_H
#define SIMULATE_BUILD_PORTS_H

#include "rtl/netlist/netlist.h"

enum port_direction { PORT_UNKNOWN, PORT_INPUT, PORT_OUTPUT, PORT_INOUT };

struct port {
    char *name;   /* as in the design */
    char *member; /* as in the Verilated class */
    enum port_direction direction;
    uint64_t width;    /* of one element */
    uint64_t elements; /* 1 unless it is an unpacked array */
    bool is_bits;      /* not a real or a string */
};

struct ports {
    struct port *items;
    size_t count;
};

void ports_list(struct ports *ports, const struct netlist *netlist);
/* The list that sim/model.cpp includes. `header` is that of the Verilated class. */
bool ports_save_include(const struct ports *ports, const char *header, const char *path,
                        struct error *err);
void ports_free(struct ports *ports);
/* INDEX_NONE if there is none, or `name` is NULL. */
size_t ports_find(const struct ports *ports, const char *name);

#endif
