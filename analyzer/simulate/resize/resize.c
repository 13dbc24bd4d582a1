#include "simulate/resize/resize.h"

#include "base/os/interrupt.h"
#include "simulate/minimize/depth_reason.h"
#include "simulate/minimize/search_frames.h"
#include "simulate/resize/edits.h"
#include "simulate/resize/resizing.h"
#include "simulate/resize/setting_space.h"

#include <stdlib.h>
#include <string.h>

/* Gauges are exact stand-ins for stream_fifos that each have a number to themselves. */
static bool is_search_of_gauges_enough(const struct depth_settings *settings)
{
    bool is_enough = !settings->wants_own_fifos && !settings->left_out.count;
    for (size_t i = 0; i < settings->count; i++)
        is_enough &= settings->items[i].is_exact && settings->items[i].fifo_count == 1 &&
                     !settings->items[i].is_ladder_given;
    return is_enough;
}

struct confirmation {
    const struct depth_settings *settings;
    uint64_t *values;
    double slack;
    bool has_run, is_refuted;
};

static bool confirm(void *context, struct depth_evaluator *evaluator, const uint64_t *depths,
                    bool *is_refuted, struct error *err)
{
    struct confirmation *check = context;
    struct rebuild final = {0};
    for (size_t i = 0; i < check->settings->count; i++)
        check->values[i] = depths[check->settings->items[i].fifos[0].gauge];
    progress_say(evaluator->bench->progress, "Building the patched sources");
    bool ok = rebuild_open(&final, check->settings, check->values, REBUILD_FINAL, false, err);
    check->is_refuted = ok && !final.bench;
    for (size_t i = 0; ok && !check->is_refuted && i < final.bench->stimuli.count; i++) {
        struct run_spec spec = bounded_spec(evaluator, i, final.depths, check->slack);
        struct run_result result = {0};
        ok = run_simulator(final.bench, &spec, &result, err);
        check->is_refuted =
            ok && trial_status(evaluator, final.bench, &spec, &result, check->slack) != RUN_PASSED;
        run_result_free(&result);
    }
    rebuild_close(&final);
    *is_refuted = check->is_refuted;
    check->has_run = ok;
    return ok;
}

static bool search_gauges(const struct depth_settings *settings,
                          const struct minimize_options *options, bool *is_refuted,
                          struct report *report, struct error *err)
{
    struct confirmation check = {settings, mem_alloc(settings->count, sizeof(uint64_t)),
                                 options->slacks[0], false, false};
    struct minimize_options confirmed = *options;
    for (size_t i = 0; i < settings->count; i++)
        confirmed.confirm = settings->items[i].has_origin ? confirm : confirmed.confirm;
    confirmed.context = &check;
    bool ok = minimize_run(settings->bench, &confirmed, report, err);
    if (ok && check.has_run && !check.is_refuted && !report->design_failed) {
        report_set_fact(report, "rebuilt", "Rebuilt", value_bool(rebuild_is_real(settings)));
        ok = edits_report(settings, check.values, report_fact(report, "verified").truth, report,
                          err);
    }
    *is_refuted = check.is_refuted;
    free(check.values);
    return ok;
}

/* A gauge that is one deeper than its peak is never full, so the run stays the same. */
static void start_values(const struct resizing *work)
{
    const struct depth_evaluator *evaluator = &work->reference->evaluator;
    for (size_t i = 0; i < work->settings->count; i++) {
        const struct depth_setting *setting = &work->settings->items[i];
        uint64_t peak = 0;
        for (size_t fifo = 0; fifo < setting->fifo_count; fifo++)
            for (size_t run = 0; run < evaluator->bench->stimuli.count; run++)
                peak =
                    MAX(peak, evaluator->references[run].gauges[setting->fifos[fifo].gauge].peak);
        work->values[i] = work->reference->values[i] ? work->reference->values[i]
                                                     : ladder_nearest(&setting->ladder, peak + 1);
    }
}

static bool run_as_written(struct resizing *work, struct error *err)
{
    uint64_t *values = mem_duplicate(work->values, work->settings->count, sizeof *values);
    for (size_t i = 0; i < work->settings->count; i++)
        values[i] =
            work->settings->items[i].has_origin ? work->settings->items[i].origin.value : values[i];
    work->as_written = resizing_try(work, values, REBUILD_TRIAL, SLACK_ANY, err);
    free(values);
    return work->as_written != NULL;
}

/* If the patched sources fail where gauges passed, the gauges were not exact after all. */
static bool find_answer(struct resizing *work, struct error *err)
{
    double slack = work->options->slacks[0];
    const struct journal_entry *final = NULL;
    for (bool trusts_gauges = true;; trusts_gauges = false) {
        if (!resizing_search(work, work->values, slack, err) ||
            !(final = resizing_try(work, work->values, REBUILD_FINAL, slack, err)))
            return false;
        if (final->status == RUN_PASSED || !trusts_gauges)
            break;
        start_values(work);
        for (size_t i = 0; i < work->settings->count; i++)
            work->settings->items[i].is_exact &= !work->settings->items[i].has_origin;
        work->trial_kind = REBUILD_FINAL;
    }
    work->answers[work->answer_count++] = final;
    work->is_minimal = !work->reference->evaluator.budget.is_spent;
    return rebuild_open(&work->final, work->settings, work->values, REBUILD_FINAL, work->quick,
                        err);
}

static bool give_reasons(struct resizing *work, struct error *err)
{
    const struct depth_evaluator *evaluator = &work->reference->evaluator;
    struct setting_space space;
    setting_space_open(&space, work->settings, evaluator);
    uint64_t *lower = mem_duplicate(work->values, space.space.count, sizeof *lower);
    bool ok = true;
    for (size_t i = 0; ok && work->is_minimal && i < space.space.count; i++) {
        lower[i] = search_step_below(&space.space.variables[i], work->values[i]);
        const struct journal_entry *trial = resizing_find(work, lower, work->trial_kind,
                                                          work->options->slacks[0]),
                                   *whole = NULL;
        ok = !lower[i] || !depth_reason_wants_rerun(&evaluator->budget, trial) ||
             (whole = resizing_try(work, lower, work->trial_kind, SLACK_ANY, err));
        work->reasons[i] = depth_reason(evaluator->goal, &space.space.variables[i], lower[i],
                                        whole && whole->status != RUN_PASSED ? whole : trial);
        lower[i] = work->values[i];
    }
    free(lower);
    setting_space_close(&space);
    return ok;
}

static bool check_answer(struct resizing *work, struct report *report, struct error *err)
{
    bool is_verified = false;
    if (work->answers[0]->status != RUN_PASSED || !work->final.bench)
        return true;
    if (!resizing_measure(work, &work->final, work->measured, err) ||
        !minimize_check_answer(&work->reference->evaluator, work->final.bench, work->final.depths,
                               work->options->slacks[0], &is_verified, report, err))
        return false;
    work->is_verified = is_verified;
    return true;
}

/* Each starts from the answer before it, which a larger slack allows too. */
static bool search_further(struct resizing *work, struct error *err)
{
    uint64_t *values = mem_duplicate(work->values, work->settings->count, sizeof *values);
    const struct budget *budget = &work->reference->evaluator.budget;
    bool ok = true;
    for (size_t i = 1; ok && i < work->options->slack_count && !budget->is_spent; i++)
        if ((ok = resizing_search(work, values, work->options->slacks[i], err)) &&
            !budget->is_spent)
            work->answers[work->answer_count++] =
                resizing_find(work, values, work->trial_kind, work->options->slacks[i]);
    free(values);
    return ok;
}

static bool report_frames(const struct resizing *work, struct report *report, struct error *err)
{
    struct rebuild written = {0};
    bool ok = interrupt_signal() || work->as_written->status != RUN_PASSED ||
              rebuild_open(&written, work->settings, work->as_written->depths, REBUILD_TRIAL,
                           work->quick, err);
    ok = ok &&
         search_frames_report(&work->reference->evaluator,
                              (struct sized_design){work->final.bench, work->final.depths},
                              &(struct sized_design){written.bench, written.depths}, report, err);
    rebuild_close(&written);
    return ok;
}

/* Trials of another search must not be taken for this one's. */
static uint64_t digest_of(const struct depth_settings *settings)
{
    uint64_t digest = settings->bench->build.digest;
    for (size_t i = 0; i < settings->count; i++) {
        const struct depth_setting *setting = &settings->items[i];
        uint64_t facts[] = {
            setting->origin.token ? token_offset(setting->origin.file, setting->origin.token) : 0,
            setting->origin.value, setting->is_exact,
            setting->fifo_count ? setting->fifos[0].gauge : INDEX_NONE};
        const char *name = setting->has_origin ? setting->origin.name : "";
        digest = hash_bytes(name, strlen(name), hash_bytes(facts, sizeof facts, digest));
    }
    return digest;
}

/* For each stimulus: the values as written, the patched sources, and two on twice the frames. Then
 * two that measure the FIFOs, and two for the frames. */
static uint64_t runs_after_search(const struct testbench *bench)
{
    return 4 * bench->stimuli.count + 4;
}

static bool search_by_rebuilding(struct depth_settings *settings,
                                 const struct minimize_options *options, struct report *report,
                                 struct error *err)
{
    struct testbench *bench = settings->bench;
    struct resizing work = {
        settings,
        options,
        .values = mem_alloc(settings->count, sizeof(uint64_t)),
        .answers = mem_alloc(options->slack_count, sizeof(struct journal_entry *)),
        .reasons = mem_alloc(settings->count, sizeof(struct depth_reason)),
        .measured = mem_alloc(bench->gauge_count, sizeof(struct measured_fifo))};
    progress_say(bench->progress,
                 "Raising %zu setting%s until nothing improves, for the speed to keep",
                 settings->count, plural(settings->count));
    bool ok = (work.reference = full_speed_find(settings, &work.quick, err)) != NULL,
         has_ended = false;
    if (ok) {
        work.reference->evaluator.sources = &bench->netlist.files;
        ok = depth_evaluator_start(&work.reference->evaluator, &options->goal, settings->count + 1,
                                   digest_of(settings), report, err);
    }
    if (ok && !report->design_failed) {
        start_values(&work);
        work.reference->evaluator.budget.reserved = runs_after_search(bench);
        has_ended = run_as_written(&work, err) && find_answer(&work, err) &&
                    give_reasons(&work, err) && check_answer(&work, report, err) &&
                    (report->design_failed || search_further(&work, err));
        ok = has_ended || interrupt_signal();
    }
    if (ok && report->design_failed) {
        minimize_report_failure(bench, report);
        resizing_report_obstacles(&work, report);
    } else if (ok) {
        ok = resizing_report(&work, report, err) && report_frames(&work, report, err);
    }
    rebuild_close(&work.final);
    speed_sample_free(work.reference, ok && (has_ended || report->design_failed) &&
                                          !work.reference->evaluator.budget.is_spent);
    free(work.values);
    free(work.answers);
    free(work.reasons);
    free(work.measured);
    return ok;
}

static bool refuse_no_setting(const struct depth_settings *settings, struct error *err)
{
    const struct config *config = settings->bench->config;
    if (settings->left_out.count)
        return error_at(
            err, config->path, 0,
            "no FIFO of %s can be sized. For %s, %s; name the parameter of the top that "
            "sets it with [parameter NAME], or the FIFO's own with 'depth' in [fifo]",
            config->design.top, settings->left_out.items[0], settings->reasons.items[0]);
    return error_at(
        err, config->path, 0,
        "%s has nothing to size: only FIFOs that are kept as built; name a FIFO's module "
        "with [fifo MODULE], and leave out 'resize = false'",
        config->design.top);
}

bool resize_run(struct testbench *bench, const struct minimize_options *options,
                struct report *report, struct error *err)
{
    struct depth_settings settings;
    report_set_title(report, "Smallest depths of %s (%s)", bench->config->design.top,
                     bench->config->name);
    bool ok = depth_settings_find(&settings, bench, err) &&
              (settings.count || !bench->gauge_count || refuse_no_setting(&settings, err));
    bool rebuilds = !is_search_of_gauges_enough(&settings);
    for (size_t i = 0; i < bench->gauge_count; i++) {
        const struct depth_setting *setting = depth_settings_of(&settings, i, NULL);
        bench->gauges[i].may_follow_depth &= !setting || !setting->has_origin;
    }
    ok = ok && (rebuilds || search_gauges(&settings, options, &rebuilds, report, err)) &&
         (!rebuilds || search_by_rebuilding(&settings, options, report, err));
    depth_settings_free(&settings);
    return ok;
}
