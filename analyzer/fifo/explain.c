#include "fifo/explain.h"

#include "base/number.h"
#include "fifo/bottleneck.h"
#include "fifo/charts.h"
#include "fifo/deadlock.h"
#include "fifo/findings.h"
#include "fifo/observed.h"
#include "fifo/tables.h"
#include "fifo/units.h"

#include <stdlib.h>

enum { NAMES_LISTED = 20 };

static void report_unmatched(const struct design *design, const struct strings *names,
                             const char *what, struct report *report)
{
    if (!names->count)
        return;
    char *list = strings_summary(names, NAMES_LISTED);
    report_add_finding(report, "name_mismatch", SEVERITY_WARNING,
                       design->graph_path ? design->graph_path : "graph",
                       "%s: %s. They are left out of the units' figures. Use the graph of this "
                       "very run and phase, since "
                       "FINN renumbers its FIFOs after sizing.",
                       what, list);
    free(list);
}

void study_explain_names(const struct study *study, struct report *report)
{
    for (size_t i = 0; i < study->design_count; i++) {
        const struct graph *graph = &study->designs[i].graph;
        struct strings only_logs = {0}, only_graph = {0};
        for (const struct fifo *fifo = study->fifos; fifo < study->fifos + study->fifo_count;
             fifo++)
            if (fifo->design == i && study->designs[i].graph_path &&
                !graph_find_link(graph, fifo->name))
                strings_add(&only_logs, fifo->name);
        for (const struct link *link = graph->links; link < graph->links + graph->link_count;
             link++)
            if (link->name && link->fifo == INDEX_NONE)
                strings_add(&only_graph, link->name);
        report_unmatched(&study->designs[i], &only_logs, "The graph does not have these FIFOs",
                         report);
        report_unmatched(&study->designs[i], &only_graph,
                         "These FIFOs of the graph have no log here", report);
        strings_free(&only_logs);
        strings_free(&only_graph);
    }
}

static void add_notes(const struct study *study, bool skipped_logs, struct report *report)
{
    bool has_window = study->window.from > 0 || study->window.to != NO_CYCLE;
    for (const struct fifo *fifo = study->fifos; fifo < study->fifos + study->fifo_count; fifo++) {
        enum knowledge knowledge = fifo->figures.knowledge;
        if (fifo->seen.kind == OBSERVED_LEVEL) {
            report_add_note(report, "A fill level shows no words, waits or stalls%s.",
                            fifo->figures.has_cycles
                                ? ""
                                : "; with no clock or period, it shows no cycles either");
            continue;
        }
        if (!design_has_units(&study->designs[fifo->design]) && fifo->seen.kind)
            report_add_note(report, "There is no graph, so no unit can be named. Give a CSV file "
                                    "(fifo,from,to) with --graph, or as graph in [design].");
        else if (!design_has_units(&study->designs[fifo->design]))
            report_add_note(report, "There is no graph, so no unit can be named. Set FROM and TO "
                                    "on the gauges, put a graph.csv "
                                    "(fifo,from,to,width) beside the logs, or give one or FINN's "
                                    "ONNX model with --graph.");
        if (skipped_logs)
            report_add_note(report, "The logs were not read. Run 'flowgauge report' on them for "
                                    "latency, stalls, growth and the bottleneck.");
        else if (knowledge == KNOWS_INPUT || knowledge == KNOWS_COUNTS)
            report_add_note(report,
                            "Latency, stalls, growth and the bottleneck%s need verbose logs: set "
                            "debug_fifo and "
                            "fifo_log_verbose, or LOG_VERBOSE on the gauge.",
                            has_window ? ", and --from and --to," : "");
        if (knowledge == KNOWS_COUNTS && fifo->figures.resets && fifo->path)
            report_add_note(
                report, "After a reset, a plain log's peak and depth cover only the last stretch.");
        if (knowledge == KNOWS_EVENTS && fifo->figures.resets)
            report_add_note(report, "There were resets. Charts show the stretches end to end; the "
                                    "units' figures cover the last.");
        if (knowledge == KNOWS_EVENTS && has_window && fifo->figures.cycles == 0)
            report_add_note(report,
                            "Some logs end before --from, so they have no cycle in the window.");
    }
    for (const struct remark *remark = study->remarks;
         remark < study->remarks + study->remark_count; remark++) {
        if (remark->incomplete_file)
            report_add_finding(report, "incomplete_log", SEVERITY_WARNING, remark->incomplete_file,
                               "%s", remark->message);
        else
            report_add_note(report, "%s", remark->message);
    }
    if (study->other_files.count) {
        char *list = strings_summary(&study->other_files, 5);
        report_add_note(report, "Skipped, as not FIFO logs: %s. Name one on its own to see why.",
                        list);
        free(list);
    }
}

static void add_facts(const struct study *study, struct report *report)
{
    uint64_t cycles = 0;
    bool has_cycles = false;
    for (const struct fifo *fifo = study->fifos; fifo < study->fifos + study->fifo_count; fifo++) {
        has_cycles |= fifo->figures.has_cycles;
        cycles = GREATER(cycles, fifo->figures.cycles);
    }
    for (size_t i = 0; i < study->stream_count; i++) {
        has_cycles = true;
        cycles = GREATER(cycles, study->streams[i].cycles);
    }
    report_set_fact(report, "cycles", "Cycles", value_if(has_cycles, value_count(cycles)));
    report_set_fact(report, "fifos", "FIFOs", value_count(study->fifo_count));
    if (study->window.from > 0)
        report_set_fact(report, "from_cycle", "From cycle", value_count(study->window.from));
    if (study->window.to != NO_CYCLE)
        report_set_fact(report, "to_cycle", "To cycle", value_count(study->window.to));
}

static void describe_streams(const struct study *study, struct text *headline)
{
    const struct lone_stream *worst = study->streams;
    for (size_t i = 1; i < study->stream_count; i++)
        if (study->streams[i].stall_cycles > worst->stall_cycles)
            worst = &study->streams[i];
    text_format(headline, "%s carried %s word%s in %s cycles, and was stalled in %s.", worst->name,
                number_grouped(worst->words).text, plural(worst->words),
                number_grouped(worst->cycles).text, number_grouped(worst->stall_cycles).text);
}

static void describe_deepest(const struct study *study, struct text *headline)
{
    const struct fifo *deepest = NULL;
    for (const struct fifo *fifo = study->fifos; fifo < study->fifos + study->fifo_count; fifo++)
        if (fifo->figures.knowledge >= KNOWS_COUNTS && !fifo->seen.lost_words &&
            (!deepest || fifo->figures.depth > deepest->figures.depth))
            deepest = fifo;
    if (!deepest)
        text_append(headline, "No log goes far enough to give a depth.");
    else if (deepest->figures.growth.trend == TREND_RISING)
        text_format(headline, "The fullest FIFO, %s, keeps growing.", deepest->key);
    else
        text_format(headline, "The fullest FIFO, %s, takes a depth of %s.", deepest->key,
                    number_grouped(deepest->figures.depth).text);
}

/* `backlog` stands in for the limit where there is no graph. Each may be NULL. */
static void set_headline(const struct study *study, const struct unit *limit,
                         const struct fifo *backlog, struct report *report)
{
    struct text headline = {0};
    bool has_losses = observed_describe_losses(study, &headline);
    if (limit) {
        char *name = bottleneck_describe(&study->designs[0].graph, limit);
        text_format(&headline, "The bottleneck is %s. ", name);
        free(name);
    } else if (backlog) {
        text_format(&headline, "The bottleneck seems to be the reader of %s. ", backlog->key);
    }
    if (!study->fifo_count && study->stream_count)
        describe_streams(study, &headline);
    else if (!observed_describe_sizes(study, &headline) && !has_losses)
        describe_deepest(study, &headline);
    report_set_headline(report, "%s", string_trim(headline.data));
    text_free(&headline);
}

/* Gives the design's bottleneck. A stuck design has no throughput, and so none. */
static const struct unit *judge_design(const struct study *study, size_t design,
                                       const struct ending_knowledge *ending, struct report *report)
{
    if (ending->deadlock || (!ending->was_cut_short && deadlock_is_evident(study, design))) {
        deadlock_report(study, design, ending->deadlock, report);
        return NULL;
    }
    if (!ending->was_cut_short)
        findings_of_ending(study, design, report);
    const struct unit *limit = bottleneck_find(study, design);
    if (limit)
        bottleneck_report(study, design, limit, report);
    return limit;
}

bool study_explain(struct study *study, const struct ending_knowledge *ending, size_t jobs,
                   struct report *report, struct error *err)
{
    static const struct ending_knowledge unknown = {0};
    if (!units_measure(study, jobs, err))
        return false;
    const struct unit **limits = mem_alloc(study->design_count, sizeof *limits);
    add_facts(study, report);
    findings_of_logs(study, report);
    for (size_t i = 0; i < study->design_count; i++)
        limits[i] = judge_design(study, i, ending ? ending : &unknown, report);
    const struct fifo *backlog = NULL;
    for (size_t i = study->design_count; i-- > 0;)
        if (!design_has_units(&study->designs[i]) && !report->design_failed)
            backlog = observed_report_bottleneck(study, i, report);
    findings_of_growth(study, report);
    observed_report(study, report);
    study_explain_names(study, report);
    add_notes(study, ending && ending->skipped_logs, report);
    report_set_fact(report, "bottleneck", NULL, value_text(limits[0] ? limits[0]->name : NULL));
    if (!report->headline)
        set_headline(study, limits[0], backlog, report);
    if (!study->fifo_count)
        tables_add_streams(study, report); /* first, as the table that --format csv prints */
    tables_add_fifos(study, report);
    if (study->fifo_count)
        tables_add_streams(study, report);
    tables_add_units(study, limits, report);
    charts_add_graphs(study, limits, report);
    charts_add_fifos(study, report);
    free(limits);
    return true;
}
