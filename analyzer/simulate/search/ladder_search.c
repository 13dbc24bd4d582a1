/* The search for trials that show no peaks, and each cost a build or a run of a bench. */
#include "simulate/search/search_state.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A hint is mostly right or nearly so. After so many passes it was not, and the rest is bisected.
 */
enum { SINGLE_STEPS = 2, MOST_PREDICTIONS = 3 };

struct descent {
    const struct search_space *space;
    const uint64_t *hints;
    const size_t *order;
    size_t order_count;
    uint64_t *values;
    size_t step;      /* counts variables over all rounds */
    size_t unchanged; /* variables in a row that could not be lowered */
    struct {
        uint64_t too_low;
        unsigned passes; /* but for that at its hint */
        unsigned failures;
        bool has_broken; /* a trial failed by more than being late */
        struct late_trial earlier, latest;
        bool is_tight; /* it passed where they said that it would begin to */
    } now;             /* of the current variable */
};

static size_t current(const struct descent *descent)
{
    return descent->order[descent->step % descent->order_count];
}

/* Powers of two come first, since some FIFOs work at nothing else and do not say so. */
static uint64_t between(const struct search_variable *variable, uint64_t low, uint64_t high)
{
    uint64_t middle = low + (high - low) / 2;
    if (variable->is_logarithm)
        return middle;
    uint64_t power =
        number_round_up_to_power_of_two((uint64_t)sqrt((double)(low + 1) * (double)high / 2));
    return power > low && power < high ? power : middle;
}

/* Under credits, the rate grows with the value. Elsewhere, each word of depth saves some cycles.
 * Either rule gives too little where the other holds. 0 if neither says anything. */
static uint64_t predicted_need(const struct descent *descent)
{
    enum { LEAST_TELLING_LOSS = 20 }; /* as a divisor of the time */
    const struct search_variable *variable = &descent->space->variables[current(descent)];
    struct late_trial late = descent->now.latest;
    double limit = (double)descent->space->time_limit;
    if (variable->is_logarithm || descent->now.has_broken || descent->now.passes ||
        descent->now.failures > MOST_PREDICTIONS)
        return 0;
    double for_rate = limit > 0 && late.cycles_lost >= limit / LEAST_TELLING_LOSS
                          ? ceil(late.value * (1 + late.cycles_lost / limit))
                          : 0;
    return MAX(for_rate > 0 ? ladder_at_least(&variable->ladder, (uint64_t)fmin(for_rate, 1e18))
                            : 0,
               search_predict_need(&variable->ladder, descent->now.earlier, late));
}

/* The next value for the current variable, or 0 if it is as low as it goes. */
static uint64_t value_to_try(const struct descent *descent)
{
    const struct search_variable *variable = &descent->space->variables[current(descent)];
    const struct ladder *ladder = &variable->ladder;
    uint64_t low = descent->now.too_low, high = descent->values[current(descent)],
             hint = descent->step < descent->order_count
                        ? MIN(descent->hints[current(descent)], high)
                        : high;
    uint64_t lowest = ladder_at_least(ladder, low + 1), highest = ladder_at_most(ladder, high - 1);
    uint64_t predicted = predicted_need(descent);
    /* The step below a tight one waits for the next round, which would have to try it again. */
    if (!lowest || lowest >= high || descent->now.is_tight)
        return 0;
    if (predicted > low && predicted < high)
        return predicted;
    if (hint > low && hint < high)
        return hint;
    if (hint == high && descent->now.passes < SINGLE_STEPS)
        return highest;
    if (hint && hint == low)
        return lowest;
    return MAX(MIN(ladder_nearest(ladder, between(variable, low, high)), highest), lowest);
}

/* False once a whole round has changed nothing. */
static bool next_trial(struct descent *descent, uint64_t *trial)
{
    while (descent->unchanged < descent->order_count) {
        uint64_t value = value_to_try(descent);
        if (value) {
            for (size_t i = 0; i < descent->space->count; i++)
                trial[i] = i == current(descent) ? value : descent->values[i];
            return true;
        }
        descent->unchanged += !descent->now.is_tight;
        descent->step++;
        memset(&descent->now, 0, sizeof descent->now);
    }
    return false;
}

static void learn(struct descent *descent, const uint64_t *trial, struct search_outcome outcome)
{
    size_t variable = current(descent);
    bool is_first_round = descent->step < descent->order_count;
    if (outcome.has_passed) {
        descent->now.is_tight = is_first_round && trial[variable] == predicted_need(descent) &&
                                trial[variable] > descent->now.too_low + 1;
        descent->now.passes += !is_first_round || trial[variable] != descent->hints[variable];
        descent->values[variable] = trial[variable];
        descent->unchanged = 0;
        return;
    }
    descent->now.too_low = trial[variable];
    descent->now.failures++;
    descent->now.has_broken |= !outcome.cycles_lost;
    descent->now.earlier = descent->now.latest;
    descent->now.latest = (struct late_trial){(double)trial[variable], (double)outcome.cycles_lost};
}

/* The next trial, and those that would follow if each failed. It stops at one whose lateness would
 * choose the next. */
static bool run_batch(struct descent ahead, const struct search_evaluator *evaluator,
                      uint64_t *trial, struct error *err)
{
    struct index batch = {0};
    ahead.values = mem_duplicate(ahead.values, ahead.space->count, sizeof *trial);
    for (bool knows_next = true;
         knows_next && batch.count < evaluator->jobs && next_trial(&ahead, trial);) {
        struct search_outcome outcome = {0};
        struct search_trial whole = {trial, false};
        bool is_known = evaluator->look_up(evaluator->context, whole, &outcome),
             had_broken = ahead.now.has_broken;
        if (!is_known)
            search_add_to_batch(&batch, ahead.space, whole);
        learn(&ahead, trial, outcome);
        knows_next = is_known || had_broken || !value_to_try(&ahead);
    }
    free(ahead.values);
    return search_evaluate(evaluator, &batch, err);
}

/* The heaviest first, while the lighter still have room for its words. Gives how many they are. */
static size_t order_variables(const struct search_space *space, size_t *order)
{
    size_t count = 0;
    for (size_t i = 0; i < space->count; i++) {
        if (space->variables[i].is_fixed)
            continue;
        size_t place = count++;
        for (; place > 0 && space->variables[i].weight > space->variables[order[place - 1]].weight;
             place--)
            order[place] = order[place - 1];
        order[place] = i;
    }
    return count;
}

/* In the first round a variable takes about two, and then each has its step below. */
static double trials_left(const struct descent *descent)
{
    size_t count = descent->order_count;
    return (double)(descent->step < count ? 2 * (count - descent->step) + count - descent->unchanged
                                          : count - descent->unchanged);
}

bool search_ladders(const struct search_space *space, uint64_t *values, const uint64_t *hints,
                    const struct search_evaluator *evaluator, size_t *trials, struct error *err)
{
    size_t *order = mem_alloc(space->count, sizeof *order), count = order_variables(space, order);
    struct descent descent = {space, hints, order, count, .values = values};
    uint64_t *trial = mem_alloc(space->count, sizeof *trial);
    bool ok = true;
    for (*trials = 0; next_trial(&descent, trial);) {
        struct search_outcome outcome;
        bool is_known =
            evaluator->look_up(evaluator->context, (struct search_trial){trial, false}, &outcome);
        if (!evaluator->may_try(evaluator->context, values, *trials, is_known) ||
            (!is_known && !ok))
            break; /* only now, so that the trials that did finish count */
        if (is_known) {
            learn(&descent, trial, outcome);
            ++*trials;
            continue;
        }
        evaluator->show_progress(evaluator->context, values, *trials, trials_left(&descent));
        ok = run_batch(descent, evaluator, trial, err);
    }
    free(trial);
    free(order);
    return ok;
}
