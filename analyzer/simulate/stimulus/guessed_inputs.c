#include "simulate/stimulus/guessed_inputs.h"

#include "rtl/netlist/types.h"
#include "rtl/netlist/word_walk.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NAMED = 8 };

struct reach {
    bool handshake, clock;
};

/* Of the top, or of a gauge. */
static bool is_handshake(const struct port_map *map, const struct netlist *netlist,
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
static struct reach follow(const struct port_map *map, struct word_walk *words)
{
    const struct netlist *netlist = words->walk.netlist;
    struct reach reach = {.handshake = !map->stream_count};
    for (struct step step; word_walk_next(words, &step);) {
        reach.handshake = reach.handshake || is_handshake(map, netlist, step.far);
        reach.clock |= netlist->variables[step.far.variable].is_clock;
        word_walk_add(words, &step);
    }
    walk_free(&words->walk);
    return reach;
}

static struct reach follow_port(const struct port_map *map, const struct netlist *netlist,
                                size_t port)
{
    const struct port *tied = &map->ports->items[port];
    struct word_walk words = {.walk.netlist = netlist};
    for (uint64_t element = 0; element < tied->elements; element++)
        walk_add(&words.walk,
                 ports_span(map->ports, netlist, (struct bits){port, element, 0, tied->width}));
    return follow(map, &words);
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

static bool steers_handshake(const struct port_map *map, const struct netlist *netlist,
                             struct bit_span result)
{
    struct word_walk words = {.walk.netlist = netlist};
    walk_add(&words.walk, result);
    return follow(map, &words).handshake || is_handshake(map, netlist, result);
}

/* Stress traffic sends all zeros and all ones. Its random words meet each value of a few bits, but
 * not in the header of a long packet, since it sends few of those. */
static bool is_rare_value(const struct netlist *netlist, const struct flow *comparison,
                          bool has_packets)
{
    enum { MOST_COMMON_BITS = 4 };
    uint64_t value,
        bits = MIN(comparison->from.width, node_bits(netlist->tree, comparison->comparand));
    return bits > (has_packets ? 1 : MOST_COMMON_BITS) &&
           (!node_constant(comparison->comparand, &value) ||
            (value > comparison->is_ordering && cut_to_width(~value, bits)));
}

/* Whether a counter takes those bits, or is compared with them. */
static bool is_used_as_length(const struct netlist *netlist, const struct step *step)
{
    const size_t *writers = &netlist->writers.starts[step->far.variable];
    bool is = false;
    for (size_t i = writers[0]; !step->flow->comparand && !is && i < writers[1]; i++) {
        const struct flow *beside = &netlist->flows[netlist->writers.flows[i]];
        is = beside->is_computed && !beside->comparand && !beside->is_index &&
             beside->process == step->flow->process &&
             netlist_is_counter(netlist, beside->from.variable);
    }
    return is;
}

const struct ast_node *guessed_data_find_header(const struct port_map *map,
                                                const struct netlist *netlist,
                                                const struct bits *fields, size_t field_count,
                                                bool has_packets)
{
    struct word_walk words = {.walk.netlist = netlist};
    const struct ast_node *match = NULL, *bound = NULL;
    bool is_length = false;
    for (size_t i = 0; i < field_count; i++)
        walk_add(&words.walk, ports_span(map->ports, netlist, fields[i]));
    for (struct step step; !match && word_walk_next(&words, &step);) {
        const struct flow *flow = step.flow;
        const struct ast_node **found = flow->is_ordering ? &bound : &match;
        if (flow->is_operand && !*found && is_rare_value(netlist, flow, has_packets) &&
            steers_handshake(map, netlist, step.far))
            *found = flow->comparand;
        is_length = is_length || is_used_as_length(netlist, &step);
        if (!flow->is_computed && flow->kind != FLOW_CONDITION &&
            !netlist_is_counter(netlist, step.far.variable))
            word_walk_add(&words, &step);
    }
    walk_free(&words.walk);
    return match || !is_length ? match : bound;
}
