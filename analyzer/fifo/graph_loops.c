#include "fifo/graph.h"

#include <stdlib.h>

/* Marks what `start` reaches, along the links or against them, among the units with no loop. */
static void mark_reachable(const struct graph *graph, size_t start, bool forward, bool *marks)
{
    size_t *pending = mem_alloc(graph->unit_count + 1, sizeof *pending), count = 0;
    pending[count++] = start;
    while (count > 0) {
        const struct unit *unit = &graph->units[pending[--count]];
        for (size_t i = 0; i < (forward ? unit->output_count : unit->input_count); i++) {
            size_t next =
                forward ? graph->links[unit->outputs[i]].to : graph->links[unit->inputs[i]].from;
            if (!marks[next] && !graph->units[next].loop) {
                marks[next] = true;
                pending[count++] = next;
            }
        }
    }
    free(pending);
}

static bool name_ring_through(struct graph *graph, size_t start, size_t number)
{
    bool *ahead = mem_alloc(graph->unit_count, sizeof *ahead),
         *behind = mem_alloc(graph->unit_count, sizeof *behind);
    mark_reachable(graph, start, true, ahead);
    bool is_ring = ahead[start];
    if (is_ring)
        mark_reachable(graph, start, false, behind);
    for (size_t i = 0; i < graph->unit_count; i++)
        if (ahead[i] && behind[i])
            graph->units[i].loop = mem_format("loop %zu", number);
    free(ahead);
    free(behind);
    return is_ring;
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
    /* A ring that anything enters has a unit with two inputs. */
    for (size_t i = 0, rings = 0; i < graph->unit_count; i++)
        if (!graph->units[i].loop && graph->units[i].input_count > 1)
            rings += name_ring_through(graph, i, rings + 1);
}
