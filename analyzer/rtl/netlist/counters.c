#include "rtl/netlist/counters.h"

#include "rtl/netlist/walk.h"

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
            if (!step.flow->is_clocked)
                walk_add(is_computed ? &results : &copies, step.far);
        }
    }
    walk_free(&copies);
    walk_free(&results);
    return does;
}

bool span_is_counter(const struct netlist *netlist, struct bit_span bits)
{
    return feeds_itself(netlist, bits, OPERATION_COMPUTING);
}

static bool is_index(const struct netlist *netlist, struct bit_span bits)
{
    struct walk walk = {.netlist = netlist};
    bool is = false;
    walk_add(&walk, bits);
    for (struct step step; !is && walk_next(&walk, &step);) {
        is = step.flow->is_index;
        if (!step.flow->is_clocked && step.flow->kind != FLOW_CONDITION && !step.flow->test)
            walk_add(&walk, step.far);
    }
    walk_free(&walk);
    return is;
}

bool counter_counts_words(const struct netlist *netlist, struct bit_span bits)
{
    return is_index(netlist, bits) || (feeds_itself(netlist, bits, OPERATION_ADD) &&
                                       feeds_itself(netlist, bits, OPERATION_SUBTRACT));
}
