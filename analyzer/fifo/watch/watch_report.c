/* What a watch shows while the logs still grow. */
#include "fifo/watch/watch.h"

#include "base/number.h"
#include "base/os/path.h"

#include <stdlib.h>

enum { NAMED_FIFOS = 4 };

static const char *name_of(const struct tail *tail)
{
    return tail->fifo.name ? tail->fifo.name : path_name(tail->fifo.path);
}

static void report_quiet(const struct watch *watch, double seconds, struct report *report)
{
    struct strings holding = {0};
    for (size_t i = 0; i < watch->tail_count; i++) {
        uint64_t occupancy = log_decoder_counts(&watch->tails[i]->log.decoder).occupancy;
        if (occupancy && !tail_has_ended(watch->tails[i]))
            strings_adopt(&holding, mem_format("%s (%s)", name_of(watch->tails[i]),
                                               number_grouped(occupancy).text));
    }
    char *list = strings_summary(&holding, NAMED_FIFOS);
    report_add_finding(
        report, "quiet", SEVERITY_WARNING, "design",
        "No log has grown for %.0f s. %s%s%sThe design is stuck, the simulation was stopped, or "
        "its lines are not flushed yet: fifo_log_flush_cycles (LOG_FLUSH_CYCLES) rules that out.",
        seconds, holding.count ? "Words wait in " : "", holding.count ? list : "",
        holding.count ? ". " : "");
    free(list);
    strings_free(&holding);
}

void watch_report_progress(const struct watch *watch, struct report *report)
{
    double now = progress_clock(), last_growth = watch->start;
    bool has_log = false;
    for (size_t i = 0; i < watch->tail_count; i++) {
        if (!watch->tails[i]->is_other_file) {
            has_log = true;
            last_growth = MAX(last_growth, watch->tails[i]->last_growth);
        }
    }
    if (has_log && !watch_logs_have_ended(watch) && now - last_growth >= watch->quiet_seconds)
        report_quiet(watch, now - last_growth, report);
    report_set_fact(report, "finished", NULL, value_bool(watch_has_ended(watch)));
    report_set_fact(report, "seconds", NULL, value_real(round(1000 * (now - watch->start)) / 1000));
    report_set_fact(report, "bytes_read", NULL, value_count(watch->scratch.bytes_read));
}

static const struct column columns[] = {
    {.name = "name", .heading = "FIFO"},
    {.name = "scope", .detail = true},
    {.name = "phase", .detail = true},
    {.name = "words_in", .heading = "words"},
    {.name = "words_out", .detail = true},
    {.name = "occupancy", .heading = "occupancy"},
    {.name = "max_occupancy", .heading = "peak"},
    {.name = "words_per_cycle", .heading = "words/cycle", .decimals = 3},
    {.name = "words_per_second", .heading = "words/s", .decimals = -1},
    {.name = "last_cycle", .heading = "last cycle"},
    {.name = "idle_seconds", .heading = "idle s", .decimals = -1},
    {.name = "complete", .heading = "done"},
};

static void add_fifo(struct table *table, const struct tail *tail, struct report *report)
{
    const struct log_decoder *decoder = &tail->log.decoder;
    struct replay_counts counts = log_decoder_counts(decoder);
    struct growth growth = log_decoder_growth(decoder);
    bool is_verbose = decoder->form == FORM_VERBOSE, rises = growth.trend == TREND_RISING;
    bool has_counts = (is_verbose || decoder->has_summary) && !tail->fifo.seen.obstacle;
    if (!is_verbose) {
        counts.words_out = decoder->summary.words_out;
        counts.occupancy =
            decoder->summary.words_in - MIN(counts.words_out, decoder->summary.words_in);
        counts.occupancy =
            decoder->observation.seen.kind ? decoder->observation.occupancy : counts.occupancy;
        counts.peak = decoder->summary.peak;
    }
    TABLE_ADD_ROW(table, NULL, value_text(name_of(tail)), value_text(tail->fifo.scope),
                  value_text(tail->fifo.phase), value_count(tail_words_in(tail)),
                  value_if(has_counts, value_count(counts.words_out)),
                  value_if(has_counts, value_emphasised(value_count(counts.occupancy),
                                                        rises ? EMPHASIS_BAD : EMPHASIS_NONE)),
                  value_if(has_counts, value_count(counts.peak)), value_real(tail->words_per_cycle),
                  value_real(round(tail->words_per_second)),
                  value_if(counts.cycles,
                           value_count(fifo_main_cycle(&tail->fifo, SIDE_IN, counts.cycles - 1))),
                  value_real(round(10 * (progress_clock() - tail->last_growth)) / 10),
                  value_bool(decoder->has_summary));
    if (rises && !decoder->has_summary)
        report_add_finding(report, "accumulating", SEVERITY_WARNING, name_of(tail),
                           "Its occupancy grows by %#.3g words per cycle, to %s so far: its reader "
                           "does not keep up.",
                           growth.words_per_cycle, number_grouped(counts.peak).text);
    if (tail->fifo.seen.obstacle)
        report_add_note(report, "Left out %s for now: %s.", name_of(tail),
                        obstacle_reason(tail->fifo.seen.obstacle));
    if (decoder->form == FORM_PLAIN)
        report_add_note(report, "Occupancy and peak need verbose logs: set fifo_log_verbose, or "
                                "LOG_VERBOSE on the gauge.");
}

void watch_report_live(const struct watch *watch, struct report *report)
{
    struct table *table = report_add_table(report, "fifos", "FIFOs", columns, COUNT_OF(columns));
    uint64_t cycles = 0;
    size_t complete = 0;
    table->rank_by = "max_occupancy";
    watch_report_progress(watch, report);
    for (size_t i = 0; i < watch->tail_count; i++) {
        const struct tail *tail = watch->tails[i];
        if (tail->is_other_file)
            continue;
        add_fifo(table, tail, report);
        complete += tail->log.decoder.has_summary;
        uint64_t until = fifo_main_cycle(&tail->fifo, SIDE_IN,
                                         log_decoder_counts(&tail->log.decoder).cycles - 1) +
                         1;
        cycles = MAX(cycles, until);
    }
    report_set_fact(report, "cycles", NULL, value_if(cycles, value_count(cycles)));
    report_set_fact(report, "fifos", NULL, value_count(table->row_count));
    if (table->row_count)
        report_set_headline(report,
                            "Watching %s: %zu of %zu log%s done, %s read%s. Ctrl-C reports.",
                            watch->path, complete, table->row_count, plural(table->row_count),
                            number_bytes(watch->scratch.bytes_read).text,
                            watch_is_behind(watch) ? ", catching up" : "");
    else
        report_set_headline(report, "Waiting for FIFO logs in %s. Ctrl-C stops.", watch->path);
}
