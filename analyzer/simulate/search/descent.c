/* Lowers one variable. The cycles that a late trial loses fall with depth nearly in a straight
 * line, so two such trials say where to try next. */
#include "simulate/search/search_state.h"

#include "base/memory.h"

#include <math.h>

struct descent {
    struct search *search;
    size_t number;
    const struct search_variable *variable;
    uint64_t too_low;
    unsigned passes, failures;
    bool has_broken; /* a trial failed by more than being late */
    struct late_trial earlier, latest;
};

static uint64_t value_for(const struct descent *descent, const uint64_t *words, uint64_t spare)
{
    const struct search_space *space = descent->search->space;
    return space->value_for(space, descent->number, words, spare);
}

uint64_t search_predict_need(const struct ladder *ladder, struct late_trial a, struct late_trial b)
{
    if (a.cycles_lost <= b.cycles_lost)
        return 0;
    double need = b.value + b.cycles_lost * (b.value - a.value) / (a.cycles_lost - b.cycles_lost);
    return ladder_at_least(ladder, (uint64_t)fmin(ceil(need - 1e-9), 1e18));
}

/* It holds what the branch beside it holds, and so needs most of its peak. */
static uint64_t guess_before_join(const struct descent *descent, uint64_t high)
{
    if (descent->failures)
        return (descent->too_low + high + 1) / 2;
    if (descent->passes)
        return high / 2;
    uint64_t at_start = value_for(descent, descent->search->plan->outcome.required, 0);
    if (at_start > descent->variable->full_rate && at_start < high - high / 6)
        return at_start;
    return high - MAX(2, high / 8);
}

/* Most others need next to nothing. One that deadlocks holds a tile, and so needs its peak. */
static uint64_t guess_elsewhere(const struct descent *descent, uint64_t high)
{
    uint64_t low = descent->too_low, full_rate = descent->variable->full_rate;
    if (low < full_rate && full_rate < high && low + 2 != full_rate)
        return full_rate;
    if (low < full_rate || !search_step_below(descent->variable, low + 1))
        return high > low + 4 && high <= full_rate ? (low + high) / 2 : low + 1;
    if (descent->has_broken && descent->passes < 2)
        return high - 1 - descent->passes * (high / 16);
    return descent->failures < 4 || high > 4 * low
               ? (uint64_t)round(sqrt((double)low * (double)high))
               : (low + high + 1) / 2;
}

/* 0 once it seems to be as low as it goes. */
static uint64_t value_to_try(const struct descent *descent, double *chance)
{
    enum { MOST_PREDICTIONS = 6 };
    const struct ladder *ladder = &descent->variable->ladder;
    uint64_t high = descent->search->values[descent->number],
             lowest = ladder_at_least(ladder, descent->too_low + 1),
             highest = search_step_below(descent->variable, high),
             guess = descent->failures < MOST_PREDICTIONS
                         ? search_predict_need(ladder, descent->earlier, descent->latest)
                         : 0;
    if (!lowest || lowest > highest)
        return 0;
    if (guess == high) { /* It is cheaper to be wrong here than in the proofs. */
        *chance = 0.1;
        return search_gives_up(descent->search) ? highest : 0;
    }
    *chance = guess && guess < high ? 0.6 : 0.4;
    if (guess > high)
        guess = (descent->too_low + high + 1) / 2;
    else if (!guess && descent->variable->feeds_join)
        guess = guess_before_join(descent, high);
    else if (!guess)
        guess = guess_elsewhere(descent, high);
    return MAX(MIN(ladder_nearest(ladder, guess), highest), lowest);
}

/* False if it is unbounded, and must stay so. */
static bool bound_with_care(struct descent *descent, uint64_t required)
{
    enum { MOST_TRIES = 6 };
    struct search *search = descent->search;
    uint64_t before = search->values[descent->number], value = required,
             never_full = value_for(descent, search->seen.peaks, 1);
    for (int i = 0; i < MOST_TRIES && value && (!before || value < before); i++) {
        if (search_try_value(search, descent->number, value, 0.8).has_passed)
            return true;
        descent->too_low = MAX(descent->too_low, value);
        value = value < never_full ? never_full
                                   : ladder_at_least(&descent->variable->ladder, 2 * value);
    }
    return before != 0;
}

bool search_descend(struct search *search, size_t variable, bool is_careful)
{
    const struct search_variable *described = &search->space->variables[variable];
    struct descent descent = {search, variable, described,
                              .too_low =
                                  MAX(search->beliefs[variable].too_low, described->too_slow)};
    uint64_t required = MAX(value_for(&descent, search->seen.required, 0),
                            ladder_nearest(&described->ladder, descent.too_low + 1));
    if (is_careful && !bound_with_care(&descent, required))
        return false;
    if (!is_careful && (!search->values[variable] || required < search->values[variable]))
        search->values[variable] = required;

    double chance = 0;
    for (uint64_t value; (value = value_to_try(&descent, &chance));) {
        struct search_outcome outcome = search_try_value(search, variable, value, chance);
        descent.passes += outcome.has_passed;
        descent.failures += !outcome.has_passed;
        descent.has_broken |= !outcome.has_passed && !outcome.cycles_lost;
        descent.too_low = outcome.has_passed ? descent.too_low : value;
        if (outcome.cycles_lost) {
            descent.earlier = descent.latest;
            descent.latest = (struct late_trial){(double)value, (double)outcome.cycles_lost};
        }
    }
    return true;
}
