/* State shared by the fast path (replay.c) and the rare cases (replay_window.c). */
#ifndef FIFO_REPLAY_REPLAY_STATE_H
#define FIFO_REPLAY_REPLAY_STATE_H

#include "base/histogram.h"
#include "fifo/replay/replay.h"

enum window_state { BEFORE_WINDOW, INSIDE_WINDOW, AFTER_WINDOW };

struct waiting_word {
    uint64_t cycle, word;
};

struct replay {
    struct fifo *fifo;
    struct window window;
    enum window_state state;

    /* A ring buffer, indexed through `mask` by the words pushed and popped since the reset. */
    struct waiting_word *ring;
    uint64_t mask, pushed, popped;
    uint64_t popped_from_empty, stretch_peak;
    uint64_t flushed; /* of those popped */
    bool has_events;

    uint64_t cycle;             /* of the latest event */
    uint64_t occupancy_before;  /* at the end of the cycle before it */
    uint64_t boundary;          /* the first cycle that needs replay_advance */
    uint64_t head_free;         /* the first cycle in which another word could leave */
    uint64_t in_bits, out_bits; /* of the block that holds `cycle` */
    uint64_t flush_bits;        /* likewise */
    uint64_t distinct_moves;    /* the bits set in all blocks */
    struct slice *slice;

    uint64_t time_offset;             /* the window's cycles before the last reset */
    uint64_t opening_in, opening_out; /* the counts when the window opened */
    uint64_t growth_input;            /* the last input that stats.growth covers */
    /* Occupancy summed over cycles, minus the latencies: the share of words at a window's edge. */
    long double edge_area;

    uint64_t short_latencies[HISTOGRAM_EXACT];
    struct histogram latencies;
};

/* Ends the current cycle and moves to `cycle`, across resets, slices and the window's edges. */
void replay_advance(struct replay *replay, uint64_t cycle);
void replay_grow_ring(struct replay *replay);
void replay_note_wrong_word(struct replay *replay, uint64_t line, uint64_t cycle, bool from_empty);
/* Called with the occupancy at the end of `cycle`, whenever that passes the slice's peak. */
void replay_note_peak(struct replay *replay, uint64_t cycle, uint64_t occupancy);
/* Stores the bits of the block that holds `cycle`, before a move to `next_cycle` in another. */
void replay_end_block(struct replay *replay, uint64_t cycle, uint64_t next_cycle, uint64_t in_bits,
                      uint64_t out_bits);

void replay_summarise_latencies(struct fifo_stats *stats, const struct histogram *latencies);

#endif
