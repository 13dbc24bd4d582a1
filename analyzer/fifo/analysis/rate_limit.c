#include "fifo/analysis/rate_limit.h"

#include <stdlib.h>

static const double SATURATED = 0.9;   /* of the output's cycles in the run */
static const double FEW_PAUSES = 0.02; /* between its first word and its last, for each word */

/* In words of the input per cycle of the main clock. */
static double greatest_rate(const struct fifo *fifo, enum side side)
{
    double words = side == SIDE_OUT && fifo->sides.out_width
                       ? (double)fifo->sides.out_width / (double)fifo->width
                       : 1;
    return words / clock_cycle_length(fifo_clock(fifo, side));
}

/* The share of its output's cycles in which a word left; 0 unless that is what holds its input
 * back. */
static double saturation_of(const struct fifo *fifo, uint64_t moved_until)
{
    const struct fifo_stats *stats = &fifo->stats;
    uint64_t end = clock_cycles_by(fifo_clock(fifo, SIDE_OUT), &MAIN_CLOCK, moved_until),
             first = stats->first_cycles[SIDE_OUT];
    bool has_queue = stats->full_cycles || stats->latency_max > 2 * stats->latency_min;
    if (stats->knowledge != KNOWS_EVENTS || !fifo->sided || !has_queue || end <= first ||
        greatest_rate(fifo, SIDE_OUT) >= greatest_rate(fifo, SIDE_IN) ||
        (double)(stats->last_out - stats->first_out + 1) >
            (1 + FEW_PAUSES) * (double)stats->words_out)
        return 0;
    return (double)stats->words_out / (double)(end - first);
}

static bool blames_clock(const struct fifo *fifo)
{
    const struct clock *out = fifo_clock(fifo, SIDE_OUT);
    return out->name && clock_cycle_length(out) > clock_cycle_length(fifo_clock(fifo, SIDE_IN));
}

const char *rate_limit_subject(const struct fifo *fifo)
{
    return blames_clock(fifo) ? fifo_clock(fifo, SIDE_OUT)->name : fifo->name;
}

char *rate_limit_describe(const struct fifo *fifo)
{
    return mem_format(blames_clock(fifo) ? "the clock %s" : "the output of %s",
                      rate_limit_subject(fifo));
}

const struct fifo *rate_limit_report(const struct fifo_set *set, size_t design,
                                     struct report *report)
{
    const struct fifo *limit = NULL;
    uint64_t moved_until = fifo_set_moved_until(set, design);
    double most = SATURATED;
    for (const struct fifo *fifo = set->fifos; fifo < set->fifos + set->fifo_count; fifo++) {
        double saturation =
            fifo->design == design && fifo->sided ? saturation_of(fifo, moved_until) : 0;
        limit = saturation > most ? fifo : limit;
        most = MAX(most, saturation);
    }
    if (!limit)
        return NULL;
    char *name = rate_limit_describe(limit);
    report_add_finding(
        report, "bottleneck", SEVERITY_INFO, rate_limit_subject(limit),
        "The throughput is that of %s: %s gives a word in %.0f%% of its output's cycles, and its "
        "input could take %.3g times as much. No depth raises that; a faster clock or wider words "
        "there would.",
        name, limit->key, 100 * most,
        greatest_rate(limit, SIDE_IN) / greatest_rate(limit, SIDE_OUT))
        ->key = string_pool_text(&report->pool, limit->key);
    free(name);
    return limit;
}
