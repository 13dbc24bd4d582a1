#include "simulate/assumptions/steering.h"

#include "rtl/handshake_names.h"
#include "simulate/effects/variant_fifos.h"
#include "simulate/stimulus/guessed_inputs.h"

static void add_end(struct index *ends, struct bit_span bits)
{
    for (uint64_t i = 0; i < bits.width; i++) {
        struct bit_span bit = {bits.variable, bits.low + i, 1};
        index_add_bytes(ends, &bit, sizeof bit);
    }
}

/* With the wires that it is a copy of, since they tell the rest of its unit when a word moves. */
static void add_ready(struct index *ends, const struct netlist *netlist, struct bit_span ready)
{
    struct walk wires = {.netlist = netlist, .is_backward = true};
    add_end(ends, ready);
    walk_add(&wires, ready);
    for (struct step step; walk_next(&wires, &step);) {
        if (step.flow->kind != FLOW_COPY || step.flow->is_clocked)
            continue;
        add_end(ends, step.far);
        walk_add(&wires, step.far);
    }
    walk_free(&wires);
}

/* A valid with no ready may well be the result of a test, as in header_valid. */
static void add_streams_of(struct index *ends, const struct netlist *netlist,
                           const struct netlist_instance *instance)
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
            add_end(ends, netlist_whole(netlist, ports[valid].variable));
        for (size_t i = 0; i < names.count; i++)
            if (names.items[i] == ready)
                add_ready(ends, netlist, netlist_whole(netlist, ports[i].variable));
        handshake_name_free(&name);
    }
    strings_free(&names);
}

/* These are known by any name. */
static void add_known_streams(struct index *ends, const struct testbench *bench)
{
    const struct netlist *netlist = &bench->netlist;
    struct bit_span bit;
    for (size_t i = 0; i < bench->port_map.stream_count; i++)
        if (top_find_pin(bench, bench->port_map.streams[i].ready, netlist, &bit))
            add_ready(ends, netlist, bit);
    for (size_t gauge = 0; gauge < bench->gauge_count; gauge++) {
        if (testbench_find_pin(bench, netlist, gauge, PIN_IN_VALID, &bit))
            add_end(ends, bit);
        if (testbench_find_pin(bench, netlist, gauge, PIN_OUT_READY, &bit))
            add_ready(ends, netlist, bit);
    }
}

struct steering steering_open(const struct testbench *bench)
{
    struct steering steering = {bench, .inert.netlist = &bench->netlist};
    add_known_streams(&steering.ends, bench);
    for (size_t i = 1; i < bench->netlist.instance_count; i++)
        add_streams_of(&steering.ends, &bench->netlist, &bench->netlist.instances[i]);
    return steering;
}

void steering_close(struct steering *steering)
{
    index_free(&steering->ends);
    walk_free(&steering->inert);
}

bool is_handshake_end(const struct steering *steering, struct bit_span bits)
{
    bool is = true;
    for (uint64_t i = 0; is && i < bits.width; i++) {
        struct bit_span bit = {bits.variable, bits.low + i, 1};
        is = index_find_bytes(&steering->ends, &bit, sizeof bit) != INDEX_NONE;
    }
    return is;
}

static bool is_handshake(const struct steering *steering, struct bit_span bits)
{
    return is_handshake_end(steering, bits) ||
           span_is_handshake(&steering->bench->port_map, &steering->bench->netlist, bits);
}

bool steers_handshake(struct steering *steering, struct bit_span bits)
{
    if (is_handshake(steering, bits))
        return true;
    word_walk_start(&steering->inert, bits);
    for (struct step step; word_walk_next(&steering->inert, &step);) {
        if (is_handshake(steering, step.far)) {
            walk_free(&steering->inert);
            steering->inert = (struct walk){.netlist = &steering->bench->netlist};
            return true;
        }
        word_walk_add(&steering->inert, &step);
    }
    return false;
}
