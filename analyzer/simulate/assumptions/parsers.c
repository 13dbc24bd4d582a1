/* Follows the tests' results as far as a ready, or another unit's valid. Beyond those, every word
 * counter would seem to be a parser's, and only joins matter. */
#include "simulate/assumptions/parsers.h"

#include "rtl/handshake_names.h"
#include "rtl/netlist/counters.h"
#include "simulate/effects/at_rest.h"
#include "simulate/effects/variant_fifos.h"

#include <stdlib.h>

/* A filter or a demultiplexer stores at most this many results in one instance. */
enum { MOST_FLAGS = 2 };

struct parser_search {
    struct steering *steering;
    const struct netlist *netlist;
    struct word_walk results;
    struct index ends, judged; /* of spans; the second are registers */
    size_t *flags;             /* for each instance */
};

static void add_end(struct parser_search *search, struct bit_span bits)
{
    for (uint64_t i = 0; i < bits.width; i++) {
        struct bit_span bit = {bits.variable, bits.low + i, 1};
        index_add_bytes(&search->ends, &bit, sizeof bit);
    }
}

/* With the wires that it is a copy of, since they tell the rest of its unit when a word moves. */
static void add_ready(struct parser_search *search, struct bit_span ready)
{
    struct walk wires = {.netlist = search->netlist, .is_backward = true};
    add_end(search, ready);
    walk_add(&wires, ready);
    for (struct step step; walk_next(&wires, &step);) {
        if (step.flow->kind != FLOW_COPY || step.flow->is_clocked)
            continue;
        add_end(search, step.far);
        walk_add(&wires, step.far);
    }
    walk_free(&wires);
}

/* A valid with no ready may well be the result of a test, as in header_valid. */
static void add_streams_of(struct parser_search *search, const struct netlist_instance *instance)
{
    const struct netlist_port *ports = instance->ports;
    struct strings names = {0};
    for (size_t i = 0; i < instance->port_count; i++)
        strings_add(&names, ports[i].name);
    for (size_t valid = 0; valid < instance->port_count; valid++) {
        struct handshake_name name;
        if (!handshake_name_parse(&name, ports[valid].name))
            continue;
        const char *ready = handshake_find_ready(&name, &names, false, &(bool){false});
        if (ready && ports[valid].direction == DIRECTION_INPUT)
            add_end(search, netlist_whole(search->netlist, ports[valid].variable));
        for (size_t i = 0; i < names.count; i++)
            if (names.items[i] == ready)
                add_ready(search, netlist_whole(search->netlist, ports[i].variable));
        handshake_name_free(&name);
    }
    strings_free(&names);
}

/* These are known by any name. */
static void add_known_streams(struct parser_search *search, const struct testbench *bench)
{
    struct bit_span bit;
    for (size_t i = 0; i < bench->port_map.stream_count; i++)
        if (top_find_pin(bench, bench->port_map.streams[i].ready, search->netlist, &bit))
            add_ready(search, bit);
    for (size_t gauge = 0; gauge < bench->gauge_count; gauge++) {
        if (testbench_find_pin(bench, search->netlist, gauge, PIN_IN_VALID, &bit))
            add_end(search, bit);
        if (testbench_find_pin(bench, search->netlist, gauge, PIN_OUT_READY, &bit))
            add_ready(search, bit);
    }
}

struct parser_search *parser_search_open(struct steering *steering)
{
    const struct testbench *bench = steering->bench;
    const struct netlist *netlist = &bench->netlist;
    struct parser_search *search = mem_alloc(1, sizeof *search);
    *search = (struct parser_search){steering, netlist, .results.walk.netlist = netlist,
                                     .flags = mem_alloc(netlist->instance_count, sizeof(size_t))};
    add_known_streams(search, bench);
    for (size_t i = 1; i < netlist->instance_count; i++)
        add_streams_of(search, &netlist->instances[i]);
    return search;
}

void parser_search_close(struct parser_search *search)
{
    if (!search)
        return;
    walk_free(&search->results.walk);
    index_free(&search->ends);
    index_free(&search->judged);
    free(search->flags);
    free(search);
}

static bool is_end(const struct parser_search *search, struct bit_span bits)
{
    bool is = true;
    for (uint64_t i = 0; is && i < bits.width; i++) {
        struct bit_span bit = {bits.variable, bits.low + i, 1};
        is = index_find_bytes(&search->ends, &bit, sizeof bit) != INDEX_NONE;
    }
    return is;
}

/* By more than the next stage of a pipeline, or a handshake. */
static bool is_used(const struct parser_search *search, struct bit_span flag)
{
    struct walk wires = {.netlist = search->netlist};
    bool is = false;
    walk_add(&wires, flag);
    for (struct step step; !is && walk_next(&wires, &step);) {
        if (is_end(search, step.far))
            continue;
        is = step.flow->kind != FLOW_COPY && !step.flow->is_entry;
        if (!step.flow->is_clocked)
            walk_add(&wires, step.far);
    }
    walk_free(&wires);
    return is;
}

/* As a state machine or a counter does. To keep its value is not enough. */
static bool decides_its_next_value(const struct parser_search *search, struct bit_span bits)
{
    struct walk copies = {.netlist = search->netlist}, results = copies;
    struct walk *walks[] = {&copies, &results};
    bool does = false;
    walk_add(&copies, bits);
    for (size_t i = 0; i < COUNT_OF(walks); i++) {
        for (struct step step; !does && walk_next(walks[i], &step);) {
            bool is_decided = walks[i] == &results || step.flow->kind >= FLOW_MIXED ||
                              flow_is_computed(step.flow);
            does = is_decided && spans_overlap(step.far, bits);
            if (!search->netlist->variables[step.far.variable].is_delayed &&
                !is_end(search, step.far))
                walk_add(is_decided ? &results : &copies, step.far);
        }
        walk_free(walks[i]);
    }
    return does;
}

/* Of its own module, as the pointer to the end of the last whole packet does. */
static bool takes_a_count(const struct netlist *netlist, struct bit_span bits)
{
    struct walk sources = {.netlist = netlist, .is_backward = true};
    bool does = false;
    walk_add(&sources, bits);
    for (struct step step; !does && walk_next(&sources, &step);) {
        if (step.flow->kind == FLOW_CONDITION || step.flow->test || step.flow->is_pin)
            continue;
        does = step.far.width > 1 && !spans_overlap(step.far, bits) &&
               span_is_counter(netlist, step.far);
        if (!netlist->variables[step.far.variable].is_delayed)
            walk_add(&sources, step.far);
    }
    walk_free(&sources);
    return does;
}

/* A one-shot, as for the fillers after an escaped word, stores one result, as a flag does. */
static bool stores_a_history(const struct parser_search *search, struct bit_span bits)
{
    return bits.width > 1 && (takes_a_count(search->netlist, bits) ||
                              (decides_its_next_value(search, bits) &&
                               !register_is_one_shot(search->steering->bench, bits.variable)));
}

/* Counts each register once. True if it shows a parser. */
static bool count_state(struct parser_search *search, struct bit_span bits)
{
    const struct netlist_variable *variable = &search->netlist->variables[bits.variable];
    size_t known = search->judged.count;
    if (!variable->is_clocked || index_add_bytes(&search->judged, &bits, sizeof bits) < known ||
        !steers_handshake(search->steering, bits))
        return false;
    return stores_a_history(search, bits) || (variable->is_delayed && is_used(search, bits) &&
                                              ++search->flags[variable->instance] > MOST_FLAGS);
}

const struct netlist_variable *parser_search_add(struct parser_search *search,
                                                 struct bit_span result)
{
    const struct netlist_variable *variables = search->netlist->variables;
    if (is_end(search, result))
        return NULL;
    if (count_state(search, result))
        return &variables[result.variable];
    word_walk_start(&search->results, result);
    for (struct step step; word_walk_next(&search->results, &step);) {
        if (is_end(search, step.far))
            continue;
        if (count_state(search, step.far))
            return &variables[step.far.variable];
        word_walk_add(&search->results, &step);
    }
    return NULL;
}
