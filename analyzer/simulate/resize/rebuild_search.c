/* Stand-ins propose values in one build, and rebuilds of the real FIFOs decide. */
#include "simulate/resize/resizing.h"

#include "base/number.h"
#include "simulate/resize/calibration.h"
#include "simulate/resize/ladder_search.h"

#include <stdlib.h>
#include <string.h>

struct trials {
    struct resizing *work;
    enum rebuild_kind kind;
    double slack;
    const struct rebuild *stand_in;
    const uint64_t *built; /* the values at which that was built */
    struct setting_space *space;
    size_t most; /* trials; 0 for as many as the budget allows */
};

static uint64_t *key_of(const struct resizing *work, const uint64_t *values, enum rebuild_kind kind)
{
    size_t count = work->settings->count;
    uint64_t *key = memcpy(mem_alloc(count + 1, sizeof *key), values, count * sizeof *key);
    key[count] = kind;
    return key;
}

const struct journal_entry *resizing_find(const struct resizing *work, const uint64_t *values,
                                          enum rebuild_kind kind, double slack)
{
    uint64_t *key = key_of(work, values, kind);
    const struct journal_entry *entry =
        journal_find(&work->reference->evaluator.journal, key, slack);
    free(key);
    return entry;
}

static bool look_up(void *context, const uint64_t *values, struct search_outcome *outcome)
{
    const struct trials *trials = context;
    return journal_outcome(resizing_find(trials->work, values, trials->kind, trials->slack),
                           outcome);
}

static uint64_t *stand_in_depths(const struct trials *trials, const uint64_t *values)
{
    const struct depth_settings *settings = trials->work->settings;
    uint64_t *depths =
        mem_duplicate(trials->stand_in->depths, settings->bench->gauge_count, sizeof *depths);
    for (size_t i = 0; i < settings->count; i++) {
        const struct depth_setting *setting = &settings->items[i];
        for (size_t fifo = 0; values[i] != trials->built[i] && fifo < setting->fifo_count; fifo++)
            depths[setting->fifos[fifo].gauge] =
                setting_capacity(setting, &setting->fifos[fifo], values[i]);
    }
    return depths;
}

static bool evaluate(void *context, const uint64_t *values, struct error *err)
{
    const struct trials *trials = context;
    struct resizing *work = trials->work;
    struct rebuild own = {0};
    uint64_t *key = key_of(work, values, trials->kind),
             *depths = trials->stand_in ? stand_in_depths(trials, values) : NULL;

    bool ok =
        (depths || rebuild_open(&own, work->settings, values, trials->kind, work->quick, err)) &&
        depth_evaluator_record(&work->reference->evaluator, key,
                               depths ? trials->stand_in->bench : own.bench,
                               depths ? depths : own.depths, trials->slack, err);
    rebuild_close(&own);
    free(depths);
    free(key);
    return ok;
}

static struct budget *budget_of(const struct trials *trials)
{
    return &trials->work->reference->evaluator.budget;
}

static bool may_try(void *context, const uint64_t *best, size_t count, bool is_known)
{
    const struct trials *trials = context;
    (void)best;
    return (!trials->most || count < trials->most) &&
           budget_allows(budget_of(trials), count, is_known);
}

static void show_progress(void *context, const uint64_t *best, size_t count, double left)
{
    const struct trials *trials = context;
    budget_show_progress(budget_of(trials), search_cost(&trials->space->space, best), count, left);
}

static struct search_evaluator evaluator_of(struct trials *trials)
{
    return (struct search_evaluator){look_up,       evaluate, may_try,
                                     show_progress, trials,   budget_jobs(budget_of(trials))};
}

static const struct journal_entry *try_values(struct trials *trials, const uint64_t *values,
                                              struct error *err)
{
    struct search_outcome outcome;
    budget_charge(budget_of(trials), 1);
    if (!look_up(trials, values, &outcome) && !evaluate(trials, values, err))
        return NULL;
    return resizing_find(trials->work, values, trials->kind, trials->slack);
}

const struct journal_entry *resizing_try(struct resizing *work, const uint64_t *values,
                                         enum rebuild_kind kind, double slack, struct error *err)
{
    return try_values(&(struct trials){work, kind, .slack = slack}, values, err);
}

bool resizing_measure(const struct resizing *work, const struct rebuild *rebuild,
                      struct measured_fifo *measured, struct error *err)
{
    enum { LEAST_CYCLES = 1000 };
    const struct run_result *reference = &work->reference->evaluator.references[0];
    const struct run_spec specs[] = {
        {.depths = rebuild->depths, .is_search = true},
        {.depths = rebuild->depths,
         .is_search = true,
         .stalls_outputs = true,
         .twice_the_frames = true,
         .deadline = 2 * testbench_cycles(rebuild->bench, reference) + LEAST_CYCLES}};
    bool ok = true;
    for (int stalls = 0; ok && stalls <= 1; stalls++) {
        struct run_result result = {0};
        ok = run_simulator(rebuild->bench, &specs[stalls], &result, err);
        for (size_t i = 0; ok && i < result.gauge_count; i++) {
            const struct gauge_result *gauge = &result.gauges[i];
            if (gauge->seen.full_cycles && !gauge->seen.wrong_words)
                measured[i].capacity =
                    MAX(measured[i].capacity, observation_capacity(&gauge->seen, gauge->peak));
            measured[i].latency = stalls ? measured[i].latency : gauge->seen.latency;
        }
        run_result_free(&result);
    }
    return ok;
}

/* Output registers hold words too, which the stand-in must allow for. */
static bool learn_capacities(const struct resizing *work, struct error *err)
{
    const struct depth_settings *settings = work->settings;
    const struct rebuild *rebuild = &work->reference->rebuild;
    struct measured_fifo *measured = mem_alloc(settings->bench->gauge_count, sizeof *measured);
    struct rebuild as_written = {settings->bench, NULL, rebuild->depths};
    /* Raised FIFOs may be too large to fill, and those as written may get stuck before they do. */
    const struct rebuild *both[] = {&as_written, rebuild};
    bool ok = true;
    for (size_t which = 0; ok && which <= (rebuild->bench != settings->bench); which++) {
        memset(measured, 0, settings->bench->gauge_count * sizeof *measured);
        ok = resizing_measure(work, both[which], measured, err);
        for (size_t i = 0; i < settings->count; i++)
            for (struct setting_fifo *fifo = settings->items[i].fifos;
                 fifo < settings->items[i].fifos + settings->items[i].fifo_count; fifo++)
                if (measured[fifo->gauge].capacity)
                    fifo->extra = (int64_t)measured[fifo->gauge].capacity -
                                  (int64_t)fifo_entries(settings->bench, fifo->gauge,
                                                        &both[which]->bench->netlist);
    }
    free(measured);
    return ok;
}

static bool can_stand_in(const struct depth_settings *settings, const struct depth_setting *setting)
{
    bool can = setting->fifo_count > 0;
    for (size_t i = 0; i < setting->fifo_count; i++)
        can &= setting->is_exact || rebuild_can_stand_in(settings, setting->fifos[i].gauge);
    return can;
}

/* Under a limit, a third of the trials is kept for the real FIFOs. */
static bool search_stand_ins(struct trials *trials, const struct journal_entry *first,
                             uint64_t *proposal, const bool *is_proposed, struct error *err)
{
    const struct depth_evaluator *evaluator = &trials->work->reference->evaluator;
    struct setting_space space;
    struct search_result found;
    setting_space_open(&space, trials->work->settings, evaluator);
    for (size_t i = 0; i < space.space.count; i++)
        space.space.variables[i].is_fixed = !is_proposed[i];
    struct search_plan plan = depth_evaluator_plan(evaluator, first);
    uint64_t left = budget_trials_left(&evaluator->budget);
    trials->space = &space;
    trials->most = left - left / 3;
    plan.spare_trials = MIN(plan.spare_trials, trials->most);
    struct search_evaluator calls = evaluator_of(trials);
    bool ok = search_run(&space.space, &plan, &calls, &found, err);
    budget_charge(budget_of(trials), found.trials);
    memcpy(proposal, found.values, space.space.count * sizeof *proposal);
    search_result_free(&found);
    setting_space_close(&space);
    trials->space = NULL;
    return ok;
}

/* Lowers the settings that a stand-in can speak for, and marks those. */
static bool propose(struct resizing *work, uint64_t *proposal, bool *is_proposed, double slack,
                    struct error *err)
{
    enum { MOST_MEASURING_RUNS = 4 };
    const struct depth_settings *settings = work->settings;
    uint64_t *built = mem_duplicate(proposal, settings->count, sizeof *built);
    struct rebuild stand_in = {0};
    struct trials trials = {work, REBUILD_STAND_IN, slack, &stand_in, .built = built};
    bool any = false;
    for (size_t i = 0; i < settings->count; i++)
        any |= is_proposed[i] = can_stand_in(settings, &settings->items[i]);
    budget_of(&trials)->runs += any ? MOST_MEASURING_RUNS : 0;
    bool ok = !any || (learn_capacities(work, err) &&
                       rebuild_open(&stand_in, settings, built, REBUILD_STAND_IN, false, err));
    const struct journal_entry *first =
        ok && stand_in.bench ? try_values(&trials, built, err) : NULL;
    ok = ok && (first || !stand_in.bench);
    if (first && first->status == RUN_PASSED) {
        progress_say(settings->bench->progress, "Searching with stand-ins, in one build");
        ok = search_stand_ins(&trials, first, proposal, is_proposed, err);
    } else {
        memset(is_proposed, 0, settings->count * sizeof *is_proposed);
    }
    rebuild_close(&stand_in);
    free(built);
    return ok;
}

static uint64_t value_for_peaks(const struct depth_setting *setting,
                                const struct journal_entry *run, uint64_t otherwise)
{
    uint64_t value = setting->fifo_count ? 0 : otherwise;
    for (size_t i = 0; i < setting->fifo_count; i++)
        value = MAX(value, setting_value_for(setting, &setting->fifos[i],
                                             run->peaks[setting->fifos[i].gauge]));
    return value;
}

/* A FIFO whose pointers wrap at a power of two fails at every value in between, which would stop
 * the search at whatever power it stands on. */
static bool try_halves(struct trials *trials, uint64_t *values, const uint64_t *hints,
                       bool *has_lowered, struct error *err)
{
    struct depth_settings *settings = trials->work->settings;
    *has_lowered = false;
    for (size_t i = 0; i < settings->count; i++) {
        struct depth_setting *setting = &settings->items[i];
        uint64_t value = values[i];
        if (setting->is_exact || setting->is_logarithm || setting->is_ladder_given ||
            setting->ladder.is_pow2 || value == hints[i] ||
            value != number_round_up_to_power_of_two(value) ||
            value / 2 < MAX(setting->ladder.least, 2))
            continue;
        if (!budget_allows(budget_of(trials), 0, false))
            break;
        values[i] = value / 2;
        const struct journal_entry *half = try_values(trials, values, err);
        setting->ladder.is_pow2 = half && half->status == RUN_PASSED;
        *has_lowered |= setting->ladder.is_pow2;
        values[i] = setting->ladder.is_pow2 ? value / 2 : value;
        if (!half)
            return false;
    }
    return true;
}

/* Takes the values if they pass. */
static bool adopt(struct trials *trials, uint64_t *values, const uint64_t *others,
                  struct error *err)
{
    size_t bytes = trials->work->settings->count * sizeof *values;
    if (memcmp(values, others, bytes) == 0)
        return true;
    const struct journal_entry *run = try_values(trials, others, err);
    if (run && run->status == RUN_PASSED)
        memcpy(values, others, bytes);
    return run != NULL;
}

/* A value that no trial changed may lie within a step of cost, whose top is free. */
static bool round_up(struct trials *trials, uint64_t *values, struct error *err)
{
    const struct search_space *space = &trials->space->space;
    uint64_t *rounded = mem_duplicate(values, space->count, sizeof *values);
    for (size_t i = 0; i < space->count; i++)
        rounded[i] = MAX(values[i], ladder_at_least(&space->variables[i].ladder, values[i]));
    bool ok = adopt(trials, values, rounded, err);
    free(rounded);
    return ok;
}

/* A search that was cut short may not have come down to the sources as they are. */
static bool fall_back(struct trials *trials, uint64_t *values, struct error *err)
{
    const struct journal_entry *written = trials->work->as_written;
    const struct search_space *space = &trials->space->space;
    bool is_better = written->status == RUN_PASSED &&
                     search_cost(space, written->depths) < search_cost(space, values);
    for (size_t i = 0; i < space->count; i++)
        is_better &= ladder_at_least(&trials->work->settings->items[i].ladder,
                                     written->depths[i]) == written->depths[i];
    return !is_better || adopt(trials, values, written->depths, err);
}

/* Sets `goes_on` if a setting turned out to take only powers of two. */
static bool lower_by_rebuilding(struct trials *trials, uint64_t *values, const uint64_t *hints,
                                bool *goes_on, struct error *err)
{
    struct setting_space space;
    struct budget *budget = budget_of(trials);
    setting_space_open(&space, trials->work->settings, &trials->work->reference->evaluator);
    trials->space = &space;
    struct search_evaluator calls = evaluator_of(trials);
    uint64_t *steps = mem_alloc(space.space.count, sizeof *steps);
    for (size_t i = 0; i < space.space.count; i++)
        steps[i] = ladder_nearest(&space.space.variables[i].ladder, hints[i]);
    size_t count = 0;
    bool ok =
        round_up(trials, values, err) && ladder_search(&space, values, steps, &calls, &count, err);
    budget_charge(budget, count);
    ok = ok && try_halves(trials, values, hints, goes_on, err) &&
         (!budget->is_spent || fall_back(trials, values, err));
    *goes_on = *goes_on && !budget->is_spent;
    free(steps);
    setting_space_close(&space);
    trials->space = NULL;
    return ok;
}

bool resizing_search(struct resizing *work, uint64_t *values, double slack, struct error *err)
{
    const struct depth_settings *settings = work->settings;
    struct trials trials = {work, work->trial_kind, .slack = slack};
    uint64_t *hints = mem_duplicate(values, settings->count, sizeof *values);
    bool *is_proposed = mem_alloc(settings->count, sizeof *is_proposed);
    bool ok = propose(work, hints, is_proposed, slack, err), goes_on = true;
    progress_say(settings->bench->progress, "Searching with the real FIFOs, by rebuilding");
    ok = ok && adopt(&trials, values, hints, err);
    const struct journal_entry *run = resizing_find(work, values, trials.kind, slack);
    ok = ok && (run || (run = try_values(&trials, values, err)));
    for (size_t i = 0; ok && i < settings->count; i++)
        hints[i] = is_proposed[i] ? hints[i] : value_for_peaks(&settings->items[i], run, values[i]);
    while (ok && goes_on)
        ok = lower_by_rebuilding(&trials, values, hints, &goes_on, err);
    free(is_proposed);
    free(hints);
    return ok;
}
