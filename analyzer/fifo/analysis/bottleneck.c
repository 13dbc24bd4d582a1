#include "fifo/analysis/bottleneck.h"

#include "base/number.h"
#include "fifo/analysis/undersized.h"
#include "fifo/analysis/units.h"

#include <stdlib.h>

/* Shares of the run. A limit that is busy for less is itself held back by something. */
static const double SATURATED = 0.85;
/* Backpressure hides who waits for whom, so a bounded run must show more. */
static const double SATURATED_IF_BOUNDED = 0.95;
static const double HELD_BACK = 0.25;
/* What a FIFO must cost to be named. A source that is blocked is not the limit, so less will do. */
static const double COSTLY = 0.1, COSTLY_TO_SOURCE = 0.01;

enum { MOST_NAMED = 6 };

/* The input in which words stalled longest, or NULL if none did. */
static const struct fifo *backlog_of(const struct fifo_set *set, const struct graph *graph,
                                     const struct unit *unit)
{
    const struct fifo *most = NULL;
    for (size_t i = 0; i < unit->input_count; i++) {
        const struct fifo *fifo = fifo_set_fifo_of(set, &graph->links[unit->inputs[i]]);
        if (fifo && fifo->stats.stall_cycles > (most ? most->stats.stall_cycles : 0))
            most = fifo;
    }
    return most;
}

static uint64_t longest_turnaround(const struct fifo_set *set, const struct graph *graph,
                                   const size_t *links, size_t count)
{
    uint64_t longest = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t cycles = fifo_turnaround_cycles(fifo_set_fifo_of(set, &graph->links[links[i]]));
        longest = MAX(longest, cycles);
    }
    return longest;
}

/* Its working cycles, and those that it may have worked through while a FIFO turned around. */
static uint64_t busy_cycles(const struct fifo_set *set, const struct graph *graph,
                            const struct unit *unit)
{
    const struct unit_stats *stats = &unit->stats;
    uint64_t in = longest_turnaround(set, graph, unit->inputs, unit->input_count),
             out = longest_turnaround(set, graph, unit->outputs, unit->output_count);
    return stats->working + MIN(in, stats->starved) + MIN(out, stats->blocked);
}

static bool is_saturated(const struct fifo_set *set, const struct graph *graph,
                         const struct unit *unit)
{
    return unit_share(busy_cycles(set, graph, unit), unit) >= SATURATED;
}

/* Units after the limit may move as often as it does, but they take each word as it comes. */
static bool keeps_words_waiting(const struct fifo_set *set, const struct graph *graph,
                                const struct unit *unit)
{
    const struct unit_stats *stats = &unit->stats;
    if (stats->first_read == NO_CYCLE)
        return false;
    if (!backlog_of(set, graph, unit))
        return stats->held > stats->cycles / 4;
    return stats->held || longest_turnaround(set, graph, unit->outputs, unit->output_count);
}

static bool feeds_standing_queue(const struct fifo_set *set, const struct graph *graph,
                                 const struct unit *unit)
{
    for (size_t i = 0; i < unit->output_count; i++) {
        const struct link *link = &graph->links[unit->outputs[i]];
        const struct fifo *fifo = fifo_set_fifo_of(set, link);
        /* At a join, words may only wait for those of a longer path from the same writer. */
        if (fifo && graph->units[link->to].input_count == 1 && fifo_has_standing_queue(fifo))
            return true;
    }
    return false;
}

/* A writer that waits for credits has its input and room for its output, so it seems to work. So
 * does logic that waits for a memory, with as many requests in flight as a FIFO on either side
 * allows. */
static const struct fifo *credited_fifo(const struct fifo_set *set, const struct graph *graph,
                                        const struct unit *unit)
{
    for (size_t i = 0; i < unit->output_count; i++) {
        const struct fifo *fifo = fifo_set_fifo_of(set, &graph->links[unit->outputs[i]]);
        if (fifo && (fifo->may_wait_for_room || fifo->may_bound_requests) &&
            unit_share(unit->stats.write_cycles, unit) < 0.98)
            return fifo;
    }
    for (size_t i = 0; i < unit->input_count; i++) {
        const struct fifo *fifo = fifo_set_fifo_of(set, &graph->links[unit->inputs[i]]);
        if (fifo && fifo->may_bound_requests && fifo->stats.full_cycles)
            return fifo;
    }
    return NULL;
}

struct candidate {
    const struct unit *unit;
    uint64_t busy; /* in cycles of the main clock */
};

static bool outranks(struct candidate a, struct candidate b)
{
    uint64_t margin = MAX(a.busy, b.busy) / 200;
    if (!b.unit || a.busy > b.busy + margin || b.busy > a.busy + margin)
        return a.busy > b.busy;
    return unit_time(a.unit->stats.held, a.unit) > unit_time(b.unit->stats.held, b.unit);
}

/* A unit that only reads may feed one that only writes, which then waits until its first word. */
static uint64_t doubtful_start(const struct fifo_set *set, const struct graph *graph,
                               const struct unit *writer)
{
    for (size_t i = 0; writer->role == ROLE_UNIT && !graph->is_from_rtl && i < graph->unit_count;
         i++)
        if (graph->units[i].role == ROLE_UNIT && !graph->units[i].output_count)
            return writer->stats.first_write - MIN(set->window.from, writer->stats.first_write);
    return 0;
}

/* The fullest FIFO is no guide: a fairly slow unit early in a chain piles up more than the slowest
 * one further on. The limit is what is least often starved or blocked. */
static const struct unit *find_limit(const struct fifo_set *set, size_t design, bool spares_sources)
{
    const struct graph *graph = &set->designs[design].graph;
    struct candidate busiest = {0}, source = {0};
    for (const struct unit *unit = graph->units; unit < graph->units + graph->unit_count; unit++) {
        if (!unit->stats.measured || unit->role == ROLE_WIRE ||
            feeds_standing_queue(set, graph, unit))
            continue;
        struct candidate candidate = {unit, unit_time(busy_cycles(set, graph, unit), unit)};
        if (unit->input_count == 0) {
            uint64_t doubtful = unit_time(doubtful_start(set, graph, unit), unit);
            candidate.busy -= MIN(doubtful, candidate.busy);
            if (!spares_sources && unit->stats.write_cycles && candidate.busy > source.busy)
                source = candidate;
        } else if ((graph->takes_turns || keeps_words_waiting(set, graph, unit)) &&
                   outranks(candidate, busiest)) {
            busiest = candidate;
        }
    }
    if (!source.unit || !busiest.unit)
        return source.unit ? source.unit : busiest.unit;
    const struct unit_stats *stats = &source.unit->stats;
    uint64_t margin = source.busy / 100 + 2,
             unheld = unit_time(stats->working + stats->blocked, source.unit);
    bool is_held_back = (double)(unheld - MIN(source.busy, unheld)) /
                            (double)unit_time(stats->cycles, source.unit) >
                        HELD_BACK;
    return is_held_back || busiest.busy > source.busy + margin ? busiest.unit : source.unit;
}

static const char *outer_fifo(const struct graph *graph, const struct unit *unit)
{
    return graph->links[unit->output_count ? unit->outputs[0] : unit->inputs[0]].name;
}

/* What keeps a source waiting is in the design, although the graph may not show it. And logic that
 * never keeps it waiting only passes on its pace. */
static enum unit_role role_of(const struct unit *unit)
{
    return unit->feed == FEED_FREE                                   ? ROLE_SOURCE
           : unit->feed == FEED_STALLED && unit->role == ROLE_SOURCE ? ROLE_UNKNOWN
                                                                     : unit->role;
}

const struct unit *bottleneck_part(struct bottleneck found)
{
    return found.unit && role_of(found.unit) == found.unit->role ? found.unit : NULL;
}

const char *bottleneck_subject(const struct unit *unit)
{
    return role_of(unit) == unit->role ? unit->name
           : unit->feed == FEED_FREE   ? "source"
                                       : "unknown";
}

char *bottleneck_describe(const struct graph *graph, const struct unit *unit)
{
    if (role_of(unit) == ROLE_UNIT)
        return mem_format("the unit %s", unit->name);
    if (role_of(unit) == ROLE_UNKNOWN)
        return mem_format("what %s %s", unit->output_count ? "writes" : "reads",
                          outer_fifo(graph, unit));
    return mem_format("the %s of %s", bottleneck_subject(unit), outer_fifo(graph, unit));
}

static bool has_run_full(const struct fifo_set *set, size_t design)
{
    for (const struct fifo *fifo = set->fifos; fifo < set->fifos + set->fifo_count; fifo++)
        if (fifo->design == design && fifo->stats.full_cycles)
            return true;
    return false;
}

static bool is_sure(const struct fifo_set *set, size_t design, const struct unit *limit)
{
    const struct graph *graph = &set->designs[design].graph;
    return !graph->takes_turns && !credited_fifo(set, graph, limit) &&
           unit_share(limit->stats.working, limit) >=
               (has_run_full(set, design) ? SATURATED_IF_BOUNDED : SATURATED);
}

/* Gives whether they pass words as fast as their depth allows. */
static bool find_undersized(struct undersized *undersized, const struct fifo_set *set,
                            const struct graph *graph, const struct unit *limit)
{
    undersized_find_at_full_rate(undersized, set, graph, limit);
    if (undersized->first)
        return true;
    if (!is_saturated(set, graph, limit))
        undersized_find_costly(undersized, set, graph, limit, COSTLY);
    if (!undersized->first && limit->input_count == 0 &&
        unit_share(limit->stats.blocked, limit) > COSTLY_TO_SOURCE)
        undersized_find_costly(undersized, set, graph, limit, COSTLY_TO_SOURCE);
    return false;
}

bool bottleneck_is_in_doubt(const struct fifo_set *set, size_t design, struct strings *suspects)
{
    const struct graph *graph = &set->designs[design].graph;
    const struct unit *limit = find_limit(set, design, false);
    if (!limit)
        return false;
    struct undersized undersized = {0};
    find_undersized(&undersized, set, graph, limit);
    bool is_in_doubt = undersized.first || !is_sure(set, design, limit);
    undersized_find_costly(&undersized, set, graph, limit, COSTLY_TO_SOURCE);
    for (size_t i = 0; i < undersized.names.count; i++)
        strings_add(suspects, undersized.names.items[i]);
    undersized_free(&undersized);
    return is_in_doubt;
}

const struct fifo *bottleneck_suspect_credits(const struct fifo_set *set, size_t design)
{
    const struct unit *limit = find_limit(set, design, false);
    return limit ? credited_fifo(set, &set->designs[design].graph, limit) : NULL;
}

/* Gives the first of the FIFOs whose depths seem to cost speed, or NULL if there is none. */
static const struct fifo *guess_depths(struct text *message, const struct fifo_set *set,
                                       const struct graph *graph, const struct unit *limit,
                                       struct report *report)
{
    struct undersized undersized = {0};
    const char *cause =
        find_undersized(&undersized, set, graph, limit)
            ? "Words pass there as fast as the depth allows, since a FIFO must be "
              "deeper than its latency to pass one in every cycle."
            : "A writer is often blocked there although the reader is often starved.";
    char *names = strings_summary(&undersized.names, MOST_NAMED),
         *remedies = strings_summary(&undersized.remedies, MOST_NAMED),
         *busiest = bottleneck_describe(graph, limit);
    if (undersized.first)
        text_format(message,
                    "Deepen %s, and compare the cycles. %s This is a guess: depths that are just "
                    "enough can look the same. 'flowgauge minimize' finds the least depths that "
                    "cost no speed. The slowest part seems to be %s, which works in %.0f%% of the "
                    "run.",
                    remedies, cause, busiest, 100 * unit_share(limit->stats.working, limit));
    if (undersized.first && set->design_count == 1 && !report->headline)
        report_set_headline(report, "Too little depth may limit the throughput: try deepening %s.",
                            names);
    free(names);
    free(remedies);
    free(busiest);
    undersized_free(&undersized);
    return undersized.first;
}

static void explain_deepened(struct text *message, const struct depth_trials *trials,
                             const struct unit *limit, struct report *report)
{
    char *names = strings_summary(&trials->deepened, MOST_NAMED),
         *busiest = bottleneck_describe(&trials->unbounded->designs[0].graph, limit);
    text_format(message, "Deepen %s. The run takes %s cycles, and %s with %s unbounded", names,
                number_grouped(trials->cycles).text, number_grouped(trials->deepened_cycles).text,
                trials->deepened.count == 1 ? "that FIFO" : "those FIFOs");
    if (trials->unbounded_cycles != trials->deepened_cycles)
        text_format(message, ", or %s with all", number_grouped(trials->unbounded_cycles).text);
    text_format(
        message,
        ". 'flowgauge minimize' finds the least depths that cost no speed. The slowest part "
        "then %s %s, which works in %.0f%% of the unbounded run.",
        is_sure(trials->unbounded, 0, limit) ? "is" : "seems to be", busiest,
        100 * unit_share(limit->stats.working, limit));
    if (!report->headline)
        report_set_headline(report, "Too little depth limits the throughput: deepen %s.", names);
    free(names);
    free(busiest);
}

/* Backpressure does not show in a log, so a source that it held back seems to work. The sign is
 * a FIFO that stays near its peak. */
static void doubt_source(struct text *message, const struct fifo_set *set,
                         const struct graph *graph, const struct unit *source)
{
    const struct fifo *fed = fifo_set_fifo_of(set, &graph->links[source->outputs[0]]);
    if (fed && !fed->capacity && fed->stats.stall_cycles > source->stats.cycles / 4 &&
        fed->stats.latency_mean * (double)fed->stats.words_out >
            (double)fed->stats.max_occupancy * (double)source->stats.cycles / 2)
        text_format(message,
                    " But words often wait in %s. If the FIFOs were bounded, give their depths in "
                    "the column 'depth' of graph.csv, and report again.",
                    fed->key);
}

/* Units that move a word as often as the limit does may be no faster than it. */
static void name_equals(struct text *message, const struct fifo_set *set, const struct graph *graph,
                        const struct unit *limit)
{
    struct strings names = {0};
    for (const struct unit *unit = graph->units; unit < graph->units + graph->unit_count; unit++)
        if (unit != limit && unit->role == ROLE_UNIT && !feeds_standing_queue(set, graph, unit) &&
            unit_time(unit->stats.working, unit) >=
                unit_time(limit->stats.working - limit->stats.working / 50, limit))
            strings_add(&names, unit->name);
    char *list = strings_summary(&names, MOST_NAMED);
    if (names.count)
        text_format(message, " Just as busy, and so perhaps the next limit: %s.", list);
    free(list);
    strings_free(&names);
}

static void describe_limit(struct text *message, const struct fifo_set *set,
                           const struct graph *graph, const struct unit *unit, bool is_guess)
{
    const struct fifo *backlog = backlog_of(set, graph, unit);
    double working = 100 * unit_share(unit->stats.working, unit);
    const char *sets = is_guess ? "seems to set" : "sets";
    if (role_of(unit) == ROLE_SOURCE) {
        text_format(message,
                    "The source that feeds %s %s the pace: it takes %.0f%% of the run to send its "
                    "words, and no unit falls behind it.",
                    outer_fifo(graph, unit), sets, working);
    } else if (role_of(unit) == ROLE_UNKNOWN) {
        text_format(message,
                    "The limit lies %s %s, where the graph does not show the units. Name them "
                    "there to learn more.",
                    unit->output_count ? "before" : "after", outer_fifo(graph, unit));
        text_append(message,
                    unit->feed == FEED_STALLED
                        ? " It is not the source, which was stalled although that FIFO had room."
                        : "");
    } else if (unit->role == ROLE_SINK) {
        text_format(message,
                    "The sink that drains %s %s the pace: it has a word to take in %.0f%% of the "
                    "run.",
                    outer_fifo(graph, unit), sets, working);
    } else {
        text_format(message, "%s %s the throughput: it works in %.0f%% of the run", unit->name,
                    is_guess ? "may limit" : "limits", working);
        if (backlog)
            text_format(message, ", and words wait for it in %s for %s cycle%s on average",
                        backlog->key, number_fixed(backlog->stats.latency_mean, 0).text,
                        plural((uint64_t)nearbyint(backlog->stats.latency_mean)));
        text_append(message, ".");
    }
}

static const char *remedy_for(const struct unit *limit)
{
    return role_of(limit) == ROLE_SOURCE ? "Only faster input would raise the throughput."
           : limit->role == ROLE_SINK    ? "Take the output faster."
                                         : "Make it faster, or run copies of it side by side.";
}

static const char *way_to_settle(const struct fifo_set *set, size_t design)
{
    if (set->designs[design].graph.takes_turns)
        return "That is a guess: the design seems to hold one frame at a time, so a unit counts "
               "as working until it has written its result. Speed it up, or let frames overlap, "
               "and compare the cycles.";
    return has_run_full(set, design)
               ? "That is a guess, since full FIFOs hide who waits for whom. A run with far deeper "
                 "FIFOs would settle it, as would 'flowgauge sim' with gauges."
               : "That is a guess. A run of more frames may settle it; if not, speed it up as an "
                 "experiment, and compare the cycles.";
}

static void name_clock(struct text *message, const struct unit *limit)
{
    const struct clock *clock = &limit->stats.clock;
    if (clock->unit && clock->name && unit_share(limit->stats.write_cycles, limit) >= SATURATED)
        text_format(
            message,
            " It writes in nearly every cycle of %s, so that takes a faster clock or wider words.",
            clock->name);
}

/* Gives whether it is a guess. */
static bool explain_limit(struct text *message, const struct fifo_set *set, size_t design,
                          const struct unit *unit)
{
    const struct graph *graph = &set->designs[design].graph;
    const struct fifo *credited = credited_fifo(set, graph, unit);
    bool is_guess = !is_sure(set, design, unit);
    describe_limit(message, set, graph, unit, is_guess);
    if (credited && credited->may_bound_requests)
        text_format(
            message,
            " That is a guess: it may only be waiting for the memory, with as many requests "
            "in flight as %s has room for. Deepen that, and compare the cycles.",
            credited->key);
    else if (credited)
        text_format(
            message,
            " That is a guess: it never looks at the ready of %s, so it may only be waiting "
            "for credits or a watermark. Raise those with the depth, and compare the cycles.",
            credited->key);
    else if (is_guess || (role_of(unit) != ROLE_UNKNOWN && !set->memory_cycles[0]))
        text_format(message, " %s", is_guess ? way_to_settle(set, design) : remedy_for(unit));
    if (!credited && set->memory_cycles[0])
        text_format(message,
                    " The design also waits for memory: the run takes %s cycles, and %s at a "
                    "latency of 1. More requests in flight may help, if it has more to ask for.",
                    number_grouped(set->memory_cycles[0]).text,
                    number_grouped(set->memory_cycles[1]).text);
    name_clock(message, unit);
    if (role_of(unit) == ROLE_UNIT)
        name_equals(message, set, graph, unit);
    if (unit->input_count == 0)
        doubt_source(message, set, graph, unit);
    if (!is_saturated(set, graph, unit) && !graph->takes_turns)
        text_append(message, " Nothing is busy throughout, so latency counts too: a round trip "
                             "through a loop, or a run that is short for this pipeline.");
    if (busy_cycles(set, graph, unit) > unit->stats.working)
        text_append(message, " A FIFO next to it is no deeper than its latency, which slows "
                             "bursts: 'flowgauge minimize' tells whether that costs speed.");
    return is_guess;
}

static void add_finding(const struct fifo_set *set, size_t design, const struct unit *unit,
                        const struct fifo *shown, const char *message, struct report *report)
{
    struct finding *finding = report_add_finding(report, "bottleneck", SEVERITY_INFO,
                                                 bottleneck_subject(unit), "%s", message);
    char *key = fifo_set_unit_key(set, design, unit);
    bool has_row = unit->role == ROLE_UNIT;
    finding->key = string_pool_text(&report->pool, has_row || !shown ? key : shown->key);
    free(key);
}

static void report_credits(const struct depth_trials *trials, struct report *report)
{
    const struct raised_setting *raised = &trials->raised;
    const char *name = raised->fifo->key;
    bool bounds_requests = raised->fifo->may_bound_requests;
    struct text enough = {0};
    if (raised->enough)
        text_format(&enough, ", as it does at %s", number_grouped(raised->enough).text);
    report_add_finding(
        report, "bottleneck", SEVERITY_INFO, raised->fifo->name,
        "%s %s. The "
        "run takes %s cycles with that at %s, and %s at %s%s. 'flowgauge minimize' finds the "
        "least value that costs no speed.",
        bounds_requests
            ? "It is too shallow to cover the memory's latency, and its depth is set by"
            : "Its writer never looks at ready, and waits for credits or a watermark set by",
        raised->place, number_grouped(trials->cycles).text, number_grouped(raised->written).text,
        number_grouped(trials->unbounded_cycles).text, number_grouped(raised->tried).text,
        text_string(&enough))
        ->key = string_pool_text(&report->pool, name);
    if (!report->headline)
        report_set_headline(
            report, "%s %s %s: raise %s from %s%s%s.",
            bounds_requests ? "The FIFO" : "The credits or the watermark of", name,
            bounds_requests ? "does not cover the memory's latency" : "limit the throughput",
            raised->place, number_grouped(raised->written).text, raised->enough ? " to " : "",
            raised->enough ? number_grouped(raised->enough).text : "");
    text_free(&enough);
}

/* `limit` is that of the unbounded run. */
static bool explain_trials(struct text *message, const struct depth_trials *trials,
                           const struct unit *limit, struct report *report)
{
    if (trials->deepened.count) {
        explain_deepened(message, trials, limit, report);
        return !is_sure(trials->unbounded, 0, limit);
    }
    if (trials->raised.place)
        text_format(message, "Raising %s from %s to %s gains almost nothing. In that run: ",
                    trials->raised.place, number_grouped(trials->raised.written).text,
                    number_grouped(trials->raised.tried).text);
    else if (trials->cycles > trials->unbounded_cycles)
        text_format(message, "The depths cost only %s of %s cycles. In the unbounded run: ",
                    number_grouped(trials->cycles - trials->unbounded_cycles).text,
                    number_grouped(trials->cycles).text);
    else
        text_append(message, "The depths cost no cycles. In the unbounded run: ");
    bool is_guess = explain_limit(message, trials->unbounded, 0, limit);
    text_append(message, " A faster design may need deeper FIFOs.");
    return is_guess;
}

struct bottleneck bottleneck_report(const struct fifo_set *set, size_t design,
                                    const struct depth_trials *trials, bool spares_sources,
                                    struct report *report)
{
    const struct graph *graph = &set->designs[design].graph;
    if (trials && trials->raised.place && trials->deepened.count) {
        report_credits(trials, report);
        return (struct bottleneck){.shallow = trials->raised.fifo};
    }
    const struct unit *unbounded = trials ? find_limit(trials->unbounded, 0, false) : NULL;
    struct bottleneck found = {
        .unit = unbounded ? &graph->units[unbounded - trials->unbounded->designs[0].graph.units]
                          : find_limit(set, design, spares_sources),
        .is_guess = true};
    if (!found.unit)
        return found;
    struct text message = {0};
    const struct fifo *shallow = NULL;
    if (set->design_count > 1)
        text_format(&message, "In %s: ", set->designs[design].label);
    if (unbounded)
        found.is_guess = explain_trials(&message, trials, unbounded, report);
    else if (!(shallow = guess_depths(&message, set, graph, found.unit, report)))
        found.is_guess = explain_limit(&message, set, design, found.unit);
    add_finding(set, design, found.unit, shallow ? shallow : backlog_of(set, graph, found.unit),
                message.data, report);
    text_free(&message);
    return found;
}
