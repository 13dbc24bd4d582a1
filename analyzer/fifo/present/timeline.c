#include "fifo/present/timeline.h"

#include "fifo/model/activity_view.h"
#include "report/data/trace_events.h"

#include <stdlib.h>

/* One FIFO's tracks. A cycle of the main clock is shown as a microsecond. */
struct track {
    struct trace_events *events;
    const struct fifo *fifo;
    uint64_t process, thread;
    uint64_t occupancy, head_free;
    uint64_t *entries; /* the cycles in which the newest `latency` words came, as a ring */
    uint64_t entry_count, ring_mask;
};

static double time_of(const struct track *track, enum side side, uint64_t cycle)
{
    return clock_time_of(fifo_clock(track->fifo, side), (double)cycle);
}

static void add_level(const struct track *track, enum side side, uint64_t cycle, uint64_t occupancy)
{
    trace_events_add_counter(track->events, track->process, track->fifo->key, "words",
                             time_of(track, side, cycle), (double)occupancy);
}

/* The oldest word leaves, or the run ends, in `cycle`. */
static void end_stall(struct track *track, uint64_t cycle)
{
    uint64_t start = track->head_free;
    /* With `latency` words behind it, a word was due before the one ahead of it left. */
    if (track->occupancy <= MIN(track->entry_count, track->ring_mask + 1)) {
        uint64_t entered =
            track->entries[(track->entry_count - track->occupancy) & track->ring_mask];
        start = MAX(start, entered + track->fifo->latency);
    }
    if (cycle > start)
        trace_events_add_span(track->events,
                              (struct trace_events_span){
                                  .process = track->process,
                                  .thread = track->thread,
                                  .start = time_of(track, SIDE_OUT, start),
                                  .length = (double)(cycle - start) *
                                            clock_cycle_length(fifo_clock(track->fifo, SIDE_OUT)),
                                  .name = "stall",
                                  .category = "stall"});
    track->head_free = cycle + 1;
}

static void add_cycle(struct track *track, uint64_t cycle, bool enters, bool leaves,
                      bool is_flushed)
{
    uint64_t before = track->occupancy;
    if (enters) {
        track->entries[track->entry_count++ & track->ring_mask] = cycle;
        track->occupancy++;
    }
    if (leaves && track->occupancy) {
        end_stall(track, cycle);
        track->occupancy--;
    }
    if (is_flushed && track->occupancy) {
        end_stall(track, cycle + 1);
        track->head_free = cycle + 1;
        track->occupancy = 0;
    }
    if (track->occupancy != before && !track->fifo->sided)
        add_level(track, SIDE_IN, cycle, track->occupancy);
}

static void add_sided_levels(const struct track *track)
{
    struct block *page = NULL;
    for (size_t number = 0, count;
         (count = activity_read_page(&track->fifo->sided->levels, number, &page)); number++)
        for (const struct block *level = page; level < page + count; level++)
            add_level(track, level->out ? SIDE_OUT : SIDE_IN, level->number, level->in);
    free(page);
}

/* Stalls are as the output sees them. */
static void write_fifo(const struct fifo_set *set, size_t number, struct trace_events *events)
{
    const struct fifo *fifo = &set->fifos[number];
    struct activity view = {0};
    const struct activity *activity =
        activity_view(&view, fifo, SIDE_OUT, fifo_clock(fifo, SIDE_OUT));
    uint64_t most =
        fifo->sided ? MIN(fifo->latency, fifo->stats.words_out) : fifo->stats.max_occupancy;
    struct track track = {events,
                          fifo,
                          fifo->design + 1,
                          number + 1,
                          .occupancy = activity->first_occupancy,
                          .head_free = fifo->stats.first_cycles[SIDE_OUT],
                          .ring_mask = UINT64_MAX >> __builtin_clzll(most | 1)};
    struct activity_cursor cursor;
    track.entries = mem_alloc(track.ring_mask + 1, sizeof *track.entries);
    trace_events_name_thread(events, track.process, track.thread, fifo->key);
    add_level(&track, SIDE_IN, fifo->stats.first_cycles[SIDE_IN],
              fifo_transfers(fifo, SIDE_IN)->first_occupancy);
    if (fifo->sided)
        add_sided_levels(&track);
    for (activity_cursor_open(&cursor, activity, 0); cursor.next_number != UINT64_MAX;) {
        uint64_t block = cursor.next_number;
        struct block_state state = activity_cursor_take(&cursor, block);
        for (uint64_t moves = state.in | state.out | state.flush; moves; moves &= moves - 1) {
            unsigned bit = (unsigned)__builtin_ctzll(moves);
            add_cycle(&track, 64 * block + bit, state.in >> bit & 1, state.out >> bit & 1,
                      state.flush >> bit & 1);
        }
    }
    if (track.occupancy)
        end_stall(&track, fifo->sided ? fifo->stats.out_end_cycle : fifo->stats.end_cycle);
    activity_cursor_close(&cursor);
    activity_free(&view);
    free(track.entries);
}

static bool write_timeline(void *context, const struct report *report, FILE *out, struct error *err)
{
    struct fifo_set *set = context;
    struct trace_events events = trace_events_begin(out);
    (void)report;
    for (size_t i = 0; i < set->design_count; i++)
        trace_events_name_process(&events, i + 1, set->designs[i].label);
    for (size_t i = 0; i < set->fifo_count; i++)
        if (set->fifos[i].stats.knowledge == KNOWS_EVENTS)
            write_fifo(set, i, &events);
    trace_events_end(&events);
    return spool_check(&set->spool, err);
}

static void release_set(void *set)
{
    fifo_set_free(set);
}

void timeline_attach(struct fifo_set *set, struct report *report)
{
    report_attach(report, (struct attachment){"timeline.json", write_timeline, set, release_set});
    report_add_note(report,
                    "Open timeline.json in Perfetto. A cycle shows there as a microsecond.");
}
