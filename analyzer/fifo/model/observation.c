#include "fifo/model/fifo.h"

const char *obstacle_reason(enum obstacle obstacle)
{
    if (obstacle == OBSTACLE_UNEVEN_CLOCK)
        return "the clock of its output is gated or uneven, which a log cannot hold; dump a "
               "waveform, and give that to 'flowgauge report'";
    if (obstacle == OBSTACLE_NO_SIDES)
        return "its sides differ in clock or width, and no graph says how; keep the graph.csv of "
               "the run with its logs";
    return "its input and output differ in width, and not by a whole factor; if one word in is one "
           "word out, set in_data = none in its [fifo] section";
}

void fifo_apply_observation(struct fifo *fifo)
{
    struct observation *seen = &fifo->seen;
    struct fifo_stats *stats = &fifo->stats;
    if (seen->obstacle) {
        *seen = (struct observation){.obstacle = seen->obstacle};
        fifo_clear_stats(fifo);
        stats->complete = true; /* A longer log would not help. */
        return;
    }
    fifo->faults.wrong_words = 0; /* observed_report tells of these, knowing more */
    /* Every whole packet has left as it came, so the rest waits for its last word. */
    bool holds_open_packet = seen->has_packets && seen->packets_in == seen->packets_out &&
                             !seen->wrong_words && stats->final_occupancy <= seen->largest_packet;
    if (observation_has_lost_words(seen, stats->final_occupancy) && !holds_open_packet) {
        seen->lost_words = stats->final_occupancy;
        stats->final_occupancy = stats->max_occupancy = stats->timed_words = 0;
        stats->latency_max = seen->full_level = 0;
        stats->growth.trend = TREND_LEVEL;
        occupancy_series_free(&fifo->occupancy);
    }
    if (!seen->declared_depth)
        seen->declared_depth = fifo->capacity; /* from the graph */
    fifo->capacity = observation_capacity(seen, stats->max_occupancy);
    fifo->latency = MAX(seen->latency, 1);
    stats->full_cycles = seen->full_cycles;
    stats->has_full_cycles = stats->has_cycles && (seen->kind != OBSERVED_LEVEL || fifo->capacity);
    if (seen->full_cycles) {
        stats->depth = MIN(stats->depth, fifo->capacity); /* Some take a word as one leaves. */
        stats->growth.trend = TREND_LEVEL;
    }
    uint64_t waiting = stats->stall_cycles + stats->transit_cycles;
    stats->stall_cycles = MIN(seen->stall_cycles, waiting);
    stats->transit_cycles = waiting - stats->stall_cycles;
    stats->longest_stall = MIN(seen->longest_stall, stats->stall_cycles);
}
