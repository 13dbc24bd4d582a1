#include "cli/design_options.h"

#include "base/os/path.h"
#include "cli/results.h"
#include "simulate/harness/generator.h"
#include "simulate/run/bench_clocks.h"
#include "simulate/run/calls.h"
#include "simulate/run/gauge_models.h"

bool design_open(struct invocation *invocation, struct config *config, struct testbench *bench,
                 struct error *err)
{
    struct strings overrides = {0};
    option_all(&invocation->arguments, "--set", &overrides);
    bool ok = config_load(config, invocation->arguments.operands.items[0], &overrides, err);
    strings_free(&overrides);
    if (!ok)
        return false;
    if (!invocation->output_folder)
        invocation->output_folder = path_join("build", config->name);
    bench->config = config;
    bench->folder = invocation->output_folder;
    bench->jobs = invocation->jobs;
    bench->progress = invocation->progress;
    return results_reserve(invocation, FOLDER_LOCK_BRIEFLY, err) &&
           (config->bench.command
                ? testbench_survey(bench, err)
                : testbench_open(bench, err) && gauge_models_measure(bench, err) &&
                      generator_check(bench, err));
}

void design_conclude(const struct testbench *bench, struct report *report)
{
    probed_modules_report_left_out(&bench->probed, &bench->netlist, report);
    if (bench->config->bench.command)
        return;
    if (bench->checks_random_words)
        report_add_note(
            report, "The design uses random numbers, which may differ at other depths. So its "
                    "output words are only counted and not compared; its own checks still apply.");
    gauge_models_report(bench, report);
    calls_report(bench, report);
    bench_clocks_report(bench, report);
}
