#include "rtl/signals/instance_ports.h"

#include "rtl/netlist/types.h"
#include "rtl/pin_names.h"
#include "rtl/signals/clock_domains.h"
#include "rtl/signals/held_levels.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NESTING = 3 };

static void list_members(const struct tree *tree, const char *name, const struct ast_node *type,
                         size_t nesting, struct strings *names)
{
    strings_add(names, name);
    if (!type_is_record(type) || nesting == MOST_NESTING)
        return;
    FOR_CHILDREN (member, type) {
        char *inner = mem_format("%s.%s", name, member->name);
        list_members(tree, inner, type_of(tree, member), nesting + 1, names);
        free(inner);
    }
}

void instance_list_ports(const struct netlist *netlist, size_t instance, struct strings *names)
{
    const struct netlist_instance *owner = &netlist->instances[instance];
    for (size_t i = 0; i < owner->port_count; i++)
        list_members(netlist->tree, owner->ports[i].name,
                     netlist->variables[owner->ports[i].variable].type, 0, names);
}

void instance_list_parameters(const struct netlist *netlist, size_t instance, struct strings *names)
{
    const struct netlist_instance *owner = &netlist->instances[instance];
    for (size_t i = 0; i < owner->variable_count; i++) {
        const struct netlist_variable *variable = &netlist->variables[owner->first_variable + i];
        if (variable->is_parameter && variable->scope == owner->scope)
            strings_add(names, variable->name);
    }
}

enum signal_direction instance_direction(const struct netlist *netlist, size_t instance,
                                         const char *name)
{
    const struct netlist_instance *owner = &netlist->instances[instance];
    struct bit_span span;
    if (!name || !netlist_find_signal(netlist, instance, name, &span))
        return DIRECTION_NONE;
    for (size_t i = 0; i < owner->port_count; i++)
        if (owner->ports[i].variable == span.variable &&
            string_starts_with(name, owner->ports[i].name))
            return owner->ports[i].direction;
    return DIRECTION_NONE;
}

uint64_t instance_bits(const struct netlist *netlist, size_t instance, const struct strings *names)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < names->count; i++) {
        struct bit_span span;
        if (!netlist_find_signal(netlist, instance, names->items[i], &span))
            return 0;
        bits += span.width;
    }
    return bits;
}

/* By the names alone, DEPTH counts bytes where there is a KEEP_WIDTH. The storage may say
 * otherwise. */
static bool depth_counts_words(const struct netlist *netlist, const char *module)
{
    for (size_t i = 0; i < netlist->instance_count; i++) {
        if (strcmp(netlist_module_name(netlist, i), module) != 0)
            continue;
        const struct netlist_variable *depth = netlist_find_parameter(netlist, i, "DEPTH");
        if (!depth || netlist_storage_of(netlist, i).entries != (uint64_t)depth->value)
            return false;
    }
    return true;
}

/* By its use; or else by the name of the net that it is wired to, if that says low. */
static void find_reset_level(const struct netlist *netlist, size_t instance, enum pin pin,
                             struct fifo_ports *ports)
{
    struct bit_span span;
    if (instance_direction(netlist, instance, ports->pins[pin]) != DIRECTION_INPUT ||
        !netlist_find_signal(netlist, instance, ports->pins[pin], &span) ||
        netlist_whole(netlist, span.variable).width != 1 ||
        reset_level_by_use(netlist, span.variable, &ports->inverted[pin]))
        return;
    ports->inverted[pin] |=
        pin_is_low_reset(netlist->variables[netlist_origin_within(netlist, span.variable, 0)].name);
}

/* Where ready_in could be either side's, its direction tells. */
void instance_find_fifo_ports(const struct netlist *netlist, size_t instance,
                              const struct fifo_ports *given, struct fifo_ports *ports)
{
    struct strings names = {0};
    instance_list_ports(netlist, instance, &names);
    instance_list_parameters(netlist, instance, &names);
    fifo_ports_copy(ports, given);
    fifo_ports_complete(ports, &names, false);
    if (ports->is_ambiguous &&
        instance_direction(netlist, instance, ports->pins[PIN_IN_READY]) == DIRECTION_INPUT) {
        fifo_ports_free(ports);
        fifo_ports_copy(ports, given);
        fifo_ports_complete(ports, &names, true);
    }
    if (!fifo_ports_missing(ports))
        instance_find_sided_timing(netlist, instance, given, ports);
    if (!fifo_ports_missing(ports) && !given->reset_level_is_given) {
        find_reset_level(netlist, instance, PIN_RESET, ports);
        find_reset_level(netlist, instance, PIN_OUT_RESET, ports);
    }
    if (!given->pins[PIN_DEPTH] && ports->pins[PIN_DEPTH] &&
        strstr(ports->pins[PIN_DEPTH], "KEEP_WIDTH") &&
        depth_counts_words(netlist, netlist_module_name(netlist, instance)))
        fifo_ports_set(ports, PIN_DEPTH, "DEPTH", false);
    strings_free(&names);
}
