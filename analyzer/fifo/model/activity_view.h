/* A FIFO as one of its sides sees it, in that side's words and in any clock. */
#ifndef FIFO_MODEL_ACTIVITY_VIEW_H
#define FIFO_MODEL_ACTIVITY_VIEW_H

#include "fifo/model/fifo.h"

/* Adds cycles to an activity one by one. Set the first two members, and zero the rest. */
struct activity_writer {
    struct activity *activity;
    enum side side; /* whose bits it sets */
    struct block open;
    uint64_t next;
};

/* A cycle takes one word, so a further one goes to the next that is free. That changes nothing for
 * a side that moves a word per cycle at most. */
void activity_writer_add(struct activity_writer *writer, uint64_t cycle);
void activity_writer_finish(struct activity_writer *writer);

/* The FIFO's own activity if that will do. Otherwise it fills `view`, which starts zeroed and which
 * the caller frees. `clock` must be no slower than the side's. */
const struct activity *activity_view(struct activity *view, const struct fifo *fifo, enum side side,
                                     const struct clock *clock);

#endif
