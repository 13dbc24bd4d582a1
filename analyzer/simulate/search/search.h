/* Decides which depths to try next. It simulates nothing, and its path depends only on the answers
 * that it is given, so trials may run ahead of it in any number without changing the result.
 *
 * Its estimates assume that deeper is never worse, which an arbiter can break. So it ends by trying
 * the answer itself, and each variable one step lower. */
#ifndef SIMULATE_SEARCH_SEARCH_H
#define SIMULATE_SEARCH_SEARCH_H

#include "base/error.h"
#include "config/ladder.h"

enum { MOST_NEIGHBOURS = 6 };

/* A depth, or a setting that gives some FIFOs theirs. */
struct search_variable {
    struct ladder ladder; /* the values to try, each dearer than those below it */
    bool is_fixed;
    /* The rest only choose what to try. */
    double weight;      /* the bits that pass through: the more, the dearer it is to wait there */
    uint64_t full_rate; /* the least value that moves a word in every cycle */
    uint64_t too_slow;  /* values up to this could not move its words in time */
    bool feeds_join, is_logarithm;
    size_t neighbours[MOST_NEIGHBOURS], neighbour_count; /* the nearest first */
};

struct search_space {
    struct search_variable *variables;
    size_t count;
    double (*cost)(const struct search_space *space, size_t variable, uint64_t value);
    /* The least on its ladder that gives each of its FIFOs room for `words[fifo] + spare`. */
    uint64_t (*value_for)(const struct search_space *space, size_t variable, const uint64_t *words,
                          uint64_t spare);
    const void *context;
    uint64_t time_limit; /* from which a late trial loses its cycles; 0 if there is none */
};

struct search_trial {
    const uint64_t *values;
    bool may_give_up; /* once it falls behind the reference, and then counts as late */
};

struct search_outcome {
    bool has_passed;
    uint64_t cycles_lost; /* 0 unless it was only late */
    /* For each FIFO: its peak fill, and the depth that would have refused no word. NULL if the
     * trial was given up. */
    const uint64_t *peaks, *required;
    bool was_behind; /* so it would have been given up, if it might */
};

enum search_stage {
    SEARCH_STARTING,
    SEARCH_GROUPING,
    SEARCH_DESCENDING,
    SEARCH_EXCHANGING,
    SEARCH_PROVING,
    SEARCH_DONE,
    SEARCH_CONTRADICTED /* values that must pass did not */
};

struct search_plan {
    const uint64_t *start;         /* borrowed; 0 is unbounded */
    struct search_outcome outcome; /* of those values, which passed */
    bool is_hurried;               /* first lowers many at once, to have a fair answer early */
    uint64_t spare_trials;         /* and then starts over, if it can end within so many */
};

/* What answers a search's questions. */
struct search_evaluator {
    /* Whether it has been evaluated. The outcome's arrays last as long as the search. */
    bool (*look_up)(void *context, struct search_trial trial, struct search_outcome *outcome);
    /* Makes it known to look_up. Several threads may call it at once. */
    bool (*evaluate)(void *context, struct search_trial trial, struct error *err);
    /* Asked before a trial on the search's path, after so many others. False ends the search. */
    bool (*may_try)(void *context, const uint64_t *best, size_t trials, bool is_known);
    void (*show_progress)(void *context, const uint64_t *best, size_t trials, double trials_left);
    void *context;
    size_t jobs;
};

struct search_result {
    enum search_stage stage;
    size_t trials;
    /* Unless it is done, the cheapest trial that passed, with each FIFO that was never full cut to
     * one above its peak. That leaves a plain gauge's run the same edge for edge. */
    uint64_t *values;
    uint64_t *tried; /* the cheapest that passed as it stands, with none unbounded; or NULL */
};

/* Whatever happens, the caller frees the result, which has the best values so far. */
bool search_run(const struct search_space *space, const struct search_plan *plan,
                const struct search_evaluator *evaluator, struct search_result *result,
                struct error *err);
void search_result_free(struct search_result *result);

/* Lowers variables one after another, until none can go down a step. Where a trial is a build, a
 * good hint settles a variable in two: the hint, and the value beside it. `values` pass, and still
 * do after a failure. `trials` gets the number on its path. */
bool search_ladders(const struct search_space *space, uint64_t *values, const uint64_t *hints,
                    const struct search_evaluator *evaluator, size_t *trials, struct error *err);

double search_cost(const struct search_space *space, const uint64_t *values);
/* The next value down its ladder; 0 if it is fixed, or has none. */
uint64_t search_step_below(const struct search_variable *variable, uint64_t value);

#endif
