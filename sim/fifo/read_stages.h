/* The stages between a FIFO's memory and its output, where those change its timing. With no queue
 * behind them, they all stop while the output is stalled, and so keep their bubbles. With one, they
 * never stop, and a word leaves the memory only if the queue will have room for it. */
#ifndef SIM_READ_STAGES_H
#define SIM_READ_STAGES_H

#include <stdbool.h>
#include <stdint.h>

struct read_stages {
    uint64_t words; /* that have left the memory, and not the FIFO */
    uint64_t steps; /* that the stages have taken */
};

/* For an edge, from the state before it. Gives whether the oldest word in the memory leaves it. */
static inline bool read_stages_step(struct read_stages *stages, uint64_t occupancy,
                                    uint64_t queue_words, bool is_stalled)
{
    bool moves = queue_words || !is_stalled, reads = moves && occupancy > stages->words &&
                                                     (!queue_words || stages->words < queue_words);
    stages->steps += moves;
    stages->words += reads;
    return reads;
}

#endif
