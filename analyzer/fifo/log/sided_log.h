/* Puts the lines of a log whose sides differ in order of time, by the clocks in its graph. */
#ifndef FIFO_LOG_SIDED_LOG_H
#define FIFO_LOG_SIDED_LOG_H

#include "fifo/replay/sided_replay.h"

struct sided_log {
    struct sided_replay *replay; /* NULL for a log whose sides are the same */
    const struct fifo *fifo;
    uint64_t
        window_ends[2];     /* the cycles of the input at which the replay still needs an instant */
    struct instant instant; /* the latest, which a further line may add to */
    bool has_instant;
    uint64_t parts; /* that a comment gave for the next word */
};

enum line_kind { LINE_MOVES, LINE_RESETS, LINE_FLUSHES };

/* `window` is in cycles of the input. */
void sided_log_open(struct sided_log *log, struct fifo *fifo, struct window window);
/* False if it comes before the line above it, or repeats it. */
bool sided_log_take(struct sided_log *log, enum line_kind kind, enum side side, uint64_t cycle,
                    uint64_t word, uint64_t line);
/* Replays the latest instant too. No line may follow. */
void sided_log_end(struct sided_log *log);
/* Each count is raised to cover the last line; 0 for the output's if it is not known. */
void sided_log_finish(struct sided_log *log, uint64_t in_cycles, uint64_t out_cycles);

#endif
