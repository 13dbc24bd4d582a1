#include "fifo/bottleneck.h"

#include "base/number.h"

#include <inttypes.h>
#include <stdlib.h>

/* Shares of the run. A limit that is busy for less is itself held back by something. */
static const double SATURATED = 0.85;
static const double AT_FULL_RATE = 0.9;
static const double COSTLY = 0.1;

enum { NAMED_UNITS = 4 };

static double share_of(uint64_t cycles, const struct unit *unit)
{
    return (double)cycles / (double)unit->figures.cycles;
}

/* The input in which words stalled longest, or NULL if none did. */
static const struct fifo *backlog_of(const struct study *study, const struct graph *graph,
                                     const struct unit *unit)
{
    const struct fifo *most = NULL;
    for (size_t i = 0; i < unit->input_count; i++) {
        const struct fifo *fifo = study_fifo_of(study, &graph->links[unit->inputs[i]]);
        if (fifo && fifo->figures.stall_cycles > (most ? most->figures.stall_cycles : 0))
            most = fifo;
    }
    return most;
}

/* A place in a FIFO is free again `latency` + 1 cycles after it was taken, at the soonest. So a
 * very shallow one is full, and then empty, for this long even where that delays nobody. */
static uint64_t turnaround_cycles(const struct fifo *fifo)
{
    if (!fifo || !fifo->bound || fifo->bound > fifo->latency)
        return 0;
    return fifo->figures.words_in * (fifo->latency + 1 - fifo->bound) / fifo->bound;
}

static uint64_t longest_turnaround(const struct study *study, const struct graph *graph,
                                   const size_t *links, size_t count)
{
    uint64_t longest = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t cycles = turnaround_cycles(study_fifo_of(study, &graph->links[links[i]]));
        longest = GREATER(longest, cycles);
    }
    return longest;
}

/* Its working cycles, and those that it may have worked through while a FIFO turned around. */
static uint64_t busy_cycles(const struct study *study, const struct graph *graph,
                            const struct unit *unit)
{
    const struct unit_figures *figures = &unit->figures;
    uint64_t in = longest_turnaround(study, graph, unit->inputs, unit->input_count),
             out = longest_turnaround(study, graph, unit->outputs, unit->output_count);
    return figures->working + LESSER(in, figures->starved) + LESSER(out, figures->blocked);
}

static bool is_saturated(const struct study *study, const struct graph *graph,
                         const struct unit *unit)
{
    return share_of(busy_cycles(study, graph, unit), unit) >= SATURATED;
}

/* Units after the limit may move as often as it does, but they take each word as it comes. */
static bool keeps_words_waiting(const struct study *study, const struct graph *graph,
                                const struct unit *unit)
{
    const struct unit_figures *figures = &unit->figures;
    if (figures->first_read == NO_CYCLE)
        return false;
    if (!backlog_of(study, graph, unit))
        return figures->held > figures->cycles / 4;
    return figures->held || longest_turnaround(study, graph, unit->outputs, unit->output_count);
}

struct candidate {
    const struct unit *unit;
    uint64_t busy;
};

static bool outranks(struct candidate a, struct candidate b)
{
    uint64_t margin = GREATER(a.busy, b.busy) / 200;
    if (!b.unit || a.busy > b.busy + margin || b.busy > a.busy + margin)
        return a.busy > b.busy;
    return a.unit->figures.held > b.unit->figures.held;
}

/* The fullest FIFO is no guide: a fairly slow unit early in a chain piles up more than the slowest
 * one further on. The limit is what is least often starved or blocked. */
const struct unit *bottleneck_find(const struct study *study, size_t design)
{
    const struct graph *graph = &study->designs[design].graph;
    struct candidate busiest = {0}, source = {0};
    for (const struct unit *unit = graph->units; unit < graph->units + graph->unit_count; unit++) {
        if (!unit->figures.measured || unit->role == ROLE_WIRE)
            continue;
        struct candidate candidate = {unit, busy_cycles(study, graph, unit)};
        if (unit->input_count == 0) {
            if (unit->figures.write_cycles && candidate.busy > source.busy)
                source = candidate;
        } else if (keeps_words_waiting(study, graph, unit) && outranks(candidate, busiest)) {
            busiest = candidate;
        }
    }
    return source.unit && busiest.busy <= source.busy + source.busy / 100 + 2 ? source.unit
                                                                              : busiest.unit;
}

static const char *outer_fifo(const struct graph *graph, const struct unit *unit)
{
    return graph->links[unit->role == ROLE_SOURCE ? unit->outputs[0] : unit->inputs[0]].name;
}

char *bottleneck_describe(const struct graph *graph, const struct unit *unit)
{
    if (unit->role == ROLE_UNIT)
        return mem_format("the unit %s", unit->name);
    return mem_format("the %s of %s", unit->name, outer_fifo(graph, unit));
}

/* A FIFO that passes words as fast as its depth allows, or NULL. */
static const struct fifo *fifo_at_full_rate(const struct study *study, const struct graph *graph,
                                            const struct unit *limit)
{
    for (const struct link *link = graph->links; link < graph->links + graph->link_count; link++) {
        const struct fifo *fifo = study_fifo_of(study, link);
        if (turnaround_cycles(fifo) && fifo->figures.resets == 0 &&
            share_of(fifo->figures.words_in + turnaround_cycles(fifo), limit) >= AT_FULL_RATE)
            return fifo;
    }
    return NULL;
}

/* A FIFO that often blocks its writer although its reader is often starved, or NULL. The full one
 * of a join comes first: those before its fork only pass the backpressure on. */
static const struct fifo *shallow_fifo(const struct study *study, const struct graph *graph,
                                       const struct unit *limit)
{
    const struct fifo *worst = NULL;
    double worst_rank = 0;
    for (const struct link *link = graph->links; link < graph->links + graph->link_count; link++) {
        const struct fifo *fifo = study_fifo_of(study, link);
        const struct unit *reader = &graph->units[link->to], *writer = &graph->units[link->from];
        if (!fifo || !fifo->bound || !reader->figures.measured)
            continue;
        uint64_t lost = LESSER(fifo->figures.full_cycles,
                               LESSER(reader->figures.starved, writer->figures.blocked));
        double share = share_of(lost - LESSER(turnaround_cycles(fifo), lost), limit);
        double rank = share * (reader->input_count > 1 ? 2 : 1);
        if (share > COSTLY && rank > worst_rank) {
            worst = fifo;
            worst_rank = rank;
        }
    }
    return worst;
}

/* Gives the FIFO whose depth costs speed, or NULL. */
static const struct fifo *explain_depth(struct text *message, const struct study *study,
                                        const struct graph *graph, const struct unit *limit)
{
    const struct fifo *fifo = fifo_at_full_rate(study, graph, limit);
    if (fifo) {
        text_format(message,
                    "Deepen %s to %" PRIu64 " or more: at depth %" PRIu64
                    " it passes at most %" PRIu64 " word%s in %" PRIu64
                    " cycles, and it runs at that rate. ",
                    fifo->key, fifo->latency + 1, fifo->bound, fifo->bound, plural(fifo->bound),
                    fifo->latency + 1);
    } else if (!is_saturated(study, graph, limit) && (fifo = shallow_fifo(study, graph, limit))) {
        text_format(message,
                    "Deepen %s: it is full in %.0f%% of the run although its reader is often "
                    "starved, so its depth of %" PRIu64 " costs speed. ",
                    fifo->key,
                    100 * share_of(LESSER(fifo->figures.full_cycles, limit->figures.cycles), limit),
                    fifo->bound);
    }
    return fifo;
}

/* Backpressure does not show in a log, so a source that it held back seems to work. */
static void doubt_source(struct text *message, const struct study *study, const struct graph *graph,
                         const struct unit *source)
{
    const struct fifo *fed = study_fifo_of(study, &graph->links[source->outputs[0]]);
    if (fed && !fed->bound && fed->figures.stall_cycles > source->figures.cycles / 4)
        text_format(message,
                    " But words often wait in %s. If the FIFOs were bounded, give their depths in "
                    "the column 'depth' of graph.csv, and report again.",
                    fed->key);
}

/* Units that move a word as often as the limit does may be no faster than it. */
static void name_equals(struct text *message, const struct graph *graph, const struct unit *limit)
{
    struct strings names = {0};
    for (const struct unit *unit = graph->units; unit < graph->units + graph->unit_count; unit++)
        if (unit != limit && unit->role == ROLE_UNIT &&
            unit->figures.working >= limit->figures.working - limit->figures.working / 50)
            strings_add(&names, unit->name);
    char *list = strings_summary(&names, NAMED_UNITS);
    if (names.count)
        text_format(message, " Just as busy, and so perhaps the next limit: %s.", list);
    free(list);
    strings_free(&names);
}

static void explain_limit(struct text *message, const struct study *study,
                          const struct graph *graph, const struct unit *unit)
{
    const struct fifo *backlog = backlog_of(study, graph, unit);
    double working = 100 * share_of(unit->figures.working, unit);
    if (unit->role == ROLE_SOURCE) {
        text_format(message,
                    "The source that feeds %s sets the pace: it is sending in %.0f%% of the run, "
                    "and no unit falls behind it. Only faster input would raise the throughput.",
                    outer_fifo(graph, unit), working);
    } else if (unit->role == ROLE_SINK) {
        text_format(message,
                    "The sink that drains %s sets the pace: it has a word to take in %.0f%% of the "
                    "run. Take the output faster.",
                    outer_fifo(graph, unit), working);
    } else {
        text_format(message, "%s limits the throughput: it works in %.0f%% of the run", unit->name,
                    working);
        if (backlog)
            text_format(message, ", and words wait for it in %s for %s cycles on average",
                        backlog->key, number_fixed(backlog->figures.latency_mean, 0).text);
        text_append(message, ". Make it faster, or run copies of it side by side.");
        name_equals(message, graph, unit);
    }
    if (unit->input_count == 0)
        doubt_source(message, study, graph, unit);
    if (!is_saturated(study, graph, unit))
        text_append(message, " Nothing is busy throughout, so latency counts too: a round trip "
                             "through a loop, or a run that is short for this pipeline.");
    if (busy_cycles(study, graph, unit) > unit->figures.working)
        text_append(message, " A FIFO beside it is no deeper than its latency, which slows bursts: "
                             "'flowgauge minimize' tells whether that costs speed.");
}

void bottleneck_report(const struct study *study, size_t design, const struct unit *unit,
                       struct report *report)
{
    const struct graph *graph = &study->designs[design].graph;
    struct text message = {0};
    if (study->design_count > 1)
        text_format(&message, "In %s: ", study->designs[design].label);
    const struct fifo *shown = explain_depth(&message, study, graph, unit);
    if (shown) {
        char *name = bottleneck_describe(graph, unit);
        text_format(&message,
                    "'flowgauge minimize' finds depths that cost no speed. At these depths the "
                    "busiest part is %s, which works in %.0f%% of the run.",
                    name, 100 * share_of(unit->figures.working, unit));
        if (study->design_count == 1)
            report_set_headline(report, "%s is too shallow, and limits the throughput: deepen it.",
                                shown->key);
        free(name);
    } else {
        explain_limit(&message, study, graph, unit);
        shown = backlog_of(study, graph, unit);
    }
    struct finding *finding =
        report_add_finding(report, "bottleneck", SEVERITY_INFO, unit->name, "%s", message.data);
    finding->key = store_text(&report->store, shown ? shown->key : NULL);
    text_free(&message);
}
