/* Follows the tests' results as far as the next handshake. Beyond it a unit sees only that a word
 * came or did not, which stress traffic varies anyway. */
#include "simulate/assumptions/parsers.h"

#include "rtl/netlist/counters.h"
#include "rtl/pin_names.h"
#include "simulate/stimulus/guessed_inputs.h"

#include <stdlib.h>

/* A filter or a demultiplexer keeps so many results in one instance, and a chain of flags more. */
enum { MOST_FLAGS = 2 };

struct parser_search {
    struct steering *steering;
    const struct netlist *netlist;
    struct word_walk results;
    struct index fifo_pins, registers; /* of spans; the second have been judged */
    /* For each instance. */
    size_t *gauges, *flags;
    bool *has_fifo;
};

struct parser_search *parser_search_open(struct steering *steering)
{
    const struct testbench *bench = steering->bench;
    const struct netlist *netlist = &bench->netlist;
    struct parser_search *search = mem_alloc(1, sizeof *search);
    *search = (struct parser_search){steering,
                                     netlist,
                                     .results.walk.netlist = netlist,
                                     .gauges = testbench_gauges_by_instance(bench),
                                     .flags = mem_alloc(netlist->instance_count, sizeof(size_t)),
                                     .has_fifo = mem_alloc(netlist->instance_count, sizeof(bool))};
    for (size_t gauge = 0; gauge < bench->gauge_count; gauge++) {
        struct bit_span bit;
        if (bench->gauges[gauge].instance != INDEX_NONE)
            search->has_fifo[bench->gauges[gauge].instance] = true;
        for (enum pin pin = PIN_IN_VALID; pin <= PIN_OUT_READY; pin++)
            if (testbench_find_pin(bench, netlist, gauge, pin, &bit))
                index_add_bytes(&search->fifo_pins, &bit, sizeof bit);
    }
    return search;
}

void parser_search_close(struct parser_search *search)
{
    if (!search)
        return;
    walk_free(&search->results.walk);
    index_free(&search->fifo_pins);
    index_free(&search->registers);
    free(search->gauges);
    free(search->flags);
    free(search->has_fifo);
    free(search);
}

static bool is_handshake_port(const struct parser_search *search, struct bit_span bits)
{
    const struct netlist_variable *port = &search->netlist->variables[bits.variable];
    return span_is_handshake(&search->steering->bench->port_map, search->netlist, bits) ||
           index_find_bytes(&search->fifo_pins, &bits, sizeof bits) != INDEX_NONE ||
           (port->instance && port->direction &&
            pin_name_matches("(valid|vld|ready|rdy)(_?[io]|_in|_out)?$", port->name));
}

static bool is_wired_to_handshake(const struct parser_search *search, struct bit_span bits)
{
    struct walk wires = {.netlist = search->netlist};
    bool is = is_handshake_port(search, bits);
    walk_add(&wires, bits);
    for (struct step step; !is && walk_next(&wires, &step);) {
        if (step.flow->kind != FLOW_COPY || step.flow->is_clocked || step.far.width != bits.width)
            continue;
        is = is_handshake_port(search, step.far);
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
                !is_wired_to_handshake(search, step.far))
                walk_add(is_decided ? &results : &copies, step.far);
        }
        walk_free(walks[i]);
    }
    return does;
}

static bool is_pointer_or_level(const struct parser_search *search, struct bit_span bits)
{
    return search->has_fifo[search->netlist->variables[bits.variable].instance] &&
           span_is_counter(search->netlist, bits) && counter_counts_words(search->netlist, bits);
}

static bool follows_sequence(struct parser_search *search, struct bit_span bits)
{
    const struct netlist_variable *variable = &search->netlist->variables[bits.variable];
    size_t known = search->registers.count;
    if (!variable->is_clocked || index_add_bytes(&search->registers, &bits, sizeof bits) < known ||
        search->gauges[variable->instance] != INDEX_NONE ||
        !steers_handshake(search->steering, bits))
        return false;
    return (bits.width > 1 && decides_its_next_value(search, bits)) ||
           (variable->is_delayed && ++search->flags[variable->instance] > MOST_FLAGS);
}

static bool ends_at(const struct parser_search *search, struct bit_span bits)
{
    return is_wired_to_handshake(search, bits) || is_pointer_or_level(search, bits);
}

const struct netlist_variable *parser_search_add(struct parser_search *search,
                                                 struct bit_span result)
{
    const struct netlist_variable *variables = search->netlist->variables;
    if (ends_at(search, result))
        return NULL;
    if (follows_sequence(search, result))
        return &variables[result.variable];
    word_walk_start(&search->results, result);
    for (struct step step; word_walk_next(&search->results, &step);) {
        if (ends_at(search, step.far))
            continue;
        if (follows_sequence(search, step.far))
            return &variables[step.far.variable];
        word_walk_add(&search->results, &step);
    }
    return NULL;
}
