#include "fifo/model/fifo.h"

#include <stdlib.h>

void fifo_clear_figures(struct fifo *fifo)
{
    free(fifo->figures.distribution);
    free(fifo->faults.summary_disagreement);
    course_free(&fifo->course);
    activity_free(&fifo->activity);
    fifo->faults = (struct log_faults){0};
    fifo->figures = (struct figures){
        .first_in = NO_CYCLE, .last_in = NO_CYCLE, .first_out = NO_CYCLE, .last_out = NO_CYCLE};
}

void fifo_free(struct fifo *fifo)
{
    fifo_clear_figures(fifo);
    free(fifo->name);
    free(fifo->scope);
    free(fifo->phase);
    free(fifo->path);
    free(fifo->key);
}
