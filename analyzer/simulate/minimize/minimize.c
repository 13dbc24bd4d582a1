#include "simulate/minimize/minimize.h"

#include "base/os/interrupt.h"
#include "simulate/minimize/depth_reason.h"
#include "simulate/minimize/minimize_report.h"
#include "simulate/minimize/search_frames.h"
#include "simulate/run/gauge_rules.h"
#include "simulate/run/run_checks.h"
#include "simulate/run/unread_ready.h"
#include "tracepoint/tracepoint.h"

#include <stdlib.h>
#include <string.h>

struct sized_fifo minimize_describe_fifo(const struct depth_evaluator *evaluator, size_t number)
{
    const struct testbench *bench = evaluator->bench;
    const struct bench_gauge *gauge = &bench->gauges[number];
    uint64_t words = evaluator->references[0].gauges[number].words_in,
             frames = bench->stimuli.items[0].frames;
    struct sized_fifo sized = {
        .name = gauge->name,
        .scope = FINN_MAIN_SCOPE,
        .width = gauge->width,
        .caveat = "never_used",
        .frame_words = bench->port_map.stream_count && words % frames == 0 ? words / frames : 0,
        .rule = parameter_rule_of(&gauge->settings),
        .model = gauge->model,
        .is_modelled = gauge->is_modelled,
        .is_plain = gauge->model.kind == MODEL_NONE && (gauge->ports || gauge->built_capacity)};
    for (size_t s = 0; s < bench->stimuli.count; s++) {
        const struct gauge_result *counted = &evaluator->references[s].gauges[number];
        sized.peak_depth = MAX(sized.peak_depth, counted->required_depth);
        sized.caveat = counted->words_in ? NULL : sized.caveat;
    }
    return sized;
}

static void list_rows(struct minimization *work)
{
    const struct testbench *bench = work->evaluator.bench;
    work->gauge_of_row = mem_alloc(bench->gauge_count, sizeof *work->gauge_of_row);
    for (size_t i = 0; i < bench->gauge_count; i++) {
        if (bench->gauges[i].mode == FIFO_WATCHED)
            continue;
        work->gauge_of_row[work->sizing.count] = i;
        *ARRAY_PUSH(work->sizing.fifos, work->sizing.count) = work->search.fifos[i];
    }
}

/* What follows a search that is cut short: its best depths, those as built, the patched sources,
 * two runs on twice the frames, and one for the frames. */
static uint64_t runs_after_search(const struct minimization *work,
                                  const struct minimize_options *options)
{
    bool rounds_up = false;
    for (size_t i = 0; i < work->sizing.count; i++) {
        struct parameter_rule rule = work->sizing.fifos[i].rule;
        rounds_up |= rule.power_of_two || rule.least > 1 || rule.multiple > 1;
    }
    size_t trials = 3 + (size_t)rounds_up + (options->confirm != NULL);
    return trials * work->evaluator.bench->stimuli.count + 1;
}

/* With no fixed depth, the unbounded runs are the starting point. With one, the words that it turns
 * away wait elsewhere, so the others' peaks have to be found again. */
static bool try_fixed_depths(struct minimization *work, double slack,
                             const struct journal_entry **start, struct report *report,
                             struct error *err)
{
    const struct testbench *bench = work->evaluator.bench;
    uint64_t *depths = mem_alloc(bench->gauge_count, sizeof *depths);
    bool any_fixed = false;
    for (size_t i = 0; i < bench->gauge_count; i++) {
        depths[i] = bench->gauges[i].mode == FIFO_FIXED ? bench->gauges[i].settings.depth : 0;
        any_fixed |= depths[i] != 0;
    }
    *start = any_fixed ? depth_evaluator_try(&work->evaluator, depths, slack, err) : NULL;
    budget_charge(&work->evaluator.budget, any_fixed);
    bool ok = *start || !any_fixed;
    if (*start && (*start)->status != RUN_PASSED) {
        ok = depth_evaluator_explain_failure(&work->evaluator, depths, slack, report, err);
        report->design_failed = true;
        report_set_headline(report, "With the depths that [gauge] fixes, the design fails even "
                                    "when every other FIFO is unbounded.");
    }
    free(depths);
    return ok;
}

/* A FIFO that rounds up is deeper than was tried, and with an arbiter deeper can be worse. */
static bool check_as_built(struct minimization *work, double slack, struct report *report,
                           struct error *err)
{
    uint64_t *depths = mem_alloc(work->search.space.count, sizeof *depths);
    for (size_t i = 0; i < work->sizing.count; i++)
        depths[work->gauge_of_row[i]] = sized_built_depth(&work->sizing.fifos[i]);
    const struct journal_entry *built = depth_evaluator_try(&work->evaluator, depths, slack, err);
    if (built && built->status != RUN_PASSED) {
        work->verified = false;
        report_add_finding(report, "not_verified", SEVERITY_WARNING, "parameter",
                           "The depths pass, but once rounded up to the parameters they fail (%s). "
                           "Fix the rounded depths with depth in [gauge], and search again.",
                           run_status_label(built->status));
    }
    free(depths);
    return built != NULL;
}

bool minimize_check_answer(struct depth_evaluator *evaluator, struct testbench *bench,
                           const uint64_t *depths, double slack, bool *verified,
                           struct report *report, struct error *err)
{
    const struct testbench *original = bench->original ? bench->original : bench;
    *verified = true;
    if (testbench_has_sources(bench))
        progress_say(original->progress, "Checking the answer on twice the frames");
    else
        report_add_note(report,
                        "The design drives itself, so it could not be tried on twice the frames.");
    if (testbench_has_sources(bench) &&
        !depth_evaluator_check_steady(evaluator, bench, depths, slack, verified, report, err))
        return false;
    if (report->design_failed)
        return true;
    for (size_t i = 0; i < bench->stimuli.count; i++)
        *verified &= !run_report_drops(bench, &evaluator->references[i], report) &&
                     !run_report_doubts(bench, &evaluator->references[i], report);
    *verified &= !unread_ready_report(original, depths, report);
    return true;
}

void minimize_report_failure(const struct testbench *bench, struct report *report)
{
    report_set_fact(report, "runs", NULL, value_count(bench->runs));
    report_set_fact(report, "verified", "Verified", value_bool(false));
    report_set_fact(report, "rebuilt", NULL, value_bool(false));
}

/* Each starts from the answer before it, which a larger slack allows too. */
static bool search_further(struct minimization *work, const struct minimize_options *options,
                           struct error *err)
{
    bool ok = true;
    for (size_t i = 1; ok && i < options->slack_count && !work->evaluator.budget.is_spent; i++) {
        struct search_result found;
        ok = gauge_search_run(&work->search, work->answers[i - 1], options->slacks[i], &found, err);
        if (ok && found.stage == SEARCH_DONE)
            work->answers[work->answer_count++] =
                journal_find(&work->evaluator.journal, found.values, options->slacks[i]);
        search_result_free(&found);
    }
    return ok;
}

static bool give_reason(struct minimization *work, size_t row, double slack, struct error *err)
{
    struct depth_evaluator *evaluator = &work->evaluator;
    size_t gauge = work->gauge_of_row[row];
    const struct search_variable *variable = &work->search.space.variables[gauge];
    uint64_t *lower = mem_duplicate(work->found.values, work->search.space.count, sizeof *lower);
    lower[gauge] = search_step_below(variable, lower[gauge]);
    const struct journal_entry *trial = journal_find(&evaluator->journal, lower, slack),
                               *whole = NULL;
    bool ok = !lower[gauge] || !depth_reason_wants_rerun(&evaluator->budget, trial) ||
              (whole = depth_evaluator_try(evaluator, lower, SLACK_ANY, err));
    budget_charge(&evaluator->budget, whole != NULL);
    work->sizing.fifos[row].reason =
        !lower[gauge] && gauge_search_keeps_memory(&work->search, gauge)
            ? (struct depth_reason){.text = "least in this memory"}
            : depth_reason(evaluator->goal, variable, lower[gauge],
                           whole && whole->status != RUN_PASSED ? whole : trial);
    free(lower);
    return ok;
}

static bool find_depths(struct minimization *work, const struct journal_entry *start,
                        const struct minimize_options *options, struct report *report,
                        struct error *err)
{
    struct tracepoint_channel *channel = tracepoint_channel_named("search");
    double slack = options->slacks[0];
    progress_say(work->evaluator.bench->progress, "Searching for the smallest depths");
    tracepoint_begin(channel, "search");
    work->evaluator.budget.reserved = runs_after_search(work, options);
    bool ok = gauge_search_run(&work->search, start, slack, &work->found, err);
    tracepoint_end(channel);
    for (size_t i = 0; i < work->sizing.count; i++)
        work->sizing.fifos[i].depth = work->found.values[work->gauge_of_row[i]];
    if (!ok)
        return false;
    work->answers[work->answer_count++] =
        journal_find(&work->evaluator.journal, work->found.values, slack);
    for (size_t row = 0; work->found.stage == SEARCH_DONE && row < work->sizing.count; row++)
        if (!give_reason(work, row, slack, err))
            return false;
    if (options->confirm && !options->confirm(options->context, &work->evaluator,
                                              work->found.values, &work->is_refuted, err))
        return false;
    if (work->is_refuted)
        return true;
    if (!minimize_check_answer(&work->evaluator, work->evaluator.bench, work->found.values, slack,
                               &work->verified, report, err) ||
        (!report->design_failed && !check_as_built(work, slack, report, err))) {
        work->verified = false;
        return false;
    }
    return report->design_failed || search_further(work, options, err);
}

bool minimize_run(struct testbench *bench, const struct minimize_options *options,
                  struct report *report, struct error *err)
{
    const struct journal_entry *start = NULL;
    struct minimization work = {
        .answers = mem_alloc(options->slack_count, sizeof(struct journal_entry *))};

    progress_say(bench->progress, "Simulating %zu FIFO%s unbounded, for the speed to keep",
                 testbench_count_gauges(bench), plural(testbench_count_gauges(bench)));
    bool ok =
        depth_evaluator_open(&work.evaluator, bench, NULL, err) &&
        depth_evaluator_start(&work.evaluator, &options->goal, bench->gauge_count, 0, report, err);
    if (ok && !report->design_failed) {
        ok = gauge_search_open(&work.search, &work.evaluator, err) &&
             try_fixed_depths(&work, options->slacks[0], &start, report, err);
        list_rows(&work);
    }
    if (ok && !report->design_failed) {
        work.interrupted = !find_depths(&work, start, options, report, err);
        ok = !work.interrupted || interrupt_signal();
    }
    work.sizing.is_unverified = !work.verified;
    if (ok && report->design_failed) {
        minimize_report_failure(bench, report);
    } else if (ok && !work.is_refuted) {
        minimize_report(&work, options, report);
        ok = search_frames_report(&work.evaluator, (struct sized_design){bench, work.found.values},
                                  NULL, report, err);
    }
    depth_evaluator_close(&work.evaluator,
                          ok && !work.interrupted && !work.evaluator.budget.is_spent);
    gauge_search_close(&work.search);
    search_result_free(&work.found);
    free(work.gauge_of_row);
    free(work.sizing.fifos);
    free(work.answers);
    return ok;
}
