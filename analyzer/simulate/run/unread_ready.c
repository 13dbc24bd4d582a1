#include "simulate/run/unread_ready.h"

#include "base/number.h"
#include "rtl/signals/walk.h"

#include <stdlib.h>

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

/* Whether words of one FIFO can get to the other. */
static bool leads_to(const struct graph *graph, size_t from, size_t to)
{
    bool *is_seen = mem_alloc(graph->link_count, sizeof *is_seen);
    size_t *queue = mem_alloc(graph->link_count, sizeof *queue), count = 1;
    queue[0] = from;
    is_seen[from] = true;
    for (size_t next = 0; next < count && !is_seen[to]; next++) {
        const struct unit *reader = &graph->units[graph->links[queue[next]].to];
        for (size_t i = 0; i < reader->output_count; i++) {
            if (!is_seen[reader->outputs[i]])
                queue[count++] = reader->outputs[i];
            is_seen[reader->outputs[i]] = true;
        }
    }
    bool does = is_seen[to];
    free(is_seen);
    free(queue);
    return does;
}

static bool is_data_read(const struct netlist *netlist, const struct bench_gauge *gauge)
{
    bool is_read = !gauge->ports && netlist_is_read(netlist, gauge->instance, "odat");
    for (size_t i = 0; gauge->ports && i < gauge->ports->out_data.count; i++)
        is_read |= netlist_is_read(netlist, gauge->instance, gauge->ports->out_data.items[i]);
    return is_read;
}

/* Whether the data of `other` can reach that gauge with no FIFO between, as through a crossbar. */
static bool takes_words_of(const struct testbench *bench, const size_t *gauge_of, size_t gauge,
                           size_t other)
{
    const struct bench_gauge *fifo = &bench->gauges[gauge];
    struct walk walk = {.netlist = &bench->netlist, .is_backward = true};
    struct bit_span data;
    bool takes = false;
    for (size_t i = 0; i < (fifo->ports ? fifo->ports->in_data.count : 1); i++)
        if (netlist_find_signal(&bench->netlist, fifo->instance,
                                fifo->ports ? fifo->ports->in_data.items[i] : "idat", &data))
            walk_add(&walk, data);
    for (struct step step; !takes && walk_next(&walk, &step);) {
        takes = gauge_of[step.instance] == other;
        if (gauge_of[step.instance] == INDEX_NONE && step.flow->kind != FLOW_CONDITION &&
            step.far.width > 1)
            walk_add(&walk, step.far);
    }
    walk_free(&walk);
    return takes;
}

/* The nearest FIFO, from that one on, of which more than its ready has a say in that one's valid,
 * with no FIFO between but one that returns credits; or INDEX_NONE. A unit's own input only gives
 * it words. */
static size_t find_awaited(struct testbench *bench, const size_t *gauge_of, size_t gauge)
{
    const struct graph *graph = &bench->graph;
    struct walk walk = {.netlist = &bench->netlist, .is_backward = true};
    struct index asked = {0};
    struct bit_span valid, ready;
    size_t awaited = INDEX_NONE;
    if (testbench_find_pin(bench, &bench->netlist, gauge, PIN_IN_VALID, &valid))
        walk_add(&walk, valid);
    for (struct step step; awaited == INDEX_NONE && walk_next(&walk, &step);) {
        size_t other = gauge_of[step.instance], known = asked.count;
        if (other == INDEX_NONE) {
            walk_add(&walk, step.far);
            continue;
        }
        bool is_ready = testbench_find_pin(bench, &bench->netlist, other, PIN_IN_READY, &ready) &&
                        spans_overlap(ready, step.near);
        if (is_ready || graph->links[other].to == graph->links[gauge].from ||
            index_add_bytes(&asked, &other, sizeof other) != known)
            continue;
        if (other != gauge && !graph->units[graph->links[other].to].output_count &&
            !is_data_read(&bench->netlist, &bench->gauges[other]) &&
            testbench_find_pin(bench, &bench->netlist, other, PIN_IN_VALID, &valid)) {
            bench->gauges[other].only_returns_credits = true;
            walk_add(&walk, valid);
        } else if (leads_to(graph, gauge, other) &&
                   !takes_words_of(bench, gauge_of, gauge, other)) {
            awaited = other;
        }
    }
    index_free(&asked);
    walk_free(&walk);
    return awaited;
}

/* Where credits are held further upstream, the writer of their FIFO only passes words on. */
static void mark_credit_holders(struct testbench *bench)
{
    size_t *gauge_of = testbench_gauges_by_instance(bench);
    bool *holds = mem_alloc(bench->gauge_count, sizeof *holds);
    for (size_t i = 0; i < bench->gauge_count; i++) {
        size_t awaited = find_awaited(bench, gauge_of, i);
        holds[i] = awaited != INDEX_NONE;
        bench->gauges[i].awaited = holds[i] ? awaited : i;
        if (holds[i])
            bench->gauges[awaited].may_wait_for_room = false;
    }
    for (size_t i = 0; i < bench->gauge_count; i++)
        bench->gauges[i].may_wait_for_room |= holds[i] || bench->gauges[i].only_returns_credits;
    free(holds);
    free(gauge_of);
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
    if (bench->graph.link_count == bench->gauge_count)
        mark_credit_holders(bench);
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
