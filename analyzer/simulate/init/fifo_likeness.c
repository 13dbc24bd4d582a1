#include "simulate/init/fifo_likeness.h"

#include "fifo/graph/sides.h"
#include "rtl/families/family.h"
#include "rtl/pin_names.h"
#include "rtl/signals/walk.h"

static const char FIFO_NAME[] = "fifo|queue|(^|_)q(_|$)";
enum { LEAST_NOTABLE_ENTRIES = 4 };

static bool reaches(const struct netlist *netlist, size_t instance, const struct fifo_ports *ports,
                    const struct strings *outputs, bool by_computing)
{
    struct walk plain = {.netlist = netlist}, computed = {.netlist = netlist};
    struct bit_span span;
    bool found = false;
    for (size_t i = 0; i < ports->in_data.count; i++)
        if (netlist_find_signal(netlist, instance, ports->in_data.items[i], &span))
            walk_add(&plain, span);
    for (struct walk *walk = &plain; walk;
         walk = walk == &plain && by_computing ? &computed : NULL) {
        for (struct step step; !found && walk_next(walk, &step);) {
            if (step.flow->kind == FLOW_CONDITION ||
                !netlist_is_within(netlist, step.instance, instance))
                continue;
            bool is_computed = walk == &computed || flow_is_computed(step.flow);
            walk_add(is_computed ? &computed : &plain, step.far);
            for (size_t i = 0; is_computed == by_computing && i < outputs->count; i++)
                found |= netlist_find_signal(netlist, instance, outputs->items[i], &span) &&
                         spans_overlap(span, step.far);
        }
    }
    walk_free(&plain);
    walk_free(&computed);
    return found;
}

static const char *why_not_by_words(const struct netlist *netlist, size_t instance,
                                    const struct fifo_ports *ports, bool is_named)
{
    struct strings outputs = {0};
    for (size_t i = 0; i < ports->out_data.count; i++)
        strings_add(&outputs, ports->out_data.items[i]);
    if (!outputs.count && ports->pins[PIN_READ_DATA])
        strings_add(&outputs, ports->pins[PIN_READ_DATA]);
    uint64_t in = instance_bits(netlist, instance, &ports->in_data),
             out = instance_bits(netlist, instance, &outputs);
    const char *why_not = NULL;
    if (in && out && in != out)
        why_not =
            is_named && widths_have_whole_factor(in, out) ? NULL : "its two sides differ in width";
    else if (in && out && reaches(netlist, instance, ports, &outputs, true) &&
             (!is_named || !reaches(netlist, instance, ports, &outputs, false)))
        why_not = "it changes the words that pass";
    strings_free(&outputs);
    return why_not;
}

static const char *why_not_by_ports(const struct netlist *netlist, size_t instance,
                                    const struct fifo_ports *ports, bool is_named)
{
    struct strings names = {0};
    instance_list_ports(netlist, instance, &names);
    bool has_flags = pin_find_port(&names, "full") && pin_find_port(&names, "empty");
    const char *why_not = is_named || has_flags ? fifo_ports_why_not(&names) : NULL;
    strings_free(&names);
    if (why_not || !is_named)
        return why_not;
    return fifo_ports_missing(ports) || ports->is_guess
               ? "its ports' names do not show its handshakes; if it is a FIFO, name in_valid, "
                 "in_ready, out_valid and out_ready"
               : "its ports' names do not show its clock; if it is a FIFO, name that";
}

/* As the pointers of a memory that is elsewhere. One of tokens has no pointers to give. */
static bool holds_no_data(const struct netlist *netlist, size_t instance,
                          const struct fifo_ports *ports)
{
    const struct netlist_instance *own = &netlist->instances[instance];
    bool gives_pointer = false;
    for (size_t i = 0; i < own->port_count; i++)
        gives_pointer |= own->ports[i].direction == DIRECTION_OUTPUT &&
                         pin_name_matches("ptr|pointer|addr", own->ports[i].name);
    return gives_pointer && !ports->in_data.count && !netlist_storage_of(netlist, instance).entries;
}

struct likeness fifo_likeness_of(const struct netlist *netlist, size_t instance)
{
    struct fifo_ports ports;
    family_find_ports(netlist, instance, &(struct fifo_ports){0}, &ports);
    struct likeness likeness = {
        .is_named = pin_name_matches(FIFO_NAME, netlist_module_name(netlist, instance)),
        .has_depth = ports.pins[PIN_DEPTH],
        .has_reset = ports.pins[PIN_RESET]};
    if (fifo_ports_missing(&ports) || ports.is_guess || !ports.pins[PIN_CLOCK]) {
        likeness.why_not = why_not_by_ports(netlist, instance, &ports, likeness.is_named);
    } else if (family_of(netlist, instance)->name_ports) {
        likeness.is_fifo = likeness.is_known = true;
    } else if (likeness.is_named && holds_no_data(netlist, instance, &ports)) {
        likeness.why_not = "it only counts, and holds no data";
    } else if (likeness.is_named) {
        likeness.why_not = why_not_by_words(netlist, instance, &ports, true);
        likeness.is_fifo = !likeness.why_not;
    } else if (!why_not_by_words(netlist, instance, &ports, false)) {
        uint64_t entries = netlist_storage_of(netlist, instance).entries;
        likeness.is_fifo = entries && (likeness.has_depth || (ports.has_write && ports.has_read));
        if (!likeness.is_fifo && entries >= LEAST_NOTABLE_ENTRIES)
            likeness.why_not =
                "it stores words, but neither its name nor a DEPTH says that it is a FIFO";
    }
    fifo_ports_free(&ports);
    return likeness;
}
