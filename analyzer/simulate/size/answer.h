/* What the driver found. The report and every file are made from this alone. */
#ifndef SIMULATE_SIZE_ANSWER_H
#define SIMULATE_SIZE_ANSWER_H

#include "simulate/trial/journal.h"

/* The values for one slack. */
struct solution {
    double slack;
    uint64_t *values;
    const struct journal_entry *run; /* NULL where Ctrl-C came before they were run */
    struct verdict verdict;
};

/* Why a setting is no lower. A zeroed one says nothing. */
struct reason {
    enum {
        REASON_UNKNOWN,
        REASON_FAILS,
        REASON_LEAST,
        REASON_FIXED,
        REASON_KEEPS_MEMORY,
        REASON_LEFT,   /* as written */
        REASON_MARGIN, /* for metastability */
    } kind;
    /* Where it fails: the step below, its trial, and the traffic unless that is a stimulus. */
    uint64_t below;
    const struct journal_entry *trial;
    const char *traffic;
    bool is_of_stand_in;
};

#define NO_LIMIT UINT64_MAX

/* The longest packet of an input, or the longest pause of a stream, that does no harm. */
struct tolerance {
    const struct backend_stream *stream;
    bool is_of_packets;
    uint64_t written, patched; /* for gauges, the first is with all unbounded */
    uint64_t tried;            /* the most, of the patched design */
};

/* Over all stimuli. */
struct written_design {
    enum run_status status;
    uint64_t cycles;
    const struct outcome *first; /* its run of the first; NULL if it has no values as written */
};

struct answer {
    const struct problem *problem;
    struct journal journal;

    /* Of a design that failed. Of the rest, it has only the first solution's verdict. */
    bool has_failed;
    const struct outcome *failure; /* NULL if the verdict says all */
    char *circumstance;            /* a sentence for the headline, or NULL */

    struct solution *solutions; /* for each slack whose search ended, and always for the first */
    size_t solution_count;
    bool is_interrupted; /* before the first solution was checked */
    bool is_minimal, is_rebuilt, is_budget_spent, was_long;
    struct reason *reasons; /* for each setting */

    const struct outcome *reference; /* of the first stimulus, */
    uint64_t reference_cycles;       /* and the most of any */
    struct fifo_level *peaks;        /* for each FIFO, likewise */
    struct written_design written;
    struct outcome final; /* the first solution on the first stimulus; zeroed if it was not run */

    bool is_stressed; /* the first solution, of which the next two then speak */
    struct tolerance *tolerances;
    size_t tolerance_count;
    const struct backend_flag *flipped; /* while those were measured, or NULL */
    uint64_t
        stalled_cycles[2]; /* as written and patched, with sinks that stall; 0 if words are lost */

    struct sizer *sizer; /* owns what the rest borrows */
};

/* The driver. After Ctrl-C it gives the best values so far, if it has any. Whatever happens, the
 * caller frees the answer. */
bool size_design(const struct problem *problem, struct answer *answer, struct error *err);
/* With `is_reported`, a search that ended gives up its journal. */
void answer_free(struct answer *answer, bool is_reported);

/* Whether it sizes no FIFO, and the design failed with only its higher values tried. */
bool answer_suspects_too_high(const struct answer *answer, const struct depth_setting *setting);

/* That FIFO at those values. `levels` are of a run at them, and optional. */
struct sized_fifo answer_size_fifo(const struct design *design, const struct depth_setting *setting,
                                   const struct setting_fifo *fifo, uint64_t value,
                                   const struct fifo_level *levels);

#endif
