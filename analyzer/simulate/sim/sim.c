#include "simulate/sim/sim.h"

#include "base/number.h"
#include "base/os/interrupt.h"
#include "fifo/sizing/depths_file.h"
#include "simulate/design/gauge_rules.h"
#include "simulate/failure/failure.h"
#include "simulate/run/bench_clocks.h"
#include "simulate/run/gauge_models.h"
#include "simulate/run/log_folder.h"
#include "simulate/run/probes.h"
#include "simulate/run/run_checks.h"
#include "simulate/run/run_frames.h"
#include "simulate/run/run_report.h"
#include "simulate/run/run_traffic.h"
#include "simulate/run/unread_ready.h"
#include "simulate/sim/depth_cost.h"
#include "tracepoint/tracepoint.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

struct phase {
    const char *name;
    struct run_spec spec;
    struct run_result result;
    struct strings log_paths;
    enum run_status status;
    size_t runs; /* of the testbench, once this was made */
};

struct sim {
    struct testbench *bench;
    struct sim_options options;
    struct report *report;
    struct strings names; /* for each gauge; empty for one that takes no depth */
    uint64_t *depths;
    struct verdict verdict;
    struct phase first, second; /* the one that the tables describe, and its verification */
};

/* Draining adds cycles, which must not reach a log or a gauge that stands for an output. */
static bool can_verification_drain(const struct testbench *bench)
{
    bool can = !bench->config->log.debug_fifo && testbench_has_sources(bench);
    for (size_t i = 0; i < bench->gauge_count; i++)
        can &= !bench->gauges[i].is_output;
    return can;
}

static bool simulate(struct sim *sim, struct phase *phase, const char *description,
                     struct error *err)
{
    struct testbench *bench = sim->bench;
    phase->spec.activity = "Simulating";
    progress_say(bench->progress, "Simulating %zu FIFO%s, %s", bench->gauge_count,
                 plural(bench->gauge_count), description);
    phase->runs = bench->runs + 1;
    if (!run_simulator(bench, &phase->spec, &phase->result, err) ||
        (phase == &sim->first &&
         !run_cross_check(bench, &phase->spec, &phase->result,
                          bench->config->run.verify &&
                              !(phase->spec.records && can_verification_drain(bench)),
                          err)))
        return false;
    phase->status = run_status_of(bench, &phase->spec, &phase->result);
    probes_learn(bench, &phase->result);
    bench_clocks_learn(bench, &phase->spec, &phase->result, &bench->graph);
    if (phase == &sim->first && phase->spec.log_paths)
        run_frames_learn(bench, &phase->spec, &phase->result);
    return true;
}

static bool run_phase(struct sim *sim, struct phase *phase, const char *description,
                      struct error *err)
{
    struct testbench *bench = sim->bench;
    if (interrupt_signal())
        return error_set(err, "interrupted before %s", phase->name);
    if (!bench->config->log.debug_fifo)
        return simulate(sim, phase, description, err);
    if (!log_folder_prepare(bench, phase->name, phase->spec.depths, &phase->log_paths, err))
        return false;
    phase->spec.log_paths = &phase->log_paths;
    int lock = log_folder_lock_graph(bench, phase->name);
    bool ok = simulate(sim, phase, description, err) &&
              log_folder_update_graph(bench, phase->name, phase->spec.depths, err);
    if (lock >= 0)
        close(lock);
    return ok;
}

static bool explain_fifos(struct sim *sim, struct fifo_set *set, struct error *err)
{
    struct testbench *bench = sim->bench;
    const struct phase *phase = &sim->first;
    struct tracepoint_channel *channel = tracepoint_channel_named("analysis");
    struct depth_trials trials = {0};
    bool ok = phase->status != RUN_PASSED || !bench->config->run.verify ||
              (depth_cost_measure(bench, &phase->spec, &phase->result, set, &trials, err) &&
               (sim->options.depths_path ||
                credit_cost_measure(bench, &phase->result, set, &trials, err)) &&
               depth_cost_of_memory(bench, &phase->spec, &phase->result, set, &trials, err));
    char *deadlock = phase->status == RUN_DEADLOCK && run_blames_fifos(bench, &phase->result)
                         ? run_describe_deadlock(bench, &phase->spec, &phase->result)
                         : NULL;
    struct ending_knowledge ending = {
        .was_cut_short = !run_blames_fifos(bench, &phase->result) ||
                         phase->status == RUN_ASSERTION || phase->status == RUN_REFUSED,
        .refused_source = phase->status == RUN_REFUSED,
        .lost_words = phase->status == RUN_DROPPED || phase->status == RUN_NO_OUTPUT,
        .deadlock = deadlock,
        .skipped_logs = !sim->options.reads_logs && phase->spec.log_paths &&
                        bench->config->log.fifo_log_verbose,
        .trials = trials.unbounded ? &trials : NULL};
    tracepoint_begin(channel, "explain");
    ok = ok && fifo_set_explain(set, &ending, bench->jobs, sim->report, err);
    ok = ok && run_frames_report(sim->bench, &phase->spec, &phase->result, set, sim->report, err);
    tracepoint_end(channel);
    depth_cost_free(&trials);
    free(deadlock);
    return ok;
}

static bool explain_first(struct sim *sim, struct error *err)
{
    const struct phase *phase = &sim->first;
    if (!run_report_failure(sim->bench, &phase->spec, &phase->result, sim->report, err))
        return false;
    struct fifo_set *set = run_fifo_set(sim->bench, &phase->spec, &phase->result, phase->name,
                                        sim->options.reads_logs, err);
    if (!set)
        return false;
    if (!explain_fifos(sim, set, err)) {
        fifo_set_free(set);
        return false;
    }
    run_report_bus_failure(sim->bench, &phase->spec, &phase->result, sim->report);
    testbench_report_graph(sim->bench, phase->spec.depths, sim->report);
    run_report_streams(sim->bench, &phase->result, sim->report);
    run_traffic_report(sim->bench, sim->report);
    if (phase->result.printed.length)
        report_attach_text(sim->report, "design_output.txt", phase->result.printed.data);
    for (size_t i = 0; !sim->options.depths_path && i < sim->bench->gauge_count; i++) {
        if (sim->bench->gauges[i].mode == FIFO_WATCHED)
            continue;
        sim->depths[i] =
            depth_under_rules(&sim->bench->gauges[i].settings, set->fifos[i].stats.depth);
        if (sim->depths[i] != set->fifos[i].stats.depth)
            report_add_note(sim->report,
                            "The second run and peak_depths.csv give %s a depth of %s, as its "
                            "[gauge] section asks.",
                            sim->bench->gauges[i].name, number_grouped(sim->depths[i]).text);
        if (sim->bench->gauges[i].mode == FIFO_SIZED)
            sim->depths[i] = MAX(sim->depths[i], sim->bench->gauges[i].timing.depth);
    }
    fifo_set_free(set);
    return true;
}

/* Adds a doubt if any output word came in another cycle than in the unbounded run. */
static void check_timing(struct sim *sim)
{
    static const char advice[] = "A depth that [gauge] fixes may be too small, or a unit looks at "
                                 "ready before it has a word, and so needs one entry more than the "
                                 "peak. 'flowgauge minimize' finds depths that work.";
    const struct run_result *before = &sim->first.result, *after = &sim->second.result;
    for (size_t i = 0; i < after->stream_count; i++) {
        const struct stream_result *stream = &after->streams[i];
        if (stream->shifted_words) {
            verdict_doubt(&sim->verdict, sim->bench->port_map.streams[i].name,
                          "At these depths the words are right, but word %" PRIu64
                          " comes in cycle %" PRIu64 " instead of %" PRIu64 ". %s",
                          stream->first_shifted, stream->first_shifted_cycle,
                          stream->first_shifted_from, advice);
            return;
        }
    }
    for (size_t i = 0; i < after->gauge_count; i++) {
        if (sim->bench->gauges[i].is_output &&
            after->gauges[i].moved_until != before->gauges[i].moved_until) {
            verdict_doubt(&sim->verdict, sim->bench->gauges[i].name,
                          "At these depths its words are right, but end in cycle %" PRIu64
                          " instead of %" PRIu64 ". %s",
                          after->gauges[i].moved_until - 1, before->gauges[i].moved_until - 1,
                          advice);
            return;
        }
    }
}

static bool verify(struct sim *sim, struct error *err)
{
    struct phase *phase = &sim->second;
    *phase = (struct phase){.name = PHASE_BOUNDED,
                            .spec = {.depths = sim->depths,
                                     .reference = &sim->first.result,
                                     .drains = can_verification_drain(sim->bench)}};
    if (!run_phase(sim, phase, "at the depths found", err) ||
        !run_report_failure(sim->bench, &phase->spec, &phase->result, sim->report, err))
        return false;
    if (!run_report_fifo_failure(sim->bench, &phase->spec, &phase->result, sim->report, err))
        return false;
    run_report_bus_failure(sim->bench, &phase->spec, &phase->result, sim->report);
    bool passed = phase->status == RUN_PASSED;
    if (passed)
        check_timing(sim);
    report_set_fact(sim->report, "verified_cycles", "Cycles at these depths",
                    value_if(passed, value_count(testbench_cycles(sim->bench, &phase->result))));
    report_set_headline(sim->report, "%s %s", sim->report->headline,
                        passed && verdict_is_verified(&sim->verdict) &&
                                sim->bench->checks_random_words
                            ? "The depths below are verified for this input: a second run passed "
                              "its own checks in the same cycles."
                        : passed && verdict_is_verified(&sim->verdict)
                            ? "The depths below are verified for this input: a second run "
                              "gave the same words in the same cycles."
                        : passed ? "The depths below are not verified."
                                 : "That was in the second run, at the depths below.");
    return true;
}

static bool read_depths(struct sim *sim, struct error *err)
{
    if (!depths_file_read(sim->options.depths_path, &sim->names, sim->depths, err))
        return false;
    struct strings absent = {0};
    for (size_t i = 0; i < sim->names.count; i++) {
        const struct bench_gauge *gauge = &sim->bench->gauges[i];
        if (sim->depths[i] || gauge->mode == FIFO_WATCHED)
            continue;
        strings_add(&absent, gauge->name);
        sim->depths[i] = gauge->mode == FIFO_FIXED ? gauge->settings.depth : gauge->built_capacity;
    }
    for (size_t i = 0; i < sim->names.count; i++)
        gauge_model_start(&sim->bench->gauges[i], sim->depths[i]);
    char *list = strings_summary(&absent, 8);
    if (absent.count)
        report_add_action(sim->report,
                          "%s gives no depth for %s. Each keeps the one from [gauge] or its DEPTH, "
                          "or else is unbounded.",
                          sim->options.depths_path, list);
    free(list);
    strings_free(&absent);
    return true;
}

static void conclude_first(struct sim *sim)
{
    const struct testbench *bench = sim->bench;
    struct report *report = sim->report;
    uint64_t cycles = testbench_cycles(bench, &sim->first.result);
    report_set_fact(report, "cycles", "Cycles to last output", value_count(cycles));
    report_set_fact(report, "verified", "Verified", value_null());
    report_set_fact(report, "verified_cycles", "Cycles at these depths", value_null());
    if (report->design_failed)
        return;
    run_doubt_ending(bench, &sim->first.result, &sim->verdict);
    if (!sim->options.depths_path)
        unread_ready_doubt(bench, sim->depths, &sim->verdict);
    if (bench->stimuli.items[0].frames == 1 && bench->port_map.stream_count)
        report_add_finding(
            report, "not_steady", SEVERITY_WARNING, "frames",
            "The run is one frame long, which says nothing of the steady state: a FIFO may need "
            "more when frames follow each other. Set frames in [run] to 4 or more.");
    if (bench->stimuli.count > 1)
        report_add_note(report,
                        "Only the first seed%s and stimulus was simulated; 'flowgauge minimize' "
                        "checks all %zu.",
                        bench->stimuli.items[0].clocks.any_drifts ? ", phase" : "",
                        bench->stimuli.count);
    if (cycles == 0)
        report_set_headline(report,
                            "No word is expected to come out, so there is no output to compare.");
    if (!sim->options.depths_path && testbench_count_gauges(bench)) {
        struct text file = {0};
        depths_file_format(&file, &sim->names, sim->depths);
        report_attach_text(report, "peak_depths.csv", file.data);
        text_free(&file);
    }
}

static bool run_phases(struct sim *sim, struct error *err)
{
    bool given = sim->options.depths_path != NULL,
         bounded = given || !testbench_count_gauges(sim->bench),
         verifies = !bounded && sim->bench->config->run.verify;
    const char *description = given ? "at the depths given" : bounded ? "as built" : "unbounded";
    sim->first =
        (struct phase){.name = bounded ? PHASE_BOUNDED : PHASE_UNBOUNDED,
                       .spec = {.depths = bounded ? sim->depths : NULL, .records = verifies}};
    if ((given && !(probes_require_gauges(sim->bench, "--depths", err) && read_depths(sim, err))) ||
        (!given && !gauge_models_fit_peaks(sim->bench, err)) ||
        !log_folder_clear(sim->bench, err) || !run_phase(sim, &sim->first, description, err) ||
        !explain_first(sim, err))
        return false;
    conclude_first(sim);
    return !verifies || sim->report->design_failed ||
           !testbench_cycles(sim->bench, &sim->first.result) || verify(sim, err);
}

/* The runs that check a phase overwrite the files that the design wrote in it. */
static bool restore_design_files(struct sim *sim, struct error *err)
{
    const struct phase *last = sim->second.runs ? &sim->second : &sim->first;
    if (!last->result.wrote_files || sim->bench->runs == last->runs)
        return true;
    struct run_spec again = last->spec;
    struct run_result result = {0};
    again.log_paths = NULL;
    again.records = false;
    progress_say(sim->bench->progress, "Repeating %s, for the files that the design writes",
                 last->name);
    bool ok = run_simulator(sim->bench, &again, &result, err);
    run_result_free(&result);
    return ok;
}

bool sim_run(struct testbench *bench, struct sim_options options, struct report *report,
             struct error *err)
{
    struct sim sim = {bench, options, report,
                      .depths = mem_alloc(bench->gauge_count, sizeof(uint64_t))};
    for (size_t i = 0; i < bench->gauge_count; i++)
        strings_add(&sim.names, bench->gauges[i].mode == FIFO_WATCHED ? "" : bench->gauges[i].name);
    report_set_title(report, "FIFOs of %s (%s)", bench->config->design.top, bench->config->name);
    config_report_ignored(bench->config, report);
    bool ok = run_phases(&sim, err) && restore_design_files(&sim, err);
    if (sim.second.runs || sim.verdict.count || report->design_failed)
        verdict_report(&sim.verdict, report);
    verdict_free(&sim.verdict);
    run_result_free(&sim.first.result);
    run_result_free(&sim.second.result);
    strings_free(&sim.first.log_paths);
    strings_free(&sim.second.log_paths);
    strings_free(&sim.names);
    free(sim.depths);
    return ok;
}
