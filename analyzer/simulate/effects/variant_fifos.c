#include "simulate/effects/variant_fifos.h"

#include "rtl/families/family.h"
#include "rtl/families/inline_fifo.h"
#include "rtl/signals/instance_ports.h"

size_t fifo_instance(const struct testbench *bench, size_t gauge, const struct netlist *netlist)
{
    size_t instance = bench->gauges[gauge].instance;
    return instance == INDEX_NONE
               ? INDEX_NONE
               : netlist_find_instance(netlist, bench->netlist.instances[instance].path);
}

bool top_has_same_ports(const struct testbench *bench, const struct netlist *netlist)
{
    return netlist->instances[0].port_count == bench->netlist.instances[0].port_count;
}

bool top_find_pin(const struct testbench *bench, struct bits pin, const struct netlist *netlist,
                  struct bit_span *span)
{
    if (!pin.width || !top_has_same_ports(bench, netlist))
        return false;
    *span = ports_span(&bench->ports, netlist, pin);
    return span->low + span->width <= netlist_whole(netlist, span->variable).width;
}

bool top_is_watched(const struct testbench *bench, const struct netlist *netlist,
                    struct bit_span span, bool with_readies)
{
    const struct port_map *map = &bench->port_map;
    const struct netlist_variable *variable = &netlist->variables[span.variable];
    bool is = false;
    if (variable->instance != 0 || variable->direction != DIRECTION_OUTPUT)
        return false;
    for (const struct mapped_stream *stream = map->streams;
         stream < map->streams + map->stream_count; stream++) {
        if (stream_is_bus(stream))
            continue;
        is |= ports_overlap(map->ports, netlist, span, stream->valid) ||
              (with_readies && ports_overlap(map->ports, netlist, span, stream->ready));
        for (size_t i = 0; i < stream->field_count; i++)
            is |= ports_overlap(map->ports, netlist, span, stream->fields[i]);
    }
    for (const struct mapped_bus *bus = map->buses; bus < map->buses + map->bus_count; bus++)
        for (enum axi_channel channel = 0;
             (bus->is_master || with_readies) && channel < AXI_CHANNEL_COUNT; channel++)
            for (enum axi_pin pin = 0; pin < AXI_PIN_COUNT; pin++)
                is |= ports_overlap(map->ports, netlist, span, bus->pins[channel][pin]);
    return is;
}

const struct strings *fifo_arrays(const struct testbench *bench, size_t gauge)
{
    const struct probed_module *module =
        probed_modules_of(&bench->probed, bench->gauges[gauge].ports);
    return module && module->arrays.count ? &module->arrays : NULL;
}

struct netlist_storage fifo_storage(const struct testbench *bench, size_t gauge,
                                    const struct netlist *netlist)
{
    const struct strings *arrays = fifo_arrays(bench, gauge);
    size_t instance = fifo_instance(bench, gauge, netlist);
    return arrays ? inline_fifo_storage(netlist, instance, arrays)
                  : netlist_storage_of(netlist, instance);
}

uint64_t fifo_entries(const struct testbench *bench, size_t gauge, const struct netlist *netlist)
{
    const struct fifo_ports *ports = bench->gauges[gauge].ports;
    size_t instance = fifo_instance(bench, gauge, netlist);
    if (instance == INDEX_NONE)
        return 0;
    if (!ports)
        return family_parameter(netlist, instance, "DEPTH");
    uint64_t entries = fifo_storage(bench, gauge, netlist).entries;
    const char *depth = ports->pins[PIN_DEPTH];
    return entries || !depth ? entries : family_parameter(netlist, instance, depth);
}

uint64_t fifo_width(const struct testbench *bench, size_t gauge, const struct netlist *netlist)
{
    const struct fifo_ports *ports = bench->gauges[gauge].ports;
    size_t instance = fifo_instance(bench, gauge, netlist);
    if (instance == INDEX_NONE)
        return UINT64_MAX;
    if (fifo_arrays(bench, gauge))
        return fifo_storage(bench, gauge, netlist).widest_entry;
    return ports ? instance_bits(netlist, instance, &ports->in_data)
                 : family_parameter(netlist, instance, "WIDTH");
}

static bool has_same_parameters(const struct netlist *low, size_t instance,
                                const struct netlist *high, size_t twin)
{
    const struct netlist_instance *before = &low->instances[instance],
                                  *after = &high->instances[twin];
    bool is_same = before->variable_count == after->variable_count;
    for (size_t i = 0; is_same && i < before->variable_count; i++) {
        const struct netlist_variable *one = &low->variables[before->first_variable + i],
                                      *other = &high->variables[after->first_variable + i];
        is_same = one->width == other->width && one->elements == other->elements &&
                  (!one->is_parameter || (one->has_value && one->value == other->value));
    }
    return is_same;
}

static bool shares_module(const struct netlist *netlist, size_t instance, const bool *skips)
{
    for (size_t i = 0; i < netlist->instance_count; i++)
        if (skips[i] && netlist->instances[i].module == netlist->instances[instance].module)
            return true;
    return false;
}

/* Verilator builds one module for 'h20 and 32, from whichever comes first. So another FIFO seems to
 * change when one of the setting's own comes to have its depth. */
static void skip_unchanged_twins(const struct testbench *bench, const struct netlist *low,
                                 const struct netlist *high, bool *skips[2])
{
    for (size_t i = 0; i < bench->gauge_count; i++) {
        size_t instance = fifo_instance(bench, i, low), twin = fifo_instance(bench, i, high);
        if (instance != INDEX_NONE && twin != INDEX_NONE && !fifo_arrays(bench, i) &&
            shares_module(low, instance, skips[0]) != shares_module(high, twin, skips[1]) &&
            has_same_parameters(low, instance, high, twin))
            skips[0][instance] = skips[1][twin] = true;
    }
}

bool fifos_are_all_that_differs(const struct testbench *bench, const struct netlist *low,
                                const struct netlist *high, bool *skips[2])
{
    skip_unchanged_twins(bench, low, high, skips);
    return netlist_digest_outside(low, skips[0]) == netlist_digest_outside(high, skips[1]);
}
