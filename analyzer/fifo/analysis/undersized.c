#include "fifo/analysis/undersized.h"

#include "fifo/analysis/units.h"

#include <inttypes.h>

/* Shares of the run. */
static const double AT_FULL_RATE = 0.9;

uint64_t fifo_turnaround_cycles(const struct fifo *fifo)
{
    if (!fifo || !fifo->capacity || fifo->capacity > fifo->latency || fifo->sided)
        return 0;
    return fifo->stats.words_in * (fifo->latency + 1 - fifo->capacity) / fifo->capacity;
}

static void add_undersized(struct undersized *undersized, const struct fifo *fifo, char *remedy)
{
    undersized->first = undersized->first ? undersized->first : fifo;
    strings_add(&undersized->names, fifo->key);
    strings_adopt(&undersized->remedies, remedy);
}

void undersized_find_at_full_rate(struct undersized *undersized, const struct fifo_set *set,
                                  const struct graph *graph, const struct unit *limit)
{
    for (const struct link *link = graph->links; link < graph->links + graph->link_count; link++) {
        const struct fifo *fifo = fifo_set_fifo_of(set, link);
        if (fifo_turnaround_cycles(fifo) && fifo->stats.resets == 0 && !fifo->is_start_token &&
            unit_share(unit_cycles(fifo->stats.words_in + fifo_turnaround_cycles(fifo),
                                   fifo_clock(fifo, SIDE_IN), limit),
                       limit) >= AT_FULL_RATE)
            add_undersized(undersized, fifo,
                           mem_format("%s to %" PRIu64, fifo->key, fifo->latency + 1));
    }
}

static bool costs_speed(const struct fifo *fifo, const struct unit *writer,
                        const struct unit *reader, double least_share)
{
    if (!fifo || !fifo->capacity || fifo->is_start_token || !reader->stats.measured)
        return false;
    uint64_t full = unit_cycles(fifo->stats.full_cycles, fifo_clock(fifo, SIDE_IN), reader),
             blocked = unit_cycles(writer->stats.blocked, &writer->stats.clock, reader),
             lost = MIN(full, MIN(reader->stats.starved, blocked));
    return unit_share(lost - MIN(fifo_turnaround_cycles(fifo), lost), reader) > least_share;
}

/* Those at the limit itself come first, then those at a join: others may only pass on the wait. */
void undersized_find_costly(struct undersized *undersized, const struct fifo_set *set,
                            const struct graph *graph, const struct unit *limit, double least_share)
{
    enum { AT_LIMIT, AT_JOIN, ELSEWHERE };
    for (int turn = AT_LIMIT; turn <= ELSEWHERE; turn++) {
        for (size_t i = 0; i < graph->link_count; i++) {
            const struct link *link = &graph->links[i];
            const struct fifo *fifo = fifo_set_fifo_of(set, link);
            const struct unit *reader = &graph->units[link->to],
                              *writer = &graph->units[link->from];
            int place = reader->input_count > 1 ? AT_JOIN : ELSEWHERE;
            if ((reader == limit || writer == limit ? AT_LIMIT : place) != turn ||
                !costs_speed(fifo, writer, reader, least_share))
                continue;
            uint64_t cycles =
                unit_cycles(fifo->stats.full_cycles, fifo_clock(fifo, SIDE_IN), reader);
            double full = 100 * unit_share(MIN(cycles, reader->stats.cycles), reader);
            add_undersized(undersized, fifo,
                           mem_format("%s (depth %" PRIu64 ", full in %.0f%% of the run)",
                                      fifo->key, fifo->capacity, full));
        }
    }
}

void undersized_free(struct undersized *undersized)
{
    strings_free(&undersized->names);
    strings_free(&undersized->remedies);
}
