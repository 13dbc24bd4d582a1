#include "simulate/minimize/search_frames.h"

#include "base/number.h"
#include "base/os/interrupt.h"
#include "fifo/latency/frames_report.h"
#include "simulate/run/run_frames.h"

static bool time_frames(const struct depth_evaluator *evaluator, struct sized_design design,
                        struct frames *frames, struct report *report, struct error *err)
{
    if (!design.bench || interrupt_signal())
        return true;
    struct run_spec spec = bounded_spec(evaluator, 0, design.depths, SLACK_ANY);
    struct run_result result = {0};
    spec.times_frames = true;
    bool ok = run_simulator(design.bench, &spec, &result, err);
    if (ok)
        run_frames_find(design.bench, &spec, &result, frames, report);
    run_result_free(&result);
    return ok || interrupt_signal();
}

static void report_latency_cost(const struct frames *sized, const struct frames *reference,
                                struct report *report)
{
    uint64_t now = frame_latency(&sized->kept[0]), before = frame_latency(&reference->kept[0]);
    report_set_fact(report, "latency_cost", "Cycles of latency given up",
                    value_int((int64_t)now - (int64_t)before));
    report_add_note(report, "The first frame takes %s cycles, against %s at full speed.",
                    number_grouped(now).text, number_grouped(before).text);
}

bool search_frames_report(const struct depth_evaluator *evaluator, struct sized_design answer,
                          const struct sized_design *as_written, struct report *report,
                          struct error *err)
{
    const struct testbench *bench = evaluator->bench;
    struct run_spec spec = reference_spec(evaluator, 0);
    struct frames reference = {0}, written = {0}, sized = {0};
    run_frames_find(bench, &spec, &evaluator->references[0], &reference, report);
    bool ok = !reference.count ||
              ((!as_written || time_frames(evaluator, *as_written, &written, report, err)) &&
               time_frames(evaluator, answer, &sized, report, err));
    frames_report(&sized, report);
    if (as_written)
        frames_report_before(&written, "as_written", "as written", report);
    else
        frames_report_before(&reference, "unbounded", "unbounded", report);
    if (sized.count && reference.count && sized.has_inputs &&
        evaluator->goal->keep == KEEP_INTERVAL)
        report_latency_cost(&sized, &reference, report);
    if (sized.count && bench->stimuli.count > 1)
        report_add_note(report, "The frames are those of %s.", bench->stimuli.items[0].label);
    uint64_t runs = (bench->original ? bench->original : bench)->runs;
    report_set_fact(report, "runs", "Runs", value_count(runs));
    if (evaluator->goal->most_runs && runs > evaluator->goal->most_runs)
        report_add_note(report, "That is more runs than --max-runs allows, since those that find "
                                "the speed to keep and check the answer are always made.");
    frames_free(&reference);
    frames_free(&written);
    frames_free(&sized);
    return ok;
}
