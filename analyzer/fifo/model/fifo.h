/* One FIFO of one run, and all that is known of it. docs/reference/tables.md has the figures. */
#ifndef FIFO_MODEL_FIFO_H
#define FIFO_MODEL_FIFO_H

#include "fifo/graph/sides.h"
#include "fifo/model/activity.h"
#include "fifo/model/observation.h"
#include "fifo/model/occupancy_series.h"

/* Inclusive. */
struct window {
    uint64_t from, to;
};

#define WHOLE_RUN ((struct window){0, NO_CYCLE})

/* Each level knows what the ones before it do. */
enum knowledge {
    KNOWS_NOTHING,
    KNOWS_INPUT,  /* a plain log with no summary: words_in */
    KNOWS_COUNTS, /* with a summary: words_out, peak, depth, final occupancy, and perhaps cycles */
    KNOWS_EVENTS, /* a verbose log: everything */
};

struct latency_share {
    uint64_t latency;
    double share; /* of words that waited no longer */
};

struct latency_times {
    double min, mean, p50, p99, max; /* nanoseconds */
};

/* Cycles are those of the side that they describe: stalls and latencies the output's, and the rest
 * the input's. */
struct fifo_stats {
    enum knowledge knowledge;
    bool complete, has_cycles, has_full_cycles;
    uint64_t cycles, words_in, words_out, words_flushed, resets;
    uint64_t max_occupancy, max_cycle, final_occupancy, depth;
    double mean_occupancy; /* over all its cycles; see fifo_mean_occupancy */
    uint64_t stall_cycles, longest_stall, transit_cycles, empty_cycles, full_cycles;

    uint64_t timed_words; /* the latencies are known if this is not 0 */
    uint64_t latency_min, latency_p50, latency_p99, latency_max;
    double latency_mean;
    struct latency_times latency_ns; /* where the sides differ, and a frequency is known */
    struct latency_share *distribution;
    size_t distribution_count;

    /* Since the last reset, inside the window. A cycle is NO_CYCLE where no word moved. */
    uint64_t first_in, last_in, first_out, last_out;
    uint64_t first_cycles[2]; /* of the window, on each side */
    uint64_t out_end_cycle;   /* where the sides differ */
    uint64_t end_cycle;       /* the first that was not seen */
    uint64_t emptied_until;   /* the cycle after a flush or a reset last took words from it */
    uint64_t longest_gap;     /* between transfers; one below 64 may be missed */
    struct growth growth;
};

/* What was wrong with its log. */
struct log_faults {
    uint64_t wrong_words, first_wrong_line, first_wrong_cycle;
    bool first_wrong_from_empty;
    uint64_t crowded_words; /* that moved the same way as another in their cycle */
    uint64_t torn_line;     /* 0 if none */
    bool is_empty, gzip_cut;
    char *summary_disagreement; /* or NULL */
};

/* The activity of a FIFO whose sides differ, as each side sees it: in its own cycles and words. */
struct sided_activity {
    struct activity entries[2], exits[2];
    /* For the timeline, a block for each change of occupancy: `number` is a cycle of the side
     * `out`, and `in` is the occupancy. */
    struct activity levels;
};

struct fifo {
    char *name, *scope;
    char *phase; /* NULL outside the usual folders */
    char *path;  /* of its log; NULL when it has none */
    char *key;   /* distinct within a report */
    size_t design;
    bool is_start_token;    /* HLS control, which holds no data */
    bool may_be_other_file; /* found in a folder that may hold other logs too */

    /* From the graph; 0 when unknown. */
    uint64_t width, capacity, frame_words;
    uint64_t written_capacity; /* in a build with other values, that of the sources */
    uint64_t latency;          /* at least 1 */
    struct sides sides;
    bool refusing; /* known to have been refusing a word when the run ended */

    bool may_follow_depth;     /* its writer is known never to look at ready */
    bool may_bound_requests;   /* it has a word for each of a memory's beats or bursts */
    bool may_wait_for_room;    /* its writer may go by a level or credits, its own or further on */
    const char *why_unsettled; /* by a rebuild with more of those, as a sentence; static, or NULL */
    bool only_returns_credits; /* to such a writer */
    bool is_empty_read;        /* the design is known to look at its empty */
    bool is_stuck;             /* known to hold words that its reader never takes */
    struct observation seen;   /* by a probe, or in a waveform */
    struct fifo_stats stats;
    struct log_faults faults;
    struct occupancy_series occupancy;
    struct activity activity;     /* where the sides differ, it only names the spool */
    struct sided_activity *sided; /* NULL unless they do */
    bool keeps_levels;
};

static inline const struct clock *fifo_clock(const struct fifo *fifo, enum side side)
{
    return &fifo->sides.clocks[side];
}

/* The cycle of the main clock in which a cycle of that side ends. */
static inline uint64_t fifo_main_cycle(const struct fifo *fifo, enum side side, uint64_t cycle)
{
    return clock_cycle_in(&MAIN_CLOCK, fifo_clock(fifo, side), cycle);
}

/* In the main clock, the cycle after its last transfer; 0 if it had none. */
static inline uint64_t fifo_moved_until(const struct fifo *fifo)
{
    uint64_t in = fifo_main_cycle(fifo, SIDE_IN, fifo->stats.last_in) + 1,
             out = fifo_main_cycle(fifo, SIDE_OUT, fifo->stats.last_out) + 1;
    return MAX(in, out); /* NO_CYCLE wraps to 0. */
}

/* In the main clock, the first cycle that was not seen. */
static inline uint64_t fifo_seen_until(const struct fifo *fifo)
{
    uint64_t in = fifo_main_cycle(fifo, SIDE_IN, fifo->stats.end_cycle - 1) + 1,
             out = fifo_main_cycle(fifo, SIDE_OUT, fifo->stats.out_end_cycle - 1) + 1;
    return MAX(in, out);
}

/* What has the bits of that side's transfers. */
static inline const struct activity *fifo_transfers(const struct fifo *fifo, enum side side)
{
    return !fifo->sided      ? &fifo->activity
           : side == SIDE_IN ? &fifo->sided->entries[side]
                             : &fifo->sided->exits[side];
}

/* A window of the main clock, in the cycles of its input. */
struct window fifo_own_window(const struct fifo *fifo, struct window window);

static inline bool fifo_ends_full(const struct fifo *fifo)
{
    return fifo->capacity && fifo->stats.final_occupancy >= fifo->capacity;
}

/* Its cycles and its mean, without those at the end in which the design did nothing. `moved_until`
 * is from fifo_set_quiet_from. */
uint64_t fifo_active_cycles(const struct fifo *fifo, uint64_t moved_until);
double fifo_mean_occupancy(const struct fifo *fifo, uint64_t moved_until);

/* Forgets what its log said, and keeps what it is. */
void fifo_clear_stats(struct fifo *fifo);
void fifo_free(struct fifo *fifo);
/* Once a watched FIFO's words are replayed or counted: corrects its stats by `seen`. */
void fifo_apply_observation(struct fifo *fifo);

#endif
