#include "fifo/analysis/caveats.h"

#include <stdlib.h>

static void note_missing_graph(const struct fifo_set *set, const struct fifo *fifo,
                               struct report *report)
{
    bool has_several = set->design_count > 1;
    report_add_note(report, "There is no graph%s%s, so no unit can be named. %s",
                    has_several ? " for " : "", has_several ? set->designs[fifo->design].label : "",
                    fifo->seen.kind
                        ? "Give a CSV file (fifo,from,to) with --graph, or as graph in [design]."
                        : "Set FROM and TO on the gauges, put a graph.csv (fifo,from,to,width) "
                          "beside the logs, or give one or FINN's ONNX model with --graph.");
}

static void add_notes(const struct fifo_set *set, bool skipped_logs, struct report *report)
{
    bool has_window = set->window.from > 0 || set->window.to != NO_CYCLE;
    for (const struct fifo *fifo = set->fifos; fifo < set->fifos + set->fifo_count; fifo++) {
        enum knowledge knowledge = fifo->stats.knowledge;
        if (fifo->seen.kind == OBSERVED_LEVEL) {
            report_add_note(report, "An occupancy signal shows no words, latencies or stalls%s.",
                            fifo->stats.has_cycles
                                ? ""
                                : "; with no clock or period, it shows no cycles either");
            continue;
        }
        if (!design_has_units(&set->designs[fifo->design]))
            note_missing_graph(set, fifo, report);
        if (skipped_logs)
            report_add_note(report, "The logs were not read. Run 'flowgauge report' on them for "
                                    "latency, stalls, growth and the bottleneck.");
        else if (knowledge == KNOWS_INPUT || knowledge == KNOWS_COUNTS)
            report_add_note(
                report,
                "Latency, stalls, growth and the bottleneck%s need verbose logs: set debug_fifo "
                "and fifo_log_verbose in [log], or LOG_VERBOSE on the gauge.",
                has_window ? ", and --from and --to," : "");
        if (knowledge == KNOWS_COUNTS && fifo->stats.resets && fifo->path)
            report_add_note(report, "After a reset, a plain log's peak and depth cover only the "
                                    "time since the last one.");
        if (knowledge == KNOWS_EVENTS && !fifo->seen.kind && fifo->sides.out_width &&
            MIN(fifo->width, fifo->sides.out_width) > 64)
            report_add_note(report, "Where both widths of a FIFO are above 64 bits, its log does "
                                    "not show whether the words left in order.");
        if (knowledge == KNOWS_EVENTS && fifo->stats.resets && !fifo->sided)
            report_add_note(report, "There were resets. Charts show the whole run; the units' "
                                    "figures cover the time since the last reset.");
        if (knowledge == KNOWS_EVENTS && has_window && fifo->stats.cycles == 0)
            report_add_note(report,
                            "Some logs end before --from, so they have no cycle in the window.");
    }
    for (const struct remark *remark = set->remarks; remark < set->remarks + set->remark_count;
         remark++) {
        if (remark->incomplete_file)
            report_add_finding(report, "incomplete_log", SEVERITY_WARNING, remark->incomplete_file,
                               "%s", remark->message);
        else
            report_add_note(report, "%s", remark->message);
    }
    if (set->other_files.count) {
        char *list = strings_summary(&set->other_files, 5);
        report_add_note(report, "Skipped, as not FIFO logs: %s. Name one on its own to see why.",
                        list);
        free(list);
    }
}

static void add_blind_spots(const struct fifo_set *set, bool is_simulated, struct report *report)
{
    static const char *const of_events[] = {"accumulating", "bottleneck"};
    static const char *const of_watching[] = {"ran_full", "oversized"};
    bool has_events = false, is_watched = false, counts_reads = false;
    for (const struct fifo *fifo = set->fifos; fifo < set->fifos + set->fifo_count; fifo++) {
        has_events |= fifo->stats.knowledge == KNOWS_EVENTS || fifo->seen.kind == OBSERVED_LEVEL;
        is_watched |= fifo->seen.kind != NOT_OBSERVED;
        counts_reads |= fifo->seen.is_from_waveform || (is_simulated && is_watched) ||
                        fifo->seen.has_read_strobe;
    }
    if (!counts_reads)
        report_add_blind_spot(report, "read_while_empty", "only probes and waveforms give it");
    for (size_t i = 0; !has_events && i < COUNT_OF(of_events); i++)
        report_add_blind_spot(
            report, of_events[i],
            "it needs verbose logs to be read: set debug_fifo and fifo_log_verbose");
    for (size_t i = 0; !is_watched && i < COUNT_OF(of_watching); i++)
        report_add_blind_spot(report, of_watching[i],
                              "only probes and waveforms give it; for gauges, see full_cycles");
    if (!is_watched && !is_simulated)
        report_add_blind_spot(
            report, "words_dropped",
            "logs hold only the words that were taken; 'flowgauge sim' sees the others");
}

void caveats_report(const struct fifo_set *set, bool skipped_logs, bool is_simulated,
                    struct report *report)
{
    add_notes(set, skipped_logs, report);
    add_blind_spots(set, is_simulated, report);
}
