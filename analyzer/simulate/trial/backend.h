/* What runs a design for the driver, which knows no more of it than this. */
#ifndef SIMULATE_TRIAL_BACKEND_H
#define SIMULATE_TRIAL_BACKEND_H

#include "base/progress.h"
#include "simulate/design/design.h"
#include "simulate/trial/goal.h"
#include "simulate/trial/traffic_list.h"
#include "simulate/trial/verdict.h"

struct effort {
    uint64_t runs, builds;
    uint64_t cycles; /* simulated; 0 if it does not know */
};

/* A stream at the design's ports, as the first stimulus has it. */
struct backend_stream {
    const char *name;
    bool is_input;
    bool can_vary;         /* its packets' lengths, or its stalls */
    bool is_stated;        /* the user has said how it does */
    uint64_t packet_words; /* of an input: the longest */
    bool cannot_wait;
    bool has_sidebands;            /* of an input: those that stress traffic draws */
    uint64_t max_pause;            /* of an output: the longest that a stimulus states */
    uint64_t max_gap;              /* of an input likewise, but UINT64_MAX if none does */
    const char *section, *heading; /* where the user states it: "memory" and "m_axi" */
    bool is_bus;                   /* or a link, so that it waits for no other output */
    bool is_reads;                 /* from a memory, whose latency states its pauses */
};

/* An input of one bit whose value is a guess. */
struct backend_flag {
    const char *name;
    uint64_t id; /* not 0 */
    bool other_value;
};

struct backend {
    void *self;
    uint64_t digest; /* of the sources and the stimuli */
    struct backend_stream *streams;
    size_t stream_count;
    struct strings stimuli; /* their labels; "" for the only one */
    bool *is_repeat;        /* for each: of one before it, with another seed or phase; optional */
    bool can_lengthen;      /* a run, by more frames */
    bool can_stress;
    bool has_memory;
    bool is_users; /* their own bench, which is the whole of the traffic and may tell no time */
    struct traffic_list traffic;
    struct strings pauses; /* for each stimulus, those that its outputs state, in words; or "" */

    /* What we assume, where only the user knows. Each is 0 or NULL if there is no such thing. */
    uint64_t assumed_latency;
    const char *assumed_memory; /* the first that has it */
    char *guess;                /* where a value is one: "start.txt:4" */
    char *guess_cause;          /* what that is, as a noun */
    char *guess_remedy;         /* as a clause */
    struct backend_flag *flags;
    size_t flag_count;

    /* False if it could not do its job; a design that fails is an outcome. Several threads may
     * call it at once. */
    bool (*run)(void *self, const struct trial *trial, struct outcome *outcome, struct error *err);
    /* Frees an outcome's detail. */
    void (*forget)(void *self, void *detail);
    struct effort (*effort)(const void *self);
    /* The findings and the headline of a run that failed. */
    bool (*explain)(void *self, const struct outcome *outcome, struct report *report,
                    struct error *err);

    /* The rest are optional. */

    /* Whether the FIFOs that are built at these values differ from the models that found them. If
     * so, it has changed the design, and the search starts over. */
    bool (*adapt)(void *self, const uint64_t *values);
    /* Once the first references have passed at these values: false if a pass would mean nothing. */
    bool (*prove)(void *self, const uint64_t *values, const struct outcome *reference,
                  struct error *err);
    /* Appends what the run of that stimulus printed. */
    bool (*quote)(void *self, const uint64_t *values, size_t stimulus, struct text *text,
                  struct error *err);
    /* Adds the reasons why a reference that passed verifies nothing, if there are any. */
    void (*doubt_reference)(void *self, const struct outcome *reference, struct verdict *verdict);
    /* Adds what keeps runs at these values from showing what the real FIFOs will do. */
    void (*doubt_values)(void *self, const uint64_t *values, struct verdict *verdict);
    /* What only it can say of an answer, whose streams did this. Its run may be zeroed. */
    void (*describe)(void *self, const struct outcome *reference, const struct outcome *answer_run,
                     const struct stream_level *streams, struct report *report);
};

void backend_free(struct backend *backend);

struct problem {
    struct design *design;
    const struct backend *backend;
    struct goal goal;
    const char *folder, *scratch; /* for the journal and the patch; for files that do not last */
    size_t jobs;
    const struct progress *progress;
};

/* Whatever happens, the caller gives the outcome to problem_forget. */
bool problem_run(const struct problem *problem, const struct trial *trial, struct outcome *outcome,
                 struct error *err);
void problem_forget(const struct problem *problem, struct outcome *outcome);
struct effort problem_effort(const struct problem *problem);
/* Of that setting's FIFOs at that value, as the goal counts it. */
double problem_cost(const struct problem *problem, size_t setting, uint64_t value);

#endif
