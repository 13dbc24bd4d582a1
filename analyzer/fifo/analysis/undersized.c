#include "fifo/analysis/undersized.h"

#include "fifo/analysis/units.h"

#include <inttypes.h>

/* Shares of the run. */
static const double AT_FULL_RATE = 0.9;

uint64_t fifo_turnaround_cycles(const struct fifo *fifo)
{
    if (!fifo || !fifo->bound || fifo->bound > fifo->latency)
        return 0;
    return fifo->figures.words_in * (fifo->latency + 1 - fifo->bound) / fifo->bound;
}

static void add_shallow(struct shallow *shallow, const struct fifo *fifo, char *remedy)
{
    shallow->first = shallow->first ? shallow->first : fifo;
    strings_add(&shallow->names, fifo->key);
    strings_adopt(&shallow->remedies, remedy);
}

void shallow_find_at_full_rate(struct shallow *shallow, const struct study *study,
                               const struct graph *graph, const struct unit *limit)
{
    for (const struct link *link = graph->links; link < graph->links + graph->link_count; link++) {
        const struct fifo *fifo = study_fifo_of(study, link);
        if (fifo_turnaround_cycles(fifo) && fifo->figures.resets == 0 &&
            unit_share(fifo->figures.words_in + fifo_turnaround_cycles(fifo), limit) >=
                AT_FULL_RATE)
            add_shallow(shallow, fifo, mem_format("%s to %" PRIu64, fifo->key, fifo->latency + 1));
    }
}

static bool costs_speed(const struct fifo *fifo, const struct unit *writer,
                        const struct unit *reader, double least_share)
{
    if (!fifo || !fifo->bound || !reader->figures.measured)
        return false;
    uint64_t lost =
        LESSER(fifo->figures.full_cycles, LESSER(reader->figures.starved, writer->figures.blocked));
    return unit_share(lost - LESSER(fifo_turnaround_cycles(fifo), lost), reader) > least_share;
}

/* Those at the limit itself come first, then those at a join: others may only pass on the wait. */
void shallow_find_costly(struct shallow *shallow, const struct study *study,
                         const struct graph *graph, const struct unit *limit, double least_share)
{
    enum { AT_LIMIT, AT_JOIN, ELSEWHERE };
    for (int turn = AT_LIMIT; turn <= ELSEWHERE; turn++) {
        for (size_t i = 0; i < graph->link_count; i++) {
            const struct link *link = &graph->links[i];
            const struct fifo *fifo = study_fifo_of(study, link);
            const struct unit *reader = &graph->units[link->to],
                              *writer = &graph->units[link->from];
            int place = reader->input_count > 1 ? AT_JOIN : ELSEWHERE;
            if ((reader == limit || writer == limit ? AT_LIMIT : place) != turn ||
                !costs_speed(fifo, writer, reader, least_share))
                continue;
            double full =
                100 * unit_share(LESSER(fifo->figures.full_cycles, reader->figures.cycles), reader);
            add_shallow(shallow, fifo,
                        mem_format("%s (depth %" PRIu64 ", full in %.0f%% of the run)", fifo->key,
                                   fifo->bound, full));
        }
    }
}

void shallow_free(struct shallow *shallow)
{
    strings_free(&shallow->names);
    strings_free(&shallow->remedies);
}
