/* Decides which depths to try next. It simulates nothing, and its path depends only on the answers
 * that it is given, so trials may run ahead of it in any number without changing the result.
 *
 * It first bisects each FIFO in turn, the widest first. Bisection assumes that deeper is never
 * worse, which an arbiter can break. So it then tries each FIFO one lower, going round until a
 * whole round changes nothing, and last tries the answer itself. */
#ifndef SIMULATE_MINIMIZE_SEARCH_H
#define SIMULATE_MINIMIZE_SEARCH_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct search_fifo {
    uint64_t width, latency;
    uint64_t floor;
    bool is_fixed;
};

enum search_stage {
    SEARCH_BISECTING,
    SEARCH_LOWERING,
    SEARCH_CONFIRMING,
    SEARCH_DONE,
    SEARCH_CONTRADICTED
};

struct search {
    const struct search_fifo *fifos;
    size_t count;
    uint64_t *depths; /* known to pass */
    size_t *order;    /* of those that are not fixed */
    size_t order_count;

    enum search_stage stage;
    size_t position;  /* in the order */
    size_t unchanged; /* FIFOs in a row that could not be lowered */
    uint64_t too_low; /* for the FIFO at that position */
    unsigned tries;
};

/* `peaks` are the FIFOs' peak fills in a run that passed at `depths`, where 0 is unbounded. */
void search_start(struct search *search, const struct search_fifo *fifos, size_t count,
                  const uint64_t *depths, const uint64_t *peaks);
void search_copy(struct search *copy, const struct search *search);
void search_free(struct search *search);

/* The depths to try. False once it is done, or contradicted: depths that must pass did not. */
bool search_next(const struct search *search, uint64_t *trial);
/* Whether that trial so often passes that running ahead of it would be wasted. */
bool search_expects_pass(const struct search *search);
/* What became of that trial: its peaks if it passed, or NULL. */
void search_learn(struct search *search, const uint64_t *peaks);

/* Roughly, from 0 to 1. */
double search_progress(const struct search *search);
uint64_t search_total_bits(const struct search *search, const uint64_t *depths);

/* What answers a search's questions. */
struct search_evaluator {
    /* Whether these depths have been evaluated. If so, *peaks is NULL unless they passed. */
    bool (*look_up)(void *context, const uint64_t *depths, const uint64_t **peaks);
    /* Makes them known to look_up. Several threads may call it at once. */
    bool (*evaluate)(void *context, const uint64_t *depths, struct error *err);
    void (*show_progress)(void *context, const struct search *search);
    void *context;
};

/* Takes the search to its end, `jobs` trials at a time. After a failure, it still holds the best
 * depths so far. */
bool search_run(struct search *search, const struct search_evaluator *evaluator, size_t jobs,
                struct error *err);

#endif
