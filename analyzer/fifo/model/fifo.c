#include "fifo/model/fifo.h"

#include <stdlib.h>

void fifo_clear_stats(struct fifo *fifo)
{
    free(fifo->stats.distribution);
    free(fifo->faults.summary_disagreement);
    occupancy_series_free(&fifo->occupancy);
    activity_free(&fifo->activity);
    fifo->faults = (struct log_faults){0};
    fifo->stats = (struct fifo_stats){
        .first_in = NO_CYCLE, .last_in = NO_CYCLE, .first_out = NO_CYCLE, .last_out = NO_CYCLE};
}

void fifo_free(struct fifo *fifo)
{
    fifo_clear_stats(fifo);
    free(fifo->name);
    free(fifo->scope);
    free(fifo->phase);
    free(fifo->path);
    free(fifo->key);
}
