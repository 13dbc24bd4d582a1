#include "fifo/latency/traffic.h"

#include <stdlib.h>

void traffic_open(struct traffic *traffic, const struct fifo_set *set, size_t design)
{
    const struct graph *graph = &set->designs[design].graph;
    *traffic = (struct traffic){set, design, graph,
                                mem_alloc(graph->link_count, sizeof *traffic->indexes)};
}

void traffic_close(struct traffic *traffic)
{
    for (size_t i = 0; i < traffic->graph->link_count; i++)
        activity_index_close(&traffic->indexes[i]);
    free(traffic->indexes);
}

const struct fifo *traffic_fifo(const struct traffic *traffic, size_t link)
{
    const struct fifo *fifo = fifo_set_fifo_of(traffic->set, &traffic->graph->links[link]);
    return fifo && fifo->stats.knowledge == KNOWS_EVENTS && fifo->activity.spool &&
                   fifo->seen.kind != OBSERVED_LEVEL
               ? fifo
               : NULL;
}

struct activity_index *traffic_index(struct traffic *traffic, size_t link)
{
    struct activity_index *index = &traffic->indexes[link];
    if (!index->activity)
        activity_index_open(index, &traffic->set->fifos[traffic->graph->links[link].fifo]);
    return index;
}

bool link_is_input(const struct graph *graph, const struct link *link)
{
    const struct unit *writer = &graph->units[link->from];
    return !writer->input_count && writer->role != ROLE_UNKNOWN;
}

bool link_is_output(const struct graph *graph, const struct link *link)
{
    const struct unit *reader = &graph->units[link->to];
    return !reader->output_count && reader->role != ROLE_UNKNOWN;
}
