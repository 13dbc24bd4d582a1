/* One FIFO of one run, and all that is known of it. docs/figures.md defines the figures. */
#ifndef FIFO_MODEL_FIFO_H
#define FIFO_MODEL_FIFO_H

#include "fifo/model/activity.h"
#include "fifo/model/observation.h"
#include "fifo/model/occupancy_series.h"

#define NO_CYCLE UINT64_MAX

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

struct fifo_stats {
    enum knowledge knowledge;
    bool complete, has_cycles, has_full_cycles;
    uint64_t cycles, words_in, words_out, words_flushed, resets;
    uint64_t max_occupancy, max_cycle, final_occupancy, depth;
    double mean_occupancy;
    uint64_t stall_cycles, longest_stall, transit_cycles, empty_cycles, full_cycles;

    uint64_t timed_words; /* the latencies are known if this is not 0 */
    uint64_t latency_min, latency_p50, latency_p99, latency_max;
    double latency_mean;
    struct latency_share *distribution;
    size_t distribution_count;

    /* Since the last reset, inside the window. A cycle is NO_CYCLE where no word moved. */
    uint64_t first_in, last_in, first_out, last_out;
    uint64_t end_cycle;   /* the first that was not seen */
    uint64_t longest_gap; /* between transfers; one below 64 may be missed */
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
    uint64_t latency; /* at least 1 */
    bool refusing;    /* known to have been refusing a word when the run ended */

    bool may_follow_depth;   /* its writer is known never to look at ready */
    bool is_stuck;           /* known to hold words that its reader never takes */
    struct observation seen; /* by a probe, or in a waveform */
    struct fifo_stats stats;
    struct log_faults faults;
    struct occupancy_series occupancy;
    struct activity activity;
};

/* The cycle after its last transfer; 0 if it had none. */
static inline uint64_t fifo_moved_until(const struct fifo *fifo)
{
    return MAX(fifo->stats.last_in + 1, fifo->stats.last_out + 1); /* NO_CYCLE wraps to 0. */
}

static inline bool fifo_ends_full(const struct fifo *fifo)
{
    return fifo->capacity && fifo->stats.final_occupancy >= fifo->capacity;
}

/* Forgets what its log said, and keeps what it is. */
void fifo_clear_stats(struct fifo *fifo);
void fifo_free(struct fifo *fifo);
/* Once a watched FIFO's words are replayed or counted: corrects its stats by `seen`. */
void fifo_apply_observation(struct fifo *fifo);

#endif
