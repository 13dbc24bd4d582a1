/* The stages of a search, and what leads from each to the next. */
#include "simulate/search/search_state.h"

#include "base/memory.h"

#include <string.h>

enum { SUSPICIOUS_FAILURES = 10 };
static const double TRIALS_PER_DEEP = 2.4, TRIALS_PER_SHALLOW = 0.8, SHARE_TO_PROVE = 0.6;

/* The heaviest go first, while the lighter are still unbounded and so can take their words. A FIFO
 * before a join goes after its equals, since its need follows from the branch beside it. */
static double weight_of(const struct search *search, size_t variable)
{
    const struct search_variable *described = &search->space->variables[variable];
    return described->weight * (described->feeds_join ? 0.99 : 1);
}

static double cost_now(const struct search *search, size_t variable)
{
    return search_cost_of(search, variable, search->values[variable]);
}

/* One that does go lower voids the proofs before it, so the likeliest to do so come first. */
static double likelihood_to_go_lower(const struct search *search, size_t variable)
{
    const struct search_variable *described = &search->space->variables[variable];
    const struct search_belief *belief = &search->beliefs[variable];
    uint64_t below = search_step_below(described, search->values[variable]);
    if (below <= described->too_slow)
        return -(double)UINT64_MAX;
    return belief->too_low == below ? -(double)belief->cycles_lost : 1;
}

static double trials_to_descend(const struct search *search, size_t from)
{
    const struct search_space *space = search->space;
    double trials = 0;
    for (size_t i = from; i < search->order_count; i++) {
        const struct search_variable *variable = &space->variables[search->order[i]];
        uint64_t below = search_step_below(
            variable, space->value_for(space, search->order[i], search->seen.required, 0));
        trials += !below                               ? 0
                  : search_step_below(variable, below) ? TRIALS_PER_DEEP
                                                       : TRIALS_PER_SHALLOW;
        trials += below ? SHARE_TO_PROVE : 0;
    }
    return trials;
}

static size_t count_to_prove(const struct search *search, size_t from, size_t count)
{
    size_t trials = 0;
    for (size_t i = from; i < from + count; i++) {
        size_t variable = search->order[i % search->order_count];
        trials +=
            search_step_below(&search->space->variables[variable], search->values[variable]) != 0;
    }
    return trials;
}

double search_trials_left(const struct search *search)
{
    if (search->stage >= SEARCH_DONE)
        return 0;
    if (search->stage == SEARCH_PROVING)
        return (double)count_to_prove(search, search->position,
                                      search->order_count - search->unchanged);
    if (search->stage == SEARCH_EXCHANGING)
        return (double)count_to_prove(search, 0, search->order_count);
    size_t done = search->stage == SEARCH_DESCENDING ? search->position : 0;
    return (double)count_to_prove(search, 0, done) + trials_to_descend(search, done);
}

static void start_over(struct search *search)
{
    size_t count = search->space->count;
    memcpy(search->values, search->plan->start, count * sizeof *search->values);
    memcpy(search->passed, search->plan->start, count * sizeof *search->passed);
    memset(search->beliefs, 0, count * sizeof *search->beliefs);
    search->seen = search->plan->outcome;
    search->failures_in_a_row = 0;
    search_begin_stage(search, SEARCH_DESCENDING, weight_of);
}

static void start(struct search *search)
{
    search_tighten(search->space, search->values, search->seen.peaks);
    if (!search->plan->is_hurried || !search_confirm(search)) {
        start_over(search);
        return;
    }
    search->stage = SEARCH_GROUPING;
    search->group_size = search->order_count;
}

/* Starting over lets words move, and so finds a cheaper answer, but only near its end. */
static void end_grouping(struct search *search)
{
    const double margin = 1.5;
    struct search fresh;
    search_copy(&fresh, search);
    start_over(&fresh);
    if ((double)search->trials + margin * search_trials_left(&fresh) <=
        (double)search->plan->spare_trials)
        start_over(search);
    else
        search_begin_stage(search, SEARCH_DESCENDING, cost_now);
    search_close(&fresh);
}

/* Some value was expected to pass, and did not: a unit may look at ready, or a FIFO's latency may
 * follow its depth. */
static void go_back(struct search *search)
{
    search->careful_until = search->position;
    for (size_t i = search->position; i-- > 0;)
        if (search->values[search->order[i]] != search->passed[search->order[i]])
            search->position = i;
    for (size_t i = search->position; i < search->careful_until; i++)
        search->beliefs[search->order[i]] = (struct search_belief){0};
    memcpy(search->values, search->passed, search->space->count * sizeof *search->values);
    search->failures_in_a_row = 0;
}

static void descend(struct search *search)
{
    if (search->position < search->order_count) {
        if (!search_descend(search, search->order[search->position],
                            search->position < search->careful_until)) {
            search->stage = SEARCH_CONTRADICTED;
            return;
        }
        search->position++;
    }
    bool is_last = search->position == search->order_count;
    if ((is_last || search->failures_in_a_row >= SUSPICIOUS_FAILURES) && !search_confirm(search))
        go_back(search);
    else if (is_last)
        search_begin_stage(search, SEARCH_EXCHANGING, cost_now);
}

static void exchange(struct search *search)
{
    while (search->position < search->order_count &&
           !search_is_worth_exchange(search, search->order[search->position]))
        search->position++;
    if (search->position < search->order_count)
        search_exchange(search, search->order[search->position++]);
    else
        search_begin_stage(search, SEARCH_PROVING, likelihood_to_go_lower);
}

/* The starting values passed, but perhaps in no trial of this search. */
static void finish(struct search *search)
{
    search->stage =
        search_try(search, search->values, 1).has_passed ? SEARCH_DONE : SEARCH_CONTRADICTED;
}

static void prove(struct search *search)
{
    if (search->unchanged == search->order_count) {
        finish(search);
        return;
    }
    size_t variable = search->order[search->position];
    uint64_t below =
        search_step_below(&search->space->variables[variable], search->values[variable]);
    double chance = likelihood_to_go_lower(search, variable) > 0 ? 0.1 : 0.001;
    if (below && search_try_value(search, variable, below, chance).has_passed) {
        search->beliefs[variable] = (struct search_belief){0};
        search->unchanged = 0;
        below = search_step_below(&search->space->variables[variable], below);
        if (below && search_try_value(search, variable, below, 0.3).has_passed)
            search_descend(search, variable, true);
        return;
    }
    search->unchanged++;
    search->position = (search->position + 1) % search->order_count;
}

void search_take_step(struct search *search)
{
    if (search->stage == SEARCH_STARTING)
        start(search);
    else if (search->stage == SEARCH_DESCENDING)
        descend(search);
    else if (search->stage == SEARCH_EXCHANGING)
        exchange(search);
    else if (search->stage == SEARCH_PROVING)
        prove(search);
    else if (!search_lower_group(search))
        end_grouping(search);
}
