#include "simulate/run/run_report.h"

#include "fifo/load/load.h"
#include "simulate/run/bench_clocks.h"
#include "tracepoint/tracepoint.h"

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
        set->fifos[i].may_follow_depth = bench->gauges[i].may_follow_depth;
        set->fifos[i].is_stuck = result->gauges[i].is_stuck;
        set->fifos[i].refusing = result->gauges[i].refusing;
        if (set->fifos[i].stats.knowledge != KNOWS_EVENTS)
            take_counts(&set->fifos[i], &result->gauges[i], result);
        set->fifos[i].seen = result->gauges[i].seen;
        if (bench->gauges[i].mode == FIFO_WATCHED)
            fifo_apply_observation(&set->fifos[i]);
    }
    if (fifo_set_check_measured(set, err))
        return set;
    fifo_set_free(set);
    return NULL;
}
