#include "fifo/present/explain.h"

#include "base/number.h"
#include "fifo/analysis/bottleneck.h"
#include "fifo/analysis/caveats.h"
#include "fifo/analysis/deadlock.h"
#include "fifo/analysis/findings.h"
#include "fifo/analysis/observed.h"
#include "fifo/analysis/units.h"
#include "fifo/present/charts.h"
#include "fifo/present/tables.h"

#include <stdlib.h>
#include <string.h>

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
                       "very run%s.",
                       what, list,
                       strstr(list, "StreamingFIFO")
                           ? " and phase, since FINN renumbers its FIFOs after sizing"
                           : "");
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
    size_t full = 0;
    for (const struct fifo *fifo = study->fifos; fifo < study->fifos + study->fifo_count; fifo++) {
        const struct figures *figures = &fifo->figures;
        full += figures->full_cycles > 0;
        if (figures->knowledge >= KNOWS_COUNTS && !fifo->seen.lost_words &&
            (figures->knowledge < KNOWS_EVENTS || figures->cycles) &&
            (!deepest || figures->depth > deepest->figures.depth))
            deepest = fifo;
    }
    if (!deepest)
        text_append(headline, "No log goes far enough to give a depth.");
    else if (deepest->figures.full_cycles)
        text_format(headline, "Of %zu FIFO%s, %zu ran full.", study->fifo_count,
                    plural(study->fifo_count), full);
    else if (deepest->figures.growth.trend == TREND_RISING)
        text_format(headline, "The fullest FIFO, %s, keeps growing while input arrives.",
                    deepest->key);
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
    caveats_report(study, ending && ending->skipped_logs, report);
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
