#include "simulate/trial/budget.h"

#include <stdlib.h>

void budget_open(struct budget *budget, const struct problem *problem, double reference_seconds)
{
    uint64_t runs = problem_effort(problem).runs;
    *budget = (struct budget){problem, runs, problem->backend->stimuli.count,
                              .began_at = progress_clock(), .reference_seconds = reference_seconds};
    budget_begin_stage(budget, 0, 0);
}

bool budget_is_limited(const struct budget *budget)
{
    return budget->problem->goal.most_runs || budget->problem->goal.ends_at > 0;
}

static uint64_t trials_in_runs(const struct budget *budget)
{
    uint64_t most = budget->problem->goal.most_runs;
    return most ? (most - MIN(most, budget->runs + budget->reserved)) / budget->runs_per_trial
                : UINT64_MAX;
}

/* The runs that are reserved cannot overlap, and some are twice as long. */
static double seconds_to_spare(const struct budget *budget)
{
    double rounds = (double)budget->reserved / (double)budget->runs_per_trial;
    return budget->problem->goal.ends_at > 0 ? budget->problem->goal.ends_at - progress_clock() -
                                                   (rounds + 2) * budget->reference_seconds
                                             : HUGE_VAL;
}

uint64_t budget_trials_left(const struct budget *budget)
{
    double trials = fmax(seconds_to_spare(budget), 0) / fmax(budget->reference_seconds, 1e-6);
    return trials < 1e18 ? MIN(trials_in_runs(budget), (uint64_t)trials) : trials_in_runs(budget);
}

bool budget_allows(struct budget *budget, size_t trials, bool is_known)
{
    bool allows = trials < trials_in_runs(budget) &&
                  (is_known || seconds_to_spare(budget) > budget->reference_seconds);
    budget->is_spent |= !allows;
    return allows;
}

bool budget_allows_half(struct budget *budget, size_t trials)
{
    bool allows = trials < trials_in_runs(budget) / 2 &&
                  seconds_to_spare(budget) > progress_clock() - budget->began_at;
    budget->is_spent |= !allows;
    return allows;
}

void budget_charge(struct budget *budget, size_t trials)
{
    budget->runs += trials * budget->runs_per_trial;
    budget->earlier_trials += trials;
}

size_t budget_jobs(const struct budget *budget)
{
    return budget->problem->goal.most_runs ? 1 : budget->problem->jobs;
}

static void append_time_left(struct text *text, double seconds)
{
    if (seconds < 100)
        text_format(text, ", about %.0f s left", ceil(seconds));
    else if (seconds < 6000)
        text_format(text, ", about %.0f min left", seconds / 60);
    else
        text_format(text, ", about %.1f h left", seconds / 3600);
}

void budget_begin_stage(struct budget *budget, size_t builds_per_trial, size_t later_builds)
{
    budget->stage = (struct budget_stage){progress_clock(), problem_effort(budget->problem).runs,
                                          budget->earlier_trials, builds_per_trial, later_builds};
}

double budget_seconds_left(const struct budget *budget, size_t trials, double trials_left,
                           double now)
{
    const struct budget_stage *stage = &budget->stage;
    size_t timed = budget->earlier_trials + trials - stage->trials_before;
    double pace =
        timed ? (now - stage->timed_since) / (double)timed
              : budget->reference_seconds + (double)stage->builds_per_trial * budget->build_seconds;
    return pace * trials_left + (double)stage->later_builds * budget->build_seconds +
           (double)budget->reserved / (double)budget->runs_per_trial * budget->reference_seconds;
}

void budget_show_progress(struct budget *budget, double best_cost, size_t trials,
                          double trials_left)
{
    uint64_t runs = problem_effort(budget->problem).runs;
    double now = progress_clock();
    if (runs == budget->stage.runs_before) { /* Those so far were resumed, or known. */
        budget->stage.trials_before = budget->earlier_trials + trials;
        budget->stage.timed_since = now;
    }
    trials_left = fmax(fmin(trials_left, (double)trials_in_runs(budget) - (double)trials), 1);
    char *cost = goal_describe_cost(&budget->problem->goal, best_cost);
    struct text line = {0};
    text_format(&line, "Searching: %zu run%s, down to %s", (size_t)runs, plural(runs), cost);
    double seconds_left = fmin(budget_seconds_left(budget, trials, trials_left, now),
                               fmax(seconds_to_spare(budget), 0)),
           seconds_done = now - budget->began_at;
    append_time_left(&line, seconds_left);
    progress_show(budget->problem->progress, line.data,
                  seconds_done / (seconds_done + seconds_left + 1e-9));
    text_free(&line);
    free(cost);
}
