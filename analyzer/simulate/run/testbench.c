#include "simulate/run/testbench.h"

#include "base/os/path.h"
#include "simulate/build/build.h"
#include "simulate/run/probes.h"
#include "simulate/run/run_spec.h"

#include <stdlib.h>

static bool map_ports(void *context, struct error *err)
{
    struct testbench *bench = context;
    return port_map_make(&bench->port_map, bench->config, &bench->ports, err) &&
           stimuli_make(&bench->stimuli, bench->config, &bench->port_map, bench->scratch, err);
}

/* Only the simulator knows what gauges there are, so it is started once just to list them. */
static bool list_gauges(struct testbench *bench, struct error *err)
{
    struct run_result listing = {0};
    bool ok = run_simulator(bench, &(struct run_spec){.only_describe = true}, &listing, err);
    if (ok && listing.gauge_count == 0 && listing.ending != ENDED_FAILED)
        ok = probes_adopt(bench, &listing, err) &&
             error_at(err, bench->config->path, 0,
                      "%s has no gauge, so there is nothing to measure; put a fifo_gauge or a "
                      "stream_fifo where each FIFO goes, or probe your own with [fifo MODULE]",
                      bench->config->design.top);
    /* A design that fails at once does so again in the real run, which reports it. */
    ok = ok && testbench_add_gauges(bench, &listing, err);
    bench->first_input_cycle = listing.reset_until + bench->config->run.settle_cycles;
    run_result_free(&listing);
    bench->runs = 0;
    return ok;
}

bool testbench_open(struct testbench *bench, struct error *err)
{
    const struct config *config = bench->config;
    char *folder = path_absolute(bench->folder);
    bench->scratch = path_join(folder, ".flowgauge-scratch");
    bench->simulator = path_join(bench->scratch, "simulator");
    bench->workdir =
        path_absolute(config->design.workdir ? config->design.workdir : config->folder);
    free(folder);
    struct build_request request = {.config = config,
                                    .simulator = bench->simulator,
                                    .jobs = bench->jobs,
                                    .progress = bench->progress,
                                    .on_ports = map_ports,
                                    .context = bench,
                                    .netlist = &bench->netlist,
                                    .probed = &bench->probed};
    return path_remove_tree(bench->scratch, err) && path_make_folders(bench->scratch, err) &&
           build_simulator(&request, &bench->ports, err) && list_gauges(bench, err);
}

void testbench_close(struct testbench *bench)
{
    struct error ignored;
    if (bench->scratch)
        path_remove_tree(bench->scratch, &ignored);
    for (size_t i = 0; i < bench->gauge_count; i++) {
        free(bench->gauges[i].path);
        free(bench->gauges[i].name);
        free(bench->gauges[i].file_stem);
    }
    free(bench->gauges);
    free(bench->scratch);
    free(bench->simulator);
    free(bench->workdir);
    free(bench->why_unknown);
    graph_free(&bench->graph);
    stimuli_free(&bench->stimuli);
    port_map_free(&bench->port_map);
    ports_free(&bench->ports);
    probed_modules_free(&bench->probed);
    netlist_free(&bench->netlist);
    strings_free(&bench->launcher);
}

size_t testbench_count_gauges(const struct testbench *bench)
{
    size_t count = 0;
    for (size_t i = 0; i < bench->gauge_count; i++)
        count += bench->gauges[i].mode != FIFO_WATCHED;
    return count;
}

static bool has_streams(const struct testbench *bench, bool are_sources)
{
    for (size_t i = 0; i < bench->port_map.stream_count; i++)
        if (bench->port_map.streams[i].is_source == are_sources)
            return true;
    return false;
}

bool testbench_has_sources(const struct testbench *bench)
{
    return has_streams(bench, true);
}

bool testbench_has_sinks(const struct testbench *bench)
{
    return has_streams(bench, false);
}

uint64_t testbench_cycles(const struct testbench *bench, const struct run_result *result)
{
    uint64_t cycles = 0;
    for (size_t i = 0; i < result->stream_count; i++)
        if (!bench->port_map.streams[i].is_source)
            cycles = MAX(cycles, result->streams[i].moved_until);
    for (size_t i = 0; i < bench->gauge_count; i++)
        if (bench->gauges[i].is_output)
            cycles = MAX(cycles, result->gauges[i].moved_until);
    return cycles;
}
