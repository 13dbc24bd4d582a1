/* Runs an answer, and the reference, on twice the frames. */
#include "simulate/minimize/depth_evaluator.h"

#include "base/number.h"
#include "base/os/parallel.h"
#include "simulate/run/run_checks.h"

#include <stdlib.h>

struct longer_run {
    struct run_spec spec;
    struct run_result unbounded, bounded;
    enum run_status status;
};

struct steadiness {
    struct depth_evaluator *evaluator;
    struct testbench *bench; /* for the answer */
    const uint64_t *depths;
    struct longer_run *runs;
};

/* Gives whether there was any. */
static bool forgive_surplus(const struct testbench *bench, struct run_result *result)
{
    bool has_surplus = false;
    for (size_t i = 0; i < result->stream_count; i++) {
        if (stream_surplus(bench, result, i)) {
            has_surplus = true;
            result->streams[i].total = result->streams[i].words;
        }
    }
    return has_surplus;
}

static bool has_idle_output(const struct run_result *usual, const struct run_result *longer)
{
    for (size_t i = 0; i < usual->stream_count; i++)
        if (usual->streams[i].total == NO_COUNT &&
            usual->streams[i].words == longer->streams[i].words)
            return true;
    return false;
}

static bool run_longer(void *context, size_t stimulus, struct error *err)
{
    const struct steadiness *check = context;
    struct longer_run *run = &check->runs[stimulus];
    run->spec = reference_spec(check->evaluator, stimulus);
    run->spec.twice_the_frames = true;
    run->spec.drains = true;
    run->spec.times_frames = check->evaluator->goal->keep == KEEP_INTERVAL;
    if (!run_simulator(check->evaluator->bench, &run->spec, &run->unbounded, err))
        return false;
    struct run_spec usual = reference_spec(check->evaluator, stimulus);
    /* A count that is right for the run may be off for twice its frames, so the run itself decides.
     */
    if ((forgive_surplus(check->evaluator->bench, &run->unbounded) ||
         has_idle_output(&check->evaluator->references[stimulus], &run->unbounded)) &&
        !run_cross_check(check->evaluator->bench, &usual, &check->evaluator->references[stimulus],
                         true, err))
        return false;
    if (!run_cross_check(check->evaluator->bench, &run->spec, &run->unbounded, false, err))
        return false;
    if ((run->status = run_status_of(check->evaluator->bench, &run->spec, &run->unbounded)) !=
        RUN_PASSED)
        return true;
    run->spec.records = run->spec.drains = false;
    run->spec.depths = check->depths;
    run->spec.reference = &run->unbounded;
    if (!run_simulator(check->bench, &run->spec, &run->bounded, err))
        return false;
    forgive_surplus(check->evaluator->bench, &run->bounded);
    run->status = run_status_of(check->evaluator->bench, &run->spec, &run->bounded);
    return true;
}

static bool keeps_up(const struct goal *goal, const struct testbench *bench,
                     const struct longer_run *run, double slack, struct report *report)
{
    const char *label = bench->stimuli.items[run->spec.stimulus].label;
    uint64_t limit = goal_limit(goal, bench, &run->unbounded, slack);
    char *seen = NULL;
    if (run->status != RUN_PASSED)
        seen = mem_format("the %s run fails (%s)", run->spec.reference ? "bounded" : "unbounded",
                          run_status_label(run->status));
    else if (limit && goal_speed(goal, bench, &run->bounded) > limit)
        seen = mem_format("these depths fall behind: %s %s, against %s unbounded",
                          number_grouped(goal_speed(goal, bench, &run->bounded)).text,
                          goal_speed_unit(goal),
                          number_grouped(goal_speed(goal, bench, &run->unbounded)).text);
    if (seen)
        report_add_finding(
            report, "not_steady", SEVERITY_WARNING, "frames",
            "On twice the frames%s%s, %s. So the run was too short to show the steady state, or a "
            "FIFO grows for as long as it lasts. Raise frames in [run] and search again.",
            label[0] ? " of " : "", label, seen);
    free(seen);
    return seen == NULL;
}

/* Fewer words than `words` promises, with nothing left anywhere, may only mean that the count
 * depends on the data. */
static bool has_really_failed(const struct testbench *bench, const struct longer_run *run)
{
    bool holds_words = run->spec.reference != NULL;
    for (size_t i = 0; i < run->unbounded.gauge_count; i++)
        holds_words |= run->unbounded.gauges[i].occupancy > 0;
    for (size_t i = 0; i < run->unbounded.stream_count; i++)
        holds_words |=
            bench->port_map.streams[i].is_source && stream_is_short(&run->unbounded.streams[i]);
    return run->status == RUN_DEADLOCK && holds_words;
}

static bool report_longer_run(const struct steadiness *check, size_t stimulus,
                              struct report *report, struct error *err)
{
    const struct longer_run *run = &check->runs[stimulus];
    struct run_spec usual = reference_spec(check->evaluator, stimulus);
    if (run_status_of(check->evaluator->bench, &usual, &check->evaluator->references[stimulus]) !=
        RUN_PASSED)
        return trial_report_failure(check->evaluator->bench, &usual,
                                    &check->evaluator->references[stimulus], report, err);
    if (!has_really_failed(check->evaluator->bench, run))
        return true;
    bool ok =
        trial_report_failure(check->evaluator->bench, &run->spec,
                             run->spec.reference ? &run->bounded : &run->unbounded, report, err);
    report_set_headline(
        report, "%s That is on twice the frames, %s, so no depths are written.", report->headline,
        run->spec.reference ? "at the depths that were found" : "even with the deepest FIFOs");
    return ok;
}

bool depth_evaluator_check_steady(struct depth_evaluator *evaluator, struct testbench *bench,
                                  const uint64_t *depths, double slack, bool *steady,
                                  struct report *report, struct error *err)
{
    struct steadiness check = {evaluator, bench, depths,
                               mem_alloc(bench->stimuli.count, sizeof *check.runs)};

    bool ok = *steady = parallel_run(bench->stimuli.count, bench->jobs, run_longer, &check, err);
    for (size_t i = 0; i < bench->stimuli.count; i++) {
        *steady = *steady && keeps_up(evaluator->goal, bench, &check.runs[i], slack, report);
        ok = ok && (report->design_failed || report_longer_run(&check, i, report, err));
        run_result_free(&check.runs[i].unbounded);
        run_result_free(&check.runs[i].bounded);
    }
    free(check.runs);
    return ok;
}
