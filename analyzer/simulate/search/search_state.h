/* A search between two of its steps, for the files that take them. A step asks for a few trials,
 * and always gets an outcome: one that is not known yet is guessed, and the step is taken again. */
#ifndef SIMULATE_SEARCH_SEARCH_STATE_H
#define SIMULATE_SEARCH_SEARCH_STATE_H

#include "base/index.h"
#include "simulate/search/search.h"

/* What the trials so far say of one variable. */
struct search_belief {
    uint64_t too_low;
    uint64_t cycles_lost; /* at that value; 0 if it was not tried alone */
    bool is_suspect;      /* it was lowered in a group that failed */
};

struct search {
    const struct search_space *space;
    const struct search_plan *plan;
    /* `chance` is that of a pass, roughly. */
    struct search_outcome (*ask)(void *context, struct search_trial trial, double chance);
    void *context;

    uint64_t *values;           /* expected to pass */
    uint64_t *passed;           /* the last that did, */
    struct search_outcome seen; /* and what they showed */
    struct search_belief *beliefs;
    size_t trials, failures_in_a_row;
    size_t late_when_behind; /* whole trials that failed after they were behind, */
    bool has_caught_up;      /* and whether one passed after it was behind */

    enum search_stage stage;
    size_t *order, order_count; /* the variables that are not fixed */
    size_t position;
    size_t group_size;
    size_t careful_until; /* before this position, no value is expected to pass untried */
    size_t unchanged;     /* variables in a row that could not go a step lower */
};

void search_open(struct search *search, const struct search_space *space,
                 const struct search_plan *plan);
void search_copy(struct search *copy, const struct search *search);
void search_close(struct search *search);
void search_take_step(struct search *search);
double search_trials_left(const struct search *search);

/* If the trial passes, the search goes on from there. */
struct search_outcome search_try(struct search *search, const uint64_t *trial, double chance);
struct search_outcome search_try_value(struct search *search, size_t variable, uint64_t value,
                                       double chance);
/* Whether a trial is now given up once it is behind: whole ones have shown that it stays so. */
bool search_gives_up(const struct search *search);
/* Whether `values` pass. */
bool search_confirm(struct search *search);
/* Lowers each variable to what leaves its FIFOs one place above their peaks. */
void search_tighten(const struct search_space *space, uint64_t *values, const uint64_t *peaks);
/* Orders the variables by their keys, the largest first, and goes to the first. */
void search_begin_stage(struct search *search, enum search_stage stage,
                        double (*key)(const struct search *search, size_t variable));
double search_cost_of(const struct search *search, size_t variable, uint64_t value);

/* search.c: a batch is a set of trials. Evaluating it empties it. */
void search_add_to_batch(struct index *batch, const struct search_space *space,
                         struct search_trial trial);
bool search_evaluate(const struct search_evaluator *evaluator, struct index *batch,
                     struct error *err);
/* groups.c: false once no group is worth a trial. */
bool search_lower_group(struct search *search);
/* descent.c: where the line through an earlier and a later one loses no cycle; 0 if it does not. */
struct late_trial {
    double value, cycles_lost;
};
uint64_t search_predict_need(const struct ladder *ladder, struct late_trial a, struct late_trial b);
/* Lowers it as far as it seems to go. With care, false if no bound on it passes. */
bool search_descend(struct search *search, size_t variable, bool is_careful);
/* exchange.c */
bool search_is_worth_exchange(const struct search *search, size_t variable);
void search_exchange(struct search *search, size_t variable);

#endif
