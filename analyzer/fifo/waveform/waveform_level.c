#include "fifo/waveform/waveform_level.h"

#include "base/memory.h"

/* The level has stayed the same up to `end`. */
static void hold_until(struct level_trace *trace, uint64_t end)
{
    struct figures *figures = &trace->fifo->figures;
    uint64_t first = GREATER(trace->since, trace->window.from), level = trace->level;
    trace->since = GREATER(trace->since, end);
    end = end > trace->window.to ? trace->window.to + 1 : end;
    if (first >= end)
        return;
    if (level > figures->max_occupancy || !figures->cycles) {
        figures->max_occupancy = level;
        figures->max_cycle = first;
        trace->cycles_at_peak = 0;
    }
    trace->cycles_at_peak += level == figures->max_occupancy ? end - first : 0;
    trace->area += (long double)level * (long double)(end - first);
    if (trace->counts_cycles) {
        struct slice *slice =
            course_reach(&trace->fifo->course, figures->cycles, figures->final_occupancy);
        slice->peak = GREATER(slice->peak, level);
        slice = course_reach(&trace->fifo->course, figures->cycles + (end - first) - 1, level);
        slice->peak = GREATER(slice->peak, level);
    }
    /* A rise is the least that can have entered. */
    figures->words_in += level - LESSER(level, figures->final_occupancy);
    figures->cycles += end - first;
    figures->final_occupancy = level;
    figures->end_cycle = end;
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
    struct figures *figures = &trace->fifo->figures;
    struct observation *seen = &trace->fifo->seen;
    hold_until(trace, GREATER(cycles, trace->since + 1));
    figures->knowledge = KNOWS_COUNTS;
    figures->has_cycles = trace->counts_cycles;
    figures->mean_occupancy = (double)(trace->area / (long double)figures->cycles);
    figures->depth = figures->max_occupancy + 1;
    figures->cycles = trace->counts_cycles ? figures->cycles : 0;
    if (seen->declared_depth && figures->max_occupancy == seen->declared_depth) {
        seen->full_cycles = trace->cycles_at_peak;
        seen->full_level = figures->max_occupancy;
    }
}
