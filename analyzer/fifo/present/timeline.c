#include "fifo/present/timeline.h"

#include "report/data/trace_events.h"

#include <stdlib.h>

/* One FIFO's tracks. A cycle is shown as a microsecond. */
struct track {
    struct trace_events *events;
    const struct fifo *fifo;
    uint64_t process, thread;
    uint64_t fill, head_free;
    uint64_t *entries; /* the cycles in which the newest `latency` words came, as a ring */
    uint64_t entry_count, ring_mask;
};

/* The oldest word leaves, or the run ends, in `cycle`. */
static void end_stall(struct track *track, uint64_t cycle)
{
    uint64_t start = track->head_free;
    /* With `latency` words behind it, a word was due before the one ahead of it left. */
    if (track->fill <= LESSER(track->entry_count, track->ring_mask + 1)) {
        uint64_t entered = track->entries[(track->entry_count - track->fill) & track->ring_mask];
        start = GREATER(start, entered + track->fifo->latency);
    }
    if (cycle > start)
        trace_events_add_span(track->events,
                              (struct trace_events_span){.process = track->process,
                                                         .thread = track->thread,
                                                         .start = (double)start,
                                                         .length = (double)(cycle - start),
                                                         .name = "stall",
                                                         .category = "stall"});
    track->head_free = cycle + 1;
}

static void add_cycle(struct track *track, uint64_t cycle, bool enters, bool leaves)
{
    uint64_t before = track->fill;
    if (enters) {
        track->entries[track->entry_count++ & track->ring_mask] = cycle;
        track->fill++;
    }
    if (leaves && track->fill) {
        end_stall(track, cycle);
        track->fill--;
    }
    if (track->fill != before)
        trace_events_add_counter(track->events, track->process, track->fifo->key, "words",
                                 (double)cycle, (double)track->fill);
}

static void write_fifo(const struct study *study, size_t number, struct trace_events *events)
{
    const struct fifo *fifo = &study->fifos[number];
    struct track track = {events,
                          fifo,
                          fifo->design + 1,
                          number + 1,
                          .fill = fifo->activity.first_fill,
                          .head_free = study->window.from,
                          .ring_mask =
                              UINT64_MAX >> __builtin_clzll(fifo->figures.max_occupancy | 1)};
    struct activity_cursor cursor;
    track.entries = mem_alloc(track.ring_mask + 1, sizeof *track.entries);
    trace_events_name_thread(events, track.process, track.thread, fifo->key);
    trace_events_add_counter(events, track.process, fifo->key, "words", (double)study->window.from,
                             (double)track.fill);
    for (activity_cursor_open(&cursor, &fifo->activity, 0); cursor.next_number != UINT64_MAX;) {
        uint64_t block = cursor.next_number;
        struct block_state state = activity_cursor_take(&cursor, block);
        for (uint64_t moves = state.in | state.out; moves; moves &= moves - 1) {
            unsigned bit = (unsigned)__builtin_ctzll(moves);
            add_cycle(&track, 64 * block + bit, state.in >> bit & 1, state.out >> bit & 1);
        }
    }
    if (track.fill)
        end_stall(&track, fifo->figures.end_cycle);
    activity_cursor_close(&cursor);
    free(track.entries);
}

static bool write_timeline(void *context, const struct report *report, FILE *out, struct error *err)
{
    struct study *study = context;
    struct trace_events events = trace_events_begin(out);
    (void)report;
    for (size_t i = 0; i < study->design_count; i++)
        trace_events_name_process(&events, i + 1, study->designs[i].label);
    for (size_t i = 0; i < study->fifo_count; i++)
        if (study->fifos[i].figures.knowledge == KNOWS_EVENTS)
            write_fifo(study, i, &events);
    trace_events_end(&events);
    return spool_check(&study->spool, err);
}

static void release_study(void *study)
{
    study_free(study);
}

void timeline_attach(struct study *study, struct report *report)
{
    report_attach(report,
                  (struct attachment){"timeline.json", write_timeline, study, release_study});
    report_add_note(report,
                    "Open timeline.json in Perfetto. A cycle shows there as a microsecond.");
}
