#include "simulate/minimize/depth_evaluator.h"

#include "base/number.h"
#include "base/os/parallel.h"
#include "fifo/analysis/deadlock.h"
#include "simulate/build/build_manifest.h"

#include <stdlib.h>
#include <string.h>

static uint64_t deadline_of(const struct testbench *bench, const struct outcome *reference,
                            double slack)
{
    uint64_t cycles = testbench_cycles(bench, reference);
    /* Plus a hair, so that 10% of 100 is 10 although 0.1 is not exact. */
    return slack == SLACK_ANY
               ? 0
               : cycles + (uint64_t)fmin((double)cycles * slack / 100 * (1 + 1e-12), 1e18);
}

static bool report_failure(const struct testbench *bench, const struct trial *trial,
                           const struct outcome *outcome, struct report *report, struct error *err)
{
    if (!verdict_report(bench, trial, outcome, report, err))
        return false;
    if (bench->stimuli.count > 1)
        report_add_note(report, "That is with %s.", bench->stimuli.items[trial->stimulus].label);
    return verdict_of(bench, trial, outcome) != VERDICT_DEADLOCK ||
           verdict_report_deadlock(bench, trial, outcome, report, err);
}

static struct trial reference_trial(size_t stimulus)
{
    return (struct trial){.stimulus = stimulus, .records = true, .is_search = true};
}

static bool run_reference(void *context, size_t stimulus, struct error *err)
{
    struct examiner *examiner = context;
    struct trial trial = reference_trial(stimulus);
    return trial_run(examiner->bench, &trial, &examiner->references[stimulus], err);
}

/* The references' own results are in it, so that it also changes with a memory file. */
static uint64_t fingerprint_of(const struct examiner *examiner)
{
    const struct testbench *bench = examiner->bench;
    uint64_t hash = stamp_of_file(bench->simulator) ^ bench->stimuli.digest;
    for (size_t i = 0; i < bench->stimuli.count; i++) {
        const struct outcome *reference = &examiner->references[i];
        struct text plan = {0};
        plan_write(bench, &(struct trial){.stimulus = i}, 0, "", &plan);
        hash = hash_bytes(reference->fields.data, reference->fields.length,
                          hash_bytes(plan.data, plan.length, hash));
        text_free(&plan);
        for (size_t stream = 0; stream < bench->wiring.stream_count; stream++) {
            char *recording = plan_recording_path(bench, reference->number, stream);
            hash = hash * 31 + stamp_of_file(recording);
            free(recording);
        }
    }
    return hash;
}

bool examiner_open(struct examiner *examiner, struct testbench *bench, struct report *report,
                   struct error *err)
{
    *examiner = (struct examiner){
        .bench = bench, .references = mem_alloc(bench->stimuli.count, sizeof(struct outcome))};
    progress_say(bench->progress, "Simulating %zu FIFO%s unbounded, for the speed to keep",
                 bench->sized_count, plural(bench->sized_count));
    if (!parallel_run(bench->stimuli.count, bench->jobs, run_reference, examiner, err))
        return false;
    for (size_t i = 0; i < bench->stimuli.count; i++) {
        struct trial trial = reference_trial(i);
        if (verdict_of(bench, &trial, &examiner->references[i]) != VERDICT_PASSED)
            return report_failure(bench, &trial, &examiner->references[i], report, err);
        if (testbench_cycles(bench, &examiner->references[i]) == 0)
            return error_at(err, bench->config->path, 0,
                            "no word came out of the design, so there is no speed to keep; find "
                            "out why with 'flowgauge sim'");
    }
    if (!journal_open(&examiner->journal, bench, fingerprint_of(examiner), err))
        return false;
    if (examiner->journal.resumed)
        progress_say(bench->progress, "Resuming, with %zu trial%s already done",
                     examiner->journal.resumed, plural(examiner->journal.resumed));
    return true;
}

void examiner_close(struct examiner *examiner, bool finished)
{
    for (size_t i = 0; i < examiner->bench->stimuli.count; i++)
        outcome_free(&examiner->references[i]);
    free(examiner->references);
    journal_close(&examiner->journal, finished);
}

/* Where a trial that was stopped as late would have ended at the pace of its outputs; 0 if it seems
 * to have been stuck. */
static uint64_t projected_cycles(const struct testbench *bench, const struct outcome *outcome)
{
    double cycles = 0;
    for (size_t i = 0; i < outcome->stream_count; i++) {
        const struct stream_outcome *sink = &outcome->streams[i];
        if (bench->wiring.streams[i].is_source || sink->words >= sink->total)
            continue;
        if (sink->words == 0 || sink->moved_until < outcome->cycles_run / 2)
            return 0;
        cycles =
            fmax(cycles, (double)outcome->cycles_run * (double)sink->total / (double)sink->words);
    }
    return (uint64_t)fmin(cycles, 1e18);
}

static void note_outcome(const struct testbench *bench, struct journal_entry *entry,
                         const struct outcome *outcome)
{
    if (outcome->ending == ENDED_LATE)
        entry->cycles = projected_cycles(bench, outcome);
    else
        entry->cycles = entry->verdict <= VERDICT_LATE
                            ? GREATER(entry->cycles, testbench_cycles(bench, outcome))
                            : 0;
    for (size_t i = 0; i < bench->sized_count; i++)
        entry->peaks[i] = GREATER(entry->peaks[i], outcome->gauges[i].peak);
    for (size_t i = 0; i < outcome->stream_count; i++) {
        entry->stalls[i] = GREATER(entry->stalls[i], outcome->streams[i].stalled_cycles);
        entry->moved_until[i] = GREATER(entry->moved_until[i], outcome->streams[i].moved_until);
    }
}

static struct trial bounded_trial(const struct examiner *examiner, size_t stimulus,
                                  const uint64_t *depths, double slack)
{
    const struct outcome *reference = &examiner->references[stimulus];
    return (struct trial){.stimulus = stimulus,
                          .depths = depths,
                          .reference = reference,
                          .deadline = deadline_of(examiner->bench, reference, slack),
                          .is_search = true};
}

static bool simulate(struct examiner *examiner, const uint64_t *depths, double slack,
                     struct error *err)
{
    struct journal_entry *entry = journal_new_entry(&examiner->journal, depths, slack);
    bool ok = true;
    for (size_t i = 0; ok && i < examiner->bench->stimuli.count && entry->verdict == VERDICT_PASSED;
         i++) {
        struct trial trial = bounded_trial(examiner, i, depths, slack);
        struct outcome outcome = {0};
        if ((ok = trial_run(examiner->bench, &trial, &outcome, err))) {
            entry->verdict = verdict_of(examiner->bench, &trial, &outcome);
            note_outcome(examiner->bench, entry, &outcome);
        }
        outcome_free(&outcome);
    }
    if (ok)
        return journal_add(&examiner->journal, entry, err);
    free(entry);
    return false;
}

const struct journal_entry *examiner_try(struct examiner *examiner, const uint64_t *depths,
                                         double slack, struct error *err)
{
    if (!journal_find(&examiner->journal, depths, slack) && !simulate(examiner, depths, slack, err))
        return NULL;
    return journal_find(&examiner->journal, depths, slack);
}

struct batch {
    struct examiner *examiner;
    double slack;
    struct index trials; /* each key is a set of depths */
};

static bool simulate_in_batch(void *context, size_t number, struct error *err)
{
    const struct batch *batch = context;
    return simulate(batch->examiner,
                    (const uint64_t *)(const void *)batch->trials.keys[number].bytes, batch->slack,
                    err);
}

/* The next trial, and those that the search would want if each failed. Only a failure can be played
 * out in advance, since a pass brings new peaks. */
static void plan_batch(struct batch *batch, const struct search *search, uint64_t *depths)
{
    struct search ahead;
    search_copy(&ahead, search);
    while (batch->trials.count < batch->examiner->bench->jobs && search_next(&ahead, depths)) {
        const struct journal_entry *known =
            journal_find(&batch->examiner->journal, depths, batch->slack);
        if (!known)
            index_add_bytes(&batch->trials, depths, search->count * sizeof *depths);
        if (!known && search_expects_pass(&ahead))
            break;
        search_learn(&ahead, known && known->verdict == VERDICT_PASSED ? known->peaks : NULL);
    }
    search_free(&ahead);
}

bool examiner_search(struct examiner *examiner, struct search *search, double slack,
                     struct error *err)
{
    struct testbench *bench = examiner->bench;
    uint64_t *depths = mem_alloc(search->count, sizeof *depths);
    bool ok = true;
    while (search_next(search, depths)) {
        const struct journal_entry *known = journal_find(&examiner->journal, depths, slack);
        if (known) {
            search_learn(search, known->verdict == VERDICT_PASSED ? known->peaks : NULL);
            continue;
        }
        if (!ok)
            break; /* only now, so that the trials that did finish count */
        char *activity = mem_format("Searching: %zu runs, down to %s bits", (size_t)bench->runs,
                                    number_grouped(search_total_bits(search, search->depths)).text);
        progress_show(bench->progress, activity, search_progress(search));
        free(activity);
        struct batch batch = {examiner, slack, {0}};
        plan_batch(&batch, search, depths);
        ok = parallel_run(batch.trials.count, bench->jobs, simulate_in_batch, &batch, err);
        index_free(&batch.trials);
    }
    free(depths);
    if (ok && search->stage == SEARCH_CONTRADICTED)
        return error_at(
            err, bench->config->path, 0,
            "two runs that should be the same edge for edge were not; give the design's own "
            "random numbers a fixed seed, and keep it from reading the time or changing its files");
    return ok;
}

struct longer_run {
    struct trial trial;
    struct outcome unbounded, bounded;
    enum verdict verdict;
};

struct steadiness {
    struct testbench *bench;
    const uint64_t *depths;
    struct longer_run *runs;
};

static bool run_longer(void *context, size_t stimulus, struct error *err)
{
    const struct steadiness *check = context;
    struct longer_run *run = &check->runs[stimulus];
    run->trial = reference_trial(stimulus);
    run->trial.twice_the_frames = true;
    if (!trial_run(check->bench, &run->trial, &run->unbounded, err))
        return false;
    if ((run->verdict = verdict_of(check->bench, &run->trial, &run->unbounded)) != VERDICT_PASSED)
        return true;
    run->trial.records = false;
    run->trial.depths = check->depths;
    run->trial.reference = &run->unbounded;
    if (!trial_run(check->bench, &run->trial, &run->bounded, err))
        return false;
    run->verdict = verdict_of(check->bench, &run->trial, &run->bounded);
    return true;
}

static bool keeps_up(const struct testbench *bench, const struct longer_run *run, double slack,
                     struct report *report)
{
    const char *label = bench->stimuli.items[run->trial.stimulus].label;
    uint64_t deadline = deadline_of(bench, &run->unbounded, slack);
    char *seen = NULL;
    if (run->verdict != VERDICT_PASSED)
        seen = mem_format("the %s run fails (%s)", run->trial.depths ? "bounded" : "unbounded",
                          verdict_label(run->verdict));
    else if (deadline && testbench_cycles(bench, &run->bounded) > deadline)
        seen = mem_format("these depths fall behind: %s cycles, against %s unbounded",
                          number_grouped(testbench_cycles(bench, &run->bounded)).text,
                          number_grouped(testbench_cycles(bench, &run->unbounded)).text);
    if (seen)
        report_add_finding(report, "not_steady", SEVERITY_WARNING, "frames",
                           "On twice the frames%s%s, %s. So the run was too short to show the "
                           "steady state, or a FIFO grows for as long "
                           "as it lasts. Raise frames in [run] and search again.",
                           label[0] ? " of " : "", label, seen);
    free(seen);
    return seen == NULL;
}

bool examiner_check_steady(struct examiner *examiner, const uint64_t *depths, double slack,
                           bool *steady, struct report *report, struct error *err)
{
    struct testbench *bench = examiner->bench;
    struct steadiness check = {bench, depths, mem_alloc(bench->stimuli.count, sizeof *check.runs)};
    progress_say(bench->progress, "Checking the answer on twice the frames");
    bool ok = *steady = parallel_run(bench->stimuli.count, bench->jobs, run_longer, &check, err);
    for (size_t i = 0; i < bench->stimuli.count; i++) {
        *steady = *steady && keeps_up(bench, &check.runs[i], slack, report);
        outcome_free(&check.runs[i].unbounded);
        outcome_free(&check.runs[i].bounded);
    }
    free(check.runs);
    return ok;
}

bool examiner_explain_failure(struct examiner *examiner, const uint64_t *depths, double slack,
                              struct report *report, struct error *err)
{
    struct testbench *bench = examiner->bench;
    bool ok = true;
    for (size_t i = 0; ok && i < bench->stimuli.count && !report->design_failed; i++) {
        struct trial trial = bounded_trial(examiner, i, depths, SLACK_ANY);
        struct outcome outcome = {0};
        uint64_t deadline = deadline_of(bench, trial.reference, slack);
        ok = trial_run(bench, &trial, &outcome, err);
        if (ok && verdict_of(bench, &trial, &outcome) != VERDICT_PASSED) {
            ok = report_failure(bench, &trial, &outcome, report, err);
        } else if (ok && deadline && testbench_cycles(bench, &outcome) > deadline) {
            report_add_finding(
                report, "not_verified", SEVERITY_ERROR, "depth",
                "The run takes %s cycles where %s are allowed, however deep the "
                "other FIFOs are. Raise the depths that [gauge] fixes, or allow more with --slack.",
                number_grouped(testbench_cycles(bench, &outcome)).text,
                number_grouped(deadline).text);
            report->design_failed = true;
        }
        outcome_free(&outcome);
    }
    return ok;
}
