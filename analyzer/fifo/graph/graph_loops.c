#include "fifo/graph/graph.h"

#include "rtl/finn.h"

#include <stdlib.h>

/* Kosaraju's method, among the units with no loop. It does not recurse: a file decides the depth.
 */
struct walk {
    const struct graph *graph;
    bool forward;
    size_t *links_taken, *pending;
    size_t *start_of; /* for each unit, the one from which it was reached, plus 1 */
    size_t *finished, finished_count;
};

static struct walk walk_new(const struct graph *graph, bool forward)
{
    size_t count = graph->unit_count, *block = mem_alloc(4 * count, sizeof *block);
    return (struct walk){graph, forward, block, block + count, block + 2 * count, block + 3 * count,
                         0};
}

static void walk_from(struct walk *walk, size_t start)
{
    const struct graph *graph = walk->graph;
    size_t count = 0;
    for (size_t next = start;;) {
        if (!walk->start_of[next] && !graph->units[next].loop) {
            walk->start_of[next] = start + 1;
            walk->pending[count++] = next;
        }
        if (!count)
            return;
        size_t at = walk->pending[count - 1], link = walk->links_taken[at]++;
        const struct unit *unit = &graph->units[at];
        if (link == (walk->forward ? unit->output_count : unit->input_count))
            walk->finished[walk->finished_count++] = walk->pending[--count];
        else
            next = walk->forward ? graph->links[unit->outputs[link]].to
                                 : graph->links[unit->inputs[link]].from;
    }
}

/* A loop that anything enters has a unit with two inputs, one of them from the loop. */
static bool enters_loop(const struct graph *graph, const size_t *groups, size_t number)
{
    const struct unit *unit = &graph->units[number];
    for (size_t i = 0; groups[number] && unit->input_count > 1 && i < unit->input_count; i++)
        if (groups[graph->links[unit->inputs[i]].from] == groups[number])
            return true;
    return false;
}

static void name_loops(struct graph *graph)
{
    struct walk ahead = walk_new(graph, true), behind = walk_new(graph, false);
    for (size_t i = 0; i < graph->unit_count; i++)
        walk_from(&ahead, i);
    for (size_t i = ahead.finished_count; i-- > 0;)
        walk_from(&behind, ahead.finished[i]);
    const size_t *groups = behind.start_of;
    size_t *loop_of_group = mem_alloc(graph->unit_count + 1, sizeof *loop_of_group), loops = 0;
    for (size_t i = 0; i < graph->unit_count; i++)
        if (!loop_of_group[groups[i]] && enters_loop(graph, groups, i))
            loop_of_group[groups[i]] = ++loops;
    for (size_t i = 0; i < graph->unit_count; i++)
        if (loop_of_group[groups[i]])
            graph->units[i].loop = mem_format("loop %zu", loop_of_group[groups[i]]);
    free(loop_of_group);
    free(ahead.links_taken);
    free(behind.links_taken);
}

void graph_find_loops(struct graph *graph)
{
    for (size_t i = 0; i < graph->link_count; i++) {
        const struct link *link = &graph->links[i];
        size_t length = link->name ? finn_loop_length(link->name) : 0;
        struct unit *ends[] = {&graph->units[link->from], &graph->units[link->to]};
        for (size_t end = 0; length && end < COUNT_OF(ends); end++)
            if (!ends[end]->loop)
                ends[end]->loop = mem_strndup(link->name, length);
    }
    name_loops(graph);
}
