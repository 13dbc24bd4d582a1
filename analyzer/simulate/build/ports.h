/* The top module's ports, as Verilator declares them. */
#ifndef SIMULATE_BUILD_PORTS_H
#define SIMULATE_BUILD_PORTS_H

#include "base/error.h"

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

/* Newer Verilators leave an array's direction out of the header, so it stays PORT_UNKNOWN. */
bool ports_read_header(struct ports *ports, const char *path, struct error *err);
bool ports_lack_directions(const struct ports *ports);
/* Takes the directions from the tree that --json-only writes. */
bool ports_read_directions(struct ports *ports, const char *path, struct error *err);

bool ports_save(const struct ports *ports, const char *path, struct error *err);
bool ports_load(struct ports *ports, const char *path, struct error *err);
/* The list that sim/model.cpp includes. */
bool ports_save_include(const struct ports *ports, const char *path, struct error *err);
void ports_free(struct ports *ports);
/* INDEX_NONE if there is none, or `name` is NULL. */
size_t ports_find(const struct ports *ports, const char *name);

#endif
