#include "fifo/analysis/limit.h"

#include "fifo/analysis/units.h"

/* Shares of the run. A limit that is busy for less is itself held back by something. */
static const double SATURATED = 0.85;
/* Backpressure hides who waits for whom, so a bounded run must show more. */
static const double SATURATED_IF_BOUNDED = 0.95;
static const double HELD_BACK = 0.25;
/* What a FIFO must cost to be named. A source that is blocked is not the limit, so less will do. */
static const double COSTLY = 0.1, COSTLY_TO_SOURCE = 0.01;

const struct fifo *limit_backlog(const struct fifo_set *set, const struct graph *graph,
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

uint64_t limit_busy_cycles(const struct fifo_set *set, const struct graph *graph,
                           const struct unit *unit)
{
    const struct unit_stats *stats = &unit->stats;
    uint64_t in = longest_turnaround(set, graph, unit->inputs, unit->input_count),
             out = longest_turnaround(set, graph, unit->outputs, unit->output_count);
    return stats->working + MIN(in, stats->starved) + MIN(out, stats->blocked);
}

bool limit_is_saturated(const struct fifo_set *set, const struct graph *graph,
                        const struct unit *unit)
{
    return unit_share(limit_busy_cycles(set, graph, unit), unit) >= SATURATED;
}

/* Units after the limit may move as often as it does, but they take each word as it comes. */
static bool keeps_words_waiting(const struct fifo_set *set, const struct graph *graph,
                                const struct unit *unit)
{
    const struct unit_stats *stats = &unit->stats;
    if (stats->first_read == NO_CYCLE)
        return false;
    if (!limit_backlog(set, graph, unit))
        return stats->held > stats->cycles / 4;
    return stats->held || longest_turnaround(set, graph, unit->outputs, unit->output_count);
}

bool limit_feeds_standing_queue(const struct fifo_set *set, const struct graph *graph,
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
const struct fifo *limit_credited_fifo(const struct fifo_set *set, const struct graph *graph,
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

static bool only_returns_credits(const struct fifo_set *set, const struct graph *graph,
                                 const struct unit *unit)
{
    const struct fifo *fifo = !unit->input_count && unit->output_count == 1
                                  ? fifo_set_fifo_of(set, &graph->links[unit->outputs[0]])
                                  : NULL;
    return fifo && fifo->only_returns_credits;
}

/* The fullest FIFO is no guide: a fairly slow unit early in a chain piles up more than the slowest
 * one further on. The limit is what is least often starved or blocked. */
const struct unit *limit_find(const struct fifo_set *set, size_t design, bool spares_sources)
{
    const struct graph *graph = &set->designs[design].graph;
    struct candidate busiest = {0}, source = {0};
    for (const struct unit *unit = graph->units; unit < graph->units + graph->unit_count; unit++) {
        if (!unit->stats.measured || unit->role == ROLE_WIRE ||
            only_returns_credits(set, graph, unit) || limit_feeds_standing_queue(set, graph, unit))
            continue;
        struct candidate candidate = {unit, unit_time(limit_busy_cycles(set, graph, unit), unit)};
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

bool limit_has_run_full(const struct fifo_set *set, size_t design)
{
    for (const struct fifo *fifo = set->fifos; fifo < set->fifos + set->fifo_count; fifo++)
        if (fifo->design == design && fifo->stats.full_cycles)
            return true;
    return false;
}

bool limit_is_sure(const struct fifo_set *set, size_t design, const struct unit *limit)
{
    const struct graph *graph = &set->designs[design].graph;
    return !graph->takes_turns && !limit_credited_fifo(set, graph, limit) &&
           unit_share(limit->stats.working, limit) >=
               (limit_has_run_full(set, design) ? SATURATED_IF_BOUNDED : SATURATED);
}

bool limit_find_undersized(struct undersized *undersized, const struct fifo_set *set,
                           const struct graph *graph, const struct unit *limit)
{
    undersized_find_at_full_rate(undersized, set, graph, limit);
    if (undersized->first)
        return true;
    if (!limit_is_saturated(set, graph, limit))
        undersized_find_costly(undersized, set, graph, limit, COSTLY);
    if (!undersized->first && limit->input_count == 0 &&
        unit_share(limit->stats.blocked, limit) > COSTLY_TO_SOURCE)
        undersized_find_costly(undersized, set, graph, limit, COSTLY_TO_SOURCE);
    return false;
}

bool limit_is_in_doubt(const struct fifo_set *set, size_t design, struct strings *suspects)
{
    const struct graph *graph = &set->designs[design].graph;
    const struct unit *limit = limit_find(set, design, false);
    if (!limit)
        return false;
    struct undersized undersized = {0};
    limit_find_undersized(&undersized, set, graph, limit);
    bool is_in_doubt = undersized.first || !limit_is_sure(set, design, limit);
    undersized_find_costly(&undersized, set, graph, limit, COSTLY_TO_SOURCE);
    for (size_t i = 0; i < undersized.names.count; i++)
        strings_add(suspects, undersized.names.items[i]);
    undersized_free(&undersized);
    return is_in_doubt;
}

const struct fifo *limit_suspect_credits(const struct fifo_set *set, size_t design)
{
    const struct unit *limit = limit_find(set, design, false);
    return limit ? limit_credited_fifo(set, &set->designs[design].graph, limit) : NULL;
}

bool limit_writes_every_cycle(const struct unit *unit)
{
    return unit_share(unit->stats.write_cycles, unit) >= SATURATED;
}
