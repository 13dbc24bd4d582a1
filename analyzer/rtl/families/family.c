#include "rtl/families/family.h"

#include "rtl/pin_names.h"
#include "rtl/signals/instance_ports.h"

#include <stdlib.h>
#include <strings.h>

static const struct fifo_family *const FAMILIES[] = {
    &VITIS_FAMILY, &FINN_FAMILY, &XPM_FAMILY, &INTEL_FAMILY, &BLUESPEC_FAMILY, &AMARANTH_FAMILY};

const struct fifo_family *family_of(const struct netlist *netlist, size_t instance)
{
    static const struct fifo_family none;
    for (size_t i = 0; i < COUNT_OF(FAMILIES); i++)
        if (FAMILIES[i]->modules
                ? pin_name_matches(FAMILIES[i]->modules, netlist_module_name(netlist, instance))
                : FAMILIES[i]->is_one && FAMILIES[i]->is_one(netlist, instance))
            return FAMILIES[i];
    return &none;
}

void family_find_ports(const struct netlist *netlist, size_t instance,
                       const struct fifo_ports *given, struct fifo_ports *ports)
{
    const struct fifo_family *family = family_of(netlist, instance);
    struct fifo_ports known;
    fifo_ports_copy(&known, given);
    if (family->name_ports)
        family->name_ports(netlist, instance, &known);
    instance_find_fifo_ports(netlist, instance, &known, ports);
    fifo_ports_free(&known);
}

bool generated_fifo_find(const struct netlist *netlist, size_t instance,
                         struct generated_fifo *fifo)
{
    for (size_t i = 0; i < COUNT_OF(FAMILIES); i++)
        if (FAMILIES[i]->find_generated && FAMILIES[i]->find_generated(netlist, instance, fifo))
            return true;
    return false;
}

const char *family_count_read(const struct netlist *netlist, size_t instance)
{
    const char *counts = family_of(netlist, instance)->counts;
    const struct netlist_instance *own = &netlist->instances[instance];
    for (size_t i = 0; counts && i < own->port_count; i++)
        if (pin_name_matches(counts, own->ports[i].name) &&
            netlist_is_read(netlist, instance, own->ports[i].name))
            return own->ports[i].name;
    return NULL;
}

uint64_t family_parameter(const struct netlist *netlist, size_t instance, const char *name)
{
    const struct netlist_variable *found = netlist_find_parameter(netlist, instance, name);
    return found && found->has_value && found->value > 0 ? (uint64_t)found->value : 0;
}

uint64_t family_width(const struct netlist *netlist, size_t instance, const char *signal)
{
    struct bit_span span;
    return netlist_find_signal(netlist, instance, signal, &span) ? span.width : 0;
}

void family_name_pin(struct fifo_ports *ports, enum pin pin, const char *signal, bool opposite)
{
    if (!ports->pins[pin])
        fifo_ports_set(ports, pin, signal, opposite);
}

bool family_parameter_is(const struct netlist *netlist, size_t instance, const char *name,
                         const char *text)
{
    char *value = netlist_parameter_text(netlist, instance, name);
    bool is = value && strcasecmp(value, text) == 0;
    free(value);
    return is;
}

bool family_is_driven(const struct netlist *netlist, size_t instance, const char *input)
{
    struct bit_span span;
    return netlist_find_signal(netlist, instance, input, &span) &&
           netlist_is_written(netlist, span.variable);
}
