/* What one run of the simulator found, as sim/results.c writes it. */
#ifndef SIMULATE_RUN_RUN_RESULT_H
#define SIMULATE_RUN_RUN_RESULT_H

#include "base/error.h"
#include "base/text.h"
#include "fifo/graph/sides.h"
#include "fifo/latency/frames.h"
#include "fifo/model/observation.h"
#include "simulate/bus/bus_result.h"
#include "simulate/trial/printed.h"

#define NO_COUNT UINT64_MAX

enum ending {
    ENDED_COMPLETE, /* all input sent, and every output at its count */
    ENDED_FINISH,   /* by $finish */
    ENDED_IDLE,
    ENDED_REFUSED, /* a source that cannot wait had to */
    ENDED_WRONG,   /* stopped at a wrong word */
    ENDED_LATE,    /* stopped once it could not meet the deadline */
    ENDED_ENDLESS,
    ENDED_MAX_CYCLES,
    ENDED_FAILED, /* $fatal or an assertion */
    ENDED_INTERRUPTED,
};

struct gauge_result {
    const char *path, *name, *from, *to;
    uint64_t width, depth, latency;
    uint64_t cycles, words_in, words_out, peak, required_depth, occupancy, full_cycles, resets;
    uint64_t moved_until, digest, offers_in_reset, refusing;
    uint64_t refused_cycles, first_refused_cycle, refused_until, abandoned_offers;
    uint64_t misses_word, words_past_missing; /* an abandoned word never came back; others did */
    const char *probed_module;                /* these two only of a probe */
    struct observation seen;                  /* of a gauge, only the overflows */
    bool is_stuck;     /* more frames moved none of the words that it ended with */
    bool may_be_stuck; /* the run of more frames broke off before it moved any */
    uint64_t words_flushed;
    struct sides
        sides; /* with no names or frequencies. Its cycles are the input's, but for these: */
    uint64_t own_moved_until[2]; /* in each side's; `moved_until` is in the main clock's */
    uint64_t out_cycle, has_out_clock_port, out_clock_runs, seems_one_to_one;
};

/* How a stream was cut into frames. sim/stream/frame_marks.h has the same numbers. */
enum { CUT_NONE, CUT_BY_COUNT, CUT_BY_LAST, CUT_EVENLY };

/* As in sim/stream/stream.h. */
struct underruns {
    uint64_t count, cycles, first_word, first_cycle, first_wait, last_wait;
    uint64_t due, due_by_first, due_by_last;
};

/* Frames and `moved_until` are in cycles of the main clock, and the rest in the stream's own. */
struct stream_result {
    struct clock clock;
    uint64_t cut, is_uneven;
    struct frame_span *frames; /* those that `struct frames` keeps */
    size_t frame_count;
    const char *got, *expected; /* the first wrong word */
    uint64_t total, words, stalled_cycles, moved_until;
    /* As in sim/stream/stream.h. */
    uint64_t first_cycle, order_digest, packets_digest, words_digest;
    uint64_t wrong_words, first_wrong, first_wrong_cycle, wrong_against_reference;
    uint64_t shifted_words, first_shifted, first_shifted_cycle, first_shifted_from;
    struct underruns underruns;
    uint64_t words_when_drained; /* if another run has looked; otherwise 0 */
    bool has_stopped;            /* an output with no count: more frames brought it no more */
};

struct run_result {
    enum ending ending;
    const char *detail;
    uint64_t cycles_run, reset_until;
    uint64_t resumed_at, cycles_behind; /* as in sim/run.h */
    uint64_t period;                    /* of the main clock, in the harness's unit */
    bool has_clocks;            /* some FIFO or stream counts other cycles or words than the rest */
    bool output_stops;          /* more frames brought no more output */
    bool wrote_files;           /* of its own */
    struct strings input_files; /* that the design read, from its working folder */
    struct gauge_result *gauges;
    size_t gauge_count;
    struct stream_result *streams;
    size_t stream_count;
    struct bus_result *buses;
    size_t bus_count;
    struct text fields;  /* holds the strings above */
    struct text printed; /* by the design, */
    struct printed said; /* and what that says, if it drives itself */
    size_t number;       /* of the run; its recordings are named by it */
};

/* False if the file is absent or cut short. Whatever happens, the caller frees the result. */
bool run_result_read(struct run_result *result, const char *path);
void run_result_free(struct run_result *result);

#endif
