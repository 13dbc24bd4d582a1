/* The search over the depths of gauges, all in one build. */
#ifndef SIMULATE_MINIMIZE_GAUGE_SEARCH_H
#define SIMULATE_MINIMIZE_GAUGE_SEARCH_H

#include "simulate/minimize/depth_evaluator.h"

struct gauge_search {
    struct depth_evaluator *evaluator;
    struct search_space space; /* a variable for each gauge */
    struct sized_fifo *fifos;  /* and what it is costed as */
    double slack;
};

/* Whatever happens, the caller closes it. */
bool gauge_search_open(struct gauge_search *search, struct depth_evaluator *evaluator,
                       struct error *err);
void gauge_search_close(struct gauge_search *search);

/* From a trial that passed, or else from the references. If the budget ends it, the values are
 * still those of a trial that passed. Whatever happens, the caller frees the result. */
bool gauge_search_run(struct gauge_search *search, const struct journal_entry *start, double slack,
                      struct search_result *result, struct error *err);

/* Whether its floor is where its model changes to a faster memory. */
bool gauge_search_keeps_memory(const struct gauge_search *search, size_t gauge);

#endif
