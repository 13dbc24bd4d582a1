/* Replays a FIFO's events on a queue of waiting words. Memory follows
 * the peak occupancy, and time the number of events. */
#ifndef FIFO_REPLAY_REPLAY_H
#define FIFO_REPLAY_REPLAY_H

#include "fifo/model/event.h"
#include "fifo/model/fifo.h"

struct replay;

/* It fills in the FIFO's statistics, occupancy series and activity, so the FIFO must stay where it
 * is. */
struct replay *replay_new(struct fifo *fifo, struct window window) NEVER_NULL;
void replay_free(struct replay *replay);

/* Takes events up to the first whose cycle is beyond EVENT_LAST_CYCLE, and gives their number.
 * `first_line` is where the first stands in its file, for messages. */
size_t replay_events(struct replay *replay, const struct event *events, size_t count,
                     uint64_t first_line);
/* A reset that the reader knows of, after `cycles` cycles. A falling cycle number is one too. */
void replay_reset(struct replay *replay, uint64_t cycles);
/* Empties the FIFO at the end of `cycle`, after the events of that cycle. */
void replay_flush(struct replay *replay, uint64_t cycle);

/* Since the last reset, whatever the window. */
struct replay_counts {
    uint64_t words_in, words_out, occupancy, peak;
    uint64_t cycles; /* up to the last event */
};

struct replay_counts replay_counts(const struct replay *replay);
struct growth replay_growth(struct replay *replay);

/* `cycles` is the run's length since the last reset; it is raised to cover the last event. */
void replay_finish(struct replay *replay, uint64_t cycles);

#endif
