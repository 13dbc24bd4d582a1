#include "simulate/stimulus/guessed_ties.h"

#include "rtl/netlist/walk.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NAMED = 8 };

struct reach {
    bool handshake, clock;
};

static bool is_gauge_pin(const struct netlist *netlist, struct bit_span span, const char *name)
{
    const struct netlist_variable *variable = &netlist->variables[span.variable];
    return strcmp(variable->name, name) == 0 &&
           strcmp(netlist_module_name(netlist, variable->instance), "fifo_gauge") == 0;
}

/* A gauge passes each bit on as it is, though the call in it seems to mix them with its flags. */
static struct bit_span skip_gauge(const struct netlist *netlist, struct bit_span span)
{
    struct bit_span out;
    if (is_gauge_pin(netlist, span, "idat") &&
        netlist_find_signal(netlist, netlist->variables[span.variable].instance, "odat", &out))
        span.variable = out.variable;
    return span;
}

/* Of the top, or of a gauge. */
static bool is_handshake(const struct port_map *map, const struct netlist *netlist,
                         struct bit_span span)
{
    const struct netlist_variable *variable = &netlist->variables[span.variable];
    if (variable->instance != 0 || variable->direction != DIRECTION_OUTPUT)
        return is_gauge_pin(netlist, span, "ivld") || is_gauge_pin(netlist, span, "ordy");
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

static void visit(const struct port_map *map, struct walk *walk, struct bit_span span,
                  struct reach *reach)
{
    reach->handshake = reach->handshake || is_handshake(map, walk->netlist, span);
    reach->clock |= walk->netlist->variables[span.variable].is_clock;
    walk_add(walk, skip_gauge(walk->netlist, span));
}

/* The data in an entry stays apart from a `last` beside it, wherever whole entries are read. */
static void visit_readers(const struct port_map *map, struct walk *walk, const struct step *write,
                          struct reach *reach)
{
    const struct flow_lists *readers = &walk->netlist->readers;
    struct bit_span entry = write->flow->from;
    uint64_t low = MAX(write->near.low, entry.low),
             end = MIN(write->near.low + write->near.width, entry.low + entry.width);
    for (size_t i = readers->starts[write->far.variable];
         i < readers->starts[write->far.variable + 1]; i++) {
        const struct flow *read = &walk->netlist->flows[readers->flows[i]];
        struct bit_span to = read->to;
        if (read->is_entry && read->from.width > to.width)
            to = (struct bit_span){to.variable, to.low + low - entry.low, end - low};
        visit(map, walk, to, reach);
    }
}

/* A top with no streams shows no handshake, so there every input counts. */
static struct reach follow(const struct port_map *map, const struct netlist *netlist, size_t port)
{
    const struct port *tied = &map->ports->items[port];
    struct walk walk = {.netlist = netlist};
    struct reach reach = {.handshake = !map->stream_count};
    for (uint64_t element = 0; element < tied->elements; element++)
        walk_add(&walk,
                 ports_span(map->ports, netlist, (struct bits){port, element, 0, tied->width}));
    for (struct step step; walk_next(&walk, &step);) {
        if (step.flow->is_entry && step.flow->to.width > step.flow->from.width)
            visit_readers(map, &walk, &step, &reach);
        else
            visit(map, &walk, step.far, &reach);
    }
    walk_free(&walk);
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
    struct reach reach = follow(map, netlist, port);
    return reach.handshake && !reach.clock;
}

char *guessed_ties_name_numbers(const struct port_map *map, const struct netlist *netlist)
{
    struct strings names = {0};
    for (size_t i = 0; i < map->ports->count; i++)
        if (port_map_is_guessed(map, i) && !is_one_bit(&map->ports->items[i]) &&
            follow(map, netlist, i).handshake)
            strings_add(&names, map->ports->items[i].name);
    char *list = strings_summary(&names, MOST_NAMED),
         *place = names.count ? mem_format("%s in [ports]", list) : NULL;
    free(list);
    strings_free(&names);
    return place;
}
