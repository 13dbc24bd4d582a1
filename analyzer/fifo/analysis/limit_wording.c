#include "fifo/analysis/limit_wording.h"

#include "base/number.h"
#include "fifo/analysis/limit.h"
#include "fifo/analysis/units.h"

#include <math.h>
#include <stdlib.h>

static const char *outer_fifo(const struct graph *graph, const struct unit *unit)
{
    return graph->links[unit->output_count ? unit->outputs[0] : unit->inputs[0]].name;
}

/* What keeps a source waiting is in the design, although the graph may not show it. And logic that
 * never keeps it waiting only passes on its pace. */
enum unit_role limit_role(const struct unit *unit)
{
    return unit->feed == FEED_FREE                                   ? ROLE_SOURCE
           : unit->feed == FEED_STALLED && unit->role == ROLE_SOURCE ? ROLE_UNKNOWN
                                                                     : unit->role;
}

const char *limit_subject(const struct unit *unit)
{
    return limit_role(unit) == unit->role ? unit->name
           : unit->feed == FEED_FREE      ? "source"
                                          : "unknown";
}

char *limit_describe(const struct graph *graph, const struct unit *unit)
{
    if (limit_role(unit) == ROLE_UNIT)
        return mem_format("the unit %s", unit->name);
    if (limit_role(unit) == ROLE_UNKNOWN)
        return mem_format("what %s %s", unit->output_count ? "writes" : "reads",
                          outer_fifo(graph, unit));
    return mem_format("the %s of %s", limit_subject(unit), outer_fifo(graph, unit));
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
        if (unit != limit && unit->role == ROLE_UNIT &&
            !limit_feeds_standing_queue(set, graph, unit) &&
            unit_time(unit->stats.working, unit) >=
                unit_time(limit->stats.working - limit->stats.working / 50, limit))
            strings_add(&names, unit->name);
    char *list = strings_summary(&names, LIMIT_MOST_NAMED);
    if (names.count)
        text_format(message, " Just as busy, and so perhaps the next limit: %s.", list);
    free(list);
    strings_free(&names);
}

static void state_limit(struct text *message, const struct fifo_set *set, const struct graph *graph,
                        const struct unit *unit, bool is_guess)
{
    const struct fifo *backlog = limit_backlog(set, graph, unit);
    double working = 100 * unit_share(unit->stats.working, unit);
    const char *sets = is_guess ? "seems to set" : "sets";
    if (limit_role(unit) == ROLE_SOURCE) {
        text_format(message,
                    "The source that feeds %s %s the pace: it takes %.0f%% of the run to send its "
                    "words, and no unit falls behind it.",
                    outer_fifo(graph, unit), sets, working);
    } else if (limit_role(unit) == ROLE_UNKNOWN) {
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
    return limit_role(limit) == ROLE_SOURCE ? "Only faster input would raise the throughput."
           : limit->role == ROLE_SINK       ? "Take the output faster."
                                            : "Make it faster, or run copies of it side by side.";
}

static const char *way_to_settle(const struct fifo_set *set, size_t design)
{
    if (set->designs[design].graph.takes_turns)
        return "That is a guess: the design seems to hold one frame at a time, so a unit counts "
               "as working until it has written its result. Speed it up, or let frames overlap, "
               "and compare the cycles.";
    return limit_has_run_full(set, design)
               ? "That is a guess, since full FIFOs hide who waits for whom. A run with far deeper "
                 "FIFOs would settle it, as would 'flowgauge sim' with gauges."
               : "That is a guess. A run of more frames may settle it; if not, speed it up as an "
                 "experiment, and compare the cycles.";
}

static void name_clock(struct text *message, const struct unit *limit)
{
    const struct clock *clock = &limit->stats.clock;
    if (clock->unit && clock->name && limit_writes_every_cycle(limit))
        text_format(
            message,
            " It writes in nearly every cycle of %s, so that takes a faster clock or wider words.",
            clock->name);
}

static void doubt_credits(struct text *message, const struct fifo *credited)
{
    text_format(message,
                " That is a guess: the writer of %s %s, so it may only be waiting for credits or a "
                "watermark. %s%sRaise those with the depth, and compare the cycles.",
                credited->key,
                credited->may_follow_depth ? "never looks at ready"
                                           : "also depends on a FIFO's level or reader",
                credited->why_unsettled ? credited->why_unsettled : "",
                credited->why_unsettled ? " " : "");
}

bool limit_explain(struct text *message, const struct fifo_set *set, size_t design,
                   const struct unit *unit)
{
    const struct graph *graph = &set->designs[design].graph;
    const struct fifo *credited = limit_credited_fifo(set, graph, unit);
    bool is_guess = !limit_is_sure(set, design, unit);
    state_limit(message, set, graph, unit, is_guess);
    if (credited && credited->may_bound_requests)
        text_format(
            message,
            " That is a guess: it may only be waiting for the memory, with as many requests "
            "in flight as %s has room for. Deepen that, and compare the cycles.",
            credited->key);
    else if (credited)
        doubt_credits(message, credited);
    else if (is_guess || (limit_role(unit) != ROLE_UNKNOWN && !set->memory_cycles[0]))
        text_format(message, " %s", is_guess ? way_to_settle(set, design) : remedy_for(unit));
    if (!credited && set->memory_cycles[0])
        text_format(message,
                    " The design also waits for memory: the run takes %s cycles, and %s at a "
                    "latency of 1. More requests in flight may help, if it has more to ask for.",
                    number_grouped(set->memory_cycles[0]).text,
                    number_grouped(set->memory_cycles[1]).text);
    name_clock(message, unit);
    if (limit_role(unit) == ROLE_UNIT)
        name_equals(message, set, graph, unit);
    if (unit->input_count == 0)
        doubt_source(message, set, graph, unit);
    if (!limit_is_saturated(set, graph, unit) && !graph->takes_turns)
        text_append(message, " Nothing is busy throughout, so latency counts too: a round trip "
                             "through a loop, or a run that is short for this pipeline.");
    if (limit_busy_cycles(set, graph, unit) > unit->stats.working)
        text_append(message, " A FIFO next to it is no deeper than its latency, which slows "
                             "bursts: 'flowgauge minimize' tells whether that costs speed.");
    return is_guess;
}
