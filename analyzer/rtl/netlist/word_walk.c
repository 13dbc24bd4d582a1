#include "rtl/netlist/word_walk.h"

#include <string.h>

bool span_is_gauge_pin(const struct netlist *netlist, struct bit_span span, const char *name)
{
    const struct netlist_variable *variable = &netlist->variables[span.variable];
    return strcmp(variable->name, name) == 0 &&
           strcmp(netlist_module_name(netlist, variable->instance), "fifo_gauge") == 0;
}

/* A gauge passes each bit on as it is, though the call in it seems to mix them with its flags. */
void word_walk_start(struct word_walk *words, struct bit_span span)
{
    const struct netlist *netlist = words->walk.netlist;
    struct bit_span out;
    if (span_is_gauge_pin(netlist, span, "idat") &&
        netlist_find_signal(netlist, netlist->variables[span.variable].instance, "odat", &out))
        span.variable = out.variable;
    walk_add(&words->walk, span);
}

void word_walk_add(struct word_walk *words, const struct step *step)
{
    const size_t *readers = &words->walk.netlist->readers.starts[step->far.variable];
    if (words->is_of_reader || !step->flow->is_entry ||
        step->flow->to.width <= step->flow->from.width) {
        word_walk_start(words, step->far);
        return;
    }
    words->write = *step;
    words->reader = readers[0];
    words->readers_end = readers[1];
}

bool word_walk_next(struct word_walk *words, struct step *step)
{
    const struct netlist *netlist = words->walk.netlist;
    const struct step *write = &words->write;
    while ((words->is_of_reader = words->reader < words->readers_end)) {
        const struct flow *read = &netlist->flows[netlist->readers.flows[words->reader++]];
        *step = (struct step){read, write->far, read->to, netlist->scopes[read->scope].instance};
        if (!read->is_entry || read->from.width <= read->to.width)
            return true;
        struct bit_span stored = write->flow->from;
        uint64_t offset = write->flow->entry_low - stored.low,
                 low = MAX(MAX(write->near.low, stored.low) + offset, read->entry_low),
                 end = MIN(MIN(write->near.low + write->near.width, stored.low + stored.width) +
                               offset,
                           read->entry_low + read->to.width);
        step->far =
            (struct bit_span){read->to.variable, read->to.low + low - read->entry_low, end - low};
        if (low < end)
            return true;
    }
    return walk_next(&words->walk, step);
}
