/* A run that the driver asks for, and what became of it. */
#ifndef SIMULATE_TRIAL_TRIAL_H
#define SIMULATE_TRIAL_TRIAL_H

#include "fifo/latency/frames.h"

enum run_status {
    RUN_PASSED,
    RUN_LATE, /* the right words, after the deadline */
    RUN_DEADLOCK,
    RUN_WRONG_OUTPUT,
    RUN_REFUSED,
    RUN_ASSERTION,
    RUN_NEVER_ENDS,
    RUN_DROPPED,
    RUN_NO_OUTPUT,
    RUN_NOT_BUILT,       /* of a trial whose values are illegal */
    RUN_BENCH_FAILED,    /* by the word of the user's own bench */
    RUN_OTHER_TRAFFIC,   /* that bench did less, as one does whose traffic follows the depth */
    RUN_UNDERRUN,        /* a sink that cannot wait had to */
    RUN_BREAKS_PROTOCOL, /* of a bus */
    RUN_BEHIND,          /* given up once it fell behind, so it is only likely to be late */
    RUN_STATUS_COUNT,
};

/* For the table `trials`; for the column `reason`; and to follow "the design". */
const char *run_status_label(enum run_status status);
const char *run_status_reason(enum run_status status);
const char *run_status_verb(enum run_status status);

/* Of a source's words. sim/stream/stream.h has the same numbers. */
enum pattern {
    PATTERN_CONFIGURED,
    PATTERN_ZEROS = 2,
    PATTERN_ONES,
    PATTERN_EXTREMES, /* those two by turns, frame by frame */
};

/* A set of streams has the bit of each. Beyond 64, several share one. */
static inline uint64_t stream_bit(size_t stream)
{
    return UINT64_C(1) << stream % 64;
}

/* The words that stress traffic sends. */
struct stress_words {
    uint64_t frames_factor; /* about so many times those of the stimulus; 0 for no stress */
    uint64_t pattern, has_random_sidebands;
    uint64_t inputs, shortest, longest; /* of the packets there, in words; or 0 as configured */
    uint64_t flipped;                   /* the id of the flag that has its other value, or 0 */
};

/* What AXI lets a memory refuse. sim/bus/bus.h has the same numbers. */
enum strictness {
    STRICT_ADDRESS_FIRST = 1, /* write data, until it has its address */
    STRICT_DATA_FIRST = 2,    /* a write address, until data is offered */
    STRICT_ONE_AT_A_TIME = 4, /* any read or write, while another goes on at any of its ports */
};

/* And when. A zeroed one is calm: sources as configured, and sinks always ready. */
struct stress_timing {
    uint64_t gap_percent;
    uint64_t stalled, stall_percent;     /* outputs */
    uint64_t paused, pause, pause_after; /* streams, for so many cycles, after so many words */
    uint64_t forbids_waiting; /* a stream that cannot wait does not, as it otherwise may */
    uint64_t longest_stop; /* the stalled outputs stop for up to so long, after every few words */
    uint64_t strictness, most_in_flight; /* of the memories; 0 for as they are configured */
};

/* The traffic of a run. It has no padding, so its bytes may be compared. */
struct scenario {
    uint64_t stimulus;
    uint64_t frames_factor; /* 1 for the stimulus as it is configured */
    uint64_t stated_pause;  /* each output takes its max_pause: 1 after its first word, 2 midway */
    struct stress_words words;
    struct stress_timing timing;
    uint64_t latency; /* of the memories whose own is not stated; 0 for the one that we assume */
    uint64_t frees_gauges; /* those with no depth as written are unbounded */
};

static inline bool scenario_is_stress(const struct scenario *scenario)
{
    return scenario->words.frames_factor > 0;
}

static inline bool scenario_is_what_if(const struct scenario *scenario)
{
    return scenario->latency > 0;
}

static inline bool scenario_is_timed(const struct scenario *scenario)
{
    return scenario->frames_factor == 1 && !scenario->stated_pause && !scenario_is_stress(scenario);
}

/* What two runs of the same words may have in common at the outputs, the most first. */
enum agreement { SAME_ORDER, SAME_PACKETS, SAME_WORDS, SAME_COUNT, SAME_NOTHING };

enum fifo_kind {
    FIFOS_MODELLED,   /* gauges take the values of exact settings; every other setting is built */
    FIFOS_STAND_INS,  /* as built at `built_at`, with ready cut off at each lower depth */
    FIFOS_REAL,       /* the patched sources */
    FIFOS_AS_WRITTEN, /* modelled, and generated FIFOs keep the memories that they have */
};

enum trial_purpose {
    TRIAL_COMPARES, /* its words with the reference's, if it has one; under stress, by digests */
    TRIAL_RECORDS,  /* to become a reference. Its own is then that of the stimulus, or NULL */
    TRIAL_FILLS,    /* with the outputs held until the deadline, to show each FIFO's capacity */
};

/* Whether a run keeps up with its reference, at its first word and the ends of its frames. */
enum pace { PACE_IGNORED, PACE_NOTED, PACE_REQUIRED };

struct trial {
    const uint64_t *values; /* one for each setting; 0 leaves an exact one unbounded */
    enum fifo_kind fifos;
    struct scenario scenario;
    enum trial_purpose purpose;
    const struct outcome *reference;
    const uint64_t *built_at;
    uint64_t deadline; /* it may be stopped once it cannot end by then; 0 for never */
    bool times_frames;
    enum pace pace;
    bool is_one_of_many; /* in one build, so it pays to keep what the next can start from */
};

/* What a run showed of a FIFO. Each is 0 where it showed nothing. */
struct fifo_level {
    uint64_t words_in, words_out, cycles;
    uint64_t peak, required_depth; /* the latter would have refused no word */
    uint64_t capacity, latency;
    uint64_t entries, memory_entries, memory_bits; /* as it was built */
    uint64_t late_words; /* between unrelated clocks: what comes in one cycle of each */
    bool is_unseen;      /* no probe watched it */
    bool ran_full;
    bool drops;          /* beyond doubt */
    bool has_lost_words; /* or keeps an unfinished frame */
};

struct stream_level {
    uint64_t words, stalls, first_cycle, moved_until;
    uint64_t digest; /* of an output's words in any order, where the run takes digests */
    bool is_unused;  /* of a bus */
};

/* A zeroed one is empty. */
struct outcome {
    enum run_status status;
    bool is_inconclusive; /* it failed, but the traffic may only have been wrong for the design */
    bool has_other_words; /* than its reference, as far as it came */
    bool breaks_protocol; /* under stress, where the RTL as written may do so too */
    bool was_stopped;     /* at the deadline; `cycles` is then projected, or 0 if it seemed stuck */
    uint64_t words, cycles, interval; /* of the outputs; 0 if not measured */
    uint64_t cycles_behind;           /* where it first was; UINT64_MAX for too many to wait for */
    uint64_t most_words;              /* that any stream or FIFO had to pass */
    uint64_t digests[SAME_NOTHING];   /* of the outputs, for each agreement */
    uint64_t frame_count;
    uint64_t *spans; /* of a bench: the time of each test, in thousandths; `cycles` is their sum */
    size_t span_count;
    struct fifo_level *levels; /* zeroed by the caller, as are the streams */
    struct stream_level *streams;
    struct frames frames; /* if it timed them */
    uint64_t digest;      /* of a reference: of all that it read and gave */
    char *complaint;      /* why it was not built */
    void *detail;         /* the backend's own */
};

#endif
