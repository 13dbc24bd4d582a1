#include "simulate/run/unread_ready.h"

#include "base/number.h"
#include "rtl/netlist/walk.h"

/* Then the writer is our own source, which knows of no credits. */
static bool is_wired_to_top(const struct netlist *netlist, size_t instance, const char *input)
{
    struct walk walk = {.netlist = netlist, .is_backward = true};
    struct bit_span start;
    bool reaches_top = false;
    if (!netlist_find_signal(netlist, instance, input, &start))
        return false;
    walk_add(&walk, start);
    for (struct step step; walk_next(&walk, &step);) {
        const struct netlist_variable *driver = &netlist->variables[step.far.variable];
        if (step.flow->kind != FLOW_COPY || step.flow->is_clocked)
            continue;
        reaches_top |= driver->instance == 0 && driver->direction == DIRECTION_INPUT;
        walk_add(&walk, step.far);
    }
    walk_free(&walk);
    return reaches_top;
}

/* Whether anything that it puts out, such as a level or the valid that returns a credit, has a say
 * in that input. */
static bool feeds_back(const struct netlist *netlist, size_t instance, const char *input)
{
    struct walk walk = {.netlist = netlist, .is_backward = true};
    struct bit_span start;
    bool has_left = false, does = !netlist_find_signal(netlist, instance, input, &start);
    if (!does)
        walk_add(&walk, start);
    for (struct step step; !does && walk_next(&walk, &step);) {
        bool is_inside =
            netlist_is_within(netlist, netlist->variables[step.far.variable].instance, instance);
        does = has_left && is_inside;
        has_left |= !is_inside;
        walk_add(&walk, step.far);
    }
    walk_free(&walk);
    return does;
}

void unread_ready_mark(struct testbench *bench)
{
    for (struct bench_gauge *gauge = bench->gauges; gauge < bench->gauges + bench->gauge_count;
         gauge++) {
        if (gauge->instance == INDEX_NONE || (gauge->mode == FIFO_WATCHED && !gauge->ports))
            continue;
        const char *ready = gauge->ports ? gauge->ports->pins[PIN_IN_READY] : "irdy",
                   *valid = gauge->ports ? gauge->ports->pins[PIN_IN_VALID] : "ivld";
        gauge->is_ready_unread =
            !ready[0] || !netlist_is_read(&bench->netlist, gauge->instance, ready);
        gauge->is_empty_read =
            gauge->ports && gauge->ports->has_read &&
            netlist_is_read(&bench->netlist, gauge->instance, gauge->ports->pins[PIN_OUT_VALID]);
        gauge->may_follow_depth =
            gauge->is_ready_unread && !is_wired_to_top(&bench->netlist, gauge->instance, valid);
        gauge->may_wait_for_room =
            gauge->may_follow_depth && feeds_back(&bench->netlist, gauge->instance, valid);
    }
}

void unread_ready_doubt(const struct testbench *bench, const uint64_t *depths,
                        struct verdict *verdict)
{
    for (size_t i = 0; i < bench->gauge_count; i++) {
        const struct bench_gauge *gauge = &bench->gauges[i];
        if (!gauge->may_follow_depth || gauge->mode != FIFO_SIZED ||
            (gauge->built_capacity && depths[i] >= gauge->built_capacity))
            continue;
        verdict_doubt(
            verdict, gauge->name,
            "Its writer never looks at ready, and may use credits or a fill level that depend on "
            "the depth. The run at a depth of %s did not change those, so it proves nothing. "
            "'flowgauge minimize' rebuilds a stream_fifo, or a FIFO of your own, with its DEPTH "
            "changed. If nothing depends on the depth, set it with 'depth' in [gauge].",
            number_grouped(depths[i]).text);
    }
}
