#include "simulate/assumptions/steering.h"

#include "simulate/stimulus/guessed_inputs.h"

struct steering steering_open(const struct testbench *bench)
{
    return (struct steering){bench, .inert.walk.netlist = &bench->netlist};
}

void steering_close(struct steering *steering)
{
    walk_free(&steering->inert.walk);
}

bool steers_handshake(struct steering *steering, struct bit_span bits)
{
    const struct port_map *map = &steering->bench->port_map;
    const struct netlist *netlist = &steering->bench->netlist;
    bool does = span_is_handshake(map, netlist, bits);
    word_walk_start(&steering->inert, bits);
    for (struct step step; !does && word_walk_next(&steering->inert, &step);) {
        does = span_is_handshake(map, netlist, step.far);
        word_walk_add(&steering->inert, &step);
    }
    if (does) {
        steering_close(steering);
        *steering = steering_open(steering->bench);
    }
    return does;
}
