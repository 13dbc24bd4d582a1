/* Models and stand-ins propose values in one build. Where they are not exact, rebuilds decide. */
#include "simulate/size/lowering.h"

#include "base/number.h"

#include <stdlib.h>
#include <string.h>

static struct trial trial_at(const struct lowering *lowering, struct search_trial asked)
{
    struct trial trial = lowering->kind;
    trial.values = asked.values;
    trial.pace = asked.may_give_up ? PACE_REQUIRED : PACE_IGNORED;
    trial.is_one_of_many = trial.built_at || design_is_exact(lowering->sizer->design);
    return trial;
}

const struct journal_entry *lowering_try(struct lowering *lowering, const uint64_t *values,
                                         struct error *err)
{
    return sizer_try(lowering->sizer, trial_at(lowering, (struct search_trial){values, false}),
                     lowering->slack, err);
}

/* A trial that might have been given up counts as if it had, whatever else a whole run showed. So
 * the search takes one path, whichever trials have run ahead of it. */
static struct search_outcome outcome_of(const struct lowering *lowering,
                                        const struct journal_entry *entry, bool may_give_up)
{
    uint64_t behind = lowering->slack > 0 ? 0 : entry->cycles_behind;
    if (may_give_up && behind)
        return (struct search_outcome){.cycles_lost = behind == UINT64_MAX ? 0 : behind};
    return (struct search_outcome){entry->status == RUN_PASSED,
                                   entry->cycles ? entry->cycles_lost : 0, entry->peaks,
                                   entry->required, behind > 0};
}

static bool look_up(void *context, struct search_trial trial, struct search_outcome *outcome)
{
    const struct lowering *lowering = context;
    const struct journal_entry *entry =
        sizer_find(lowering->sizer, trial_at(lowering, trial), lowering->slack);
    if (entry)
        *outcome = outcome_of(lowering, entry, trial.may_give_up);
    return entry != NULL;
}

static bool evaluate(void *context, struct search_trial trial, struct error *err)
{
    const struct lowering *lowering = context;
    return sizer_record(lowering->sizer, trial_at(lowering, trial), lowering->slack, err);
}

/* An answer that needs a slower memory leads to another search, which needs its share of a limit.
 */
static bool may_try(void *context, const uint64_t *best, size_t trials, bool is_known)
{
    const struct lowering *lowering = context;
    const struct design *design = lowering->sizer->design;
    struct budget *budget = &lowering->sizer->budget;
    bool is_last = true;
    for (size_t i = 0; i < design->setting_count; i++)
        is_last &= design_model_latency(design, &design->settings[i], best[i]) <=
                   design_model_latency(design, &design->settings[i], 0);
    return (!lowering->most || trials < lowering->most) &&
           budget_allows(budget, trials, is_known) &&
           (is_last || budget_allows_half(budget, trials));
}

static void show_progress(void *context, const uint64_t *best, size_t trials, double trials_left)
{
    const struct lowering *lowering = context;
    budget_show_progress(&lowering->sizer->budget, search_cost(&lowering->space, best), trials,
                         trials_left);
}

struct search_evaluator lowering_evaluator(struct lowering *lowering)
{
    return (struct search_evaluator){
        look_up, evaluate, may_try, show_progress, lowering, budget_jobs(&lowering->sizer->budget)};
}

bool lowering_search_from(struct lowering *lowering, const struct journal_entry *start,
                          uint64_t *values, struct search_result *found, struct error *err)
{
    struct budget *budget = &lowering->sizer->budget;
    bool is_fpga = lowering->sizer->goal->cost == COST_FPGA;
    uint64_t spare = lowering->most ? lowering->most : budget_trials_left(budget);
    struct search_plan plan = {start->values, outcome_of(lowering, start, false),
                               is_fpga || budget_is_limited(budget), is_fpga ? 0 : spare};
    struct search_evaluator evaluator = lowering_evaluator(lowering);
    bool ok = search_run(&lowering->space, &plan, &evaluator, found, err);
    budget_charge(budget, found->trials);
    memcpy(values, found->values, lowering->space.count * sizeof *values);
    return ok;
}

static bool refuse_contradiction(const struct lowering *lowering, const uint64_t *peaks,
                                 struct error *err)
{
    const struct design *design = lowering->sizer->design;
    for (size_t i = 0; i < design->setting_count; i++) {
        uint64_t peak = peaks[design->settings[i].fifos[0].number],
                 most = lowering->space.variables[i].ladder.most;
        if (!design->settings[i].is_fixed && most <= peak)
            return error_at(err, design->config_path, 0,
                            "%s fills to %s word%s, and beyond %s it needs a kind of memory of "
                            "which [device] has none; raise that count, or allow more with --slack",
                            design_setting_name(design, &design->settings[i]),
                            number_grouped(peak).text, plural(peak), number_grouped(most).text);
    }
    return error_at(
        err, design->config_path, 0,
        "two runs that should match cycle for cycle did not; give the design's own random numbers "
        "a fixed seed, and keep it from reading the time or changing its files");
}

/* The values of a search that was cut short are only expected to pass. */
static bool lower_exactly(struct lowering *lowering, uint64_t *values, struct error *err)
{
    struct sizer *sizer = lowering->sizer;
    struct journal *journal = &sizer->answer->journal;
    struct journal_entry *references =
        journal_new_entry(journal, (struct journal_key){.values = values}, 0);
    for (size_t i = 0; i < sizer->referenced_count; i++)
        journal_note_levels(journal, references, &sizer->required[i]->reference);
    const struct journal_entry *start =
        sizer_are_references(sizer, values)
            ? references
            : sizer_find(sizer, (struct trial){values, .fifos = sizer->fifos}, lowering->slack);
    struct search_result found = {0};
    bool ok = (start || (start = lowering_try(lowering, values, err))) &&
              lowering_search_from(lowering, start, values, &found, err);
    const struct journal_entry *best = NULL;
    ok = ok && (found.stage >= SEARCH_DONE || (best = lowering_try(lowering, values, err)));
    if (ok && best && best->status != RUN_PASSED && found.tried)
        memcpy(values, found.tried, lowering->space.count * sizeof *values);
    else if (ok && (found.stage == SEARCH_CONTRADICTED || (best && best->status != RUN_PASSED)))
        ok = refuse_contradiction(lowering, start->peaks, err);
    search_result_free(&found);
    free(references);
    return ok;
}

bool lowering_adopt(struct lowering *lowering, uint64_t *values, const uint64_t *others,
                    struct error *err)
{
    uint64_t *merged = sizer_copy(lowering->sizer, values);
    for (size_t i = 0; i < lowering->space.count; i++)
        merged[i] = others[i] ? others[i] : merged[i];
    const struct journal_entry *run = NULL;
    bool ok = sizer_are_same(lowering->sizer, values, merged) ||
              (run = lowering_try(lowering, merged, err));
    if (run && run->status == RUN_PASSED)
        memcpy(values, merged, lowering->space.count * sizeof *values);
    free(merged);
    return ok;
}

/* A FIFO whose pointers wrap at a power of two fails at every value in between, which would stop
 * the search at whatever power it stands on. One that is only slower there is no such FIFO. */
static bool try_halves(struct lowering *lowering, uint64_t *values, const uint64_t *hints,
                       bool *has_lowered, struct error *err)
{
    for (size_t i = 0; i < lowering->space.count; i++) {
        struct depth_setting *setting = &lowering->sizer->design->settings[i];
        uint64_t value = values[i];
        if (setting->is_exact || setting->is_logarithm || setting->is_threshold ||
            setting->is_ladder_given || setting->ladder.is_pow2 || value == hints[i] ||
            value != number_round_up_to_power_of_two(value) ||
            value / 2 < MAX(setting->ladder.least, 2))
            continue;
        values[i] = value - 1;
        const struct journal_entry *below =
            sizer_find(lowering->sizer, (struct trial){values, .fifos = lowering->kind.fifos},
                       lowering->slack);
        values[i] = value;
        if (below && below->status == RUN_LATE && below->cycles)
            continue;
        if (!budget_allows(&lowering->sizer->budget, 0, false))
            break;
        values[i] = value / 2;
        const struct journal_entry *half = lowering_try(lowering, values, err);
        setting->seems_pow2 = setting->ladder.is_pow2 = half && half->status == RUN_PASSED;
        *has_lowered |= setting->ladder.is_pow2;
        values[i] = setting->ladder.is_pow2 ? value / 2 : value;
        if (!half)
            return false;
    }
    return true;
}

/* A wire may keep the speed where one word of depth does not, so the steps never lead to it. */
static bool try_zeros(struct lowering *lowering, uint64_t *values, bool *has_lowered,
                      struct error *err)
{
    for (size_t i = 0; i < lowering->space.count; i++) {
        const struct depth_setting *setting = &lowering->sizer->design->settings[i];
        uint64_t value = values[i];
        if (!setting->has_zero || setting->ladder.least > 1 || value == 1)
            continue;
        if (!budget_allows(&lowering->sizer->budget, 0, false))
            break;
        values[i] = 1;
        const struct journal_entry *zero = lowering_try(lowering, values, err);
        values[i] = zero && zero->status == RUN_PASSED ? 1 : value;
        *has_lowered |= values[i] == 1;
        if (!zero)
            return false;
    }
    return true;
}

/* A search that was cut short may not have come down to the sources as they are. */
static bool fall_back(struct lowering *lowering, uint64_t *values, struct error *err)
{
    uint64_t *written = sizer_copy(lowering->sizer, values);
    bool is_legal = true;
    for (size_t i = 0; i < lowering->space.count; i++) {
        const struct depth_setting *setting = &lowering->sizer->design->settings[i];
        written[i] = setting->written ? setting->written : written[i];
        is_legal &= ladder_at_least(&setting->ladder, written[i]) == written[i];
    }
    bool ok = !is_legal ||
              search_cost(&lowering->space, written) >= search_cost(&lowering->space, values) ||
              lowering_adopt(lowering, values, written, err);
    free(written);
    return ok;
}

/* A value that no trial changed may lie within a step of cost, whose top is free. Sets `goes_on` if
 * a setting turned out to take only powers of two, or 0. */
static bool descend_ladders(struct lowering *lowering, uint64_t *values, const uint64_t *hints,
                            bool *goes_on, struct error *err)
{
    struct budget *budget = &lowering->sizer->budget;
    struct search_evaluator evaluator = lowering_evaluator(lowering);
    uint64_t *steps = sizer_copy(lowering->sizer, hints),
             *tops = sizer_copy(lowering->sizer, values);
    for (size_t i = 0; i < lowering->space.count; i++) {
        steps[i] = hints[i] ? ladder_nearest(&lowering->space.variables[i].ladder, hints[i]) : 0;
        tops[i] = ladder_at_least(&lowering->space.variables[i].ladder, values[i]);
    }
    size_t count = 0;
    bool ok = lowering_adopt(lowering, values, tops, err) &&
              search_ladders(&lowering->space, values, steps, &evaluator, &count, err);
    budget_charge(budget, count);
    *goes_on = false;
    ok = ok && try_halves(lowering, values, hints, goes_on, err) &&
         try_zeros(lowering, values, goes_on, err) &&
         (!budget->is_spent || fall_back(lowering, values, err));
    *goes_on = *goes_on && !budget->is_spent;
    free(steps);
    free(tops);
    return ok;
}

/* 0 if no run shows them. */
static uint64_t value_for_peaks(const struct sizer *sizer, size_t number, const uint64_t *peaks,
                                uint64_t spare)
{
    const struct depth_setting *setting = &sizer->design->settings[number];
    uint64_t value = 0;
    for (const struct setting_fifo *fifo = setting->fifos;
         fifo < setting->fifos + setting->fifo_count; fifo++)
        if (!sizer->answer->peaks[fifo->number].is_unseen)
            value = MAX(value, setting_value_for(setting, fifo, peaks[fifo->number] + spare));
    return value;
}

/* A gauge that is one deeper than its peak is never full, so the run stays the same. */
static bool bound_gauges(struct lowering *lowering, uint64_t *values, struct error *err)
{
    const struct journal_entry *run = NULL;
    for (size_t i = 0; i < lowering->space.count; i++) {
        if (!values[i] && !run && !(run = lowering_try(lowering, values, err)))
            return false;
        if (!values[i])
            values[i] = value_for_peaks(lowering->sizer, i, run->peaks, 1);
    }
    return true;
}

static bool lower_by_rebuilding(struct lowering *lowering, uint64_t *values, struct error *err)
{
    struct sizer *sizer = lowering->sizer;
    size_t count = lowering->space.count;
    uint64_t *hints = mem_alloc(count, sizeof *hints);
    bool *is_trusted = mem_alloc(count, sizeof *is_trusted);
    for (size_t i = 0; i < count; i++) {
        struct depth_setting *setting = &sizer->design->settings[i];
        setting->ladder.is_pow2 &= !setting->seems_pow2;
        setting->seems_pow2 = false;
    }
    bool ok = bound_gauges(lowering, values, err) &&
              stand_ins_propose(sizer, values, hints, lowering->slack, err);
    uint64_t *deep = sizer_copy(sizer, values);
    if (ok)
        progress_say(sizer->problem->progress,
                     sizer->backend->is_users ? "Searching, with a run of the bench for each trial"
                                              : "Searching with the real FIFOs, by rebuilding");
    const struct journal_entry *run = NULL;
    ok = ok && stand_ins_adopt(lowering, values, hints, err) &&
         (run = lowering_try(lowering, values, err)) &&
         stand_ins_trust(lowering, deep, hints, run, is_trusted, err);
    for (size_t i = 0; ok && i < count; i++)
        hints[i] = hints[i] ? hints[i] : value_for_peaks(sizer, i, run->peaks, 0);
    for (bool goes_on = true; ok && goes_on;) {
        sizer_close_space(&lowering->space);
        ok = sizer_open_space(sizer, lowering->slack, &lowering->space, err);
        for (size_t i = 0; ok && i < count; i++)
            lowering->space.variables[i].is_fixed |= is_trusted[i];
        budget_begin_stage(&sizer->budget, 1, 0);
        ok = ok && descend_ladders(lowering, values, hints, &goes_on, err) &&
             (goes_on || sizer->budget.is_spent ||
              stand_ins_ask_again(lowering, deep, values, is_trusted, &goes_on, err));
    }
    free(hints);
    free(is_trusted);
    free(deep);
    return ok;
}

bool sizer_lower(struct sizer *sizer, uint64_t *values, double slack, struct error *err)
{
    struct lowering lowering = {sizer, slack, .kind = {.fifos = sizer->fifos}};
    sizer->budget.runs = MAX(sizer->budget.runs, problem_effort(sizer->problem).runs);
    bool ok = sizer_open_space(sizer, slack, &lowering.space, err) &&
              (design_is_exact(sizer->design) ? lower_exactly(&lowering, values, err)
                                              : lower_by_rebuilding(&lowering, values, err));
    sizer_close_space(&lowering.space);
    return ok;
}
