#include "fifo/waveform/waveform_level.h"

#include "base/memory.h"

/* The level has stayed the same up to `end`. */
static void hold_until(struct level_trace *trace, uint64_t end)
{
    struct fifo_stats *stats = &trace->fifo->stats;
    uint64_t first = MAX(trace->since, trace->window.from), level = trace->level;
    trace->since = MAX(trace->since, end);
    end = end > trace->window.to ? trace->window.to + 1 : end;
    if (first >= end)
        return;
    if (level > stats->max_occupancy || !stats->cycles) {
        stats->max_occupancy = level;
        stats->max_cycle = first;
        trace->cycles_at_peak = 0;
    }
    trace->cycles_at_peak += level == stats->max_occupancy ? end - first : 0;
    trace->area += (long double)level * (long double)(end - first);
    if (trace->counts_cycles) {
        struct slice *slice =
            occupancy_series_reach(&trace->fifo->occupancy, stats->cycles, stats->final_occupancy);
        slice->peak = MAX(slice->peak, level);
        slice = occupancy_series_reach(&trace->fifo->occupancy, stats->cycles + (end - first) - 1,
                                       level);
        slice->peak = MAX(slice->peak, level);
    }
    /* A rise is the least that can have entered. */
    stats->words_in += level - MIN(level, stats->final_occupancy);
    stats->cycles += end - first;
    stats->final_occupancy = level;
    stats->end_cycle = end;
}

void level_trace_set(struct level_trace *trace, uint64_t cycle, uint64_t level)
{
    if (level != trace->level) {
        hold_until(trace, cycle);
        trace->level = level;
    }
}

void level_trace_reset(struct level_trace *trace, uint64_t cycles)
{
    hold_until(trace, cycles);
    trace->level = trace->since = 0;
}

void level_trace_finish(struct level_trace *trace, uint64_t cycles)
{
    struct fifo_stats *stats = &trace->fifo->stats;
    struct observation *seen = &trace->fifo->seen;
    hold_until(trace, MAX(cycles, trace->since + 1));
    stats->knowledge = KNOWS_COUNTS;
    stats->has_cycles = trace->counts_cycles;
    stats->mean_occupancy = (double)(trace->area / (long double)stats->cycles);
    stats->depth = stats->max_occupancy + 1;
    stats->cycles = trace->counts_cycles ? stats->cycles : 0;
    if (seen->declared_depth && stats->max_occupancy == seen->declared_depth) {
        seen->full_cycles = trace->cycles_at_peak;
        seen->full_level = stats->max_occupancy;
    }
}
