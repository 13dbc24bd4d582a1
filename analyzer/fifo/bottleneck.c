#include "fifo/bottleneck.h"

#include "base/number.h"

#include <stdlib.h>

/* A limit that works less than this share of the time is itself held back by something. */
static const double SATURATED = 0.8;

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

/* Among units that work about equally long, the limit is the one that keeps words waiting: those
 * after it move as often, but take each word as it comes. */
static bool outranks(const struct unit_figures *a, const struct unit_figures *b)
{
    uint64_t margin = GREATER(a->working, b->working) / 200;
    if (a->working > b->working + margin || b->working > a->working + margin)
        return a->working > b->working;
    return a->held > b->held;
}

/* The fullest FIFO is no guide: a fairly slow unit early in a chain piles up more than the slowest
 * one further on. The limit is what is least often starved or blocked. */
const struct unit *bottleneck_find(const struct study *study, size_t design)
{
    const struct graph *graph = &study->designs[design].graph;
    const struct unit *busiest = NULL, *source = NULL;
    for (const struct unit *unit = graph->units; unit < graph->units + graph->unit_count; unit++) {
        const struct unit_figures *figures = &unit->figures;
        if (!figures->measured || unit->role == ROLE_WIRE)
            continue;
        if (unit->input_count == 0) {
            if (figures->write_cycles && (!source || figures->working > source->figures.working))
                source = unit;
        } else if (figures->held && figures->first_read != NO_CYCLE &&
                   (backlog_of(study, graph, unit) || figures->held > figures->cycles / 4) &&
                   (!busiest || outranks(figures, &busiest->figures))) {
            busiest = unit;
        }
    }
    if (!busiest || !source)
        return busiest ? busiest : source;
    uint64_t margin = source->figures.working / 100 + 2;
    return busiest->figures.working > source->figures.working + margin ? busiest : source;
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

/* A FIFO that is often full although its reader is often starved is too shallow. */
static const struct fifo *shallow_fifo(const struct study *study, const struct graph *graph,
                                       const struct unit *limit)
{
    const struct fifo *worst = NULL;
    double worst_share = 0.1;
    for (const struct link *link = graph->links; link < graph->links + graph->link_count; link++) {
        const struct fifo *fifo = study_fifo_of(study, link);
        const struct unit_figures *reader = &graph->units[link->to].figures,
                                  *writer = &graph->units[link->from].figures;
        if (!fifo || !fifo->bound || !reader->measured)
            continue;
        double share = share_of(
            LESSER(fifo->figures.full_cycles, LESSER(reader->starved, writer->blocked)), limit);
        if (share > worst_share) {
            worst = fifo;
            worst_share = share;
        }
    }
    return worst;
}

static void explain_limit(struct text *message, const struct study *study,
                          const struct graph *graph, const struct unit *unit)
{
    const struct fifo *backlog = backlog_of(study, graph, unit);
    double working = 100 * share_of(unit->figures.working, unit);
    if (unit->role == ROLE_SOURCE) {
        text_format(message,
                    "The source that feeds %s sets the pace: it is sending in %.0f%% of the run, "
                    "and no unit "
                    "falls behind it. Only faster input would raise the throughput.",
                    outer_fifo(graph, unit), working);
    } else if (unit->role == ROLE_SINK) {
        text_format(message,
                    "The sink that drains %s sets the pace: words wait for it in %.0f%% of the "
                    "run. Take the "
                    "output faster.",
                    outer_fifo(graph, unit), working);
    } else {
        text_format(message, "%s limits the throughput: it works in %.0f%% of the run", unit->name,
                    working);
        if (backlog)
            text_format(message, ", and words wait for it in %s for %s cycles on average",
                        backlog->key, number_fixed(backlog->figures.latency_mean, 0).text);
        text_append(message, ". Make it faster, or run copies of it side by side.");
    }
}

void bottleneck_report(const struct study *study, size_t design, const struct unit *unit,
                       struct report *report)
{
    const struct graph *graph = &study->designs[design].graph;
    bool saturated = share_of(unit->figures.working, unit) >= SATURATED;
    const struct fifo *shallow = saturated ? NULL : shallow_fifo(study, graph, unit),
                      *backlog = backlog_of(study, graph, unit);
    struct text message = {0};
    if (study->design_count > 1)
        text_format(&message, "In %s: ", study->designs[design].label);
    explain_limit(&message, study, graph, unit);
    if (shallow)
        text_format(
            &message,
            " But first deepen %s: it is full in %.0f%% of the run although its reader is often "
            "starved, so depth costs speed here. 'flowgauge minimize' finds depths that do not.",
            shallow->key,
            100 * share_of(LESSER(shallow->figures.full_cycles, unit->figures.cycles), unit));
    else if (!saturated)
        text_append(
            &message,
            " Nothing is busy throughout, so latency counts too: a round trip through a loop, or a "
            "run that is short for this pipeline.");
    const char *subject = unit->role == ROLE_UNIT     ? unit->name
                          : unit->role == ROLE_SOURCE ? "source"
                                                      : "sink";
    struct finding *finding =
        report_add_finding(report, "bottleneck", SEVERITY_INFO, subject, "%s", message.data);
    finding->key = store_text(&report->store, backlog ? backlog->key : NULL);
    text_free(&message);
}
