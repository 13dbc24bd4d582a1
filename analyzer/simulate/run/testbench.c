#include "simulate/run/testbench.h"

#include "base/os/path.h"
#include "rtl/signals/counters.h"
#include "rtl/signals/held_levels.h"
#include "rtl/signals/walk.h"
#include "rtl/source/tokens.h"
#include "simulate/build/probe_binding.h"
#include "simulate/run/bench_clocks.h"
#include "simulate/run/calls.h"
#include "simulate/run/gauge_models.h"
#include "simulate/run/probes.h"
#include "simulate/run/run_spec.h"
#include "simulate/run/unread_ready.h"

#include <stdlib.h>
#include <string.h>

static bool map_ports(void *context, struct error *err)
{
    struct testbench *bench = context;
    return port_map_make(&bench->port_map, bench->config, &bench->ports, err) &&
           (bench->original ||
            stimuli_make(&bench->stimuli, bench->config, &bench->port_map, bench->scratch, err));
}

/* Their names decide only where the design's use of them does not. */
static void find_reset_levels(struct testbench *bench)
{
    struct port_map *map = &bench->port_map;
    for (size_t i = 0; bench->config->design.reset_active == RESET_BY_NAME && i < map->reset_count;
         i++) {
        size_t input = ports_span(map->ports, &bench->netlist, map->resets[i].bits).variable;
        bool is_low = !map->resets[i].active_high;
        if (bench->original && i < bench->original->port_map.reset_count)
            is_low = !bench->original->port_map.resets[i].active_high;
        else if (netlist_whole(&bench->netlist, input).width == 1) /* not a field of a struct */
            reset_level_by_use(&bench->netlist, input, &is_low);
        map->resets[i].active_high = !is_low;
    }
}

/* If only a read loads the registers behind the data, no word can be there before its read. A
 * counter, or the address of a table, has its first value from the start. */
static bool has_late_data(const struct testbench *bench, const struct mapped_stream *stream)
{
    const struct netlist *netlist = &bench->netlist;
    size_t read = ports_span(&bench->ports, netlist, stream->ready).variable;
    if (netlist_whole(netlist, read).width != 1 || !stream->field_count)
        return false;
    bool *is_loaded = registers_loaded_at_level(netlist, read, stream->is_ready_low),
         *is_loaded_by_read = registers_loaded_at_level(netlist, read, !stream->is_ready_low),
         has_register = false, may_be_early = false;
    struct walk walk = {.netlist = netlist, .is_backward = true};
    walk_add(&walk, ports_span(&bench->ports, netlist, stream->fields[0]));
    for (struct step step; walk_next(&walk, &step);) {
        const struct netlist_variable *far = &netlist->variables[step.far.variable];
        has_register |= step.flow->is_clocked && is_loaded_by_read[step.near.variable];
        may_be_early |=
            step.flow->is_clocked
                ? is_loaded[step.near.variable] || netlist_is_counter(netlist, step.near.variable)
                : far->instance == 0 && far->direction == DIRECTION_INPUT;
        if (!step.flow->is_clocked)
            walk_add(&walk, step.far);
    }
    walk_free(&walk);
    free(is_loaded);
    free(is_loaded_by_read);
    return has_register && !may_be_early;
}

static void find_read_latencies(struct testbench *bench)
{
    for (size_t i = 0; i < bench->port_map.stream_count; i++) {
        struct mapped_stream *stream = &bench->port_map.streams[i];
        struct config_query query = {"stream", stream->name, stream->group, NULL};
        /* Any other ready is a level, and no read. */
        if (!(stream->is_strobe || stream->is_valid_low) || stream->is_source ||
            !stream->ready.width || config_find(bench->config, query, "read_latency"))
            continue;
        stream->is_data_late = bench->original && i < bench->original->port_map.stream_count
                                   ? bench->original->port_map.streams[i].is_data_late
                                   : has_late_data(bench, stream);
    }
}

/* Only the simulator knows what gauges there are, so it is started once just to list them. */
static bool list_gauges(struct testbench *bench, struct error *err)
{
    struct run_result listing = {0};
    find_reset_levels(bench);
    find_read_latencies(bench);
    bool ok = run_simulator(bench, &(struct run_spec){.only_describe = true}, &listing, err);
    if (ok && listing.gauge_count == 0 && listing.ending != ENDED_FAILED)
        ok = probes_adopt(bench, &listing, err) &&
             error_at(err, bench->config->path, 0,
                      "flowgauge knows of no FIFO in %s, so there is nothing to measure; name your "
                      "FIFO's module with [fifo MODULE], or put a fifo_gauge or a stream_fifo "
                      "where each FIFO goes",
                      bench->config->design.top);
    /* A design that fails at once does so again in the real run, which reports it. */
    ok = ok && testbench_add_gauges(bench, &listing, err);
    unread_ready_mark(bench);
    if (ok)
        bench_clocks_learn(bench, &(struct run_spec){0}, &listing, &bench->graph);
    bench->first_input_cycle = listing.reset_until + bench->config->run.settle_cycles;
    run_result_free(&listing);

    return ok;
}

static bool is_verdict(const struct token *token)
{
    static const char *const verdicts[] = {"$fatal", "$error", "$stop", "assert", NULL};
    return token_is_among(token, verdicts) ||
           (token->kind == TOKEN_STRING && memmem(token->start, token->length, "FAIL", 4));
}

/* A top that drives itself from random numbers, and can say that it failed. A macro that names a
 * generator, as Chisel's do, draws nothing yet. */
static bool checks_random_words(const struct testbench *bench)
{
    static const char *const draws[] = {"$urandom", "$urandom_range", "$random", "randomize", NULL};
    const struct netlist *netlist = &bench->netlist;
    if (testbench_has_sources(bench) || !netlist->instance_count)
        return false;
    struct source_files files = {0};
    const struct source_file *file =
        source_files_get(&files, netlist->modules[netlist->instances[0].module].place.file);
    bool does_draw = false, is_in_macro = false,
         has_verdict = bench->config->bench.pass || bench->config->bench.fail;
    for (const struct token *token = file->tokens + 1; token->kind; token++) {
        is_in_macro = token->starts_line ? token_is(token, "`define") : is_in_macro;
        does_draw |= !is_in_macro && token_is_among(token, draws);
        has_verdict |= is_verdict(token);
    }
    source_files_free(&files);
    return does_draw && has_verdict;
}

static struct build_request request_for(struct testbench *bench)
{
    return (struct build_request){.config = bench->config,
                                  .simulator = bench->simulator,
                                  .jobs = bench->jobs,
                                  .progress = bench->progress,
                                  .on_ports = map_ports,
                                  .context = bench,
                                  .netlist = &bench->netlist,
                                  .probed = &bench->probed,
                                  .outcome = &bench->build,
                                  .lint = &bench->lint};
}

static bool make_scratch(struct testbench *bench, struct error *err)
{
    const struct config *config = bench->config;
    char *folder = path_absolute(bench->folder);
    bench->scratch = path_join(folder, ".flowgauge-scratch");
    bench->simulator = path_join(bench->scratch, "simulator");
    bench->workdir =
        path_absolute(config->design.workdir ? config->design.workdir : config->folder);
    free(folder);
    return path_remove_tree(bench->scratch, err) && path_make_folders(bench->scratch, err);
}

bool testbench_open(struct testbench *bench, struct error *err)
{
    if (!make_scratch(bench, err) ||
        (bench->replaces_generated && !replaced_fifos_find(&bench->replaced, bench->config, err)))
        return false;
    struct build_request request = request_for(bench);
    request.variant = &(struct build_variant){.edits = &bench->replaced.edits};
    if (!build_simulator(&request, &bench->ports, err))
        return false;
    bench->checks_random_words = checks_random_words(bench);
    return list_gauges(bench, err) && bench_clocks_place_streams(bench, err) &&
           calls_measure_inputs(bench, err);
}

bool testbench_survey(struct testbench *bench, struct error *err)
{
    const struct netlist *netlist = &bench->netlist;
    if (!make_scratch(bench, err))
        return false;
    if (!bench->config->design.top)
        return true;
    struct build_request request = request_for(bench);
    struct run_result listing = {0};
    struct strings paths = {0};
    bool ok = build_netlist(&request, err) &&
              probed_modules_find(&bench->probed, bench->config, netlist, err);
    for (size_t i = 0; ok && i < netlist->instance_count; i++) {
        const struct probed_module *module =
            probed_modules_get(&bench->probed, netlist_module_name(netlist, i));
        if (!module)
            continue;
        strings_adopt(&paths, mem_format("%s." PROBE_INSTANCE, netlist->instances[i].path));
        *ARRAY_PUSH(listing.gauges, listing.gauge_count) =
            (struct gauge_result){paths.items[paths.count - 1],
                                  "",
                                  "",
                                  "",
                                  module->width ? strtoull(module->width, NULL, 10) : 0,
                                  .latency = 1,
                                  .probed_module = module->name,
                                  .seen.kind = OBSERVED_HANDSHAKES};
    }
    ok = ok && testbench_add_gauges(bench, &listing, err);
    unread_ready_mark(bench);
    free(listing.gauges);
    strings_free(&paths);
    return ok;
}

static bool has_same_parts(const struct testbench *a, const struct testbench *b)
{
    bool same =
        a->gauge_count == b->gauge_count && a->port_map.stream_count == b->port_map.stream_count;
    for (size_t i = 0; same && i < a->port_map.stream_count; i++) {
        const struct mapped_stream *left = &a->port_map.streams[i],
                                   *right = &b->port_map.streams[i];
        same = left->field_count == right->field_count;
        for (size_t field = 0; same && field < left->field_count; field++)
            same = left->fields[field].width == right->fields[field].width;
    }
    for (size_t i = 0; same && i < a->gauge_count; i++)
        same = strcmp(a->gauges[i].path, b->gauges[i].path) == 0;
    return same;
}

bool testbench_open_variant(struct testbench *bench, struct testbench *original,
                            const struct build_variant *variant, struct error *err)
{
    *bench = (struct testbench){
        original->config,
        original->folder,
        1,
        NULL,
        original->launcher,
        .scratch = mem_strdup(original->scratch),
        .simulator = mem_format("%s-%zu", original->simulator, (size_t)++original->files),
        .workdir = mem_strdup(original->workdir),
        .stimuli = original->stimuli,
        .checks_random_words = original->checks_random_words,
        .original = original};
    struct build_request request = request_for(bench);
    request.variant = variant;
    request.jobs = original->jobs;
    bool is_built = build_simulator(&request, &bench->ports, err);
    original->builds += is_built;
    if (!is_built || !list_gauges(bench, err))
        return false;
    bench->jobs = original->jobs;
    for (size_t i = 0; i < MIN(bench->gauge_count, original->gauge_count); i++)
        gauge_model_copy(&bench->gauges[i], &original->gauges[i]);
    bench->build.is_refused = !has_same_parts(bench, original);
    return bench->build.is_refused ? error_set(err, "the design then has other FIFOs or streams")
                                   : bench_clocks_place_streams(bench, err);
}

void testbench_close(struct testbench *bench)
{
    struct error ignored;
    residents_dismiss(&bench->residents);
    if (bench->scratch)
        path_remove_tree(bench->original ? bench->simulator : bench->scratch, &ignored);
    if (!bench->original) {
        stimuli_free(&bench->stimuli);
        strings_free(&bench->launcher);
    }
    for (size_t i = 0; i < bench->gauge_count; i++) {
        free(bench->gauges[i].path);
        free(bench->gauges[i].name);
        free(bench->gauges[i].file_stem);
        free(bench->gauges[i].long_name);
    }
    free(bench->gauges);
    free(bench->scratch);
    free(bench->simulator);
    free(bench->workdir);
    free(bench->why_unknown);
    graph_free(&bench->graph);
    port_map_free(&bench->port_map);
    ports_free(&bench->ports);
    probed_modules_free(&bench->probed);
    replaced_fifos_free(&bench->replaced);
    netlist_free(&bench->netlist);
    text_free(&bench->lint);
}

size_t testbench_count_gauges(const struct testbench *bench)
{
    size_t count = 0;
    for (size_t i = 0; i < bench->gauge_count; i++)
        count += bench->gauges[i].mode != FIFO_WATCHED;
    return count;
}

bool testbench_has_sources(const struct testbench *bench)
{
    for (size_t i = 0; i < bench->port_map.stream_count; i++)
        if (bench->port_map.streams[i].is_source)
            return true;
    return false;
}

bool testbench_has_sinks(const struct testbench *bench)
{
    for (size_t i = 0; i < bench->port_map.stream_count; i++)
        if (stream_can_give(&bench->port_map.streams[i], &bench->stimuli.items[0].streams[i]))
            return true;
    return false;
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
