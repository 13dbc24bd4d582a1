#include "rtl/signals/word_walk.h"

#include <string.h>

bool span_is_gauge_pin(const struct netlist *netlist, struct bit_span span, const char *name)
{
    const struct netlist_variable *variable = &netlist->variables[span.variable];
    return strcmp(variable->name, name) == 0 &&
           strcmp(netlist_module_name(netlist, variable->instance), "fifo_gauge") == 0;
}

/* A gauge passes each bit on as it is, though the call in it seems to mix them with its flags. */
void word_walk_start(struct walk *words, struct bit_span span)
{
    const struct netlist *netlist = words->netlist;
    struct bit_span out;
    if (span_is_gauge_pin(netlist, span, "idat") &&
        netlist_find_signal(netlist, netlist->variables[span.variable].instance, "odat", &out))
        span.variable = out.variable;
    walk_add(words, span);
}

static bool reads_entry(const struct flow *flow)
{
    return flow->entry_width && flow->from.width > flow->to.width;
}

/* Then its first entry may stand for all. */
static bool is_read_by_entries(const struct netlist *netlist, const struct flow *write)
{
    const size_t *readers = &netlist->readers.starts[write->to.variable];
    bool is = true;
    for (size_t i = readers[0]; is && i < readers[1]; i++) {
        const struct flow *read = &netlist->flows[netlist->readers.flows[i]];
        is = reads_entry(read) && read->entry_width == write->entry_width &&
             read->from.low == write->to.low;
    }
    return is;
}

void word_walk_add(struct walk *words, const struct step *step)
{
    enum { MOST_ENTRIES = 4096 };
    const struct flow *write = step->flow;
    uint64_t entries = !write->entry_width || reads_entry(write) ? 0
                       : is_read_by_entries(words->netlist, write)
                           ? 1
                           : write->to.width / write->entry_width;
    if (!entries || entries > MOST_ENTRIES) {
        word_walk_start(words, step->far);
        return;
    }
    uint64_t low = MAX(step->near.low, write->from.low),
             end = MIN(step->near.low + step->near.width, write->from.low + write->from.width),
             first = write->to.low + write->entry_low + (low - write->from.low);
    for (uint64_t i = 0; i < entries; i++)
        walk_add(words,
                 (struct bit_span){write->to.variable, first + i * write->entry_width, end - low});
}

/* False if the read takes none of the near bits. */
static bool narrow_read(struct step *step)
{
    const struct flow *read = step->flow;
    uint64_t start = (step->near.low - read->from.low) % read->entry_width;
    if (step->near.low < read->from.low || start + step->near.width > read->entry_width)
        return true;
    uint64_t low = MAX(start, read->entry_low),
             end = MIN(start + step->near.width, read->entry_low + read->to.width);
    step->far =
        (struct bit_span){read->to.variable, read->to.low + low - read->entry_low, end - low};
    return low < end;
}

bool word_walk_next(struct walk *words, struct step *step)
{
    while (walk_next(words, step))
        if (!reads_entry(step->flow) || narrow_read(step))
            return true;
    return false;
}
