#include "rtl/signals/walk.h"

#include <string.h>

bool spans_overlap(struct bit_span a, struct bit_span b)
{
    return a.variable == b.variable && a.low < b.low + b.width && b.low < a.low + a.width;
}

void walk_add(struct walk *walk, struct bit_span span)
{
    /* A wide shift register would be visited at each of its offsets. */
    enum { MOST_EXACT_SPANS = 1000000 };
    if (walk->seen.count > MOST_EXACT_SPANS)
        span = netlist_whole(walk->netlist, span.variable);
    index_add_bytes(&walk->seen, &span, sizeof span);
}

static struct bit_span across(const struct flow *flow, struct bit_span own, struct bit_span other,
                              struct bit_span bits)
{
    if (flow->kind >= FLOW_MIXED)
        return other;
    uint64_t low = MAX(own.low, bits.low), end = MIN(own.low + own.width, bits.low + bits.width);
    return (struct bit_span){other.variable, other.low + (low - own.low), end - low};
}

bool walk_next(struct walk *walk, struct step *step)
{
    const struct netlist *netlist = walk->netlist;
    const struct flow_lists *lists = walk->is_backward ? &netlist->writers : &netlist->readers;
    for (; walk->current < walk->seen.count; walk->current++, walk->next_flow = 0) {
        struct bit_span bits;
        memcpy(&bits, walk->seen.keys[walk->current].bytes, sizeof bits);
        size_t first = lists->starts[bits.variable], end = lists->starts[bits.variable + 1];
        while (first + walk->next_flow < end) {
            const struct flow *flow = &netlist->flows[lists->flows[first + walk->next_flow++]];
            struct bit_span own = walk->is_backward ? flow->to : flow->from,
                            other = walk->is_backward ? flow->from : flow->to;
            if (spans_overlap(own, bits)) {
                *step = (struct step){flow, bits, across(flow, own, other, bits),
                                      netlist->scopes[flow->scope].instance};
                return true;
            }
        }
    }
    return false;
}

void walk_free(struct walk *walk)
{
    index_free(&walk->seen);
}

static bool is_top_output(const struct netlist *netlist, size_t variable)
{
    return netlist->variables[variable].instance == 0 &&
           netlist->variables[variable].direction >= DIRECTION_OUTPUT;
}

bool netlist_is_read(const struct netlist *netlist, size_t instance, const char *output)
{
    struct walk walk = {.netlist = netlist};
    struct bit_span start;
    if (!netlist_find_signal(netlist, instance, output, &start))
        return true;
    bool is_read = is_top_output(netlist, start.variable);
    walk_add(&walk, start);
    for (struct step step; !is_read && walk_next(&walk, &step);) {
        bool is_inside = netlist_is_within(netlist, step.instance, instance);
        if ((is_inside && step.near.variable == start.variable) ||
            strcmp(netlist_module_name(netlist, step.instance), "fifo_probe") == 0)
            continue;
        is_read = is_inside || step.flow->is_clocked || is_top_output(netlist, step.far.variable);
        walk_add(&walk, step.far);
    }
    walk_free(&walk);
    return is_read;
}
