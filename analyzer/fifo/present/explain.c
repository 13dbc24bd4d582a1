#include "fifo/present/explain.h"

#include "base/number.h"
#include "fifo/analysis/bottleneck.h"
#include "fifo/analysis/caveats.h"
#include "fifo/analysis/deadlock.h"
#include "fifo/analysis/findings.h"
#include "fifo/analysis/limit_wording.h"
#include "fifo/analysis/observed.h"
#include "fifo/analysis/rate_limit.h"
#include "fifo/analysis/units.h"
#include "fifo/present/charts.h"
#include "fifo/present/tables.h"

#include <stdlib.h>
#include <string.h>

enum { NAMES_LISTED = 20 };

static void report_unmatched(const struct logged_design *design, const struct strings *names,
                             const char *what, struct report *report)
{
    if (!names->count)
        return;
    char *list = strings_summary(names, NAMES_LISTED);
    report_add_finding(
        report, "name_mismatch", SEVERITY_WARNING,
        design->graph_path ? design->graph_path : "graph",
        "%s: %s. They are left out of the units' figures. Use the graph of this very run%s.", what,
        list,
        strstr(list, FINN_FIFO_TYPE) ? " and phase, since FINN renumbers its FIFOs after sizing"
                                     : "");
    free(list);
}

void fifo_set_explain_names(const struct fifo_set *set, struct report *report)
{
    for (size_t i = 0; i < set->design_count; i++) {
        const struct graph *graph = &set->designs[i].graph;
        struct strings only_logs = {0}, only_graph = {0};
        for (const struct fifo *fifo = set->fifos; fifo < set->fifos + set->fifo_count; fifo++)
            if (fifo->design == i && set->designs[i].graph_path &&
                !graph_find_link(graph, fifo->name))
                strings_add(&only_logs, fifo->name);
        for (const struct link *link = graph->links; link < graph->links + graph->link_count;
             link++)
            if (link->name && link->fifo == INDEX_NONE)
                strings_add(&only_graph, link->name);
        report_unmatched(&set->designs[i], &only_logs, "The graph does not have these FIFOs",
                         report);
        report_unmatched(&set->designs[i], &only_graph, "These FIFOs of the graph have no log here",
                         report);
        strings_free(&only_logs);
        strings_free(&only_graph);
    }
}

static void add_facts(const struct fifo_set *set, struct report *report)
{
    uint64_t cycles = 0;
    bool has_cycles = false;
    for (const struct fifo *fifo = set->fifos; fifo < set->fifos + set->fifo_count; fifo++) {
        has_cycles |= fifo->stats.has_cycles;
        uint64_t until = fifo_seen_until(fifo);
        cycles = MAX(cycles, fifo_clock(fifo, SIDE_IN)->unit ? until - MIN(set->window.from, until)
                                                             : fifo->stats.cycles);
    }
    for (size_t i = 0; i < set->stream_count; i++) {
        has_cycles = true;
        cycles = MAX(cycles, set->streams[i].cycles);
    }
    report_set_fact(report, "cycles", "Cycles", value_if(has_cycles, value_count(cycles)));
    size_t measured = 0;
    for (size_t i = 0; i < set->fifo_count; i++)
        measured += !set->fifos[i].seen.obstacle;
    report_set_fact(report, "fifos", "FIFOs", value_count(measured));
    if (set->window.from > 0)
        report_set_fact(report, "from_cycle", "From cycle", value_count(set->window.from));
    if (set->window.to != NO_CYCLE)
        report_set_fact(report, "to_cycle", "To cycle", value_count(set->window.to));
}

static void describe_streams(const struct fifo_set *set, struct text *headline)
{
    const struct lone_stream *worst = set->streams;
    for (size_t i = 1; i < set->stream_count; i++)
        if (set->streams[i].stall_cycles > worst->stall_cycles)
            worst = &set->streams[i];
    text_format(headline, "%s carried %s word%s in %s cycle%s, and was stalled in %s.", worst->name,
                number_grouped(worst->words).text, plural(worst->words),
                number_grouped(worst->cycles).text, plural(worst->cycles),
                number_grouped(worst->stall_cycles).text);
}

static void describe_deepest(const struct fifo_set *set, struct text *headline)
{
    const struct fifo *deepest = NULL;
    size_t full = 0;
    for (const struct fifo *fifo = set->fifos; fifo < set->fifos + set->fifo_count; fifo++) {
        const struct fifo_stats *stats = &fifo->stats;
        full += stats->full_cycles > 0;
        if (stats->knowledge >= KNOWS_COUNTS && !fifo->seen.lost_words &&
            (stats->knowledge < KNOWS_EVENTS || stats->cycles) &&
            (!deepest || stats->depth > deepest->stats.depth))
            deepest = fifo;
    }
    if (!deepest)
        text_append(headline, "No log goes far enough to give a depth.");
    else if (deepest->stats.full_cycles && set->fifo_count == 1)
        text_append(headline, "The FIFO ran full.");
    else if (deepest->stats.full_cycles)
        text_format(headline, "Of %zu FIFOs, %zu ran full.", set->fifo_count, full);
    else if (deepest->stats.growth.trend == TREND_RISING)
        text_format(headline, "The fullest FIFO, %s, keeps growing while input arrives.",
                    deepest->key);
    else if (deepest->seen.kind) /* Credits or requests may need more than it ever holds. */
        text_format(headline, "The fullest FIFO, %s, held at most %s word%s.", deepest->key,
                    number_grouped(deepest->stats.max_occupancy).text,
                    plural(deepest->stats.max_occupancy));
    else
        text_format(headline, "The fullest FIFO, %s, needs a depth of %s.", deepest->key,
                    number_grouped(deepest->stats.depth).text);
}

/* `backlog` stands in for the limit where there is no graph. Each may be NULL. */
static void set_headline(const struct fifo_set *set, struct bottleneck limit,
                         const struct fifo *backlog, struct report *report)
{
    struct text headline = {0};
    bool has_losses = observed_describe_losses(set, &headline);
    if (limit.unit || limit.slow_output) {
        char *name = limit.unit ? limit_describe(&set->designs[0].graph, limit.unit)
                                : rate_limit_describe(limit.slow_output);
        text_format(&headline, "The bottleneck %s %s. ", limit.is_guess ? "seems to be" : "is",
                    name);
        free(name);
    } else if (backlog) {
        text_format(&headline, "The bottleneck seems to be the reader of %s. ", backlog->key);
    }
    if (!set->fifo_count && set->stream_count)
        describe_streams(set, &headline);
    else if (!observed_describe_sizes(set, &headline) && !has_losses)
        describe_deepest(set, &headline);
    report_set_headline(report, "%s", string_trim(headline.data));
    text_free(&headline);
}

/* Gives the design's bottleneck. A design that is stuck, or loses its words, has no throughput, and
 * so none. */
static struct bottleneck judge_design(const struct fifo_set *set, size_t design,
                                      const struct ending_knowledge *ending, struct report *report)
{
    if (ending->deadlock ||
        (!ending->was_cut_short && !ending->lost_words && deadlock_is_evident(set, design))) {
        deadlock_report(set, design, ending->deadlock, report);
        return (struct bottleneck){0};
    }
    if (ending->lost_words)
        return (struct bottleneck){0};
    if (!ending->was_cut_short)
        findings_of_ending(set, design, report);
    const struct fifo *slow_output = rate_limit_report(set, design, report);
    return slow_output
               ? (struct bottleneck){.slow_output = slow_output}
               : bottleneck_report(set, design, ending->trials, ending->refused_source, report);
}

bool fifo_set_explain(struct fifo_set *set, const struct ending_knowledge *ending, size_t jobs,
                      struct report *report, struct error *err)
{
    static const struct ending_knowledge unknown = {0};
    if (!units_measure(set, jobs, err))
        return false;
    const struct unit **limits = mem_alloc(set->design_count, sizeof *limits);
    bool *is_explained = mem_alloc(set->design_count, sizeof *is_explained);
    add_facts(set, report);
    findings_of_logs(set, report);
    struct bottleneck first = {0};
    for (size_t i = 0; i < set->design_count; i++) {
        struct bottleneck limit = judge_design(set, i, ending ? ending : &unknown, report);
        limits[i] = bottleneck_part(limit);
        first = i ? first : limit;
        is_explained[i] = limit.slow_output || design_has_units(&set->designs[i]);
    }
    const struct fifo *backlog = NULL;
    for (size_t i = set->design_count; i-- > 0;)
        if (!is_explained[i] && !report->design_failed)
            backlog = observed_report_bottleneck(set, i, report);
    free(is_explained);
    findings_of_growth(set, report);
    observed_report(set, report);
    fifo_set_explain_names(set, report);
    caveats_report(set, ending && ending->skipped_logs, ending != NULL, report);
    report_set_fact(report, "bottleneck", NULL,
                    value_text(first.slow_output ? rate_limit_subject(first.slow_output)
                               : first.shallow   ? first.shallow->name
                               : first.unit      ? limit_subject(first.unit)
                                                 : NULL));
    if (!report->headline)
        set_headline(set, first, backlog, report);
    if (!set->fifo_count)
        tables_add_streams(set, report); /* first, as the table that --format csv prints */
    tables_add_fifos(set, report);
    if (set->fifo_count)
        tables_add_streams(set, report);
    tables_add_units(set, limits, report);
    charts_add_graphs(set, limits, report);
    charts_add_fifos(set, report);
    free(limits);
    return true;
}
