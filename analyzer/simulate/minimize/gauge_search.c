#include "simulate/minimize/gauge_search.h"

#include "base/number.h"
#include "simulate/minimize/minimize.h"
#include "simulate/minimize/variables.h"
#include "simulate/search/cost_steps.h"

#include <stdlib.h>
#include <string.h>

static double cost_at(const void *context, size_t gauge, uint64_t depth)
{
    const struct gauge_search *search = context;
    struct sized_fifo fifo = search->fifos[gauge];
    fifo.depth = depth;
    return goal_cost(search->evaluator->goal, &fifo);
}

static uint64_t depth_for(const void *context, size_t gauge, const uint64_t *words, uint64_t spare)
{
    const struct gauge_search *search = context;
    return ladder_nearest(&search->space.variables[gauge].ladder, words[gauge] + spare);
}

struct one_gauge {
    const struct gauge_search *search;
    size_t gauge;
};

static double cost_of_one(const void *context, uint64_t depth)
{
    const struct one_gauge *one = context;
    return cost_at(one->search, one->gauge, depth);
}

static bool choose_ladder(struct gauge_search *search, size_t gauge, struct error *err)
{
    const struct testbench *bench = search->evaluator->bench;
    struct search_variable *variable = &search->space.variables[gauge];
    variable->ladder = (struct ladder){
        .least = bench->gauges[gauge].settings.min_depth, .most = INT64_MAX, .step = 1};
    if (search->evaluator->goal->cost != COST_FPGA || variable->is_fixed)
        return true;
    variable->ladder.most = UINT32_MAX;
    variable->ladder = cost_steps(&variable->ladder, variable_reach(search->evaluator, gauge),
                                  cost_of_one, &(struct one_gauge){search, gauge});
    return variable->ladder.count ||
           error_at(
               err, bench->config->path, 0,
               "at every depth, %s needs a memory of which [device] has none; raise that count",
               bench->gauges[gauge].name);
}

bool gauge_search_open(struct gauge_search *search, struct depth_evaluator *evaluator,
                       struct error *err)
{
    const struct testbench *bench = evaluator->bench;
    size_t count = bench->gauge_count, *variable_of = mem_alloc(count, sizeof *variable_of);
    *search = (struct gauge_search){
        evaluator,
        {mem_alloc(count, sizeof(struct search_variable)), count, cost_at, depth_for, search},
        .fifos = mem_alloc(count, sizeof *search->fifos)};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        struct search_variable *variable = &search->space.variables[i];
        variable_of[i] = i;
        search->fifos[i] = minimize_describe_fifo(evaluator, i);
        variable->is_fixed = bench->gauges[i].mode != FIFO_SIZED;
        variable->full_rate = bench->gauges[i].latency + 1;
        variable_note_fifo(variable, evaluator, i);
        ok = choose_ladder(search, i, err);
    }
    variables_find_neighbours(&search->space, bench, variable_of);
    free(variable_of);
    return ok;
}

void gauge_search_close(struct gauge_search *search)
{
    for (size_t i = 0; i < search->space.count; i++)
        free(search->space.variables[i].ladder.list);
    free(search->space.variables);
    free(search->fifos);
}

static bool look_up(void *context, const uint64_t *depths, struct search_outcome *outcome)
{
    const struct gauge_search *search = context;
    return journal_outcome(journal_find(&search->evaluator->journal, depths, search->slack),
                           outcome);
}

static bool evaluate(void *context, const uint64_t *depths, struct error *err)
{
    const struct gauge_search *search = context;
    return depth_evaluator_record(search->evaluator, depths, search->evaluator->bench, depths,
                                  search->slack, err);
}

static uint64_t latency_at(const struct bench_gauge *gauge, uint64_t depth)
{
    return fifo_model_build(gauge->model, depth, gauge->width).latency;
}

bool gauge_search_keeps_memory(const struct gauge_search *search, size_t number)
{
    const struct bench_gauge *gauge = &search->evaluator->bench->gauges[number];
    uint64_t least = gauge->settings.min_depth;
    return gauge->is_modelled && gauge->mode == FIFO_SIZED && least > 1 &&
           latency_at(gauge, least - 1) < latency_at(gauge, least);
}

/* An answer that needs a slower memory leads to another search, which needs its share of a limit.
 */
static bool may_try(void *context, const uint64_t *best, size_t trials, bool is_known)
{
    struct depth_evaluator *evaluator = ((struct gauge_search *)context)->evaluator;
    bool is_last = true;
    for (size_t i = 0; i < evaluator->bench->gauge_count; i++) {
        const struct bench_gauge *gauge = &evaluator->bench->gauges[i];
        is_last &= !gauge->is_modelled || latency_at(gauge, best[i]) <= gauge->timing.latency;
    }
    return budget_allows(&evaluator->budget, trials, is_known) &&
           (is_last || budget_allows_half(&evaluator->budget, trials));
}

static void show_progress(void *context, const uint64_t *best, size_t trials, double trials_left)
{
    struct gauge_search *search = context;
    budget_show_progress(&search->evaluator->budget, search_cost(&search->space, best), trials,
                         trials_left);
}

/* The caller frees it. */
static struct journal_entry *summarize_references(const struct depth_evaluator *evaluator)
{
    struct journal_entry *entry = journal_new_entry(&evaluator->journal, NULL, 0);
    for (size_t i = 0; i < evaluator->bench->stimuli.count; i++)
        journal_note_levels(entry, &evaluator->references[i]);
    return entry;
}

static bool refuse_contradiction(const struct gauge_search *search, const uint64_t *peaks,
                                 struct error *err)
{
    const struct testbench *bench = search->evaluator->bench;
    for (size_t i = 0; i < search->space.count; i++)
        if (search->space.variables[i].ladder.most <= peaks[i])
            return error_at(err, bench->config->path, 0,
                            "%s fills to %s words, and beyond %s it needs a memory of which "
                            "[device] has none; raise that count, or allow more with --slack",
                            bench->gauges[i].name, number_grouped(peaks[i]).text,
                            number_grouped(search->space.variables[i].ladder.most).text);
    return error_at(err, bench->config->path, 0,
                    "two runs that should be the same edge for edge were not; give the design's "
                    "own random numbers a fixed seed, and keep it from reading the time or "
                    "changing its files");
}

/* The best values so far are only expected to pass. */
static bool settle_early(struct gauge_search *search, struct search_result *result,
                         struct error *err)
{
    const struct journal_entry *best =
        depth_evaluator_try(search->evaluator, result->values, search->slack, err);
    if (best && best->status != RUN_PASSED && result->tried)
        memcpy(result->values, result->tried, search->space.count * sizeof *result->values);
    else if (best && best->status != RUN_PASSED)
        result->stage = SEARCH_CONTRADICTED;
    return best != NULL;
}

bool gauge_search_run(struct gauge_search *search, const struct journal_entry *start, double slack,
                      struct search_result *result, struct error *err)
{
    struct depth_evaluator *evaluator = search->evaluator;
    struct journal_entry *references = summarize_references(evaluator);
    struct search_plan plan = depth_evaluator_plan(evaluator, start ? start : references);
    search->slack = slack;
    for (size_t i = 0; i < search->space.count; i++)
        search->space.variables[i].too_slow = variable_too_slow(evaluator, i, slack);
    bool ok = search_run(&search->space, &plan,
                         &(struct search_evaluator){look_up, evaluate, may_try, show_progress,
                                                    search, budget_jobs(&evaluator->budget)},
                         result, err);
    budget_charge(&evaluator->budget, result->trials);
    ok = ok && (result->stage >= SEARCH_DONE || settle_early(search, result, err)) &&
         (result->stage != SEARCH_CONTRADICTED ||
          refuse_contradiction(search, plan.outcome.peaks, err));
    free(references);
    return ok;
}
