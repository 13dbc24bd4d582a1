/* The driver: references, search, verification, reasons. */
#include "simulate/size/sizer.h"

#include "base/os/interrupt.h"
#include "tracepoint/tracepoint.h"

#include <stdlib.h>
#include <string.h>

/* Over the stimuli. */
static void summarize_references(struct sizer *sizer)
{
    struct answer *answer = sizer->answer;
    answer->reference = &sizer->required[0]->reference;
    answer->reference_cycles = 0;
    memset(answer->peaks, 0, sizer->design->fifo_count * sizeof *answer->peaks);
    for (size_t i = 0; i < sizer_stimuli(sizer); i++) {
        const struct outcome *reference = &sizer->required[i]->reference;
        answer->reference_cycles = MAX(answer->reference_cycles, reference->cycles);
        for (size_t fifo = 0; fifo < sizer->design->fifo_count; fifo++) {
            const struct fifo_level *level = &reference->levels[fifo];
            struct fifo_level *most = &answer->peaks[fifo];
            most->words_in = MAX(most->words_in, level->words_in);
            most->peak = MAX(most->peak, level->peak);
            most->required_depth = MAX(most->required_depth, level->required_depth);
            most->latency = MAX(most->latency, level->latency);
            most->late_words = MAX(most->late_words, level->late_words);
            most->is_unseen |= level->is_unseen;
            most->ran_full |= level->ran_full;
            most->drops |= level->drops;
        }
    }
}

static bool check_references(struct sizer *sizer, struct error *err)
{
    const char *path = sizer->design->config_path;
    for (size_t i = 0; i < sizer->required_count && !sizer->answer->has_failed; i++) {
        const struct requirement *required = sizer->required[i];
        if (required->reference.status != RUN_PASSED)
            sizer_fail(
                sizer, &required->reference,
                required->label[0]
                    ? mem_format("That is with %s, even with the deepest FIFOs.", required->label)
                    : NULL);
        else if (sizer->backend->is_users)
            continue;
        else if (!required->reference.cycles)
            return error_at(err, path, 0,
                            "no word is expected to come out of the design, so there is no speed "
                            "to keep; check the outputs' 'words'");
        else if (!goal_speed(sizer->goal, &required->reference))
            return error_at(err, path, 0,
                            "--keep interval needs a steady interval between the frames at the "
                            "design's outputs, and this run shows none; "
                            "set 'frames' in [run] to 4 or more, or higher still if the interval "
                            "varies, and give each output its 'words' per frame");
    }
    return true;
}

static bool find_references(struct sizer *sizer, struct error *err)
{
    size_t count = sizer->design->setting_count;
    progress_say(sizer->problem->progress,
                 design_is_exact(sizer->design)
                     ? "Measuring full speed, with %zu FIFO%s unbounded"
                     : "Measuring full speed: raising %zu value%s until the design gets no faster",
                 count, plural(count));
    sizer_drop_stress(sizer, true);
    uint64_t *before = sizer_copy(sizer, sizer->full_speed);
    bool ok;
    while ((ok = sizer_find_full_speed(sizer, err)) && sizer_ease_what_ifs(sizer))
        memcpy(sizer->full_speed, before, count * sizeof *before);
    free(before);
    if (!ok)
        return false;
    summarize_references(sizer);
    return check_references(sizer, err);
}

/* Leaving a setting as written may give the others room to go lower. */
static bool search(struct sizer *sizer, struct solution *solution, enum next_step *next,
                   struct error *err)
{
    struct tracepoint_channel *channel = tracepoint_channel_named("search");
    bool ok = true, is_first = solution == sizer->answer->solutions;
    solution->run = NULL;
    tracepoint_begin(channel, "search");
    while (ok && *next == STEP_SEARCH) {
        *next = STEP_DONE;
        ok = sizer_lower(sizer, solution->values, solution->slack, err) &&
             (!is_first || sizer_leave_at_limits(sizer, solution, next, err));
    }
    tracepoint_end(channel);
    return ok;
}

/* Searches from the solution's values, and verifies, until that brings nothing new. */
static bool solve(struct sizer *sizer, struct solution *solution, enum next_step *next,
                  struct error *err)
{
    const struct backend *backend = sizer->backend;
    struct checks checks = {0};
    bool ok = true, is_first = solution == sizer->answer->solutions;
    for (*next = STEP_SEARCH; ok && *next == STEP_SEARCH && !sizer->answer->has_failed;) {
        ok = search(sizer, solution, next, err);
        bool is_left = *next == STEP_START_OVER;
        if (ok && (is_left || (is_first && backend->adapt &&
                               backend->adapt(backend->self, solution->values)))) {
            progress_say(sizer->problem->progress,
                         is_left ? "Some depths depend on traffic that the configuration does not "
                                   "give; searching again with those unchanged"
                                 : "At those depths, some FIFOs use another kind of memory; "
                                   "searching again with its latency");
            sizer_drop_stress(sizer, true);
            stress_close(sizer->stress);
            sizer->stress = NULL;
            *next = STEP_START_OVER;
        } else if (ok && (is_first || !sizer->budget.is_spent)) {
            ok = sizer_verify(sizer, solution, &checks, next, err) &&
                 (*next != STEP_SEARCH || sizer_choose_start(sizer, solution, next, err));
        } else {
            *next = STEP_DONE;
        }
    }
    free(checks.longer);
    free(checks.before_longer);
    return ok;
}

static struct solution *add_solution(struct sizer *sizer, const uint64_t *values)
{
    struct answer *answer = sizer->answer;
    struct solution *solution = &answer->solutions[answer->solution_count];
    *solution = (struct solution){sizer->goal->slacks[answer->solution_count++],
                                  .values = sizer_copy(sizer, values)};
    return solution;
}

static void solution_free(struct solution *solution)
{
    free(solution->values);
    verdict_free(&solution->verdict);
}

/* Each starts from the one before it, which a larger slack allows too. */
static bool solve_larger_slacks(struct sizer *sizer, struct error *err)
{
    struct answer *answer = sizer->answer;
    bool ok = true;
    while (ok && answer->solution_count < sizer->goal->slack_count && !sizer->budget.is_spent) {
        struct solution *solution =
            add_solution(sizer, answer->solutions[answer->solution_count - 1].values);
        enum next_step next;
        ok = solve(sizer, solution, &next, err);
        if (!ok || sizer->budget.is_spent)
            solution_free(&answer->solutions[--answer->solution_count]);
    }
    return ok;
}

/* Trials do not time their frames, nor keep what they showed of each FIFO. */
static bool run_final(struct sizer *sizer, struct error *err)
{
    struct answer *answer = sizer->answer;
    bool measures = design_sizes_own_fifos(sizer->design);
    struct trial trial = sizer_trial(sizer, sizer->required[0], answer->solutions[0].values,
                                     sizer_real_fifos(sizer), SLACK_ANY);
    trial.times_frames = true;
    return (!measures && !answer->reference->frames.count) ||
           (problem_run(sizer->problem, &trial, &answer->final, err) &&
            (!measures || sizer_fill(sizer, trial, answer->final.levels, err)));
}

/* After the search, so that no other FIFO is lowered into the margin. */
static bool add_crossing_margins(struct sizer *sizer, struct solution *solution, struct error *err)
{
    struct checks checks = {0};
    enum next_step next = STEP_DONE;
    for (size_t i = 0; i < solution->verdict.count; i++)
        if (strcmp(solution->verdict.doubts[i].kind, "not_steady") == 0)
            return true; /* No margin is enough for a FIFO that keeps growing. */
    bool ok = !sizer_raise_crossings(sizer, solution) ||
              sizer_verify(sizer, solution, &checks, &next, err);
    if (ok && next != STEP_DONE)
        verdict_doubt(&solution->verdict, "margin",
                      "The design fails a check once its clock-crossing FIFOs have their margin "
                      "for metastability. Give each a 'depth' in its [gauge] section, and search "
                      "again.");
    free(checks.longer);
    free(checks.before_longer);
    return ok;
}

static bool measure(struct sizer *sizer, const struct solution *solution, struct error *err)
{
    uint64_t *built = sizer_built_values(sizer, solution->values);
    bool ok = run_final(sizer, err) && (!sizer->stress || stress_measure(sizer, built, err));
    free(built);
    return ok;
}

/* Latencies and floors only rise, and a scenario joins only once, so this ends. */
static bool solve_first(struct sizer *sizer, struct error *err)
{
    struct answer *answer = sizer->answer;
    bool ok = true;
    for (enum next_step next = STEP_START_OVER;
         ok && next == STEP_START_OVER && !answer->has_failed;) {
        ok = find_references(sizer, err);
        if (ok && !answer->has_failed && !answer->journal.file)
            ok = sizer_begin(sizer, err);
        if (ok && !answer->has_failed && design_is_exact(sizer->design))
            progress_say(sizer->problem->progress, "Searching for the smallest depths");
        next = STEP_SEARCH;
        ok = ok &&
             (answer->has_failed || sizer_choose_start(sizer, answer->solutions, &next, err)) &&
             (next != STEP_SEARCH || solve(sizer, answer->solutions, &next, err));
    }
    return ok;
}

static void require_configured(struct sizer *sizer)
{
    const struct backend *backend = sizer->backend;
    for (size_t i = 0; i < backend->stimuli.count; i++)
        sizer_require(sizer, sizer_add_scenario(sizer, (struct scenario){i, .frames_factor = 1},
                                                mem_strdup(backend->stimuli.items[i])));
    for (size_t i = 0; i < backend->pauses.count; i++)
        for (uint64_t place = 1; backend->pauses.items[i][0] && place <= 2; place++)
            sizer_require(sizer,
                          sizer_add_scenario(sizer, (struct scenario){i, 1, .stated_pause = place},
                                             mem_strdup(backend->pauses.items[i])));
}

static bool has_values(const struct answer *answer)
{
    bool has = answer->journal.file != NULL;
    for (size_t i = 0; i < answer->problem->design->setting_count; i++)
        has &= answer->solutions[0].values[i] > 0;
    return has;
}

bool size_design(const struct problem *problem, struct answer *answer, struct error *err)
{
    enum { MANY_TRIALS = 100, MANY_SECONDS = 60 };
    struct design *design = problem->design;
    struct sizer *sizer = mem_alloc(1, sizeof *sizer);
    *sizer = (struct sizer){
        problem,        design, problem->backend,
        &problem->goal, answer, .full_speed = mem_alloc(design->setting_count, sizeof(uint64_t))};
    *answer =
        (struct answer){problem, .sizer = sizer,
                        .solutions = mem_alloc(problem->goal.slack_count, sizeof(struct solution)),
                        .reasons = mem_alloc(design->setting_count, sizeof(struct reason)),
                        .peaks = mem_alloc(design->fifo_count, sizeof(struct fifo_level))};
    require_configured(sizer);
    sizer_require_what_ifs(sizer);
    struct solution *first = add_solution(sizer, sizer->full_speed);
    bool ok = solve_first(sizer, err);
    if (ok && answer->has_failed && !first->verdict.count)
        sizer_doubt_settings(sizer, sizer->full_speed, &first->verdict);
    if (ok && !answer->has_failed && first->run) {
        answer->is_minimal = !sizer->budget.is_spent;
        ok = (!answer->is_minimal || sizer_give_reasons(sizer, err)) &&
             (first->run->status != RUN_PASSED || add_crossing_margins(sizer, first, err)) &&
             (answer->has_failed || first->run->status != RUN_PASSED || measure(sizer, first, err));
        answer->is_rebuilt = ok && first->run->status == RUN_PASSED && design->has_real_fifos;
        answer->is_minimal &= ok;
    }
    if ((answer->is_interrupted = !ok))
        verdict_doubt(&first->verdict, "search",
                      "The search was interrupted before its last checks.");
    ok = ok && (answer->has_failed || !first->run || solve_larger_slacks(sizer, err));
    answer->is_budget_spent = sizer->budget.is_spent;
    answer->was_long = sizer->budget.earlier_trials >= MANY_TRIALS ||
                       progress_clock() - sizer->budget.began_at >= MANY_SECONDS;
    return ok || (interrupt_signal() && has_values(answer));
}

bool answer_suspects_too_high(const struct answer *answer, const struct depth_setting *setting)
{
    return answer->has_failed && !answer->journal.file && setting->written &&
           !setting->fifo_count && !setting->is_threshold && !setting->why_left &&
           ladder_at_most(&setting->ladder, setting->written - 1);
}

void answer_free(struct answer *answer, bool is_reported)
{
    struct sizer *sizer = answer->sizer;
    if (!sizer)
        return;
    journal_close(&answer->journal, is_reported && !interrupt_signal() && !answer->is_budget_spent);
    for (size_t i = 0; i < answer->solution_count; i++)
        solution_free(&answer->solutions[i]);
    for (size_t i = 0; i < sizer->known_count; i++) {
        problem_forget(answer->problem, &sizer->known[i]->reference);
        free(sizer->known[i]->label);
        free(sizer->known[i]);
    }
    for (size_t i = 0; i < sizer->written_count; i++)
        problem_forget(answer->problem, &sizer->written[i]);
    stress_close(sizer->stress);
    problem_forget(answer->problem, &sizer->failure);
    problem_forget(answer->problem, &answer->final);
    void *blocks[] = {answer->solutions,  answer->reasons,
                      answer->peaks,      answer->circumstance,
                      answer->tolerances, sizer->known,
                      sizer->required,    sizer->full_speed,
                      sizer->written,     sizer};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}
