#include "simulate/search/search_state.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

void search_open(struct search *search, const struct search_space *space,
                 const struct search_plan *plan)
{
    *search = (struct search){space,
                              plan,
                              .values = mem_duplicate(plan->start, space->count, sizeof(uint64_t)),
                              .passed = mem_duplicate(plan->start, space->count, sizeof(uint64_t)),
                              .seen = plan->outcome,
                              .has_caught_up = plan->outcome.was_behind,
                              .beliefs = mem_alloc(space->count, sizeof *search->beliefs),
                              .order = mem_alloc(space->count, sizeof *search->order)};
    for (size_t i = 0; i < space->count; i++)
        if (!space->variables[i].is_fixed)
            search->order[search->order_count++] = i;
}

void search_copy(struct search *copy, const struct search *search)
{
    size_t count = search->space->count;
    *copy = *search;
    copy->values = mem_duplicate(search->values, count, sizeof *search->values);
    copy->passed = mem_duplicate(search->passed, count, sizeof *search->passed);
    copy->beliefs = mem_duplicate(search->beliefs, count, sizeof *search->beliefs);
    copy->order = mem_duplicate(search->order, count, sizeof *search->order);
}

void search_close(struct search *search)
{
    free(search->values);
    free(search->passed);
    free(search->beliefs);
    free(search->order);
}

double search_cost_of(const struct search *search, size_t variable, uint64_t value)
{
    return search->space->cost(search->space, variable, value);
}

double search_cost(const struct search_space *space, const uint64_t *values)
{
    double cost = 0;
    for (size_t i = 0; i < space->count; i++)
        cost += space->cost(space, i, values[i]);
    return cost;
}

uint64_t search_step_below(const struct search_variable *variable, uint64_t value)
{
    return variable->is_fixed || !value ? 0 : ladder_at_most(&variable->ladder, value - 1);
}

void search_tighten(const struct search_space *space, uint64_t *values, const uint64_t *peaks)
{
    for (size_t i = 0; i < space->count; i++) {
        if (space->variables[i].is_fixed)
            continue;
        uint64_t enough = space->value_for(space, i, peaks, 1);
        values[i] = values[i] ? MIN(values[i], enough) : enough;
    }
}

/* Only while it descends, since the proofs then run each step below to its end. */
bool search_gives_up(const struct search *search)
{
    enum { ENOUGH_EVIDENCE = 8 };
    return search->stage == SEARCH_DESCENDING && search->position >= search->careful_until &&
           search->late_when_behind >= ENOUGH_EVIDENCE && !search->has_caught_up;
}

static struct search_outcome ask(struct search *search, struct search_trial asked, double chance)
{
    const uint64_t *trial = asked.values;
    struct search_outcome outcome = search->ask(search->context, asked, chance);
    search->trials++;
    search->late_when_behind += outcome.was_behind && !outcome.has_passed;
    search->has_caught_up |= outcome.was_behind && outcome.has_passed;
    search->failures_in_a_row = outcome.has_passed ? 0 : search->failures_in_a_row + 1;
    if (!outcome.has_passed)
        return outcome;
    memcpy(search->passed, trial, search->space->count * sizeof *trial);
    memcpy(search->values, search->passed, search->space->count * sizeof *trial);
    if (outcome.peaks) /* A guess has none. */
        search->seen = outcome;
    return outcome;
}

struct search_outcome search_try(struct search *search, const uint64_t *trial, double chance)
{
    return ask(search, (struct search_trial){trial, false}, chance);
}

struct search_outcome search_try_value(struct search *search, size_t variable, uint64_t value,
                                       double chance)
{
    uint64_t before = search->values[variable];
    search->values[variable] = value;
    struct search_outcome outcome =
        ask(search, (struct search_trial){search->values, search_gives_up(search)}, chance);
    if (outcome.has_passed)
        return outcome;
    search->values[variable] = before;
    search->beliefs[variable].too_low = value;
    search->beliefs[variable].cycles_lost = outcome.cycles_lost ? outcome.cycles_lost : UINT64_MAX;
    return outcome;
}

bool search_confirm(struct search *search)
{
    return memcmp(search->values, search->passed, search->space->count * sizeof(uint64_t)) == 0 ||
           search_try(search, search->values, 0.95).has_passed;
}

struct ranked {
    double key;
    size_t variable;
};

static int compare_largest_first(const void *a, const void *b)
{
    const struct ranked *left = a, *right = b;
    return left->key != right->key ? COMPARE(right->key, left->key)
                                   : COMPARE(left->variable, right->variable);
}

void search_begin_stage(struct search *search, enum search_stage stage,
                        double (*key)(const struct search *search, size_t variable))
{
    struct ranked *ranks = mem_alloc(search->order_count, sizeof *ranks);
    for (size_t i = 0; i < search->order_count; i++)
        ranks[i] = (struct ranked){key(search, search->order[i]), search->order[i]};
    array_sort(ranks, search->order_count, sizeof *ranks, compare_largest_first);
    for (size_t i = 0; i < search->order_count; i++)
        search->order[i] = ranks[i].variable;
    free(ranks);
    search->stage = stage;
    search->position = 0;
}
