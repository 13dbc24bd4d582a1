#include "cli/design_options.h"
#include "cli/fifo_baseline.h"
#include "fifo/analysis/findings.h"
#include "fifo/latency/frames_report.h"
#include "fifo/present/tables.h"
#include "simulate/sim/sim.h"

static const struct option_spec options[] = {
    OPTION_SET,
    {"--depths", "FILE", "Simulate once, at the depths in this CSV file (fifo,depth)", 0},
    {"--no-report", NULL, "Read no log and write no report: print only what the gauges counted", 0},
    {0},
};

static bool run(struct invocation *invocation, struct report *report, struct error *err)
{
    struct config config = {0};
    struct testbench bench = {0};
    struct report *baseline = report_new(report->command);
    invocation->saves_nothing = option_given(&invocation->arguments, "--no-report");
    struct sim_options chosen = {option_text(&invocation->arguments, "--depths"),
                                 !invocation->saves_nothing};
    bench.replaces_generated = chosen.depths_path != NULL;
    /* The baseline comes first, since it may be what this run replaces. */
    bool ok = fifo_baseline_load(invocation, WHOLE_RUN, NULL, baseline, err) &&
              design_open(invocation, &config, &bench, err) &&
              (config.bench.command ? sim_run_bench : sim_run)(&bench, chosen, report, err);
    if (ok)
        design_conclude(&bench, report);
    tables_add_changes(baseline, report);
    frames_report_changes(baseline, report);
    testbench_close(&bench);
    config_free(&config);
    report_free(baseline);
    return ok;
}

const struct command command_sim = {
    .name = "sim",
    .operands = "CONFIG",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Simulate a design, and show its FIFOs' peaks, its stalls and its bottleneck",
    .details = "CONFIG is the path of a configuration, or a shipped one: off, default, enriched or "
               "residual. Logs, report and plots go to build/<its name>/ unless -o says otherwise.",
    .examples = "flowgauge sim enriched\n"
                "flowgauge sim my_design.ini --set run.frames=16 --set log.debug_fifo=true\n"
                "flowgauge sim residual --depths build/residual/depths.csv",
    .options = options,
    .finding_kinds = fifo_finding_kinds,
    .catches_interrupt = true,
    .run = run,
};
