#include "simulate/stimulus/guessed_inputs.h"

#include "rtl/signals/word_walk.h"

#include <stdlib.h>

enum { MOST_NAMED = 8 };

struct reach {
    bool handshake, clock;
};

bool span_is_handshake(const struct port_map *map, const struct netlist *netlist,
                       struct bit_span span)
{
    const struct netlist_variable *variable = &netlist->variables[span.variable];
    if (variable->instance != 0 || variable->direction != DIRECTION_OUTPUT)
        return span_is_gauge_pin(netlist, span, "ivld") || span_is_gauge_pin(netlist, span, "ordy");
    bool is = false;
    for (size_t i = 0; i < map->stream_count; i++)
        is |= ports_overlap(map->ports, netlist, span, map->streams[i].valid) ||
              ports_overlap(map->ports, netlist, span, map->streams[i].ready);
    for (size_t i = 0; i < map->bus_count; i++)
        for (enum axi_channel channel = 0; channel < AXI_CHANNEL_COUNT; channel++)
            is |=
                ports_overlap(map->ports, netlist, span, map->buses[i].pins[channel][AXI_VALID]) ||
                ports_overlap(map->ports, netlist, span, map->buses[i].pins[channel][AXI_READY]);
    return is;
}

/* A top with no streams shows no handshake, so there every input counts. */
static struct reach follow_port(const struct port_map *map, const struct netlist *netlist,
                                size_t port)
{
    const struct port *tied = &map->ports->items[port];
    struct walk words = {.netlist = netlist};
    struct reach reach = {.handshake = !map->stream_count};
    for (uint64_t element = 0; element < tied->elements; element++)
        word_walk_start(
            &words, ports_span(map->ports, netlist, (struct bits){port, element, 0, tied->width}));
    for (struct step step; word_walk_next(&words, &step);) {
        reach.handshake = reach.handshake || span_is_handshake(map, netlist, step.far);
        reach.clock |= netlist->variables[step.far.variable].is_clock;
        word_walk_add(&words, &step);
    }
    walk_free(&words);
    return reach;
}

static bool is_one_bit(const struct port *port)
{
    return port->width == 1 && port->elements == 1;
}

/* No run can measure a FIFO whose clock is gated. */
bool guessed_tie_can_flip(const struct port_map *map, const struct netlist *netlist, size_t port)
{
    if (!port_map_is_guessed(map, port) || !is_one_bit(&map->ports->items[port]))
        return false;
    struct reach reach = follow_port(map, netlist, port);
    return reach.handshake && !reach.clock;
}

char *guessed_ties_name_numbers(const struct port_map *map, const struct netlist *netlist)
{
    struct strings names = {0};
    for (size_t i = 0; i < map->ports->count; i++)
        if (port_map_is_guessed(map, i) && !is_one_bit(&map->ports->items[i]) &&
            follow_port(map, netlist, i).handshake)
            strings_add(&names, map->ports->items[i].name);
    char *list = strings_summary(&names, MOST_NAMED),
         *place = names.count ? mem_format("%s in [ports]", list) : NULL;
    free(list);
    strings_free(&names);
    return place;
}
