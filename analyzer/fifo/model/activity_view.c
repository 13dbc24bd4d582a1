#include "fifo/model/activity_view.h"

#include "base/memory.h"

#include <stdlib.h>

void activity_writer_finish(struct activity_writer *writer)
{
    if (writer->open.in | writer->open.out)
        activity_add(writer->activity, writer->open);
    writer->open = (struct block){0};
}

void activity_writer_add(struct activity_writer *writer, uint64_t cycle)
{
    cycle = MAX(cycle, writer->next);
    writer->next = cycle + 1;
    if (cycle / 64 != writer->open.number)
        activity_writer_finish(writer);
    writer->open.number = cycle / 64;
    *(writer->side == SIDE_IN ? &writer->open.in : &writer->open.out) |= UINT64_C(1) << cycle % 64;
}

enum kind { ENTRIES, EXITS, FLUSHES, KINDS };

/* The bits of one kind, one after another, as cycles of the view. */
struct source {
    struct activity_cursor cursor;
    enum kind kind;
    uint64_t delay, block, bits;
    uint64_t cycle; /* NO_CYCLE before the first, and after the last */
};

static void advance(struct source *source, const struct clock *from, const struct clock *to)
{
    while (!source->bits && (source->block = source->cursor.next_number) != UINT64_MAX) {
        struct block_state state = activity_cursor_take(&source->cursor, source->block);
        source->bits = source->kind == ENTRIES ? state.in
                       : source->kind == EXITS ? state.out
                                               : state.flush;
    }
    uint64_t own = source->bits ? 64 * source->block + (uint64_t)__builtin_ctzll(source->bits) +
                                      source->delay
                                : NO_CYCLE,
             mapped = clock_cycle_in(to, from, own);
    source->cycle = MAX(mapped, source->cycle + 1);
    source->bits &= source->bits - 1;
}

static void merge(struct activity *view, struct source *sources, const struct clock *from,
                  const struct clock *to)
{
    for (;;) {
        uint64_t first =
                     MIN(MIN(sources[ENTRIES].cycle, sources[EXITS].cycle), sources[FLUSHES].cycle),
                 bits[KINDS] = {0};
        if (first == NO_CYCLE)
            return;
        for (struct source *source = sources; source < sources + KINDS; source++)
            for (; source->cycle / 64 == first / 64; advance(source, from, to))
                bits[source->kind] |= UINT64_C(1) << source->cycle % 64;
        activity_add(view, (struct block){first / 64, bits[ENTRIES], bits[EXITS], bits[FLUSHES]});
    }
}

const struct activity *activity_view(struct activity *view, const struct fifo *fifo, enum side side,
                                     const struct clock *clock)
{
    const struct clock *own = fifo_clock(fifo, side);
    if (!fifo->sided && clock_has_same_edges(own, clock))
        return &fifo->activity;
    const struct activity *entries = fifo->sided ? &fifo->sided->entries[side] : &fifo->activity,
                          *exits = fifo->sided ? &fifo->sided->exits[side] : &fifo->activity;
    struct source sources[KINDS];
    for (enum kind kind = ENTRIES; kind < KINDS; kind++) {
        /* No log shows when a read reaches the writer. It is taken to be as slow as a write. */
        bool returns = kind == EXITS && side == SIDE_IN && sides_have_two_clocks(&fifo->sides);
        sources[kind] = (struct source){
            .kind = kind, .delay = returns ? fifo->latency - 1 : 0, .cycle = NO_CYCLE};
        activity_cursor_open(&sources[kind].cursor, kind == EXITS ? exits : entries, 0);
        advance(&sources[kind], own, clock);
    }
    *view = (struct activity){.spool = entries->spool, .first_occupancy = entries->first_occupancy};
    merge(view, sources, own, clock);
    for (enum kind kind = ENTRIES; kind < KINDS; kind++)
        activity_cursor_close(&sources[kind].cursor);
    return view;
}
