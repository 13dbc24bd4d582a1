/* Whether a design looks in an input's data for values that made-up words would not bring. */
#ifndef SIMULATE_STIMULUS_HEADERS_H
#define SIMULATE_STIMULUS_HEADERS_H

#include "simulate/stimulus/port_map.h"

/* The place of such a test, if it can steer a handshake. Otherwise its file is NULL. */
struct source_place header_find(const struct port_map *map, const struct netlist *netlist,
                                const struct bits *fields, size_t field_count, bool has_packets);

#endif
