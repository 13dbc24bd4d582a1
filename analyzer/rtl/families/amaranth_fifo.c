/* The FIFOs of Amaranth's library. A module is named after its instance, and a port after any of
 * the signals that it joins, so only the names inside tell. */
#include "rtl/families/family.h"

#include "rtl/signals/walk.h"

static const char *const HANDSHAKES[] = {"w_en", "w_rdy", "r_rdy", "r_en"}; /* as in enum pin */

static const char *walk_to_port(const struct netlist *netlist, size_t instance,
                                struct bit_span start, enum signal_direction direction)
{
    const struct netlist_variable *reached = &netlist->variables[start.variable];
    struct walk walk = {netlist, .is_backward = direction == DIRECTION_INPUT};
    walk_add(&walk, start);
    for (struct step step; reached->direction != direction && walk_next(&walk, &step);) {
        if (step.flow->kind != FLOW_COPY || step.flow->is_clocked || step.instance != instance ||
            netlist->variables[step.far.variable].instance != instance)
            continue;
        reached = &netlist->variables[step.far.variable];
        walk_add(&walk, step.far);
    }
    walk_free(&walk);
    return reached->direction == direction ? reached->name : NULL;
}

/* The port that a signal is another name of; or else the signal itself. */
static const char *port_of(const struct netlist *netlist, size_t instance, const char *signal,
                           enum signal_direction direction)
{
    struct bit_span span;
    if (!netlist_find_signal(netlist, instance, signal, &span))
        return signal;
    const char *port = walk_to_port(netlist, instance, span, direction);
    struct walk walk = {netlist, .is_backward = true};
    walk_add(&walk, span);
    /* An output's name may be a copy of the net that also drives the port. */
    for (struct step step; !port && direction == DIRECTION_OUTPUT && walk_next(&walk, &step);)
        if (step.flow->kind == FLOW_COPY && !step.flow->is_clocked)
            port = walk_to_port(netlist, instance, step.far, direction);
    walk_free(&walk);
    return port ? port : signal;
}

static bool is_one(const struct netlist *netlist, size_t instance)
{
    bool is =
        family_width(netlist, instance, "w_data") && family_width(netlist, instance, "r_data");
    for (size_t i = 0; is && i < COUNT_OF(HANDSHAKES); i++)
        is = family_width(netlist, instance, HANDSHAKES[i]) == 1;
    return is && family_width(netlist, instance, "storage") &&
           (family_width(netlist, instance, "produce") ||
            family_width(netlist, instance, "produce_w_bin"));
}

static void name_ports(const struct netlist *netlist, size_t instance, struct fifo_ports *ports)
{
    for (enum pin pin = PIN_IN_VALID; pin <= PIN_OUT_READY; pin++) {
        bool is_input = pin == PIN_IN_VALID || pin == PIN_OUT_READY;
        family_name_pin(ports, pin,
                        port_of(netlist, instance, HANDSHAKES[pin - PIN_IN_VALID],
                                is_input ? DIRECTION_INPUT : DIRECTION_OUTPUT),
                        false);
    }
    if (ports->data_is_given)
        return;
    strings_add(&ports->in_data, port_of(netlist, instance, "w_data", DIRECTION_INPUT));
    strings_add(&ports->out_data, port_of(netlist, instance, "r_data", DIRECTION_OUTPUT));
    ports->data_is_given = true;
}

const struct fifo_family AMARANTH_FAMILY = {.is_one = is_one, .name_ports = name_ports};
