#include "simulate/effects/at_rest.h"

#include "rtl/signals/held_levels.h"
#include "simulate/effects/variant_fifos.h"

#include <stdlib.h>

struct rest {
    const struct testbench *bench;
    const struct netlist *netlist;
    bool stalls_inputs, stalls_outputs; /* by their readies; otherwise they have no valid */
    struct held_bit *held;
    size_t held_count;
};

static void hold_top_pin(struct rest *rest, struct bits pin, bool level)
{
    struct bit_span bit;
    if (top_find_pin(rest->bench, pin, rest->netlist, &bit))
        *ARRAY_PUSH(rest->held, rest->held_count) = (struct held_bit){bit, level};
}

static void release_resets(struct rest *rest)
{
    const struct port_map *map = &rest->bench->port_map;
    for (size_t i = 0; i < map->reset_count; i++)
        hold_top_pin(rest, map->resets[i].bits, !map->resets[i].active_high);
}

static void hold_streams(struct rest *rest)
{
    const struct port_map *map = &rest->bench->port_map;
    for (const struct mapped_stream *stream = map->streams;
         stream < map->streams + map->stream_count; stream++) {
        if (stream_is_bus(stream))
            continue;
        bool is_stalled = stream->is_source ? rest->stalls_inputs : rest->stalls_outputs;
        if (stream->ready.width && (is_stalled || !stream->valid.width))
            hold_top_pin(rest, stream->ready, stream->is_ready_low);
        else
            hold_top_pin(rest, stream->valid, stream->is_valid_low);
    }
    for (size_t i = 0; i < map->bus_count; i++)
        for (enum axi_channel channel = 0; channel < AXI_CHANNEL_COUNT; channel++)
            hold_top_pin(rest,
                         map->buses[i].pins[channel][rest->stalls_outputs ? AXI_READY : AXI_VALID],
                         false);
}

static void hold_fifo_pin(struct rest *rest, size_t gauge, enum pin pin)
{
    const struct fifo_ports *ports = rest->bench->gauges[gauge].ports;
    struct bit_span bit;
    if (testbench_find_pin(rest->bench, rest->netlist, gauge, pin, &bit))
        *ARRAY_PUSH(rest->held, rest->held_count) =
            (struct held_bit){bit, ports && ports->inverted[pin]};
}

/* A writer that never looks at ready has a word only if there is room. */
static void hold_fifos(struct rest *rest)
{
    for (size_t gauge = 0; gauge < rest->bench->gauge_count; gauge++) {
        hold_fifo_pin(rest, gauge, rest->stalls_inputs ? PIN_IN_READY : PIN_IN_VALID);
        hold_fifo_pin(rest, gauge, rest->stalls_outputs ? PIN_OUT_READY : PIN_OUT_VALID);
        if (rest->bench->gauges[gauge].is_ready_unread)
            hold_fifo_pin(rest, gauge, PIN_IN_VALID);
    }
}

bool *registers_stepping_at_rest(const struct testbench *bench, const struct netlist *netlist)
{
    bool *is_stepping = mem_alloc(netlist->variable_count, sizeof *is_stepping);
    for (unsigned way = 0; way < 4; way++) {
        struct rest rest = {bench, netlist, way & 1, .stalls_outputs = way & 2};
        release_resets(&rest);
        hold_streams(&rest);
        hold_fifos(&rest);
        registers_mark_stepping(netlist, rest.held, rest.held_count, is_stepping);
        free(rest.held);
    }
    return is_stepping;
}

bool register_is_one_shot(const struct testbench *bench, size_t variable)
{
    struct rest rest = {bench, .netlist = &bench->netlist};
    release_resets(&rest);
    bool is = counter_runs_down(rest.netlist, rest.held, rest.held_count, variable);
    free(rest.held);
    return is;
}
