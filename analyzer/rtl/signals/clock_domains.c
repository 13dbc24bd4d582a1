#include "rtl/signals/clock_domains.h"

#include "rtl/pin_names.h"
#include "rtl/signals/walk.h"

enum { MOST_COPIES = 4096 }; /* ends a ring of them */

static bool is_input_of(const struct netlist *netlist, size_t variable, size_t instance)
{
    return netlist->variables[variable].instance == instance &&
           netlist->variables[variable].direction == DIRECTION_INPUT;
}

size_t netlist_origin_within(const struct netlist *netlist, size_t variable, size_t instance)
{
    const struct flow_lists *writers = &netlist->writers;
    for (size_t step = 0; step < MOST_COPIES && !is_input_of(netlist, variable, instance) &&
                          writers->starts[variable] + 1 == writers->starts[variable + 1];
         step++) {
        const struct flow *flow = &netlist->flows[writers->flows[writers->starts[variable]]];
        if (flow->kind != FLOW_COPY || flow->is_clocked ||
            netlist_whole(netlist, flow->from.variable).width !=
                netlist_whole(netlist, variable).width)
            break;
        variable = flow->from.variable;
    }
    return variable;
}

/* The instance's input that clocks all the first registers behind a signal, or INDEX_NONE. */
static size_t clock_behind(const struct netlist *netlist, size_t instance, const char *signal)
{
    struct walk walk = {.netlist = netlist};
    struct bit_span start;
    size_t found = INDEX_NONE;
    bool is_mixed = false;
    if (signal && signal[0] && netlist_find_signal(netlist, instance, signal, &start))
        walk_add(&walk, start);
    for (struct step step; !is_mixed && walk_next(&walk, &step);) {
        if (!netlist_is_within(netlist, step.instance, instance))
            continue;
        if (!step.flow->is_clocked) {
            walk_add(&walk, step.far);
        } else if (step.flow->clock != INDEX_NONE) {
            size_t clock = netlist_origin_within(netlist, step.flow->clock, instance);
            is_mixed = found != INDEX_NONE && found != clock;
            found = clock;
        }
    }
    walk_free(&walk);
    return !is_mixed && found != INDEX_NONE && is_input_of(netlist, found, instance) &&
                   netlist_whole(netlist, found).width == 1
               ? found
               : INDEX_NONE;
}

/* The only input that is named like a reset, and is on that clock; or NULL. */
static const char *find_reset_on(const struct netlist *netlist, size_t instance, size_t clock)
{
    const struct netlist_instance *fifo = &netlist->instances[instance];
    const char *found = NULL;
    size_t count = 0;
    for (const struct netlist_port *port = fifo->ports; port < fifo->ports + fifo->port_count;
         port++) {
        if (port->direction == DIRECTION_INPUT &&
            pin_find_reset(&(struct strings){(char *[]){port->name}, 1}) &&
            clock_behind(netlist, instance, port->name) == clock) {
            found = port->name;
            count++;
        }
    }
    return count == 1 ? found : NULL;
}

void instance_find_sided_timing(const struct netlist *netlist, size_t instance,
                                const struct fifo_ports *given, struct fifo_ports *ports)
{
    size_t in = clock_behind(netlist, instance, ports->pins[PIN_IN_VALID]),
           out = clock_behind(netlist, instance, ports->pins[PIN_OUT_READY]);
    if (in == INDEX_NONE || out == INDEX_NONE || in == out)
        return;
    if (!given->pins[PIN_CLOCK])
        fifo_ports_set(ports, PIN_CLOCK, netlist->variables[in].name, false);
    if (!given->pins[PIN_OUT_CLOCK])
        fifo_ports_set(ports, PIN_OUT_CLOCK, netlist->variables[out].name, false);
    const char *in_reset = find_reset_on(netlist, instance, in),
               *out_reset = find_reset_on(netlist, instance, out);
    if (given->pins[PIN_RESET] || ports->has_sided_resets || !in_reset || !out_reset)
        return;
    fifo_ports_set(ports, PIN_RESET, in_reset, false);
    fifo_ports_set(ports, PIN_OUT_RESET, out_reset, false);
    ports->has_sided_resets = true;
}
