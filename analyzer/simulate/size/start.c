/* What comes before a search: the design as written, and values that pass. */
#include "simulate/size/sizer.h"

#include "base/number.h"
#include "base/os/parallel.h"

#include <stdlib.h>

uint64_t *sizer_written_values(const struct sizer *sizer)
{
    uint64_t *values = sizer_copy(sizer, sizer->full_speed);
    for (size_t i = 0; i < sizer->design->setting_count; i++)
        values[i] =
            sizer->design->settings[i].written ? sizer->design->settings[i].written : values[i];
    return values;
}

static bool run_written(void *context, size_t number, struct error *err)
{
    const struct sizer *sizer = context;
    if (scenario_is_what_if(&sizer->required[number]->scenario))
        return true;
    uint64_t *values = sizer_written_values(sizer);
    struct trial trial =
        sizer_trial(sizer, sizer->required[number], values, FIFOS_AS_WRITTEN, SLACK_ANY);
    trial.times_frames = true;
    bool ok = problem_run(sizer->problem, &trial, &sizer->written[number], err);
    free(values);
    return ok;
}

static bool run_as_written(struct sizer *sizer, struct error *err)
{
    struct written_design *written = &sizer->answer->written;
    sizer->written =
        mem_alloc(sizer->written_count = sizer->required_count, sizeof *sizer->written);
    if (!parallel_run(sizer->written_count, sizer->problem->jobs, run_written, sizer, err))
        return false;
    written->first = sizer->written;
    for (size_t i = 0; i < sizer->written_count && written->status == RUN_PASSED; i++) {
        written->status = sizer->written[i].status;
        if (i < sizer_stimuli(sizer))
            written->cycles = written->status ? 0 : MAX(written->cycles, sizer->written[i].cycles);
    }
    return true;
}

/* Output registers hold words too, which a stand-in must allow for. */
static bool learn_capacities(struct sizer *sizer, const uint64_t *values, const struct outcome *run,
                             struct error *err)
{
    const struct design *design = sizer->design;
    struct fifo_level *levels = mem_duplicate(run->levels, design->fifo_count, sizeof *levels);
    bool ok = sizer_fill(sizer, (struct trial){.values = values}, levels, err);
    for (size_t i = 0; i < design->setting_count; i++)
        for (struct setting_fifo *fifo = design->settings[i].fifos;
             fifo < design->settings[i].fifos + design->settings[i].fifo_count; fifo++)
            if (levels[fifo->number].capacity)
                fifo->extra =
                    (int64_t)levels[fifo->number].capacity - (int64_t)levels[fifo->number].entries;
    free(levels);
    return ok;
}

/* What follows a search that is cut short: its best values, those as built, the patched sources and
 * two runs on twice the frames; then one for the frames, one that fills the FIFOs, and the stress
 * traffic. */
static uint64_t runs_after_search(const struct sizer *sizer)
{
    enum { STRESS_RUNS = 10 };
    const struct design *design = sizer->design;
    bool rounds_up = false;
    if (sizer->backend->is_users)
        return 0;
    for (size_t i = 0; i < design->fifo_count; i++) {
        struct parameter_rule rule = design->fifos[i].described.rule;
        rounds_up |= rule.power_of_two || rule.least > 1 || rule.multiple > 1;
    }
    return (3U + rounds_up + design->has_patched_gauges) * sizer_stimuli(sizer) + 1 +
           design_sizes_own_fifos(design) +
           (sizer->backend->can_stress ? (1U + rounds_up) * STRESS_RUNS : 0);
}

/* Settings that only grow keep their values as written if that costs no cycle. */
static bool settle_growing(struct sizer *sizer, struct error *err)
{
    struct design *design = sizer->design;
    uint64_t *values = sizer_copy(sizer, sizer->full_speed);
    for (size_t i = 0; i < design->setting_count; i++)
        values[i] = design->settings[i].only_grows ? design->settings[i].written : values[i];
    const struct journal_entry *run = NULL;
    bool ok = sizer_are_same(sizer, values, sizer->full_speed) ||
              (run = sizer_try(sizer, (struct trial){.values = values}, 0, err));
    for (struct depth_setting *setting = design->settings;
         run && setting < design->settings + design->setting_count; setting++) {
        if (!setting->only_grows || setting->why_left)
            continue;
        setting->is_fixed = run->status == RUN_PASSED;
        setting->ladder.least =
            setting->is_fixed ? setting->written : MAX(setting->ladder.least, setting->written);
    }
    free(values);
    return ok;
}

/* Raised FIFOs may be too large to fill, and those as
 * written may get stuck before they do. */
bool sizer_begin(struct sizer *sizer, struct error *err)
{
    struct journal *journal = &sizer->answer->journal;
    uint64_t *written = sizer_written_values(sizer),
             fingerprint = sizer->backend->digest ^ sizer->goal->keep ^
                           sizer->required[sizer->required_count - 1]->digest;
    const struct backend *backend = sizer->backend;
    bool ok = (!backend->prove ||
               backend->prove(backend->self, sizer->full_speed, sizer->answer->reference, err)) &&
              (!design_is_written(sizer->design) || run_as_written(sizer, err));
    if (ok && design_sizes_own_fifos(sizer->design))
        ok = learn_capacities(sizer, written, sizer->written, err) &&
             (sizer_are_same(sizer, written, sizer->full_speed) ||
              learn_capacities(sizer, sizer->full_speed, sizer->answer->reference, err));
    free(written);
    budget_open(&sizer->budget, sizer->problem, sizer->reference_seconds);
    sizer->budget.reserved = runs_after_search(sizer);
    ok = ok && journal_open(journal, sizer->problem, fingerprint, err);
    if (ok && journal->resumed)
        progress_say(sizer->problem->progress, "Resuming, with %zu trial%s already done",
                     journal->resumed, plural(journal->resumed));
    sizer_leave_unused(sizer);
    return ok && settle_growing(sizer, err);
}

/* Runs values that failed to their end, to show why. */
static bool fail_at(struct sizer *sizer, const uint64_t *values, const struct journal_entry *run,
                    struct error *err)
{
    const struct requirement *required = sizer->required[run->failed_on];
    const struct goal *goal = sizer->goal;
    struct trial trial = sizer_trial(sizer, required, values, sizer->fifos, SLACK_ANY);
    if (!problem_run(sizer->problem, &trial, &sizer->failure, err))
        return false;
    bool is_late = sizer->failure.status == RUN_PASSED;
    sizer_fail(
        sizer, is_late ? NULL : &sizer->failure,
        mem_format("With the depths that [gauge] fixes, the design fails%s%s even when every "
                   "other FIFO is unbounded.",
                   required->label[0] ? " on " : "", required->label));
    if (is_late)
        verdict_doubt(&sizer->answer->solutions[0].verdict, "depth",
                      "The run takes %s %s where the limit is %s, however deep the other FIFOs "
                      "are. Raise the depths that [gauge] fixes, or allow more with --slack.",
                      number_grouped(goal_speed(goal, &sizer->failure)).text, goal_speed_unit(goal),
                      number_grouped(goal_limit(goal, &required->reference, run->slack)).text);
    return true;
}

/* With `is_beside`, from the values as written, or its own if they are larger; else from the
 * references. The words that a fixed depth turns away wait elsewhere, so the peaks have to be found
 * again. */
static bool try_start(struct sizer *sizer, struct solution *solution, bool is_beside,
                      const struct journal_entry **failed, struct error *err)
{
    uint64_t *values = solution->values;
    for (size_t i = 0; i < sizer->design->setting_count; i++) {
        const struct depth_setting *setting = &sizer->design->settings[i];
        uint64_t wanted =
            is_beside && setting->written ? MAX(values[i], setting->written) : sizer->full_speed[i];
        values[i] = setting->is_fixed || setting->why_left ? setting->ladder.least
                    : wanted ? ladder_nearest(&setting->ladder, wanted)
                             : 0;
    }
    const struct journal_entry *run = NULL;
    bool ok = sizer_are_references(sizer, values) ||
              (run = sizer_try(sizer, (struct trial){values, .fifos = sizer->fifos},
                               solution->slack, err));
    *failed = run && run->status != RUN_PASSED ? run : NULL;
    return ok;
}

/* What was raised for speed may break what works as written. Gives whether any was. */
static bool forbid_growth(struct sizer *sizer, const struct journal_entry *failed)
{
    bool any = false;
    for (size_t i = 0; i < sizer->design->setting_count; i++) {
        struct depth_setting *setting = &sizer->design->settings[i];
        if (!setting->written || setting->ladder.most <= setting->written ||
            !ladder_at_most(&setting->ladder, setting->written))
            continue;
        any = true;
        setting->ladder.most = setting->written;
        sizer->full_speed[i] = 0;
        free(setting->raise_obstacle);
        setting->raise_obstacle =
            mem_format("the design then %s with %s", run_status_verb(failed->status),
                       sizer->required[failed->failed_on]->label);
    }
    return any;
}

/* Full speed is that of what may be built. Gives whether any was raised for it. */
static bool restore_left_settings(struct sizer *sizer)
{
    bool any = false;
    for (size_t i = 0; i < sizer->design->setting_count; i++) {
        const struct depth_setting *setting = &sizer->design->settings[i];
        if (setting->why_left && sizer->full_speed[i] != setting->written) {
            sizer->full_speed[i] = setting->written;
            any = true;
        }
    }
    return any;
}

static bool try_starts(struct sizer *sizer, struct solution *solution,
                       const struct journal_entry **failed, struct error *err)
{
    bool is_stressed = false;
    for (size_t i = 0; i < sizer->required_count; i++)
        is_stressed |= sizer->required[i]->twin || sizer->required[i]->limit;
    return (!is_stressed || try_start(sizer, solution, true, failed, err)) &&
           ((is_stressed && !*failed) || try_start(sizer, solution, false, failed, err));
}

bool sizer_choose_start(struct sizer *sizer, struct solution *solution, enum next_step *next,
                        struct error *err)
{
    const struct journal_entry *failed = NULL;
    while (try_starts(sizer, solution, &failed, err)) {
        if (failed && solution == sizer->answer->solutions && restore_left_settings(sizer)) {
            *next = STEP_START_OVER;
            return true;
        }
        if (!failed)
            return true;
        const struct requirement *unmet = sizer->required[failed->failed_on];
        if (!unmet->twin && !scenario_is_what_if(&unmet->scenario))
            return fail_at(sizer, solution->values, failed, err);
        if (unmet->twin && solution == sizer->answer->solutions && forbid_growth(sizer, failed)) {
            *next = STEP_START_OVER;
            return true;
        }
        sizer->required[failed->failed_on]->is_given_up = true;
        sizer_drop_stress(sizer, false);
    }
    return false;
}
