#include "fifo/present/tables.h"

#include "base/os/path.h"
#include "report/compare.h"

#include <math.h>
#include <stdlib.h>

#define MAIN(key, short_name, meaning)                            \
    {                                                             \
        .name = (key), .heading = (short_name), .help = (meaning) \
    }
#define DETAIL(key, meaning)                             \
    {                                                    \
        .name = (key), .help = (meaning), .detail = true \
    }
#define AT_NEED(key, short_name, meaning)                                         \
    {                                                                             \
        .name = (key), .heading = (short_name), .help = (meaning), .detail = true \
    }
#define TIME(key, meaning)                                              \
    {                                                                   \
        .name = (key), .help = (meaning), .detail = true, .decimals = 2 \
    }
#define SHARE(key, meaning)                                      \
    {                                                            \
        .name = (key), .help = (meaning), .style = STYLE_PERCENT \
    }

static const struct column fifo_columns[] = {
    MAIN("name", "FIFO", NULL),
    DETAIL("scope", "main, or the loop that holds it"),
    DETAIL("phase", "fifo_sizing is unbounded; stitched_ip_rtlsim has the chosen depths"),
    DETAIL("cycles", "The length of the run"),
    MAIN("words_in", "words", "Words that entered"),
    DETAIL("words_out", "Words that left"),
    MAIN("max_occupancy", "peak", "The most words that it held at the end of a cycle"),
    DETAIL("max_cycle", "The first cycle with that peak"),
    MAIN("mean_occupancy", "mean",
         "The words that it held, on average up to the design's last transfer"),
    DETAIL("final_occupancy", "The words that it held at the end"),
    MAIN("depth", "depth", "The smallest depth that would have refused no word"),
    DETAIL("latency_min", "The shortest latency of a word, in cycles"),
    DETAIL("latency_mean", "The mean latency of a word, in cycles"),
    MAIN("latency_p50", "latency p50", "Half the words waited no longer, in cycles"),
    MAIN("latency_p99", "latency p99", "99% of the words waited no longer, in cycles"),
    DETAIL("latency_max", "The longest latency of a word, in cycles"),
    MAIN("stall_cycles", "stalled", "Cycles in which a word was ready and the reader held back"),
    DETAIL("longest_stall", "The longest run of stalled cycles"),
    DETAIL("empty_cycles", "Cycles with no word to give"),
    DETAIL("transit_cycles",
           "Cycles in which it held words, but the first was still on its way to the output"),
    MAIN("full_cycles", "full", "Cycles that began with it full, in a bounded run"),
    DETAIL("resets", "Resets after its first word"),
    DETAIL("complete", "Whether its log has the summary line"),
    DETAIL("width", "Bits per word"),
    AT_NEED("capacity", "capacity", "The depth that it had in this run, if it was bounded"),
    DETAIL("run", "The simulation or waveform that it belongs to"),
    DETAIL("words_flushed", "Words that its flush input discarded"),
    DETAIL("in_clock", "The clock of its input; cycles and full_cycles count in it"),
    DETAIL("out_clock", "The clock of its output; latencies and stalls count in it"),
    DETAIL("out_width", "Bits per word of its output"),
    AT_NEED("words_dropped", "dropped",
            "Words that it took and never gave, or that were written while it was not ready"),
    AT_NEED("packets_in", "packets", "Packets whose last word entered"),
    DETAIL("packets_out", "Packets whose last word left"),
    DETAIL("packets_dropped", "Packets that it took and never gave"),
    AT_NEED("largest_packet", "longest packet", "Its largest packet, in words of its input"),
    TIME("latency_min_ns", "The shortest latency of a word, in nanoseconds"),
    TIME("latency_mean_ns", "The mean latency of a word, in nanoseconds"),
    TIME("latency_p50_ns", "Half the words waited no longer, in nanoseconds"),
    TIME("latency_p99_ns", "99% of the words waited no longer, in nanoseconds"),
    TIME("latency_max_ns", "The longest latency of a word, in nanoseconds"),
    AT_NEED("reads_while_empty", "empty reads", "Reads that came while it was empty"),
};

/* All 0 where no frequency is known. */
static struct latency_times latency_times_of(const struct fifo *fifo)
{
    const struct fifo_stats *f = &fifo->stats;
    double mhz = fifo_clock(fifo, SIDE_OUT)->mhz, cycle = mhz > 0 ? 1000 / mhz : 0;
    return fifo->sided
               ? f->latency_ns
               : (struct latency_times){cycle * (double)f->latency_min, cycle * f->latency_mean,
                                        cycle * (double)f->latency_p50,
                                        cycle * (double)f->latency_p99,
                                        cycle * (double)f->latency_max};
}

static struct value nanoseconds(const struct fifo *fifo, double time)
{
    return value_if(fifo->stats.timed_words && fifo_clock(fifo, SIDE_OUT)->mhz > 0,
                    value_real(round(1e4 * time) / 1e4));
}

static void add_fifo_row(struct table *table, const struct fifo *fifo, const char *run,
                         uint64_t quiet_from)
{
    const struct fifo_stats *f = &fifo->stats;
    if (fifo->seen.obstacle)
        return;
    /* An occupancy signal gives no word counts, and a FIFO that drops words gives no occupancy. */
    bool is_level = fifo->seen.kind == OBSERVED_LEVEL, drops = fifo->seen.lost_words > 0;
    bool counts = f->knowledge >= KNOWS_COUNTS && !is_level,
         fills = f->knowledge >= KNOWS_COUNTS && !drops,
         events = f->knowledge == KNOWS_EVENTS && !drops, timed = f->timed_words > 0;
    const struct observation *seen = &fifo->seen;
    struct latency_times times = latency_times_of(fifo);
    enum emphasis depth_emphasis = f->growth.trend == TREND_RISING ? EMPHASIS_BAD : EMPHASIS_STRONG;
    TABLE_ADD_ROW(
        table, fifo->key, value_text(fifo->name), value_text(fifo->scope), value_text(fifo->phase),
        value_if(f->has_cycles, value_count(f->cycles)),
        value_if(f->knowledge >= KNOWS_INPUT && !is_level, value_count(f->words_in)),
        value_if(counts, value_count(f->words_out)), value_if(fills, value_count(f->max_occupancy)),
        value_if((events || is_level) && f->cycles, value_count(f->max_cycle)),
        value_if(events || is_level, value_real(fifo_mean_occupancy(fifo, quiet_from))),
        value_if(fills, value_count(f->final_occupancy)),
        value_if(fills, value_emphasised(value_count(f->depth), depth_emphasis)),
        value_if(timed, value_count(f->latency_min)), value_if(timed, value_real(f->latency_mean)),
        value_if(timed, value_count(f->latency_p50)), value_if(timed, value_count(f->latency_p99)),
        value_if(timed, value_count(f->latency_max)),
        value_if(events, value_count(f->stall_cycles)),
        value_if(events, value_count(f->longest_stall)),
        value_if(events, value_count(f->empty_cycles)),
        value_if(events, value_count(f->transit_cycles)),
        value_if(f->has_full_cycles, value_count(f->full_cycles)),
        value_if(counts, value_count(f->resets)), value_bool(f->complete),
        value_if(fifo->width, value_count(fifo->width)),
        value_if(fifo->capacity, value_count(fifo->capacity)), value_text(run),
        value_if(counts, value_count(f->words_flushed)),
        value_text(fifo_clock(fifo, SIDE_IN)->name), value_text(fifo_clock(fifo, SIDE_OUT)->name),
        value_if(fifo->width,
                 value_count(fifo->sides.out_width ? fifo->sides.out_width : fifo->width)),
        value_if(seen->kind == OBSERVED_HANDSHAKES || seen->overflows,
                 value_count(seen->lost_words + seen->overflows)),
        value_if(seen->has_packets, value_count(seen->packets_in)),
        value_if(seen->has_packets, value_count(seen->packets_out)),
        value_if(seen->has_packets, value_count(observation_packets_dropped(seen))),
        value_if(seen->has_packets && seen->packets_in, value_count(seen->largest_packet)),
        nanoseconds(fifo, times.min), nanoseconds(fifo, times.mean), nanoseconds(fifo, times.p50),
        nanoseconds(fifo, times.p99), nanoseconds(fifo, times.max),
        value_if(seen->has_read_strobe, value_count(seen->empty_reads)));
}

static void show_column(struct table *table, const char *name, bool is_wanted)
{
    if (is_wanted)
        table->columns[table_find_column(table, name)].detail = false;
}

struct table *tables_add_fifos(const struct fifo_set *set, struct report *report)
{
    struct table *table =
        report_add_table(report, "fifos", "FIFOs", fifo_columns, COUNT_OF(fifo_columns));
    table->rank_by = "depth";
    if (!set->fifo_count)
        table->preview_rows = 0;
    for (const struct fifo *fifo = set->fifos; fifo < set->fifos + set->fifo_count; fifo++) {
        show_column(table, "capacity", fifo->capacity);
        show_column(table, "in_clock", sides_have_two_clocks(&fifo->sides));
        show_column(table, "out_clock", sides_have_two_clocks(&fifo->sides));
        show_column(table, "words_dropped", fifo->seen.lost_words);
        show_column(table, "reads_while_empty", fifo->seen.empty_reads);
        show_column(table, "packets_in", fifo->seen.has_packets && fifo->seen.packets_in);
        show_column(table, "largest_packet", fifo->seen.has_packets && fifo->seen.packets_in);
        show_column(table, "packets_dropped", observation_packets_dropped(&fifo->seen));
    }
    table->group_by = set->design_count > 1 ? "run" : NULL;
    uint64_t *quiet_from = mem_alloc(set->design_count, sizeof *quiet_from);
    for (size_t i = 0; i < set->design_count; i++)
        quiet_from[i] = fifo_set_quiet_from(set, i);
    for (const struct fifo *fifo = set->fifos; fifo < set->fifos + set->fifo_count; fifo++)
        add_fifo_row(table, fifo, set->design_count > 1 ? set->designs[fifo->design].label : NULL,
                     quiet_from[fifo->design]);
    free(quiet_from);
    return table;
}

struct value unit_latency(const struct fifo_set *set, const struct unit *unit)
{
    const struct unit_stats *f = &unit->stats;
    return value_if(f->measured && !set->window.from && f->first_read <= f->first_write &&
                        f->first_write != NO_CYCLE,
                    value_count(f->first_write - f->first_read));
}

static void add_unit_row(struct table *table, const struct fifo_set *set, size_t number,
                         const struct unit *unit, bool limits)
{
    const struct logged_design *design = &set->designs[number];
    char *key = fifo_set_unit_key(set, number, unit);
    const struct unit_stats *f = &unit->stats;
    enum emphasis emphasis = limits ? EMPHASIS_BAD : EMPHASIS_NONE;
    double cycles = (double)f->cycles; /* 0 when unmeasured, which makes each share null */
    TABLE_ADD_ROW(
        table, key, value_emphasised(value_text(unit->name), emphasis), unit_latency(set, unit),
        value_if(f->write_cycles > 1, value_real((double)(f->last_write - f->first_write) /
                                                 (double)(f->write_cycles - 1))),
        value_emphasised(value_real((double)f->working / cycles), emphasis),
        value_real((double)f->starved / cycles), value_real((double)f->blocked / cycles),
        value_text(unit->loop), value_text(design->label), value_text(f->clock.name));
    free(key);
}

void tables_add_units(const struct fifo_set *set, const struct unit *const *limits,
                      struct report *report)
{
    static const struct column columns[] = {
        MAIN("name", "unit", NULL),
        MAIN("latency", NULL, "Cycles from its first read to its first write, if it read first"),
        {.name = "interval", .help = "Mean cycles between its writes", .decimals = 2},
        SHARE("working", "Cycles in which it moved a word, or had all that it needed"),
        SHARE("starved", "Cycles in which an input that it needs was empty"),
        SHARE("blocked", "Cycles in which an output was full"),
        DETAIL("loop", "The loop that holds it"),
        DETAIL("phase", "The run that it belongs to"),
        DETAIL("clock", "The clock in which its latency and interval count"),
    };
    struct table *table = report_add_table(report, "units", "Units", columns, COUNT_OF(columns));
    bool any_measured = false;
    for (size_t i = 0; i < set->design_count; i++) {
        const struct graph *graph = &set->designs[i].graph;
        for (const struct unit *unit = graph->units; unit < graph->units + graph->unit_count;
             unit++) {
            if (unit->role == ROLE_UNIT)
                add_unit_row(table, set, i, unit, unit == limits[i]);
            any_measured |= unit->stats.measured;
        }
    }
    table->rank_by = "working";
    table->group_by = set->design_count > 1 ? "phase" : NULL;
    table->preview_rows = any_measured ? 10 : 0;
}

void tables_add_streams(const struct fifo_set *set, struct report *report)
{
    static const struct column columns[] = {
        MAIN("name", "stream", NULL),
        MAIN("cycles", NULL, "The length of the run"),
        MAIN("words", NULL, "Words that passed"),
        MAIN("stall_cycles", "stalled", "Cycles in which a word was on offer and not taken"),
        MAIN("idle_cycles", "idle", "Cycles with no word on offer"),
        MAIN("last_cycle", "last word", "The cycle of its last word"),
    };
    if (!set->stream_count)
        return;
    struct table *table =
        report_add_table(report, "streams", "Streams", columns, COUNT_OF(columns));
    for (size_t i = 0; i < set->stream_count; i++) {
        const struct lone_stream *stream = &set->streams[i];
        TABLE_ADD_ROW(table, NULL, value_text(stream->name), value_count(stream->cycles),
                      value_count(stream->words), value_count(stream->stall_cycles),
                      value_count(stream->idle_cycles),
                      value_if(stream->words, value_count(stream->last_cycle)));
    }
}

static bool has_repeated_names(const struct table *table)
{
    struct index names = {0};
    size_t column = table_find_column(table, "name");
    for (size_t i = 0; i < table->row_count && column != INDEX_NONE; i++)
        if (table->rows[i].cells[column].kind == VALUE_TEXT)
            index_add(&names, table->rows[i].cells[column].text);
    bool repeated = names.count < table->row_count;
    index_free(&names);
    return repeated;
}

void tables_add_changes(const struct report *baseline, struct report *report)
{
    static const char *const figures[] = {
        "depth",        "latency_p99", "stall_cycles", "max_occupancy", "mean_occupancy",
        "latency_mean", "words_in",    "cycles",       "full_cycles",   NULL};
    static const char *const by_name[] = {"name", NULL}, *const by_phase[] = {"name", "scope",
                                                                              "phase", NULL};
    const struct table *before = report_find_table(baseline, "fifos");
    const struct table *now = report_find_table(report, "fifos");
    if (before && now) {
        /* By name alone where that is enough, so that one phase can be held against the other. */
        bool needs_phase = has_repeated_names(before) || has_repeated_names(now);
        struct comparison comparison = {"changes", "Changes from the baseline",
                                        needs_phase ? by_phase : by_name, figures, 3};
        report_add_comparison(report, &comparison, before, now);
    }
}
