/* The transfers of one design's FIFOs, by the links of its graph. */
#ifndef FIFO_LATENCY_TRAFFIC_H
#define FIFO_LATENCY_TRAFFIC_H

#include "fifo/model/activity_index.h"
#include "fifo/model/fifo_set.h"

struct traffic {
    const struct fifo_set *set;
    size_t design;
    const struct graph *graph;
    struct activity_index *indexes; /* for each link; opened when first used */
};

void traffic_open(struct traffic *traffic, const struct fifo_set *set, size_t design);
void traffic_close(struct traffic *traffic);

/* Its FIFO, if the cycle of each transfer was kept; otherwise NULL. */
const struct fifo *traffic_fifo(const struct traffic *traffic, size_t link);
/* Only of such a link. */
struct activity_index *traffic_index(struct traffic *traffic, size_t link) NEVER_NULL;

/* Whether its writer reads no FIFO, or its reader writes none. */
bool link_is_input(const struct graph *graph, const struct link *link);
bool link_is_output(const struct graph *graph, const struct link *link);

#endif
