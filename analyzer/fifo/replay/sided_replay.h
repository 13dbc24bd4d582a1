/* Replays a FIFO whose sides differ in clock or in width, instant by instant. Occupancy counts
 * words of the input, each until its last part has left. */
#ifndef FIFO_REPLAY_SIDED_REPLAY_H
#define FIFO_REPLAY_SIDED_REPLAY_H

#include "fifo/replay/replay.h"
#include "fifo/replay/word_join.h"

/* What happens at an edge of either clock, or of both. Arrays go by `enum side`. */
struct instant {
    uint64_t cycles[2]; /* that end now, or else next */
    bool has_edge[2];
    double time;   /* in any unit in which 1 is too short to matter */
    bool is_reset; /* before the words move */
    bool moves[2];
    uint64_t words[2]; /* as in an event */
    uint64_t parts;    /* the narrow words that the wide one holds; 0 if nothing says */
    bool ends_packet;  /* the word that enters does */
    bool is_flushed;   /* after they have moved */
    uint64_t line;     /* for messages */
};

struct sided_spec {
    uint64_t widths[2];   /* equal, or one a whole multiple of the other */
    digest_fn *digest;    /* NULL where words of two widths cannot be compared */
    struct window window; /* in cycles of the input. An instant must come at each of its two ends */
};

/* How a run ended, and what its times mean. */
struct sided_ending {
    uint64_t cycles[2];
    double time; /* of the input's next edge */
    double in_period;
    double nanoseconds; /* in one unit of time; 0 when unknown */
};

struct sided_replay;

/* It fills in the FIFO as replay_new does. */
struct sided_replay *sided_replay_new(struct fifo *fifo, struct sided_spec spec) NEVER_NULL;
void sided_replay_free(struct sided_replay *replay);
/* In order of time. Those in which nothing happens may be left out. */
void sided_replay_take(struct sided_replay *replay, const struct instant *instant);

struct replay_counts sided_replay_counts(const struct sided_replay *replay);
/* The words inside, less those that are missing for a word out. It is not above 0 until one is
 * whole. */
int64_t sided_replay_surplus(const struct sided_replay *replay);
struct growth sided_replay_growth(struct sided_replay *replay);
void sided_replay_finish(struct sided_replay *replay, struct sided_ending ending);

#endif
