#include "simulate/stimulus/guessed_inputs.h"

#include "rtl/netlist/counters.h"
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

/* The tests of an input's data that steer a handshake. Each is NULL if there is none. */
struct header_search {
    const struct port_map *map;
    const struct netlist *netlist;
    bool has_packets;
    const struct flow *match;        /* for a value that stress traffic would miss */
    const struct flow *bound;        /* against a constant */
    const struct flow *zeros, *ones; /* which it sends, but not side by side */
    bool is_length;
};

/* Where a test belongs among those, or NULL. Random words meet each value of a few bits, but not in
 * the header of a long packet, since stress traffic sends few of those. */
static const struct flow **classify(struct header_search *search, const struct flow *flow,
                                    bool is_altered)
{
    enum { MOST_COMMON_BITS = 4 };
    const struct ast_node *constant = flow_comparand(flow);
    uint64_t value = node_is(flow->test, "redand") ? UINT64_MAX : 0,
             bits = MIN(flow->from.width,
                        node_bits(search->netlist->tree, constant ? constant : flow->test->first));
    bool is_known =
        constant ? node_constant(constant, &value) : flow->operations & OPERATION_REDUCE;
    if (bits <= (search->has_packets ? 1 : MOST_COMMON_BITS) ||
        (flow->operations & OPERATION_ARITHMETIC))
        return NULL;
    if (flow->operations & OPERATION_ORDER)
        return is_known && value > 1 ? &search->bound : NULL;
    if (!is_known || is_altered || (flow->operations & OPERATION_OTHER))
        return &search->match;
    return !value ? &search->zeros : !cut_to_width(~value, bits) ? &search->ones : &search->match;
}

/* Whether a counter takes those bits, or is compared with them. */
static bool is_used_as_length(const struct netlist *netlist, const struct step *step)
{
    const size_t *writers = &netlist->writers.starts[step->far.variable];
    bool is = false;
    for (size_t i = writers[0]; !flow_comparand(step->flow) && !is && i < writers[1]; i++) {
        const struct flow *beside = &netlist->flows[netlist->writers.flows[i]];
        is = beside->is_computed && !beside->is_index && beside->test == step->flow->test &&
             beside->process == step->flow->process && spans_overlap(beside->to, step->far) &&
             netlist->variables[beside->from.variable].is_clocked &&
             span_is_counter(netlist, beside->from);
    }
    return is;
}

/* What is then scrambled, or goes through a function, is left to `altered`. */
static void follow_data(struct header_search *search, struct word_walk *words,
                        struct word_walk *altered)
{
    const struct netlist *netlist = search->netlist;
    for (struct step step; !search->match && word_walk_next(words, &step);) {
        const struct flow *flow = step.flow,
                          **found = flow->test ? classify(search, flow, words == altered) : NULL;
        bool is_length = is_used_as_length(netlist, &step);
        search->is_length |= is_length;
        if (found && !*found && steers_handshake(search->map, netlist, step.far))
            *found = flow;
        if (is_length || flow->test || flow->kind == FLOW_CONDITION ||
            (flow->operations & OPERATION_ARITHMETIC) ||
            (netlist->variables[step.far.variable].is_clocked &&
             span_is_counter(netlist, step.far)))
            continue;
        if (flow->is_computed && words != altered)
            walk_add(&altered->walk, step.far);
        else
            word_walk_add(words, &step);
    }
    walk_free(&words->walk);
}

const struct ast_node *guessed_data_find_header(const struct port_map *map,
                                                const struct netlist *netlist,
                                                const struct bits *fields, size_t field_count,
                                                bool has_packets)
{
    struct header_search search = {map, netlist, .has_packets = has_packets};
    struct word_walk plain = {.walk.netlist = netlist}, altered = {.walk.netlist = netlist};
    for (size_t i = 0; i < field_count; i++)
        walk_add(&plain.walk, ports_span(map->ports, netlist, fields[i]));
    follow_data(&search, &plain, &altered);
    follow_data(&search, &altered, &altered);
    if (search.match || (search.bound && search.is_length))
        return (search.match ? search.match : search.bound)->test;
    return search.zeros && search.ones && !spans_overlap(search.zeros->from, search.ones->from)
               ? search.ones->test
               : NULL;
}
