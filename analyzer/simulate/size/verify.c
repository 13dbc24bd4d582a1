/* The checks of an answer. A scenario that it fails joins the search, which goes on. */
#include "simulate/size/stress.h"

#include "base/number.h"
#include "base/os/parallel.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_FACTOR = 4 };

struct verification {
    struct sizer *sizer;
    struct solution *solution;
    struct checks *checks;
    enum next_step next;
    struct outcome *longer_runs; /* for each stimulus */
};

static bool may_start_over(const struct verification *work)
{
    return work->solution == work->sizer->answer->solutions;
}

/* If the patched sources fail where gauges passed, the gauges were not exact after all. */
static bool check_patched(struct verification *work, struct error *err)
{
    struct sizer *sizer = work->sizer;
    struct solution *solution = work->solution;
    struct trial trial = {solution->values, .fifos = sizer_real_fifos(sizer)};
    if (trial.fifos != sizer->fifos)
        progress_say(sizer->problem->progress, "Building the patched sources");
    if (!(solution->run = sizer_find(sizer, trial, solution->slack)) &&
        !(solution->run = sizer_try(sizer, trial, solution->slack, err)))
        return false;
    if (solution->run->status == RUN_PASSED)
        return true;
    if (trial.fifos == sizer->fifos || !may_start_over(work)) {
        verdict_doubt(&solution->verdict, "rebuild",
                      "Built from the patched sources, the design %s. List the values that work "
                      "with 'values' in [parameter NAME].",
                      run_status_verb(solution->run->status));
        return true;
    }
    for (size_t i = 0; i < sizer->design->setting_count; i++)
        sizer->design->settings[i].is_exact &= !sizer->design->settings[i].has_origin;
    sizer->fifos = FIFOS_REAL;
    work->next = STEP_START_OVER;
    return true;
}

uint64_t *sizer_built_values(const struct sizer *sizer, const uint64_t *values)
{
    uint64_t *built = sizer_copy(sizer, values);
    for (size_t i = 0; i < sizer->design->setting_count; i++)
        built[i] = design_built_value(sizer->design, &sizer->design->settings[i], values[i]);
    return built;
}

/* `broken` gets a scenario that they fail. */
static bool stress_rounded(struct sizer *sizer, const uint64_t *rounded,
                           const struct requirement **broken, struct error *err)
{
    struct requirement *failed[LIMIT_KIND_COUNT];
    for (size_t i = 0; i < sizer->design->setting_count; i++)
        sizer->stress->largest[i] = MAX(sizer->stress->largest[i], rounded[i]);
    bool was_tried, ok = stress_check(sizer, rounded, failed, &was_tried, err);
    for (size_t kind = LIMIT_KIND_COUNT; kind-- > 0;)
        *broken = failed[kind] ? failed[kind] : *broken;
    return ok;
}

/* A FIFO that rounds up is deeper than was tried, and with an arbiter deeper can be worse. */
static bool check_rounded(struct verification *work, struct error *err)
{
    struct sizer *sizer = work->sizer;
    uint64_t *rounded = sizer_built_values(sizer, work->solution->values);
    const struct journal_entry *run = NULL;
    const struct requirement *broken = NULL;
    bool ok = sizer_are_same(sizer, rounded, work->solution->values) ||
              ((run = sizer_try(sizer, (struct trial){rounded, .fifos = sizer->fifos},
                                work->solution->slack, err)) &&
               (run->status != RUN_PASSED || !sizer->stress ||
                stress_rounded(sizer, rounded, &broken, err)));
    if (run && (run->status != RUN_PASSED || broken))
        verdict_doubt(&work->solution->verdict, "parameter",
                      "The depths pass, but once they are rounded up to the parameters the design "
                      "%s%s. Set the rounded depths with 'depth' in [gauge], and search again.",
                      broken ? "fails with " : run_status_verb(run->status),
                      broken ? broken->label : "");
    free(rounded);
    return ok;
}

static const char *name_factor(uint64_t factor)
{
    return factor == 2 ? "twice the frames" : "four times the frames";
}

static struct requirement *add_longer(struct sizer *sizer, size_t stimulus, uint64_t factor)
{
    const char *label = sizer->backend->stimuli.items[stimulus];
    return sizer_add_scenario(
        sizer, (struct scenario){stimulus, .frames_factor = factor},
        mem_format("%s%s%s", name_factor(factor), label[0] ? " of " : "", label));
}

static bool run_longer(void *context, size_t stimulus, struct error *err)
{
    const struct verification *work = context;
    const struct sizer *sizer = work->sizer;
    struct requirement *longer = work->checks->longer[stimulus];
    struct trial trial = sizer_trial(sizer, longer, work->solution->values, sizer_real_fifos(sizer),
                                     SLACK_ANY),
                 reference = {sizer->full_speed,
                              FIFOS_MODELLED,
                              longer->scenario,
                              TRIAL_RECORDS,
                              &sizer->required[stimulus]->reference,
                              .times_frames = trial.times_frames};
    return (longer->reference.levels ||
            problem_run(sizer->problem, &reference, &longer->reference, err)) &&
           (longer->reference.status != RUN_PASSED ||
            problem_run(sizer->problem, &trial, &work->longer_runs[stimulus], err));
}

static void doubt_steadiness(struct verification *work, const struct requirement *longer,
                             const char *subject, const char *seen)
{
    verdict_add(&work->solution->verdict, "not_steady", "frames",
                "On %s, %s %s. So the run was too short to show the steady state, or a FIFO grows "
                "for as long as it lasts. Raise frames in [run] and search again.",
                name_factor(longer->scenario.frames_factor), subject, seen);
}

/* What was added for twice the frames has bought nothing, if it is a source that gains on the
 * design for as long as it sends. */
static bool undo_growth_for_longer_run(struct verification *work, struct error *err)
{
    struct sizer *sizer = work->sizer;
    struct solution *solution = work->solution;
    struct checks *checks = work->checks;
    if (!checks->is_source_faster) {
        memcpy(solution->values, checks->before_longer,
               sizer->design->setting_count * sizeof *solution->values);
        sizer->required_count = MIN(sizer->required_count, checks->required_before);
        struct trial trial = {solution->values, .fifos = sizer_real_fifos(sizer)};
        if (!(solution->run = sizer_try(sizer, trial, solution->slack, err)))
            return false;
    }
    checks->is_source_faster = true;
    verdict_add(
        &solution->verdict, "not_steady", "frames",
        "On twice the frames, the design stalls a source that cannot wait (source_refused). Depths "
        "that cure that fail again on four times the frames, so no depth is enough: the source is "
        "faster than the design. Slow it with interval or frame_gap.");
    return true;
}

static bool passes_as_written(const struct sizer *sizer, const struct requirement *longer,
                              bool *passes, struct error *err)
{
    uint64_t *values = sizer_written_values(sizer);
    struct trial trial = sizer_trial(sizer, longer, values, FIFOS_AS_WRITTEN, SLACK_ANY);
    struct outcome outcome;
    bool ok = problem_run(sizer->problem, &trial, &outcome, err);
    *passes = outcome.status == RUN_PASSED;
    problem_forget(sizer->problem, &outcome);
    free(values);
    return ok;
}

static void fail_at_any_depth(struct verification *work, const struct requirement *longer,
                              const struct outcome *run)
{
    const struct design *design = work->sizer->design;
    const char *name = "design";
    for (size_t i = design->fifo_count; i-- > 0;)
        name = run->levels[i].has_lost_words ? design->fifos[i].described.name : name;
    verdict_add(
        &work->solution->verdict, run->status == RUN_DROPPED ? "words_dropped" : "data_mismatch",
        name,
        "The depth that is enough for twice the frames loses words on %s. If its writer stops on "
        "almost-full, the margin is too thin: name the margin with [parameter NAME] to have it "
        "sized. Otherwise the writer is faster than the reader, and must wait for ready.",
        longer->label);
    sizer_fail(work->sizer, NULL,
               mem_format("No depth helps: %s loses words, and the longer the run, the deeper it "
                          "would have to be.",
                          name));
}

/* Depths that were raised for twice the frames have failed on four times. */
static bool judge_growth(struct verification *work, struct requirement *longer,
                         const struct outcome *run, struct error *err)
{
    struct sizer *sizer = work->sizer;
    bool is_written = sizer->answer->written.first, passes = false;
    if (is_written && sizer->backend->can_stress && run != &longer->reference &&
        !passes_as_written(sizer, longer, &passes, err))
        return false;
    if (passes) {
        longer->limit = LIMIT_RUN;
        sizer_require(sizer, longer);
        work->next = MAX(work->next, STEP_SEARCH);
    } else if (run->status == RUN_REFUSED && work->checks->before_longer &&
               work->next == STEP_DONE) {
        return undo_growth_for_longer_run(work, err);
    } else if (is_written && may_start_over(work) &&
               (run->status == RUN_DROPPED || run->status == RUN_WRONG_OUTPUT)) {
        fail_at_any_depth(work, longer, run);
    } else {
        doubt_steadiness(work, longer, "the design", run_status_verb(run->status));
    }
    return true;
}

/* Only a design that fails with the deepest FIFOs has failed. Those may have to be deeper yet. */
static bool judge_reference(struct verification *work, struct requirement *longer,
                            struct error *err)
{
    struct sizer *sizer = work->sizer;
    struct outcome *reference = &longer->reference;
    if (reference->is_inconclusive || reference->status == RUN_REFUSED || !may_start_over(work)) {
        doubt_steadiness(work, longer, "even with the deepest FIFOs, the design",
                         run_status_verb(reference->status));
    } else if (design_is_exact(sizer->design)) {
        sizer_fail(sizer, reference,
                   mem_format("That is on %s, even with the deepest FIFOs.", longer->label));
    } else if (longer->scenario.frames_factor == LONGEST_FACTOR) {
        return judge_growth(work, longer, reference, err);
    } else {
        sizer_require(sizer, longer);
        work->next = STEP_START_OVER;
    }
    return true;
}

static bool judge_longer(struct verification *work, size_t stimulus, struct error *err)
{
    struct sizer *sizer = work->sizer;
    struct checks *checks = work->checks;
    struct requirement *longer = checks->longer[stimulus];
    struct outcome *run = &work->longer_runs[stimulus];
    enum run_status status =
        goal_judge(sizer->goal, run, &longer->reference, work->solution->slack);
    if (longer->reference.status != RUN_PASSED)
        return judge_reference(work, longer, err);
    if (status == RUN_LATE) {
        char *seen = mem_format("fall behind: %s %s, against %s at full speed",
                                number_grouped(goal_speed(sizer->goal, run)).text,
                                goal_speed_unit(sizer->goal),
                                number_grouped(goal_speed(sizer->goal, &longer->reference)).text);
        doubt_steadiness(work, longer, "these depths", seen);
        free(seen);
    } else if (status != RUN_PASSED && longer->scenario.frames_factor == LONGEST_FACTOR) {
        return judge_growth(work, longer, run, err);
    } else if (status != RUN_PASSED) {
        if (!checks->before_longer) {
            checks->before_longer = sizer_copy(sizer, work->solution->values);
            checks->required_before = sizer->required_count;
        }
        sizer_require(sizer, longer);
        checks->longer[stimulus] = add_longer(sizer, stimulus, LONGEST_FACTOR);
        work->next = MAX(work->next, STEP_SEARCH);
    }
    return true;
}

static bool check_longer(struct verification *work, struct error *err)
{
    struct sizer *sizer = work->sizer;
    struct checks *checks = work->checks;
    size_t count = sizer_stimuli(sizer);
    if (!checks->longer)
        checks->longer = mem_alloc(count, sizeof(struct requirement *));
    for (size_t i = 0; i < count; i++) {
        bool has_joined = false;
        for (size_t other = count; other < sizer->required_count; other++)
            has_joined |= sizer->required[other]->scenario.stimulus == i &&
                          sizer->required[other]->scenario.frames_factor == 2;
        if (!checks->longer[i])
            checks->longer[i] = add_longer(sizer, i, has_joined ? LONGEST_FACTOR : 2);
    }
    progress_say(sizer->problem->progress, "Checking the result on a longer run");
    work->longer_runs = mem_alloc(count, sizeof *work->longer_runs);
    bool ok = parallel_run(count, sizer->problem->jobs, run_longer, work, err);
    for (size_t i = 0; i < count; i++) {
        work->solution->verdict.traffic = sizer->required[i]->label;
        ok = ok && (sizer->answer->has_failed || judge_longer(work, i, err));
        problem_forget(sizer->problem, &work->longer_runs[i]);
    }
    work->solution->verdict.traffic = NULL;
    free(work->longer_runs);
    return ok;
}

/* A need comes before a limit, so that it is the need which a step lower is seen to fail. */
static bool check_stress(struct verification *work, struct error *err)
{
    struct sizer *sizer = work->sizer;
    struct requirement *failed[LIMIT_KIND_COUNT];
    bool was_tried = false;
    if (!stress_check(sizer, work->solution->values, failed, &was_tried, err))
        return false;
    if (!was_tried)
        verdict_doubt(&work->solution->verdict, "stress",
                      "Stress traffic could not be tried: even the original RTL fails with sinks "
                      "that never stall. To do without it, set 'stress = false' in [run].");
    for (size_t i = 0; i < sizer->design->setting_count; i++)
        if (sizer->design->settings[i].why_left &&
            work->solution->values[i] != sizer->design->settings[i].written)
            work->next = STEP_SEARCH;
    for (size_t kind = 0; kind < LIMIT_KIND_COUNT; kind++) {
        bool is_new = failed[kind];
        for (size_t i = 0; is_new && sizer->known[i] != failed[kind]; i++)
            is_new = !sizer->known[i]->is_given_up ||
                     memcmp(&sizer->known[i]->scenario, &failed[kind]->scenario,
                            sizeof(struct scenario)) != 0;
        for (size_t i = 0; is_new && i < sizer->required_count; i++)
            is_new = memcmp(&sizer->required[i]->scenario, &failed[kind]->scenario,
                            sizeof(struct scenario)) != 0;
        if (is_new) {
            progress_say(sizer->problem->progress,
                         "Those values fail with %s; searching again with that traffic too",
                         failed[kind]->label);
            sizer_require(sizer, failed[kind]);
            work->next = STEP_SEARCH;
        } else if (failed[kind]) {
            verdict_doubt(&work->solution->verdict, "stress",
                          "The original RTL tolerates %s, but the patched RTL does not, at any "
                          "legal values. Allow larger 'values', or describe your traffic with "
                          "'packet_words', 'max_pause' or 'max_gap'.",
                          failed[kind]->label);
        }
    }
    return true;
}

static bool may_be_held_back(const struct sizer *sizer, const struct depth_setting *setting)
{
    bool may = setting->is_coupled || sizer->loses_words;
    for (const struct setting_fifo *fifo = setting->fifos;
         fifo < setting->fifos + setting->fifo_count; fifo++)
        may |= sizer->design->fifos[fifo->number].is_ready_unread ||
               sizer->answer->peaks[fifo->number].ran_full;
    return may;
}

void sizer_doubt_settings(const struct sizer *sizer, const uint64_t *values,
                          struct verdict *verdict)
{
    const struct design *design = sizer->design;
    for (size_t i = 0; i < design->left_out.count; i++)
        verdict_doubt(verdict, design->left_out.items[i],
                      "It was not sized: %s. Name the parameter of the top that sets it with "
                      "[parameter NAME], or the FIFO's own with 'depth' in [fifo]; or leave it "
                      "unchanged with 'resize = false'.",
                      design->reasons.items[i]);
    for (size_t i = 0; i < design->setting_count; i++) {
        /* One that the search could lower was not what held the design back. */
        const struct depth_setting *setting = &design->settings[i];
        if (!setting->raise_obstacle || setting->why_left || !may_be_held_back(sizer, setting) ||
            values[i] < sizer->full_speed[i])
            continue;
        char *place = setting_describe(setting);
        verdict_doubt(
            verdict, design_setting_name(design, setting),
            "%s could not be made larger, since %s. So a deeper FIFO might be faster than the full "
            "speed that is reported here. If that is its limit, say so with 'values'.",
            place, setting->raise_obstacle);
        free(place);
    }
}

static void ask_backend(const struct sizer *sizer, struct solution *solution)
{
    const struct backend *backend = sizer->backend;
    for (size_t i = 0; backend->doubt_reference && i < sizer_stimuli(sizer); i++) {
        solution->verdict.traffic = sizer->required[i]->label;
        backend->doubt_reference(backend->self, &sizer->required[i]->reference, &solution->verdict);
    }
    solution->verdict.traffic = NULL;
    if (backend->doubt_values)
        backend->doubt_values(backend->self, solution->values, &solution->verdict);
}

static bool goes_on(const struct verification *work)
{
    return work->next == STEP_DONE && !work->sizer->answer->has_failed &&
           work->solution->run->status == RUN_PASSED;
}

bool sizer_verify(struct sizer *sizer, struct solution *solution, struct checks *checks,
                  enum next_step *next, struct error *err)
{
    struct verification work = {sizer, solution, checks, STEP_DONE, NULL};
    verdict_free(&solution->verdict);
    bool ok = check_patched(&work, err) &&
              (!goes_on(&work) || !sizer->backend->can_lengthen || check_longer(&work, err)) &&
              (!goes_on(&work) || !sizer->backend->can_stress || check_stress(&work, err)) &&
              (!goes_on(&work) || check_rounded(&work, err));
    if (ok && goes_on(&work))
        ask_backend(sizer, solution);
    sizer_doubt_settings(sizer, solution->values, &solution->verdict);
    sizer_doubt_what_ifs(sizer, &solution->verdict);
    *next = work.next;
    return ok;
}
