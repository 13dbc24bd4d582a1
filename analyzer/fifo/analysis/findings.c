#include "fifo/analysis/findings.h"

#include "base/number.h"
#include "fifo/analysis/deadlock.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { NAMED_UNITS = 6 };

#define FIFO_FINDING_KINDS                                                                         \
    "accumulating", "bottleneck", "deadlock", "left_over", "never_used", "not_steady",             \
        "data_mismatch", "summary_mismatch", "incomplete_log", "setting_ignored", "name_mismatch", \
        "not_verified", "source_refused", "assertion_failed", "bench_failed", "ran_full",          \
        "oversized", "words_dropped", "no_output", "left_as_written", "traffic_limit",             \
        "read_while_empty", "underrun", "protocol_violation", "poll_never_ends", "bus_tied"

const char *const fifo_finding_kinds[] = {FIFO_FINDING_KINDS, NULL};
const char *const watch_finding_kinds[] = {FIFO_FINDING_KINDS, "quiet", NULL};

/* The subject is the FIFO's name. Where two phases share that, the message says which. */
PRINTF_LIKE(6, 7)
static void add_finding(struct report *report, const struct fifo_set *set, const struct fifo *fifo,
                        const char *kind, enum severity severity, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *message = mem_vformat(format, args);
    va_end(args);
    bool several = set->design_count > 1;
    struct finding *finding = report_add_finding(
        report, kind, severity, fifo->name, "%s%s%s%s", several ? "In " : "",
        several ? set->designs[fifo->design].label : "", several ? ": " : "", message);
    finding->key = string_pool_text(&report->pool, fifo->key);
    free(message);
}

static const char *log_name(const struct fifo *fifo)
{
    return !fifo->path ? fifo->name : strcmp(fifo->path, "-") == 0 ? "standard input" : fifo->path;
}

static const char RESET_HINT[] =
    "A reset after which the cycle number does not fall looks the same.";

static void report_incomplete(struct report *report, const struct fifo_set *set,
                              const struct fifo *fifo)
{
    const struct log_faults *faults = &fifo->faults;
    struct text seen = {0};
    if (faults->is_empty)
        text_append(&seen, " is empty: the gauge never flushed.");
    else if (!fifo->stats.complete)
        text_append(&seen,
                    " has no summary line: the run is still going, was stopped, or hit $fatal.");
    else
        text_append(&seen, " does not end as it should.");
    if (faults->torn_line)
        text_format(&seen, " Line %" PRIu64 " has no newline and may be torn, so it was dropped.",
                    faults->torn_line);
    if (faults->gzip_cut)
        text_append(&seen, " Its gzip data is cut short.");
    add_finding(report, set, fifo, "incomplete_log", SEVERITY_WARNING,
                "%s%s The figures cover what is there, so the true peak may be higher. Let the run "
                "end, or flush more often.",
                log_name(fifo), seen.data);
    text_free(&seen);
}

/* A typo in a unit's name splits it in two, and nothing else would show that. */
static void note_one_sided_units(const struct logged_design *design, struct report *report)
{
    const struct graph *graph = &design->graph;
    struct strings names = {0};
    if (graph->is_from_rtl || (design->graph_path && string_ends_with(design->graph_path, ".onnx")))
        return;
    for (const struct unit *unit = graph->units; unit < graph->units + graph->unit_count; unit++)
        if (unit->role == ROLE_UNIT && (!unit->input_count || !unit->output_count))
            strings_add(&names, unit->name);
    char *list = strings_summary(&names, NAMED_UNITS);
    if (names.count)
        report_add_action(report,
                          "Units with FIFOs on one side only count as sources or sinks: %s. If one "
                          "is neither, check its spelling in %s.",
                          list,
                          design->graph_path
                              ? "the graph, or join it to its neighbour by a row with no FIFO"
                              : "FROM and TO");
    free(list);
    strings_free(&names);
}

void findings_of_logs(const struct fifo_set *set, struct report *report)
{
    for (size_t i = 0; i < set->design_count; i++)
        note_one_sided_units(&set->designs[i], report);
    for (const struct fifo *fifo = set->fifos; fifo < set->fifos + set->fifo_count; fifo++) {
        const struct log_faults *faults = &fifo->faults;
        if (faults->wrong_words)
            add_finding(
                report, set, fifo, "data_mismatch", SEVERITY_ERROR,
                "%s word%s left out of order, first in cycle %" PRIu64 " (%s:%" PRIu64
                "), where %s. Words were lost, changed or reordered, or the log was edited. %s",
                number_grouped(faults->wrong_words).text, plural(faults->wrong_words),
                faults->first_wrong_cycle, log_name(fifo), faults->first_wrong_line,
                faults->first_wrong_from_empty ? "the FIFO was empty"
                                               : "the word is not the oldest one waiting",
                RESET_HINT);
        else if (faults->crowded_words)
            add_finding(report, set, fifo, "data_mismatch", SEVERITY_ERROR,
                        "In %s, %s word%s entered or left in the same cycle as another, so the "
                        "depth and stalls are wrong. Log each parallel channel as a FIFO of its "
                        "own, by its own clock. %s",
                        log_name(fifo), number_grouped(faults->crowded_words).text,
                        plural(faults->crowded_words), RESET_HINT);
        if (faults->summary_disagreement)
            add_finding(report, set, fifo, "summary_mismatch", SEVERITY_WARNING,
                        "The summary of %s says %s. Lines may be missing, or a counter wrapped; "
                        "log the run again. %s",
                        log_name(fifo), faults->summary_disagreement, RESET_HINT);
        if (fifo->path && (!fifo->stats.complete || faults->torn_line || faults->gzip_cut))
            report_incomplete(report, set, fifo);
    }
}

static int compare_highest_first(const void *a, const void *b)
{
    const struct fifo *left = *(const struct fifo *const *)a,
                      *right = *(const struct fifo *const *)b;
    int by_peak = COMPARE(right->stats.max_occupancy, left->stats.max_occupancy);
    return by_peak ? by_peak : COMPARE(left, right);
}

void findings_of_growth(const struct fifo_set *set, struct report *report)
{
    const struct fifo **fifos = mem_alloc(set->fifo_count, sizeof *fifos);
    for (size_t i = 0; i < set->fifo_count; i++)
        fifos[i] = &set->fifos[i];
    array_sort(fifos, set->fifo_count, sizeof *fifos, compare_highest_first);
    for (size_t i = 0; i < set->fifo_count; i++) {
        const struct fifo_stats *stats = &fifos[i]->stats;
        const struct clock *clock = fifo_clock(fifos[i], SIDE_IN);
        bool names_clock = clock->unit && clock->name;
        if (stats->growth.trend == TREND_RISING)
            add_finding(report, set, fifos[i], "accumulating", SEVERITY_WARNING,
                        "Its occupancy grows by %#.3g words per cycle%s%s for as long as input "
                        "arrives, to %s at cycle %s. Do not use this peak as the depth: it grows "
                        "with the run. Let backpressure slow the writer; 'flowgauge minimize' "
                        "finds the depth that keeps the speed.",
                        stats->growth.words_per_cycle, names_clock ? " of " : "",
                        names_clock ? clock->name : "", number_grouped(stats->max_occupancy).text,
                        number_grouped(stats->max_cycle).text);
        else if (stats->growth.trend == TREND_LATE_PEAK)
            add_finding(report, set, fifos[i], "not_steady", SEVERITY_WARNING,
                        "Its peak was %s for the first half of its input, and then rose to %s at "
                        "cycle %s. It may not have settled: simulate more frames.",
                        number_grouped(stats->growth.earlier_peak).text,
                        number_grouped(stats->max_occupancy).text,
                        number_grouped(stats->max_cycle).text);
    }
    free(fifos);
}

/* A run that is half over before its first result says little of the steady state. */
static void check_length(const struct fifo_set *set, size_t design, struct report *report)
{
    uint64_t first = NO_CYCLE, latest_start = 0, until = fifo_set_moved_until(set, design);
    const struct graph *graph = &set->designs[design].graph;
    const struct fifo *output = NULL;
    for (const struct link *link = graph->links; link < graph->links + graph->link_count; link++) {
        const struct fifo *fifo = fifo_set_fifo_of(set, link);
        if (!fifo || fifo->stats.first_in == NO_CYCLE || !fifo->stats.complete)
            continue;
        uint64_t start = fifo_main_cycle(fifo, SIDE_IN, fifo->stats.first_in);
        first = MIN(first, start);
        if (graph->units[link->to].role == ROLE_SINK && start > latest_start) {
            output = fifo;
            latest_start = start;
        }
    }
    if (output && latest_start - first > (until - first) / 2)
        add_finding(
            report, set, output, "not_steady", SEVERITY_WARNING,
            "Its first word came in cycle %s, and the run was over by cycle %s, so the pipeline "
            "had hardly filled. Simulate more frames before trusting these depths.",
            number_grouped(latest_start).text, number_grouped(until).text);
}

static void report_left_over(struct report *report, const struct fifo_set *set,
                             const struct fifo *fifo)
{
    const struct fifo_stats *stats = &fifo->stats;
    const char *doubt = "";
    if (fifo_ends_full(fifo))
        doubt = " It is full, so the design may be stuck: verbose logs of a longer run would tell.";
    else if (fifo->seen.packets_in && fifo->seen.packets_in == fifo->seen.packets_out)
        doubt = " Every whole packet has left it, so these words are of an unfinished one.";
    else if (!fifo->capacity && stats->final_occupancy == stats->max_occupancy)
        doubt = " If it was bounded and is full, the design may be stuck: give the depths in the "
                "column 'depth' of graph.csv, and report again.";
    add_finding(
        report, set, fifo, "left_over", SEVERITY_WARNING,
        "It still held %s word%s when the run ended, after %s cycle%s. Its reader takes fewer "
        "words "
        "than its writer gives, or the run ended early: check the words per frame on both sides.%s",
        number_grouped(stats->final_occupancy).text, plural(stats->final_occupancy),
        stats->has_cycles ? number_grouped(stats->end_cycle).text : "all its",
        stats->has_cycles ? plural(stats->end_cycle) : "s", doubt);
}

void findings_of_ending(const struct fifo_set *set, size_t design, struct report *report)
{
    for (const struct fifo *fifo = set->fifos; fifo < set->fifos + set->fifo_count; fifo++) {
        const struct fifo_stats *stats = &fifo->stats;
        if (fifo->design != design || !stats->complete || fifo->seen.obstacle)
            continue;
        /* A process takes its start token only after its last word. */
        if (stats->final_occupancy > fifo->is_start_token &&
            set->window.to >= fifo_seen_until(fifo))
            report_left_over(report, set, fifo);
        if (stats->words_in == 0 && (stats->cycles || !fifo->seen.is_from_waveform) &&
            set->window.from == 0 && set->window.to == NO_CYCLE)
            add_finding(report, set, fifo, "never_used", SEVERITY_WARNING,
                        "No word entered it in the whole run, so its depth of 1 says nothing. Send "
                        "traffic that takes this path, or check its connections.");
    }
    if (set->window.from == 0 && set->window.to == NO_CYCLE)
        check_length(set, design, report);
    deadlock_suspect(set, design, report);
}
