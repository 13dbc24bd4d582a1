/* The cycles in which each FIFO transferred a word, one bit per cycle. It lets analyses that need
 * several FIFOs at once run after the logs, which are read once and apart. What outgrows memory
 * goes to a spool file. */
#ifndef FIFO_MODEL_ACTIVITY_H
#define FIFO_MODEL_ACTIVITY_H

#include "base/error.h"

#include <pthread.h>

/* The 64 cycles from 64 * number. Only blocks with a transfer are kept. */
struct block {
    uint64_t number;
    uint64_t in, out;
    uint64_t flush; /* the cycles at whose end it was emptied */
};

/* One nameless temporary file for all FIFOs, made when first needed. */
struct spool {
    pthread_mutex_t lock;
    int fd;
    uint64_t pages;
    int failure; /* errno */
};

struct activity {
    struct spool *spool;      /* NULL: keep nothing */
    uint64_t first_occupancy; /* before the first block */
    uint64_t *pages;
    size_t page_count;
    struct block *recent; /* the page being filled */
    size_t recent_count;
};

void spool_init(struct spool *spool);
/* Whether everything so far was written and read back. */
bool spool_check(struct spool *spool, struct error *err);
void spool_free(struct spool *spool);

void activity_restart(struct activity *activity, uint64_t first_occupancy);
void activity_add(struct activity *activity, struct block block);
void activity_free(struct activity *activity);
/* Copies a page of blocks, and gives their count: 0 after the last page. It allocates *blocks if
 * that is NULL, and the caller frees it. */
size_t activity_read_page(const struct activity *activity, size_t number, struct block **blocks);

/* A FIFO over 64 cycles, with `empty` and `full` by its occupancy before each. */
struct block_state {
    uint64_t in, out, flush, empty, full;
};

struct activity_cursor {
    const struct activity *activity;
    uint64_t capacity; /* 0: never full */
    uint64_t occupancy;
    uint64_t next_number; /* of the next block with a transfer; UINT64_MAX after the last */
    struct block *page;
    const struct block *next, *end;
    size_t next_page;
};

void activity_cursor_open(struct activity_cursor *cursor, const struct activity *activity,
                          uint64_t capacity);
/* Numbers must rise, and pass over no `next_number`. */
struct block_state activity_cursor_take(struct activity_cursor *cursor, uint64_t number);
void activity_cursor_close(struct activity_cursor *cursor);

#endif
