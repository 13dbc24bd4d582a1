/* Finds the best that the design does with its settings raised until nothing improves. */
#include "simulate/size/sizer.h"

#include "base/number.h"
#include "base/os/parallel.h"

#include <stdlib.h>
#include <string.h>

enum { FACTOR_IF_FULL = 16, FACTOR_IF_NEVER_FULL = 4, SMALLEST_FACTOR = 2, MOST_ENTRIES = 1 << 22 };

/* The design at some values, and its run of each requirement. */
struct sample {
    struct sizer *sizer;
    uint64_t *values;
    struct outcome *runs;
    double seconds;
    bool has_passed, has_asserted, has_lost_words, has_deadlocked;
    size_t dropping;        /* FIFOs, over all runs */
    uint64_t words, cycles; /* of the outputs: over all runs, and over the timed ones */
    uint64_t most_words;
};

struct climb {
    struct sizer *sizer;
    struct sample best;
    uint64_t *values; /* no worse than the best's, and perhaps larger */
    bool has_gained;
};

static void sample_free(struct sample *sample)
{
    for (size_t i = 0; sample->runs && i < sample->sizer->required_count; i++)
        problem_forget(sample->sizer->problem, &sample->runs[i]);
    free(sample->runs);
    free(sample->values);
}

static bool record_run(void *context, size_t number, struct error *err)
{
    const struct sample *sample = context;
    const struct sizer *sizer = sample->sizer;
    struct trial trial = {sample->values, FIFOS_MODELLED, sizer->required[number]->scenario,
                          TRIAL_RECORDS, .times_frames = sizer->goal->keep == KEEP_INTERVAL};
    return problem_run(sizer->problem, &trial, &sample->runs[number], err);
}

static bool take_sample(struct sizer *sizer, const uint64_t *values, struct sample *sample,
                        struct error *err)
{
    size_t count = sizer->required_count;
    *sample =
        (struct sample){sizer, sizer_copy(sizer, values), mem_alloc(count, sizeof *sample->runs),
                        progress_clock(), .has_passed = true};
    if (!parallel_run(count, sizer->problem->jobs, record_run, sample, err))
        return false;
    sample->seconds = progress_clock() - sample->seconds;
    for (const struct outcome *run = sample->runs; run < sample->runs + count; run++) {
        sample->has_passed &= run->status == RUN_PASSED;
        sample->has_deadlocked |= run->status == RUN_DEADLOCK || run->status == RUN_NO_OUTPUT;
        sample->has_asserted |= run->status == RUN_ASSERTION;
        sample->cycles +=
            scenario_is_timed(&sizer->required[run - sample->runs]->scenario) ? run->cycles : 0;
        sample->words += run->words;
        sample->most_words = MAX(sample->most_words, run->most_words);
        for (size_t i = 0; i < sizer->design->fifo_count; i++) {
            sample->dropping += run->levels[i].drops;
            sample->has_lost_words |= run->levels[i].has_lost_words;
        }
    }
    return true;
}

/* A FIFO that drops words makes a run shorter, so the words count before the cycles. */
static int compare_speeds(const struct sample *a, const struct sample *b)
{
    if (!a->has_passed || !b->has_passed)
        return COMPARE(a->has_passed, b->has_passed);
    if (a->words != b->words)
        return COMPARE(a->words, b->words);
    return a->dropping != b->dropping ? COMPARE(b->dropping, a->dropping)
                                      : COMPARE(b->cycles, a->cycles);
}

/* No FIFO needs more than every word of a run of twice the frames. */
static uint64_t raised_value(const struct climb *climb, size_t number, uint64_t most_factor)
{
    const struct depth_setting *setting = &climb->sizer->design->settings[number];
    const struct sample *best = &climb->best;
    uint64_t value = climb->values[number], raised = value,
             enough =
                 MIN(number_round_up_to_power_of_two(2 * MAX(best->most_words, 1)), MOST_ENTRIES);
    if (setting->is_exact || setting->raise_obstacle ||
        (setting->is_threshold && best->has_passed && !best->has_lost_words))
        return value;
    for (const struct setting_fifo *fifo = setting->fifos;
         fifo < setting->fifos + setting->fifo_count; fifo++) {
        bool is_short = !best->has_passed || best->has_lost_words;
        for (size_t i = 0; i < climb->sizer->required_count; i++)
            is_short |= best->runs[i].levels[fifo->number].ran_full;
        uint64_t factor = MIN(is_short ? FACTOR_IF_FULL : FACTOR_IF_NEVER_FULL, most_factor),
                 wanted = MIN(setting_capacity(setting, fifo, value) * factor, enough);
        raised = MAX(raised, setting_value_for(setting, fifo, wanted));
    }
    uint64_t wanted =
        MIN(value * MIN(FACTOR_IF_NEVER_FULL, most_factor), setting->mirror ? UINT32_MAX : enough);
    return setting->fifo_count ? raised : MAX(value, ladder_nearest(&setting->ladder, wanted));
}

/* A number that reaches beyond its FIFOs may be what the design computes with, such as the length
 * of a line. Even a design that got stuck must have given the same words up to there. */
static bool changes_output(const struct climb *climb, const struct sample *sample, bool *changes,
                           struct error *err)
{
    const struct sizer *sizer = climb->sizer;
    bool ok = true;
    *changes = climb->best.has_passed && sample->has_passed && sample->words != climb->best.words;
    for (size_t i = 0; ok && !*changes && i < sizer_stimuli(sizer); i++) {
        struct trial trial = {sample->values, FIFOS_MODELLED, sizer->required[i]->scenario,
                              .reference = &climb->best.runs[i]};
        struct outcome outcome;
        ok = problem_run(sizer->problem, &trial, &outcome, err);
        *changes = outcome.has_other_words;
        problem_forget(sizer->problem, &outcome);
    }
    return ok;
}

/* Sets *obstacle to why the sample will not do, if it will not. */
static bool find_obstacle(const struct climb *climb, const struct sample *sample, bool is_coupled,
                          char **obstacle, struct error *err)
{
    const char *complaint = sample->runs[0].complaint;
    bool changes = false;
    if (!complaint && is_coupled && !climb->best.has_lost_words &&
        !changes_output(climb, sample, &changes, err))
        return false;
    if (complaint)
        *obstacle = mem_format("that value is illegal: %s", complaint);
    else if (changes)
        *obstacle = mem_strdup("the output then changes");
    else if (sample->has_asserted && !climb->best.has_asserted)
        *obstacle = mem_strdup("an assertion then fails");
    else if ((!sample->has_passed && climb->best.has_passed) ||
             (sample->has_deadlocked && !climb->best.has_deadlocked &&
              sample->words < climb->best.words))
        *obstacle = mem_strdup("the design then fails");
    return true;
}

/* Settings that are all coupled, or none. */
struct group {
    const size_t *numbers;
    size_t count;
};

struct attempt {
    uint64_t *values;
    struct sample sample;
    bool is_usable; /* the values are new, and met no obstacle */
};

static bool attempt_raising(const struct climb *climb, struct group group, uint64_t most_factor,
                            struct attempt *attempt, char **obstacle, struct error *err)
{
    *attempt = (struct attempt){.values = sizer_copy(climb->sizer, climb->values)};
    for (size_t i = 0; i < group.count; i++)
        attempt->values[group.numbers[i]] = raised_value(climb, group.numbers[i], most_factor);
    if (sizer_are_same(climb->sizer, attempt->values, climb->values))
        return true;
    bool is_coupled = climb->sizer->design->settings[group.numbers[0]].is_coupled;
    bool ok = take_sample(climb->sizer, attempt->values, &attempt->sample, err) &&
              find_obstacle(climb, &attempt->sample, is_coupled, obstacle, err);
    attempt->is_usable = ok && !*obstacle;
    return ok;
}

static void attempt_free(struct attempt *attempt)
{
    sample_free(&attempt->sample);
    free(attempt->values);
}

static bool raise_unless_slower(struct climb *climb, struct group group, uint64_t most_factor,
                                char **obstacle, struct error *err)
{
    struct attempt attempt;
    bool ok = attempt_raising(climb, group, most_factor, &attempt, obstacle, err);
    if (attempt.is_usable && compare_speeds(&attempt.sample, &climb->best) >= 0) {
        memcpy(climb->values, attempt.values,
               climb->sizer->design->setting_count * sizeof *attempt.values);
        /* Nothing improves until a whole packet fits, however many steps that takes. */
        climb->has_gained |= attempt.sample.dropping > 0;
        if (!climb->best.has_passed || compare_speeds(&attempt.sample, &climb->best) > 0) {
            struct sample worse = climb->best;
            climb->best = attempt.sample;
            climb->has_gained = true;
            attempt.sample = worse;
        }
    }
    attempt_free(&attempt);
    return ok;
}

/* A group that meets an obstacle is halved, and a single setting is then raised by less. */
static bool raise_group(struct climb *climb, struct group group, struct error *err)
{
    struct depth_setting *first = &climb->sizer->design->settings[group.numbers[0]];
    size_t half = group.count / 2;
    char *obstacle = NULL;
    bool ok = raise_unless_slower(climb, group, FACTOR_IF_FULL, &obstacle, err);
    if (ok && obstacle && !half)
        ok = raise_unless_slower(climb, group, SMALLEST_FACTOR, &first->raise_obstacle, err);
    else if (ok && obstacle)
        ok = raise_group(climb, (struct group){group.numbers, half}, err) &&
             raise_group(climb, (struct group){group.numbers + half, group.count - half}, err);
    free(obstacle);
    return ok;
}

/* Coupled settings are raised together only to see whether any matters: one may gain what another
 * loses, or hide that another changes the output. If so, each is raised on its own. */
static bool screen_group(struct climb *climb, struct group group, struct error *err)
{
    struct attempt attempt;
    const struct sample *sample = &attempt.sample;
    char *obstacle = NULL;
    bool ok = attempt_raising(climb, group, FACTOR_IF_FULL, &attempt, &obstacle, err);
    bool any_matters =
        obstacle || (attempt.is_usable && (!sample->has_passed || sample->dropping ||
                                           compare_speeds(sample, &climb->best) != 0));
    attempt_free(&attempt);
    free(obstacle);
    for (size_t i = 0; ok && any_matters && i < group.count; i++)
        ok = raise_group(climb, (struct group){group.numbers + i, 1}, err);
    return ok;
}

static bool raise_all(struct climb *climb, bool are_coupled, struct error *err)
{
    const struct design *design = climb->sizer->design;
    size_t *numbers = mem_alloc(design->setting_count, sizeof *numbers), count = 0;
    for (size_t i = 0; i < design->setting_count; i++)
        if (design->settings[i].is_coupled == are_coupled && !design->settings[i].raise_obstacle)
            numbers[count++] = i;
    struct group group = {numbers, count};
    bool ok = are_coupled && count > 1 ? screen_group(climb, group, err)
                                       : !count || raise_group(climb, group, err);
    free(numbers);
    return ok;
}

/* A literal such as 4'd8 ends at 15, which the user did not choose as a limit. */
static void note_full_literal(struct depth_setting *setting, uint64_t value)
{
    if (setting->has_origin && !setting->is_ladder_given && !setting->is_fixed &&
        !setting->raise_obstacle && setting->ladder.most == setting->origin.most &&
        !ladder_at_least(&setting->ladder, value + 1))
        setting->raise_obstacle =
            mem_strdup("the number is written with too few bits for a larger one");
}

static uint64_t first_value(const struct design *design, const struct depth_setting *setting)
{
    if (!setting->is_exact)
        return ladder_nearest(&setting->ladder, setting->written);
    bool is_free = setting->is_fixed
                       ? design_is_exact(design)
                       : !setting->is_ladder_given && setting->ladder.most >= INT32_MAX;
    return is_free ? 0 : ladder_nearest(&setting->ladder, UINT32_MAX);
}

/* Earlier requirements keep their references, which the journal and the answer may point to. */
static void adopt(struct sizer *sizer, struct sample *best)
{
    size_t count = sizer->required_count;
    sizer->required_count = 0;
    for (size_t i = 0; i < count; i++) {
        const struct requirement *old = sizer->required[i];
        struct requirement *made = sizer_add_scenario(sizer, old->scenario, mem_strdup(old->label));
        made->reference = best->runs[i];
        made->limit = old->limit;
        best->runs[i] = (struct outcome){0};
        sizer_require(sizer, made);
    }
    for (size_t i = 0; i < sizer->design->setting_count; i++)
        note_full_literal(&sizer->design->settings[i], sizer->full_speed[i] = best->values[i]);
    sizer->referenced_count = count;
    sizer->loses_words = !best->has_passed || best->has_lost_words;
}

bool sizer_find_full_speed(struct sizer *sizer, struct error *err)
{
    const struct design *design = sizer->design;
    struct climb climb = {sizer, .values = sizer_copy(sizer, sizer->full_speed),
                          .has_gained = true};
    for (size_t i = 0; i < design->setting_count; i++)
        climb.values[i] = MAX(climb.values[i], first_value(design, &design->settings[i]));
    bool ok = take_sample(sizer, climb.values, &climb.best, err);
    sizer->reference_seconds = climb.best.seconds;
    if (ok && climb.best.runs[0].complaint)
        ok = error_at(err, design->config_path, 0,
                      "the design refuses those of 'values' that are nearest to its original ones: "
                      "%s; correct 'values'",
                      climb.best.runs[0].complaint);
    while (ok && climb.has_gained) {
        climb.has_gained = false;
        ok = raise_all(&climb, false, err) && raise_all(&climb, true, err);
    }
    if (ok)
        adopt(sizer, &climb.best);
    sample_free(&climb.best);
    free(climb.values);
    return ok;
}
