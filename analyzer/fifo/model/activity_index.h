/* Finds a FIFO's transfers by number or by cycle, for an analysis that does not go in order of
 * time. Words count from 0, since the last reset. Cycles are those of the main clock. */
#ifndef FIFO_MODEL_ACTIVITY_INDEX_H
#define FIFO_MODEL_ACTIVITY_INDEX_H

#include "fifo/model/fifo.h"

struct activity_index {
    const struct activity *activity;
    const struct clock *clock;
    struct activity_index *output; /* where the sides differ */
    bool has_two_widths;
    struct page_start {
        uint64_t block, words[2]; /* its first block, and the words before it on each side */
    } * starts;
    size_t page_count;
    uint64_t words[2];
    struct block *page; /* the one that was read last */
    size_t page_number, block_count;
};

void activity_index_open(struct activity_index *index, const struct fifo *fifo);
void activity_index_close(struct activity_index *index);

/* The cycle of a word, which must be one of `words[side]`. */
uint64_t activity_index_cycle(struct activity_index *index, enum side side, uint64_t word);
/* The last word in that went into a word out. It is by ratio where the widths differ. */
uint64_t activity_index_origin(const struct activity_index *index, uint64_t word_out);
/* How many words moved up to and including that cycle. */
uint64_t activity_index_count(struct activity_index *index, enum side side, uint64_t cycle);

#endif
