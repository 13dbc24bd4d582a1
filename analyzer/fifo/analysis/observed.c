#include "fifo/analysis/observed.h"

#include "base/number.h"

#include <inttypes.h>
#include <stdlib.h>

/* The entries that it has beyond those that this run needed; 0 also when that is not known. */
static uint64_t observed_spare(const struct fifo *fifo)
{
    bool is_known = fifo->seen.kind && !fifo->may_follow_depth && !fifo->may_bound_requests &&
                    !fifo->seen.full_cycles && !fifo->seen.lost_words && !fifo->seen.wrong_words &&
                    fifo->stats.words_in && fifo->stats.growth.trend != TREND_RISING;
    uint64_t needed = fifo->stats.depth + observation_unseen_entries(&fifo->seen);
    return is_known && fifo->capacity > needed ? fifo->capacity - needed : 0;
}

static void link_finding(struct report *report, struct finding *finding, const struct fifo *fifo)
{
    finding->key = string_pool_text(&report->pool, fifo->key);
}

#define ADD_FINDING(report, fifo, kind, severity, ...)                                          \
    link_finding(report, report_add_finding(report, kind, severity, (fifo)->name, __VA_ARGS__), \
                 fifo)

/* The ports do not show which words were dropped, so nor how many of them were not full. */
static bool is_loss_rough(const struct fifo *fifo)
{
    return fifo->seen.has_packets && fifo->sides.out_width && fifo->sides.out_width < fifo->width;
}

static void report_overflows(const struct fifo *fifo, struct report *report)
{
    const struct observation *seen = &fifo->seen;
    uint64_t early = observation_early_drops(seen), late = seen->overflows - early;
    if (early)
        ADD_FINDING(
            report, fifo, "words_dropped", SEVERITY_ERROR,
            "It dropped %s word%s written while it was empty and not yet ready, the first "
            "in cycle %" PRIu64 ". No depth helps. Make its writer wait for ready, or start "
            "later%s.",
            number_grouped(early).text, plural(early), seen->first_overflow_cycle,
            seen->is_from_waveform ? "" : ", as the sources do with settle_cycles in [run]");
    char *remedy = fifo->written_capacity && fifo->capacity > fifo->written_capacity
                       ? mem_format("That is with it deepened from %s to %s. Make its writer wait, "
                                    "or its reader take words sooner.",
                                    number_grouped(fifo->written_capacity).text,
                                    number_grouped(fifo->capacity).text)
                       : mem_strdup("Deepen it, or make its writer wait.");
    if (late && early)
        ADD_FINDING(report, fifo, "words_dropped", SEVERITY_ERROR,
                    "It dropped %s more word%s written while it was full. %s",
                    number_grouped(late).text, plural(late), remedy);
    else if (late)
        ADD_FINDING(report, fifo, "words_dropped", SEVERITY_ERROR,
                    "It dropped %s word%s written while it was full, the first in cycle %" PRIu64
                    ". %s",
                    number_grouped(late).text, plural(late), seen->first_overflow_cycle, remedy);
    free(remedy);
}

static void report_losses(const struct fifo *fifo, struct report *report)
{
    const struct observation *seen = &fifo->seen;
    report_overflows(fifo, report);
    char *packets =
        observation_packets_dropped(seen)
            ? mem_format(", in %s of %s packet%s",
                         number_grouped(observation_packets_dropped(seen)).text,
                         number_grouped(seen->packets_in).text, plural(seen->packets_in))
            : mem_strdup("");
    if (seen->lost_words)
        ADD_FINDING(report, fifo, "words_dropped", SEVERITY_ERROR,
                    "It took %s word%s and dropped %s%s of them%s%s. Its ports do not show its "
                    "occupancy, so its peak and latencies are left out. If it drops when full, it "
                    "is too shallow: 'flowgauge minimize' finds the depth.",
                    number_grouped(fifo->stats.words_in).text, plural(fifo->stats.words_in),
                    is_loss_rough(fifo) ? "about " : "", number_grouped(seen->lost_words).text,
                    packets,
                    seen->wrong_words ? "" : ", or keeps them back as an unfinished frame");
    else if (seen->wrong_words)
        ADD_FINDING(
            report, fifo, "data_mismatch", SEVERITY_ERROR,
            "%s word%s that left it differed from the oldest one inside, first in cycle %" PRIu64
            ". It drops, changes or reorders words, so its figures may be wrong; or flowgauge "
            "watched the wrong signals, so name them in a [fifo] section.",
            number_grouped(seen->wrong_words).text, plural(seen->wrong_words),
            seen->first_wrong_cycle);
    free(packets);
}

static void report_empty_reads(const struct fifo *fifo, struct report *report)
{
    const struct observation *seen = &fifo->seen;
    if (seen->empty_reads)
        ADD_FINDING(report, fifo, "read_while_empty",
                    fifo->is_empty_read ? SEVERITY_INFO : SEVERITY_WARNING,
                    "It was read %s time%s while it was empty, first in cycle %" PRIu64 ". %s",
                    number_grouped(seen->empty_reads).text, plural(seen->empty_reads),
                    seen->first_empty_read_cycle,
                    fifo->is_empty_read
                        ? "The design looks at empty, so its reader may only have waited."
                        : "Unless its reader looks at empty, it took words that were not there: "
                          "let it start later, or feed the FIFO faster.");
}

static void report_unexplained_words(const struct fifo *fifo, struct report *report)
{
    const struct observation *seen = &fifo->seen;
    if (seen->withdrawn_words)
        report_add_action(
            report,
            "The writer of %s withdrew %s word%s that the FIFO had refused, the first "
            "in cycle %" PRIu64
            ". An arbiter may do that, but a writer that ignores ready loses them. The "
            "waveform cannot tell which this is.",
            fifo->key, number_grouped(seen->withdrawn_words).text, plural(seen->withdrawn_words),
            seen->first_withdrawn_cycle);
}

/* These can come from logs too. */
static void report_flushes_and_obstacles(const struct fifo *fifo, struct report *report)
{
    if (fifo->stats.words_flushed)
        report_add_note(report, "%s was flushed of %s word%s.", fifo->key,
                        number_grouped(fifo->stats.words_flushed).text,
                        plural(fifo->stats.words_flushed));
    if (fifo->seen.obstacle)
        report_add_action(report, "Left out %s: %s.", fifo->key,
                          obstacle_reason(fifo->seen.obstacle));
}

static void report_full(const struct fifo *fifo, uint64_t quiet_from, struct report *report)
{
    const struct fifo_stats *stats = &fifo->stats;
    uint64_t cycles = fifo_ends_full(fifo)
                          ? stats->cycles
                          : MAX(fifo_active_cycles(fifo, quiet_from), stats->full_cycles);
    struct text when = {0};
    if (stats->has_cycles)
        text_format(&when, " in %s of %s cycle%s", number_grouped(stats->full_cycles).text,
                    number_grouped(cycles).text, plural(cycles));
    if (fifo->seen.has_two_clocks && stats->max_occupancy < fifo->capacity)
        ADD_FINDING(report, fifo, "ran_full", SEVERITY_INFO,
                    "Its writer saw it as full%s, with at most %s of its %s entries in use.",
                    text_string(&when), number_grouped(stats->max_occupancy).text,
                    number_grouped(fifo->capacity).text);
    else
        ADD_FINDING(report, fifo, "ran_full", SEVERITY_INFO, "It was full, at %s word%s%s%s.",
                    number_grouped(fifo->capacity).text, plural(fifo->capacity),
                    when.length ? "," : "", text_string(&when));
    text_free(&when);
}

static void report_size(const struct fifo *fifo, uint64_t quiet_from, struct report *report)
{
    const struct fifo_stats *stats = &fifo->stats;
    if (fifo->seen.full_cycles && !fifo->seen.lost_words)
        report_full(fifo, quiet_from, report);
    if (fifo->seen.full_cycles)
        report_add_note(report, "This run cannot show how deep a FIFO that ran full needs to be. "
                                "'flowgauge minimize' finds that.");
    if (fifo->may_follow_depth && !fifo->seen.full_cycles)
        report_add_action(report,
                          "The writer of %s never looks at ready, so its low peak says nothing of "
                          "the depth that it needs. 'flowgauge minimize' finds that by rebuilding.",
                          fifo->key);
    else if (fifo->may_bound_requests && !fifo->seen.full_cycles)
        report_add_action(
            report,
            "The design may ask the memory for no more than %s has room for, so its "
            "peak need not be its depth. 'flowgauge minimize' finds that by rebuilding.",
            fifo->key);
    if (observed_spare(fifo))
        ADD_FINDING(report, fifo, "oversized", SEVERITY_INFO,
                    "It has %s entries, and this run needed %s%s%s.",
                    number_grouped(fifo->capacity).text, number_grouped(stats->depth).text,
                    fifo->seen.has_two_clocks
                        ? ", and a few for the reads that its writer had not seen yet"
                        : "",
                    fifo->seen.is_from_waveform
                        ? " if its writer waits for ready, which a waveform cannot show of a FIFO "
                          "that never ran full. With credits or almost-full, it may need them all"
                        : "");
    if (fifo->seen.has_two_clocks)
        report_add_note(
            report, "Across two clocks, the writer learns of each read some cycles late, so a FIFO "
                    "needs more than its 'depth'. 'flowgauge minimize' finds how much.");
    if (!fifo->capacity && fifo->seen.declared_depth &&
        stats->max_occupancy > fifo->seen.declared_depth)
        report_add_action(report,
                          "%s held %s words, so its depth is not the %s that was given or found. "
                          "Correct 'depth' in its [fifo] section.",
                          fifo->key, number_grouped(stats->max_occupancy).text,
                          number_grouped(fifo->seen.declared_depth).text);
    if (!fifo->capacity && !fifo->seen.declared_depth)
        report_add_note(report,
                        "The depth of some FIFOs is not known, so it cannot be said whether they "
                        "are too large. Give it with 'depth' in a [fifo] section.");
}

void observed_report(const struct fifo_set *set, struct report *report)
{
    uint64_t quiet_from = NO_CYCLE;
    for (const struct fifo *fifo = set->fifos; fifo < set->fifos + set->fifo_count; fifo++) {
        if (fifo == set->fifos || fifo->design != fifo[-1].design)
            quiet_from = fifo_set_quiet_from(set, fifo->design);
        report_flushes_and_obstacles(fifo, report);
        report_unexplained_words(fifo, report);
        report_losses(fifo, report);
        report_empty_reads(fifo, report);
        if (fifo->seen.kind && !fifo->is_start_token)
            report_size(fifo, quiet_from, report);
    }
}

void observed_report_losses(const struct fifo_set *set, struct report *report)
{
    struct text headline = {0};
    for (size_t i = 0; i < set->fifo_count; i++)
        report_losses(&set->fifos[i], report);
    if (observed_describe_losses(set, &headline))
        report_set_headline(report, "%s", string_trim(headline.data));
    text_free(&headline);
}

static bool is_backed_up(const struct fifo *fifo)
{
    const struct fifo_stats *stats = &fifo->stats;
    uint64_t first_in =
        clock_cycle_in(fifo_clock(fifo, SIDE_OUT), fifo_clock(fifo, SIDE_IN), stats->first_in);
    return !fifo->is_start_token && fifo->seen.kind == OBSERVED_HANDSHAKES &&
           stats->knowledge == KNOWS_EVENTS && !fifo->seen.lost_words &&
           stats->last_out != NO_CYCLE && stats->first_in != NO_CYCLE &&
           stats->stall_cycles > (stats->last_out - first_in) / 5;
}

/* Words back up in every FIFO before the slowest unit, and in none after it. The first word tells
 * their order; a bypass gets it as early as the path beside it, but gives it later. */
static bool lies_further_on(const struct fifo *a, const struct fifo *b)
{
    int order = COMPARE(fifo_main_cycle(a, SIDE_IN, a->stats.first_in),
                        fifo_main_cycle(b, SIDE_IN, b->stats.first_in));
    return order ? order > 0
                 : fifo_main_cycle(a, SIDE_OUT, a->stats.first_out) <
                       fifo_main_cycle(b, SIDE_OUT, b->stats.first_out);
}

/* Words that are left over wait to the very end. */
static uint64_t reader_cycles(const struct fifo_set *set, const struct fifo *fifo)
{
    const struct fifo_stats *stats = &fifo->stats;
    if (stats->final_occupancy || stats->resets)
        return fifo->sided ? stats->out_end_cycle - stats->first_cycles[SIDE_OUT] : stats->cycles;
    return clock_cycles_by(fifo_clock(fifo, SIDE_OUT), &MAIN_CLOCK,
                           fifo_set_moved_until(set, fifo->design)) -
           stats->first_cycles[SIDE_OUT];
}

const struct fifo *observed_report_bottleneck(const struct fifo_set *set, size_t design,
                                              struct report *report)
{
    const struct fifo *last = NULL;
    for (const struct fifo *fifo = set->fifos; fifo < set->fifos + set->fifo_count; fifo++)
        if (fifo->design == design && is_backed_up(fifo) && (!last || lies_further_on(fifo, last)))
            last = fifo;
    if (last)
        ADD_FINDING(
            report, last, "bottleneck", SEVERITY_INFO,
            "Words back up as far as this FIFO, and wait for its reader in %s of %s cycle%s, so "
            "that reader seems to set the pace. A graph of the FIFOs (--graph) would confirm it.",
            number_grouped(last->stats.stall_cycles).text,
            number_grouped(reader_cycles(set, last)).text, plural(reader_cycles(set, last)));
    return last;
}

bool observed_describe_losses(const struct fifo_set *set, struct text *headline)
{
    for (const struct fifo *fifo = set->fifos; fifo < set->fifos + set->fifo_count; fifo++) {
        uint64_t dropped = fifo->seen.lost_words + fifo->seen.overflows;
        if (dropped) {
            bool is_sure = fifo->seen.overflows || fifo->seen.wrong_words;
            text_format(headline, "%s dropped%s %s word%s. ", fifo->key,
                        is_sure ? "" : " or kept back", number_grouped(dropped).text,
                        plural(dropped));
            return true;
        }
    }
    return false;
}

bool observed_describe_sizes(const struct fifo_set *set, struct text *headline)
{
    size_t measured = 0, full = 0, oversized = 0;
    for (const struct fifo *fifo = set->fifos; fifo < set->fifos + set->fifo_count; fifo++) {
        if (!fifo->seen.kind && !fifo->seen.obstacle)
            return false;
        if (fifo->is_start_token)
            continue;
        measured += !fifo->seen.obstacle;
        full += fifo->seen.full_cycles > 0;
        oversized += observed_spare(fifo) > 0;
    }
    if (!full && !oversized)
        return false;
    if (measured == 1) {
        text_append(headline,
                    full ? "The FIFO ran full." : "The FIFO is larger than this run needed.");
        return true;
    }
    text_format(headline, "Of %zu FIFOs, ", measured);
    if (full)
        text_format(headline, "%zu ran full%s", full, oversized ? " and " : ".");
    if (oversized)
        text_format(headline, "%zu %s larger than this run needed.", oversized,
                    oversized == 1 ? "is" : "are");
    return true;
}
