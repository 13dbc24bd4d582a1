#include "rtl/signals/counters.h"

#include "rtl/netlist/types.h"
#include "rtl/signals/walk.h"

#include <math.h>

/* For a count that is multiplied or shifted before it is compared. */
enum { UNKNOWN_SCALE = 64 };

/* Within one cycle, and through one of those operations. */
static bool feeds_itself(const struct netlist *netlist, struct bit_span bits, unsigned operations)
{
    struct walk copies = {.netlist = netlist}, results = {.netlist = netlist};
    struct walk *walks[] = {&copies, &results};
    bool does = false;
    walk_add(&copies, bits);
    for (size_t i = 0; i < COUNT_OF(walks); i++) {
        for (struct step step; !does && walk_next(walks[i], &step);) {
            if (step.flow->kind == FLOW_CONDITION ||
                (step.flow->test && !(operations & OPERATION_TEST)))
                continue;
            bool is_computed = walks[i] == &results || (step.flow->operations & operations);
            does = is_computed && spans_overlap(step.far, bits);
            if (!netlist->variables[step.far.variable].is_delayed)
                walk_add(is_computed ? &results : &copies, step.far);
        }
    }
    walk_free(&copies);
    walk_free(&results);
    return does;
}

bool span_is_counter(const struct netlist *netlist, struct bit_span bits)
{
    return netlist->variables[bits.variable].is_clocked &&
           feeds_itself(netlist, bits, OPERATION_COMPUTING);
}

bool counter_is_index(const struct netlist *netlist, struct bit_span bits)
{
    struct walk walk = {.netlist = netlist};
    bool is = false;
    walk_add(&walk, bits);
    for (struct step step; !is && walk_next(&walk, &step);) {
        is = step.flow->is_index;
        /* A RAM's address may wait in a register. */
        if (step.flow->kind != FLOW_CONDITION && !step.flow->test &&
            !(step.flow->is_clocked && flow_is_computed(step.flow)))
            walk_add(&walk, step.far);
    }
    walk_free(&walk);
    return is;
}

const struct flow *flow_find_counter_beside(const struct netlist *netlist, const struct flow *flow,
                                            struct bit_span to)
{
    const size_t *writers = &netlist->writers.starts[to.variable];
    const struct flow *found = NULL;
    for (size_t i = writers[0]; i < writers[1]; i++) {
        const struct flow *beside = &netlist->flows[netlist->writers.flows[i]];
        if ((!found || beside->formula == flow->formula) && flow_is_computed(beside) &&
            !beside->is_index && beside->test == flow->test && beside->process == flow->process &&
            spans_overlap(beside->to, to) && !spans_overlap(beside->from, flow->from) &&
            span_is_counter(netlist, beside->from))
            found = beside;
    }
    return found;
}

bool counter_has_partner(const struct netlist *netlist, struct bit_span bits)
{
    struct walk walk = {.netlist = netlist};
    bool has = false;
    walk_add(&walk, bits);
    for (struct step step; !has && walk_next(&walk, &step);) {
        const struct flow *beside = step.flow->operations & OPERATION_SUBTRACT
                                        ? flow_find_counter_beside(netlist, step.flow, step.far)
                                        : NULL;
        has = beside && beside->formula == step.flow->formula;
        if (step.flow->kind == FLOW_COPY && !step.flow->is_clocked)
            walk_add(&walk, step.far);
    }
    walk_free(&walk);
    return has;
}

bool counter_counts_words(const struct netlist *netlist, struct bit_span bits)
{
    return counter_is_index(netlist, bits) || (feeds_itself(netlist, bits, OPERATION_ADD) &&
                                               feeds_itself(netlist, bits, OPERATION_SUBTRACT));
}

struct bit_span counter_field(const struct netlist *netlist, struct bit_span bits)
{
    const size_t *start = &netlist->readers.starts[bits.variable];
    struct bit_span field = bits;
    for (size_t i = start[0]; i < start[1]; i++) {
        const struct flow *flow = &netlist->flows[netlist->readers.flows[i]];
        if (flow_is_computed(flow) && !flow->test && flow->from.low < field.low &&
            spans_overlap(flow->from, bits))
            field = flow->from;
    }
    return field;
}

/* The counts after which the lowest of those bits changes. */
static double weight_of(const struct netlist *netlist, struct bit_span bits)
{
    return ldexp(1, (int)MIN(bits.low - counter_field(netlist, bits).low, 64));
}

double counter_period(const struct netlist *netlist, struct bit_span bits)
{
    return ldexp(weight_of(netlist, bits),
                 (int)MIN(MIN(bits.width, netlist->variables[bits.variable].width), 64));
}

/* An integer with its highest bit set is negative, or a mask. */
static bool may_be_count(const struct netlist *netlist, const struct ast_node *constant)
{
    uint64_t value, bits = node_bits(netlist->tree, constant);
    return node_constant(constant, &value) && value &&
           (bits < 32 || !(value >> (MIN(bits, 64) - 1)));
}

static double scale_of(unsigned operations)
{
    return operations & (OPERATION_MULTIPLY | OPERATION_SHIFT) ? UNKNOWN_SCALE : 1;
}

double counter_compared_limit(const struct netlist *netlist, const struct flow *flow)
{
    const struct ast_node *constant = flow_comparand(flow);
    uint64_t value;
    return constant && may_be_count(netlist, constant) && node_constant(constant, &value)
               ? (double)value * weight_of(netlist, flow->from) * scale_of(flow->operations)
               : 0;
}

double counter_loaded_limit(const struct netlist *netlist, const struct constant_load *load)
{
    return may_be_count(netlist, load->constant)
               ? (double)load->value * scale_of(load->operations & OPERATION_MULTIPLY)
               : 0;
}
