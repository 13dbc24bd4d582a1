/* Runs the user's own bench once, and reports on what its waveform or the probes show. */
#include "simulate/sim/sim.h"

#include "base/number.h"
#include "base/os/path.h"
#include "config/fifo_sections.h"
#include "fifo/latency/latency.h"
#include "fifo/present/explain.h"
#include "simulate/command/bench_probes.h"
#include "simulate/harness/tree_copy.h"

#include <stdlib.h>
#include <string.h>

struct bench_sim {
    struct bench_tree tree;
    struct bench_run run;
    struct probe_results results;
    struct strings left_out;
    struct error why_none; /* of the FIFOs was measured */
};

/* A bench that failed may have dumped nothing, and its failure is then what matters. */
static bool read_waveform(void *context, const char *copy, struct error *err)
{
    struct bench_sim *sim = context;
    const struct config *config = sim->tree.bench->config;
    struct signal_map map = {0};
    struct strings written = {0};
    char *joined = path_join(copy, config->bench.waveform), *path = path_absolute(joined);
    struct fifo_set *set = fifo_set_new(WHOLE_RUN);
    bool ok = fifo_sections_read(&map, config, err);
    set->map = &map;
    tree_list_new(sim->tree.snapshot, copy, path_name(path), &written);
    if (!strings_contain(&written, path)) {
        error_write(&sim->why_none, config->path, 0,
                    "the bench wrote no %s in its copy of %s; make it dump a waveform, and give "
                    "that file's path from there as 'waveform' in [bench]",
                    config->bench.waveform, sim->tree.root);
    } else if (ok && bench_waveform_load(set, sim->tree.bench, path, copy, &sim->why_none)) {
        set->map = NULL;
        sim->results.set = set;
    }
    if (!sim->results.set)
        fifo_set_free(set);
    fifo_sections_free(&map);
    strings_free(&written);
    free(joined);
    free(path);
    return ok;
}

static bool run_probed(struct bench_sim *sim, const struct bench_request *request,
                       struct error *err)
{
    const struct testbench *bench = sim->tree.bench;
    struct bench_probes probes;
    bench_probes_open(&probes, &sim->tree);
    bool ok = bench_probes_run(&probes, *request, &sim->run, &sim->results, err);
    bench_probes_explain(bench, sim->results.why_not, &sim->left_out);
    error_write(&sim->why_none, bench->config->path, 0, "there is nothing to report. %s",
                sim->left_out.count ? sim->left_out.items[0] : "");
    bench_probes_close(&probes);
    return ok;
}

static bool run_once(struct bench_sim *sim, struct error *err)
{
    const struct testbench *bench = sim->tree.bench;
    const struct config *config = bench->config;
    struct strings seeds = {0};
    config_list(config, (struct config_query){.section = "run"}, "seeds", &seeds);
    struct bench_request request = {&(struct edits){0}, &(struct strings){0},
                                    seeds.count ? strtoull(seeds.items[0], NULL, 10) : 1,
                                    .seconds = (double)config->bench.time_limit};
    strings_free(&seeds);
    progress_say(bench->progress, "Running the bench");
    if (!config->bench.waveform)
        return run_probed(sim, &request, err);
    request.inspect = read_waveform;
    request.context = sim;
    return bench_run(&sim->tree, &request, &sim->run, err);
}

static bool explain(struct bench_sim *sim, struct report *report, struct error *err)
{
    const struct testbench *bench = sim->tree.bench;
    struct fifo_set *set = sim->results.set;
    char *failure = bench_run_failure(&sim->run, &bench->config->bench, NULL);
    bool ok = true, has_figures = set && (set->fifo_count || set->stream_count);
    /* A bench may stop wherever it likes, unless it hangs. */
    struct ending_knowledge ending = {.was_cut_short = sim->results.is_cut || !failure};
    if (has_figures) {
        ok = fifo_set_explain(set, &ending, bench->jobs, report, err) &&
             latency_report(set, report, err);
        testbench_report_graph(bench, NULL, report);
    } else if (!failure) {
        *err = sim->why_none;
        ok = false;
    }
    for (size_t i = 0; has_figures && i < sim->left_out.count; i++)
        report_add_note(report, "%s", sim->left_out.items[i]);
    if (sim->results.is_cut)
        report_add_finding(report, "incomplete_log", SEVERITY_WARNING, "probes",
                           "The probes stopped recording after %s cycles, so the true peaks may be "
                           "higher. For a longer run, name a 'waveform' in [bench].",
                           number_grouped(PROBE_MOST_EDGES).text);
    if (failure)
        printed_report_failure(failure, text_string(&sim->run.output), report);
    else
        report_attach_text(report, "bench_output.txt", text_string(&sim->run.output));
    free(failure);
    return ok;
}

bool sim_run_bench(struct testbench *bench, struct sim_options options, struct report *report,
                   struct error *err)
{
    const struct config *config = bench->config;
    if (options.depths_path)
        return error_at(err, config->path, 0,
                        "--depths sets gauges in flowgauge's own harness, but [bench] runs the "
                        "sources as they are; change the depths there, as minimize's patch does");
    if (!bench->gauge_count && !config->bench.waveform)
        return error_at(
            err, config->path, 0,
            "flowgauge has no way to watch this bench's FIFOs; for Verilog, add [design] and a "
            "[fifo MODULE] section, or else name what it dumps with 'waveform' in [bench]");
    struct bench_sim *sim = mem_alloc(1, sizeof *sim);
    report_set_title(report, "FIFOs of %s (%s)",
                     config->design.top ? config->design.top : "the bench", config->name);
    config_report_ignored(config, report);
    bool ok =
        bench_tree_open(&sim->tree, bench, err) && run_once(sim, err) && explain(sim, report, err);
    probe_results_free(&sim->results);
    strings_free(&sim->left_out);
    bench_run_free(&sim->run);
    bench_tree_close(&sim->tree);
    free(sim);
    return ok;
}
