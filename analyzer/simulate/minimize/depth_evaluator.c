#include "simulate/minimize/depth_evaluator.h"

#include "base/number.h"
#include "base/os/parallel.h"
#include "base/os/path.h"
#include "simulate/build/build_manifest.h"
#include "simulate/run/run_checks.h"
#include "simulate/run/run_report.h"

#include <stdlib.h>
#include <string.h>

bool trial_report_failure(const struct testbench *bench, const struct run_spec *spec,
                          const struct run_result *result, struct report *report, struct error *err)
{
    if (!run_report_failure(bench, spec, result, report, err))
        return false;
    if (bench->stimuli.count > 1)
        report_add_note(report, "That is with %s.", bench->stimuli.items[spec->stimulus].label);
    return run_report_fifo_failure(bench, spec, result, report, err);
}

struct run_spec reference_spec(const struct depth_evaluator *evaluator, size_t stimulus)
{
    return (struct run_spec){.stimulus = stimulus,
                             .depths = evaluator->reference_depths,
                             .records = true,
                             .is_search = true};
}

static bool run_reference(void *context, size_t stimulus, struct error *err)
{
    struct depth_evaluator *evaluator = context;
    struct run_spec spec = reference_spec(evaluator, stimulus);
    struct run_result *reference = &evaluator->references[stimulus];
    return run_simulator(evaluator->bench, &spec, reference, err) &&
           run_cross_check(evaluator->bench, &spec, reference, false, err);
}

/* Of the files that the design read as it ran, and of the sources if they are compiled again. */
static uint64_t digest_inputs(const struct depth_evaluator *evaluator)
{
    uint64_t digest = 0;
    for (size_t i = 0; evaluator->sources && i < evaluator->sources->count; i++)
        digest = digest * 31 + build_manifest_file_hash(evaluator->sources->items[i]);
    for (size_t i = 0; i < evaluator->bench->stimuli.count; i++) {
        const struct strings *files = &evaluator->references[i].input_files;
        for (size_t file = 0; file < files->count; file++) {
            char *path = path_join(evaluator->bench->workdir, files->items[file]);
            digest = digest * 31 + build_manifest_file_hash(path);
            free(path);
        }
    }
    return digest;
}

/* The references' own results are in it, for an input that we do not see being read. */
static uint64_t fingerprint_of(const struct depth_evaluator *evaluator)
{
    const struct testbench *bench = evaluator->bench;
    uint64_t hash = bench->build.digest ^ bench->stimuli.digest ^ evaluator->inputs_digest;
    for (size_t i = 0; i < bench->stimuli.count; i++) {
        const struct run_result *reference = &evaluator->references[i];
        struct text plan = {0};
        plan_write(bench, &(struct run_spec){.stimulus = i}, 0, "", &plan);
        hash = hash_bytes(reference->fields.data, reference->fields.length,
                          hash_bytes(plan.data, plan.length, hash));
        text_free(&plan);
        for (size_t stream = 0; stream < bench->port_map.stream_count; stream++) {
            char *recording = plan_recording_path(bench, reference->number, stream);
            hash = hash * 31 + build_manifest_file_hash(recording);
            free(recording);
        }
    }
    return hash;
}

bool depth_evaluator_open(struct depth_evaluator *evaluator, struct testbench *bench,
                          const uint64_t *depths, struct error *err)
{
    *evaluator = (struct depth_evaluator){
        .bench = bench,
        .reference_depths = depths,
        .references = mem_alloc(bench->stimuli.count, sizeof(struct run_result))};
    double began_at = progress_clock();
    bool ok = parallel_run(bench->stimuli.count, bench->jobs, run_reference, evaluator, err);
    evaluator->reference_seconds = progress_clock() - began_at;
    return ok;
}

bool depth_evaluator_start(struct depth_evaluator *evaluator, const struct goal *goal,
                           size_t key_count, uint64_t salt, struct report *report,
                           struct error *err)
{
    struct testbench *bench = evaluator->bench;
    const struct testbench *original = bench->original ? bench->original : bench;
    evaluator->goal = goal;
    budget_open(&evaluator->budget, goal, original, evaluator->reference_seconds);
    for (size_t i = 0; i < bench->stimuli.count; i++) {
        struct run_spec spec = reference_spec(evaluator, i);
        if (run_status_of(bench, &spec, &evaluator->references[i]) != RUN_PASSED)
            return trial_report_failure(bench, &spec, &evaluator->references[i], report, err);
        if (testbench_cycles(bench, &evaluator->references[i]) == 0)
            return error_at(err, bench->config->path, 0,
                            "no word is expected to come out of the design, so there is no speed "
                            "to keep; check the outputs' 'words'");
        if (goal_speed(goal, bench, &evaluator->references[i]) == 0)
            return error_at(
                err, bench->config->path, 0,
                "--keep interval needs the interval between two frames at the design's outputs; "
                "set 'frames' in [run] to 4 or more, and give each output its 'words' per frame");
    }
    evaluator->inputs_digest = digest_inputs(evaluator);
    if (!journal_open(&evaluator->journal, bench, key_count,
                      fingerprint_of(evaluator) ^ salt ^ goal->keep, err))
        return false;
    if (evaluator->journal.resumed)
        progress_say(original->progress, "Resuming, with %zu trial%s already done",
                     evaluator->journal.resumed, plural(evaluator->journal.resumed));
    return true;
}

void depth_evaluator_close(struct depth_evaluator *evaluator, bool finished)
{
    for (size_t i = 0; evaluator->references && i < evaluator->bench->stimuli.count; i++)
        run_result_free(&evaluator->references[i]);
    free(evaluator->references);
    journal_close(&evaluator->journal, finished);
}

/* Where a trial that was stopped as late would have ended at the pace of its outputs; 0 if it seems
 * to have been stuck. */
static uint64_t projected_cycles(const struct testbench *bench, const struct run_result *result)
{
    double cycles = 0;
    for (size_t i = 0; i < result->stream_count; i++) {
        const struct stream_result *sink = &result->streams[i];
        if (bench->port_map.streams[i].is_source || sink->words >= sink->total)
            continue;
        if (sink->words == 0 || sink->moved_until < result->cycles_run / 2)
            return 0;
        cycles =
            fmax(cycles, (double)result->cycles_run * (double)sink->total / (double)sink->words);
    }
    return (uint64_t)fmin(cycles, 1e18);
}

static void note_result(const struct testbench *bench, struct journal_entry *entry,
                        const struct run_result *result)
{
    if (result->ending == ENDED_LATE)
        entry->cycles = projected_cycles(bench, result);
    else
        entry->cycles =
            entry->status <= RUN_LATE ? MAX(entry->cycles, testbench_cycles(bench, result)) : 0;
    journal_note_levels(entry, result);
    for (size_t i = 0; i < result->stream_count; i++) {
        entry->stalls[i] = MAX(entry->stalls[i], result->streams[i].stalled_cycles);
        entry->moved_until[i] = MAX(entry->moved_until[i], result->streams[i].moved_until);
    }
}

static void note_lateness(const struct depth_evaluator *evaluator, struct journal_entry *entry,
                          const struct run_spec *spec, const struct run_result *result)
{
    entry->was_stopped = result->ending == ENDED_LATE;
    uint64_t limit = goal_limit(evaluator->goal, evaluator->bench, spec->reference, entry->slack),
             speed = entry->was_stopped ? MAX(entry->cycles, spec->deadline + 1)
                                        : goal_speed(evaluator->goal, evaluator->bench, result);
    entry->cycles_lost = speed - MIN(speed, limit);
}

struct run_spec bounded_spec(const struct depth_evaluator *evaluator, size_t stimulus,
                             const uint64_t *depths, double slack)
{
    enum { OVERTIME_DIVISOR = 8, LEAST_OVERTIME = 1000 };
    const struct run_result *reference = &evaluator->references[stimulus];
    bool keeps_interval = evaluator->goal && evaluator->goal->keep == KEEP_INTERVAL;
    uint64_t limit = slack == SLACK_ANY || keeps_interval
                         ? 0
                         : goal_limit(evaluator->goal, evaluator->bench, reference, slack);
    return (struct run_spec){.stimulus = stimulus,
                             .depths = depths,
                             .reference = reference,
                             .deadline =
                                 limit ? limit + MAX(limit / OVERTIME_DIVISOR, LEAST_OVERTIME) : 0,
                             .is_search = true,
                             .times_frames = keeps_interval};
}

enum run_status trial_status(const struct depth_evaluator *evaluator, const struct testbench *bench,
                             const struct run_spec *spec, const struct run_result *result,
                             double slack)
{
    enum run_status status = run_status_of(bench, spec, result);
    uint64_t limit = goal_limit(evaluator->goal, bench, spec->reference, slack),
             speed = goal_speed(evaluator->goal, bench, result);
    return status == RUN_PASSED && limit && (speed > limit || !speed) ? RUN_LATE : status;
}

/* Up to the first that fails. */
static bool run_stimuli(const struct depth_evaluator *evaluator, struct journal_entry *entry,
                        struct testbench *bench, const uint64_t *depths, struct error *err)
{
    bool ok = true;
    entry->status = RUN_PASSED;
    for (size_t i = 0; ok && entry->status == RUN_PASSED && i < bench->stimuli.count; i++) {
        struct run_spec spec = bounded_spec(evaluator, i, depths, entry->slack);
        struct run_result result = {0};
        if ((ok = run_simulator(bench, &spec, &result, err))) {
            entry->status = trial_status(evaluator, bench, &spec, &result, entry->slack);
            note_result(bench, entry, &result);
            if (entry->status == RUN_LATE)
                note_lateness(evaluator, entry, &spec, &result);
        }
        run_result_free(&result);
    }
    return ok;
}

bool depth_evaluator_record(struct depth_evaluator *evaluator, const uint64_t *key,
                            struct testbench *bench, const uint64_t *depths, double slack,
                            struct error *err)
{
    struct journal_entry *entry = journal_new_entry(&evaluator->journal, key, slack);
    const char *config_path = evaluator->bench->config->path;
    entry->status = RUN_NOT_BUILT;
    bool ok = !bench || run_stimuli(evaluator, entry, bench, depths, err);
    if (ok && digest_inputs(evaluator) != evaluator->inputs_digest)
        ok = error_at(err, config_path, 0,
                      "a file that the design reads changed during the search; run it again, and "
                      "leave the files as they are until it ends");
    if (ok)
        return journal_add(&evaluator->journal, entry, err);
    free(entry);
    return false;
}

const struct journal_entry *depth_evaluator_try(struct depth_evaluator *evaluator,
                                                const uint64_t *depths, double slack,
                                                struct error *err)
{
    if (!journal_find(&evaluator->journal, depths, slack) &&
        !depth_evaluator_record(evaluator, depths, evaluator->bench, depths, slack, err))
        return NULL;
    return journal_find(&evaluator->journal, depths, slack);
}

/* Most FIFOs end on the cheapest step of an FPGA's cost, so there it pays to try many at once. */
struct search_plan depth_evaluator_plan(const struct depth_evaluator *evaluator,
                                        const struct journal_entry *start)
{
    bool is_fpga = evaluator->goal->cost == COST_FPGA;
    struct search_plan plan = {.start = start->depths,
                               .is_hurried = is_fpga || budget_is_limited(&evaluator->budget),
                               .spare_trials =
                                   is_fpga ? 0 : budget_trials_left(&evaluator->budget)};
    journal_outcome(start, &plan.outcome);
    return plan;
}

bool depth_evaluator_explain_failure(struct depth_evaluator *evaluator, const uint64_t *depths,
                                     double slack, struct report *report, struct error *err)
{
    struct testbench *bench = evaluator->bench;
    bool ok = true;
    for (size_t i = 0; ok && i < bench->stimuli.count && !report->design_failed; i++) {
        struct run_spec spec = bounded_spec(evaluator, i, depths, SLACK_ANY);
        struct run_result result = {0};
        const struct goal *goal = evaluator->goal;
        ok = run_simulator(bench, &spec, &result, err);
        if (ok && run_status_of(bench, &spec, &result) != RUN_PASSED) {
            ok = trial_report_failure(bench, &spec, &result, report, err);
        } else if (ok && trial_status(evaluator, bench, &spec, &result, slack) == RUN_LATE) {
            report_add_finding(
                report, "not_verified", SEVERITY_ERROR, "depth",
                "The run takes %s %s where %s are allowed, however deep the other FIFOs are. "
                "Raise the depths that [gauge] fixes, or allow more with --slack.",
                number_grouped(goal_speed(goal, bench, &result)).text, goal_speed_unit(goal),
                number_grouped(goal_limit(goal, bench, spec.reference, slack)).text);
            report->design_failed = true;
        }
        run_result_free(&result);
    }
    return ok;
}
