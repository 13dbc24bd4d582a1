/* The work done for every event. */
#include "fifo/replay/replay_state.h"

#define RARELY(condition) __builtin_expect(!!(condition), 0)

static size_t follow_outside_window(struct replay *replay, const struct event *event, uint64_t line)
{
    if ((event->when & 1) == DIRECTION_IN) {
        if (replay->pushed - replay->popped > replay->mask)
            replay_grow_ring(replay);
        replay->ring[replay->pushed++ & replay->mask] =
            (struct waiting_word){replay->cycle, event->word};
    } else if (replay->pushed == replay->popped) {
        replay_note_wrong_word(replay, line, replay->cycle, true);
    } else if (replay->ring[replay->popped++ & replay->mask].word != event->word) {
        replay_note_wrong_word(replay, line, replay->cycle, false);
    }
    return 1;
}

/* A copy of the state that changes with every event, which the compiler can keep in registers. */
struct hot {
    struct waiting_word *ring;
    uint64_t mask, pushed, popped, cycle, occupancy_before, head_free, in_bits, out_bits;
    uint64_t peak, low, longest_latency, depth, stall_cycles, longest_stall;
};

static inline void end_cycle(struct replay *replay, struct hot *hot, uint64_t next_cycle,
                             bool general)
{
    uint64_t occupancy = hot->pushed - hot->popped;
    if (RARELY(occupancy > hot->peak)) {
        hot->peak = occupancy;
        replay_note_peak(replay, hot->cycle, occupancy);
    }
    hot->low = MIN(hot->low, occupancy);
    if (general && occupancy > replay->fifo->capacity - 1)
        replay->fifo->stats.full_cycles += next_cycle - hot->cycle;
    if (RARELY((next_cycle ^ hot->cycle) >> 6)) {
        replay_end_block(replay, hot->cycle, next_cycle, hot->in_bits, hot->out_bits);
        hot->in_bits = hot->out_bits = 0;
    }
    hot->occupancy_before = occupancy;
    hot->cycle = next_cycle;
}

static inline void push(struct replay *replay, struct hot *hot, uint64_t word)
{
    if (RARELY(hot->pushed - hot->popped > hot->mask)) {
        replay->pushed = hot->pushed;
        replay->popped = hot->popped;
        replay_grow_ring(replay);
        hot->ring = replay->ring;
        hot->mask = replay->mask;
    }
    hot->ring[hot->pushed++ & hot->mask] = (struct waiting_word){hot->cycle, word};
    if (RARELY(hot->occupancy_before >= hot->depth))
        hot->depth = hot->occupancy_before + 1;
    hot->in_bits |= UINT64_C(1) << (hot->cycle & 63);
}

/* Each stall belongs to the word that was oldest, so it is counted when that word leaves. */
static inline void pop(struct replay *replay, struct hot *hot, uint64_t entered, bool general)
{
    uint64_t latency = hot->cycle - entered, stall_start = MAX(entered + 1, hot->head_free);
    if (general) {
        uint64_t due = MIN(entered + replay->fifo->latency, hot->cycle);
        replay->fifo->stats.transit_cycles += due > stall_start ? due - stall_start : 0;
        stall_start = MAX(stall_start, due);
    }
    uint64_t stall = hot->cycle - MIN(stall_start, hot->cycle);
    hot->stall_cycles += stall;
    if (RARELY(stall > hot->longest_stall))
        hot->longest_stall = stall;
    if (RARELY(latency >= hot->longest_latency))
        hot->longest_latency = latency + 1;
    if (latency < HISTOGRAM_EXACT)
        replay->short_latencies[latency]++;
    else
        histogram_add(&replay->latencies, latency, 1);
    hot->head_free = hot->cycle + 1;
    hot->out_bits |= UINT64_C(1) << (hot->cycle & 63);
}

/* Takes events up to the boundary. It is compiled twice: `general` adds bounds and latencies. */
__attribute__((always_inline)) static inline size_t
count_inside_window(struct replay *replay, const struct event *events, size_t count,
                    uint64_t first_line, bool general)
{
    struct fifo_stats *stats = &replay->fifo->stats;
    struct slice *slice = replay->slice;
    struct hot hot = {
        replay->ring,      replay->mask,        replay->pushed,
        replay->popped,    replay->cycle,       replay->occupancy_before,
        replay->head_free, replay->in_bits,     replay->out_bits,
        slice->peak,       slice->low,          slice->longest_latency,
        stats->depth,      stats->stall_cycles, stats->longest_stall,
    };
    const struct event *event = events;
    for (const struct event *end = events + count; event < end; event++) {
        uint64_t cycle = event->when >> 1;
        if (cycle != hot.cycle) {
            if (RARELY(cycle >= replay->boundary || cycle < hot.cycle))
                break;
            end_cycle(replay, &hot, cycle, general);
        }
        if ((event->when & 1) == DIRECTION_IN) {
            push(replay, &hot, event->word);
        } else if (RARELY(hot.pushed == hot.popped)) {
            replay_note_wrong_word(replay, first_line + (uint64_t)(event - events), cycle, true);
        } else {
            const struct waiting_word *oldest = &hot.ring[hot.popped++ & hot.mask];
            if (RARELY(oldest->word != event->word))
                replay_note_wrong_word(replay, first_line + (uint64_t)(event - events), cycle,
                                       false);
            pop(replay, &hot, oldest->cycle, general);
        }
    }
    replay->pushed = hot.pushed;
    replay->popped = hot.popped;
    replay->cycle = hot.cycle;
    replay->occupancy_before = hot.occupancy_before;
    replay->head_free = hot.head_free;
    replay->in_bits = hot.in_bits;
    replay->out_bits = hot.out_bits;
    *slice = (struct slice){hot.peak, hot.low, hot.longest_latency};
    stats->depth = hot.depth;
    stats->stall_cycles = hot.stall_cycles;
    stats->longest_stall = hot.longest_stall;
    return (size_t)(event - events);
}

size_t replay_events(struct replay *replay, const struct event *events, size_t count,
                     uint64_t first_line)
{
    bool general = replay->fifo->capacity || replay->fifo->latency > 1;
    size_t done = 0;
    while (done < count && events[done].when >> 1 <= EVENT_LAST_CYCLE) {
        uint64_t cycle = events[done].when >> 1;
        if (cycle != replay->cycle || !replay->has_events)
            replay_advance(replay, cycle);
        replay->has_events = true;
        if (replay->state != INSIDE_WINDOW)
            done += follow_outside_window(replay, events + done, first_line + done);
        else if (general)
            done +=
                count_inside_window(replay, events + done, count - done, first_line + done, true);
        else
            done +=
                count_inside_window(replay, events + done, count - done, first_line + done, false);
    }
    return done;
}
