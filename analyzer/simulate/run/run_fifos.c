#include "simulate/run/run_report.h"

#include "fifo/load/load.h"
#include "simulate/run/bench_clocks.h"
#include "tracepoint/tracepoint.h"

enum { NOTABLE_DIVISOR = 20 }; /* less of a run than one part in so many does not count */

static void take_counts(struct fifo *fifo, const struct gauge_result *gauge,
                        const struct run_result *result)
{
    struct fifo_stats *stats = &fifo->stats;
    stats->knowledge = KNOWS_COUNTS;
    stats->complete = fifo->path ? stats->complete : result->ending != ENDED_FAILED;
    stats->has_cycles = true;
    stats->has_full_cycles = fifo->capacity > 0;
    stats->cycles = stats->end_cycle = gauge->cycles;
    stats->words_in = gauge->words_in;
    stats->words_out = gauge->words_out;
    stats->words_flushed = gauge->words_flushed;
    stats->max_occupancy = gauge->peak;
    stats->depth = gauge->required_depth;
    stats->final_occupancy = gauge->occupancy;
    stats->full_cycles = gauge->full_cycles;
    stats->resets = gauge->resets;
    stats->last_in =
        gauge->own_moved_until[SIDE_IN] - 1; /* Only the later of the two matters here. */
    stats->last_out = gauge->own_moved_until[SIDE_OUT] - 1;
    stats->out_end_cycle = sides_differ(&fifo->sides) ? gauge->out_cycle : 0;
}

/* Of the inputs that sent just so many words, and so may feed a FIFO; NO_COUNT if none did. */
static uint64_t fewest_stalls(const struct testbench *bench, const struct run_result *result,
                              uint64_t words)
{
    uint64_t fewest = NO_COUNT;
    for (size_t i = 0; i < result->stream_count; i++)
        if (bench->port_map.streams[i].is_source && result->streams[i].words == words)
            fewest = MIN(fewest, result->streams[i].stalled_cycles);
    return fewest;
}

static bool are_sources_free(const struct testbench *bench, const struct run_result *result)
{
    uint64_t stalls = 0, until = 0, cycles = testbench_cycles(bench, result);
    for (size_t i = 0; i < result->stream_count; i++) {
        if (bench->port_map.streams[i].is_source) {
            stalls += result->streams[i].stalled_cycles;
            until = MAX(until, result->streams[i].moved_until);
        }
    }
    return !stalls && until && until >= cycles - cycles / NOTABLE_DIVISOR;
}

static bool follows_memory(const struct testbench *bench, const struct run_result *result,
                           uint64_t words)
{
    for (size_t i = 0; words && i < result->bus_count; i++) {
        const struct bus_result *bus = &result->buses[i];
        if (bench->port_map.buses[i].is_master &&
            (words == bus->reads.beats || words == bus->reads.bursts ||
             words == bus->writes.bursts))
            return true;
    }
    return false;
}

/* Logs have only the words that moved. The harness also knows when a source was kept waiting. */
static void take_source_stalls(const struct testbench *bench, const struct run_result *result,
                               struct fifo_set *set)
{
    struct graph *graph = &set->designs[0].graph;
    bool are_free = are_sources_free(bench, result);
    for (size_t i = 0; i < graph->link_count; i++) {
        const struct gauge_result *gauge = &result->gauges[i];
        struct unit *writer = &graph->units[graph->links[i].from];
        uint64_t stalls = fewest_stalls(bench, result, gauge->words_in),
                 explained = gauge->full_cycles + gauge->own_moved_until[SIDE_IN] / NOTABLE_DIVISOR;
        if (writer->input_count)
            continue;
        set->fifos[i].may_wait_for_room &= stalls > 0 && !are_free;
        writer->feed = are_free                                   ? FEED_FREE
                       : stalls != NO_COUNT && stalls > explained ? FEED_STALLED
                       : stalls == 0 && !follows_memory(bench, result, gauge->words_in)
                           ? FEED_UNHELD
                           : FEED_UNSEEN;
    }
}

struct fifo_set *run_fifo_set(const struct testbench *bench, const struct run_spec *spec,
                              const struct run_result *result, const char *phase, bool reads_logs,
                              struct error *err)
{
    struct tracepoint_channel *channel = tracepoint_channel_named("analysis");
    struct fifo_set *set = fifo_set_new(WHOLE_RUN);
    testbench_copy_graph(bench, spec->depths, &fifo_set_add_design(set, phase)->graph);
    for (size_t i = 0; i < bench->gauge_count; i++) {
        struct fifo *fifo = fifo_set_add_fifo(set, 0, bench->gauges[i].name);
        fifo->phase = mem_strdup(phase);
        fifo->path = reads_logs && spec->log_paths ? mem_strdup(spec->log_paths->items[i]) : NULL;
    }
    bench_clocks_learn(bench, spec, result, &set->designs[0].graph);
    fifo_set_connect(set);
    for (size_t i = 0; i < bench->gauge_count; i++)
        set->fifos[i].seen.kind = result->gauges[i].seen.kind; /* so its log need not tell */
    tracepoint_begin(channel, "read logs");
    bool ok = fifo_set_read_logs(set, bench->jobs, bench->progress, err);
    tracepoint_end(channel);
    if (!ok) {
        fifo_set_free(set);
        return NULL;
    }
    for (size_t i = 0; i < bench->gauge_count; i++) {
        set->fifos[i].may_bound_requests =
            bench->gauges[i].ports && follows_memory(bench, result, result->gauges[i].words_in);
        set->fifos[i].may_follow_depth = bench->gauges[i].may_follow_depth;
        set->fifos[i].may_wait_for_room = bench->gauges[i].may_wait_for_room;
        set->fifos[i].only_returns_credits = bench->gauges[i].only_returns_credits;
        set->fifos[i].is_empty_read = bench->gauges[i].is_empty_read;
        set->fifos[i].written_capacity =
            bench->original ? bench->original->gauges[i].built_capacity : 0;
        set->fifos[i].is_stuck = result->gauges[i].is_stuck;
        set->fifos[i].refusing = result->gauges[i].refusing;
        if (set->fifos[i].stats.knowledge != KNOWS_EVENTS)
            take_counts(&set->fifos[i], &result->gauges[i], result);
        set->fifos[i].seen = result->gauges[i].seen;
        if (bench->gauges[i].mode == FIFO_WATCHED)
            fifo_apply_observation(&set->fifos[i]);
    }
    take_source_stalls(bench, result, set);
    if (fifo_set_check_measured(set, err))
        return set;
    fifo_set_free(set);
    return NULL;
}
