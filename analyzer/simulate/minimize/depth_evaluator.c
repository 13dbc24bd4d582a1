#include "simulate/minimize/depth_evaluator.h"

#include "base/number.h"
#include "base/os/parallel.h"
#include "base/os/path.h"
#include "simulate/build/build_manifest.h"
#include "simulate/run/run_checks.h"
#include "simulate/run/run_report.h"

#include <stdlib.h>
#include <string.h>

uint64_t reference_deadline(const struct testbench *bench, const struct run_result *reference,
                            double slack)
{
    uint64_t cycles = testbench_cycles(bench, reference);
    /* With a rounding margin, so that 10% of 100 is 10 although 0.1 is not exact. */
    return slack == SLACK_ANY
               ? 0
               : cycles + (uint64_t)fmin((double)cycles * slack / 100 * (1 + 1e-12), 1e18);
}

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
    return parallel_run(bench->stimuli.count, bench->jobs, run_reference, evaluator, err);
}

bool depth_evaluator_start(struct depth_evaluator *evaluator, size_t key_count, uint64_t salt,
                           struct report *report, struct error *err)
{
    struct testbench *bench = evaluator->bench;
    const struct progress *progress = (bench->original ? bench->original : bench)->progress;
    for (size_t i = 0; i < bench->stimuli.count; i++) {
        struct run_spec spec = reference_spec(evaluator, i);
        if (run_status_of(bench, &spec, &evaluator->references[i]) != RUN_PASSED)
            return trial_report_failure(bench, &spec, &evaluator->references[i], report, err);
        if (testbench_cycles(bench, &evaluator->references[i]) == 0)
            return error_at(err, bench->config->path, 0,
                            "no word is expected to come out of the design, so there is no speed "
                            "to keep; check the outputs' 'words'");
    }
    evaluator->inputs_digest = digest_inputs(evaluator);
    if (!journal_open(&evaluator->journal, bench, key_count, fingerprint_of(evaluator) ^ salt, err))
        return false;
    if (evaluator->journal.resumed)
        progress_say(progress, "Resuming, with %zu trial%s already done",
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
    for (size_t i = 0; i < bench->gauge_count; i++)
        entry->peaks[i] = MAX(entry->peaks[i], result->gauges[i].peak);
    for (size_t i = 0; i < result->stream_count; i++) {
        entry->stalls[i] = MAX(entry->stalls[i], result->streams[i].stalled_cycles);
        entry->moved_until[i] = MAX(entry->moved_until[i], result->streams[i].moved_until);
    }
}

struct run_spec bounded_spec(const struct depth_evaluator *evaluator, size_t stimulus,
                             const uint64_t *depths, double slack)
{
    const struct run_result *reference = &evaluator->references[stimulus];
    return (struct run_spec){.stimulus = stimulus,
                             .depths = depths,
                             .reference = reference,
                             .deadline = reference_deadline(evaluator->bench, reference, slack),
                             .is_search = true};
}

bool depth_evaluator_record(struct depth_evaluator *evaluator, const uint64_t *key,
                            struct testbench *bench, const uint64_t *depths, double slack,
                            struct error *err)
{
    struct journal_entry *entry = journal_new_entry(&evaluator->journal, key, slack);
    bool ok = true;
    entry->status = bench ? RUN_PASSED : RUN_NOT_BUILT;
    for (size_t i = 0; ok && bench && entry->status == RUN_PASSED && i < bench->stimuli.count;
         i++) {
        struct run_spec spec = bounded_spec(evaluator, i, depths, slack);
        struct run_result result = {0};
        if ((ok = run_simulator(bench, &spec, &result, err))) {
            entry->status = run_status_of(bench, &spec, &result);
            note_result(bench, entry, &result);
        }
        run_result_free(&result);
    }
    if (ok && digest_inputs(evaluator) != evaluator->inputs_digest)
        ok = error_at(err, evaluator->bench->config->path, 0,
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

struct slack_search {
    struct depth_evaluator *evaluator;
    double slack;
};

static bool look_up(void *context, const uint64_t *depths, const uint64_t **peaks)
{
    const struct slack_search *at = context;
    const struct journal_entry *entry = journal_find(&at->evaluator->journal, depths, at->slack);
    *peaks = entry && entry->status == RUN_PASSED ? entry->peaks : NULL;
    return entry != NULL;
}

static bool evaluate(void *context, const uint64_t *depths, struct error *err)
{
    const struct slack_search *at = context;
    return depth_evaluator_record(at->evaluator, depths, at->evaluator->bench, depths, at->slack,
                                  err);
}

static void show_progress(void *context, const struct search *search)
{
    const struct testbench *bench = ((const struct slack_search *)context)->evaluator->bench;
    char *activity = mem_format("Searching: %zu runs, down to %s bits", (size_t)bench->runs,
                                number_grouped(search_total_bits(search, search->depths)).text);
    progress_show(bench->progress, activity, search_progress(search));
    free(activity);
}

bool depth_evaluator_search(struct depth_evaluator *evaluator, struct search *search, double slack,
                            struct error *err)
{
    struct search_evaluator calls = {look_up, evaluate, show_progress,
                                     &(struct slack_search){evaluator, slack}};
    return search_run(search, &calls, evaluator->bench->jobs, err) &&
           (search->stage != SEARCH_CONTRADICTED ||
            error_at(err, evaluator->bench->config->path, 0,
                     "two runs that should be the same edge for edge were not; give the design's "
                     "own random numbers a fixed seed, and keep it from reading the time or "
                     "changing its files"));
}

bool depth_evaluator_explain_failure(struct depth_evaluator *evaluator, const uint64_t *depths,
                                     double slack, struct report *report, struct error *err)
{
    struct testbench *bench = evaluator->bench;
    bool ok = true;
    for (size_t i = 0; ok && i < bench->stimuli.count && !report->design_failed; i++) {
        struct run_spec spec = bounded_spec(evaluator, i, depths, SLACK_ANY);
        struct run_result result = {0};
        uint64_t deadline = reference_deadline(bench, spec.reference, slack);
        ok = run_simulator(bench, &spec, &result, err);
        if (ok && run_status_of(bench, &spec, &result) != RUN_PASSED) {
            ok = trial_report_failure(bench, &spec, &result, report, err);
        } else if (ok && deadline && testbench_cycles(bench, &result) > deadline) {
            report_add_finding(
                report, "not_verified", SEVERITY_ERROR, "depth",
                "The run takes %s cycles where %s are allowed, however deep the other FIFOs are. "
                "Raise the depths that [gauge] fixes, or allow more with --slack.",
                number_grouped(testbench_cycles(bench, &result)).text,
                number_grouped(deadline).text);
            report->design_failed = true;
        }
        run_result_free(&result);
    }
    return ok;
}
