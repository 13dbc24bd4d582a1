/* The rare steps of a replay: its start and end, resets, slices and the window's edges. */
#include "fifo/replay/replay_state.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_RING = 64, DISTRIBUTION_STEPS = 100 };

struct replay *replay_new(struct fifo *fifo, struct window window)
{
    struct replay *replay = mem_alloc(1, sizeof *replay);
    fifo_clear_figures(fifo);
    fifo->figures.depth = 1;
    fifo->figures.max_cycle = NO_CYCLE;
    replay->fifo = fifo;
    replay->window = (struct window){window.from, LESSER(window.to, EVENT_LAST_CYCLE)};
    replay->ring = mem_alloc(FIRST_RING, sizeof *replay->ring);
    replay->mask = FIRST_RING - 1;
    replay->growth_input = NO_CYCLE;
    return replay;
}

void replay_free(struct replay *replay)
{
    if (!replay)
        return;
    histogram_free(&replay->latencies);
    free(replay->ring);
    free(replay);
}

void replay_grow_ring(struct replay *replay)
{
    uint64_t size = replay->mask + 1;
    replay->ring = mem_resize(replay->ring, 2 * size, sizeof *replay->ring);
    for (uint64_t word = replay->popped; word != replay->pushed; word++)
        if (word & size)
            replay->ring[size + (word & replay->mask)] = replay->ring[word & replay->mask];
    replay->mask = 2 * size - 1;
}

void replay_note_wrong_word(struct replay *replay, uint64_t line, uint64_t cycle, bool from_empty)
{
    struct log_faults *faults = &replay->fifo->faults;
    replay->popped_from_empty += from_empty;
    if (faults->wrong_words++ == 0) {
        faults->first_wrong_line = line;
        faults->first_wrong_cycle = cycle;
        faults->first_wrong_from_empty = from_empty;
    }
}

void replay_note_peak(struct replay *replay, uint64_t cycle, uint64_t fill)
{
    struct figures *figures = &replay->fifo->figures;
    replay->stretch_peak = GREATER(replay->stretch_peak, fill);
    if (fill > figures->max_occupancy) {
        figures->max_occupancy = fill;
        figures->max_cycle = cycle;
    }
}

static void note_moves(uint64_t cycle, uint64_t bits, uint64_t *first, uint64_t *last)
{
    uint64_t block_start = cycle & ~UINT64_C(63);
    if (bits && *first == NO_CYCLE)
        *first = block_start + (uint64_t)__builtin_ctzll(bits);
    if (bits)
        *last = block_start + 63 - (uint64_t)__builtin_clzll(bits);
}

void replay_end_block(struct replay *replay, uint64_t cycle, uint64_t next_cycle, uint64_t in_bits,
                      uint64_t out_bits)
{
    struct figures *figures = &replay->fifo->figures;
    figures->longest_gap = GREATER(figures->longest_gap, next_cycle - cycle);
    replay->distinct_moves +=
        (uint64_t)(__builtin_popcountll(in_bits) + __builtin_popcountll(out_bits));
    note_moves(cycle, in_bits, &figures->first_in, &figures->last_in);
    note_moves(cycle, out_bits, &figures->first_out, &figures->last_out);
    if (in_bits | out_bits)
        activity_add(&replay->fifo->activity, (struct block){cycle >> 6, in_bits, out_bits});
}

static uint64_t fill_of(const struct replay *replay)
{
    return replay->pushed - replay->popped;
}

/* It stops short of overflow, which only absurd cycle numbers with many resets could reach. */
static uint64_t time_of(const struct replay *replay, uint64_t cycle)
{
    return LESSER(replay->time_offset, EVENT_LAST_CYCLE) + (cycle - replay->window.from);
}

struct growth replay_growth(struct replay *replay)
{
    struct figures *figures = &replay->fifo->figures;
    if (replay->state != INSIDE_WINDOW)
        return figures->growth;
    note_moves(replay->cycle, replay->in_bits, &figures->first_in, &figures->last_in);
    if (figures->last_in != NO_CYCLE && figures->last_in != replay->growth_input) {
        replay->growth_input = figures->last_in;
        figures->growth = course_growth(&replay->fifo->course, time_of(replay, figures->first_in),
                                        time_of(replay, figures->last_in));
    }
    if (replay->fifo->bound && figures->max_occupancy >= replay->fifo->bound)
        figures->growth.trend = TREND_LEVEL; /* Backpressure has settled it. */
    return figures->growth;
}

static void enter_slice(struct replay *replay, uint64_t cycle)
{
    struct course *course = &replay->fifo->course;
    uint64_t time = time_of(replay, cycle);
    if (course_would_widen(course, time))
        replay_growth(replay); /* now, in case a long drain leaves the input in a single slice */
    replay->slice = course_reach(course, time, fill_of(replay));
    uint64_t slice_end = ((time >> course->shift) + 1) << course->shift;
    replay->boundary = LESSER(cycle + (slice_end - time), replay->window.to + 1);
}

/* The fill stays as it is from the end of the current cycle until `cycle` begins. */
static void pass_time(struct replay *replay, uint64_t cycle)
{
    uint64_t fill = fill_of(replay);
    replay_note_peak(replay, replay->cycle, fill);
    replay->slice->peak = GREATER(replay->slice->peak, fill);
    replay->slice->low = LESSER(replay->slice->low, fill);
    if (fill > replay->fifo->bound - 1)
        replay->fifo->figures.full_cycles += cycle - replay->cycle;
}

static long double waited_until(const struct replay *replay, uint64_t cycle)
{
    long double sum = 0;
    for (uint64_t word = replay->popped; word != replay->pushed; word++)
        sum += (long double)(cycle - replay->ring[word & replay->mask].cycle);
    return sum;
}

static void open_window(struct replay *replay)
{
    struct figures *figures = &replay->fifo->figures;
    replay->state = INSIDE_WINDOW;
    replay->cycle = replay->head_free = replay->window.from;
    replay->fill_before = fill_of(replay);
    replay->opening_in = replay->pushed;
    replay->opening_out = replay->popped + replay->popped_from_empty;
    replay->edge_area -= waited_until(replay, replay->cycle);
    replay->growth_input = NO_CYCLE;
    figures->first_in = figures->last_in = figures->first_out = figures->last_out = NO_CYCLE;
    figures->full_cycles += replay->fill_before > replay->fifo->bound - 1;
    if (figures->max_cycle == NO_CYCLE)
        figures->max_cycle = replay->cycle;
    activity_restart(&replay->fifo->activity, replay->fill_before);
    enter_slice(replay, replay->cycle);
}

/* The oldest word still waits at `end`, and its stall so far counts. */
static void count_last_stall(struct replay *replay, uint64_t end)
{
    struct figures *figures = &replay->fifo->figures;
    uint64_t entered = replay->ring[replay->popped & replay->mask].cycle;
    uint64_t start = LESSER(GREATER(entered + 1, replay->head_free), end);
    uint64_t due = LESSER(GREATER(entered + replay->fifo->latency, start), end);
    figures->transit_cycles += due - start;
    figures->stall_cycles += end - due;
    figures->longest_stall = GREATER(figures->longest_stall, end - due);
}

/* `end` is the first cycle outside. */
static void close_window(struct replay *replay, uint64_t end)
{
    struct figures *figures = &replay->fifo->figures;
    pass_time(replay, end - 1);
    replay_growth(replay);
    replay_end_block(replay, replay->cycle, replay->cycle, replay->in_bits, replay->out_bits);
    replay->in_bits = replay->out_bits = 0;
    if (fill_of(replay))
        count_last_stall(replay, end);
    replay->edge_area += waited_until(replay, end);
    figures->cycles += end - replay->window.from;
    figures->words_in += replay->pushed - replay->opening_in;
    figures->words_out += replay->popped + replay->popped_from_empty - replay->opening_out;
    figures->final_occupancy = fill_of(replay);
    figures->end_cycle = end;
    replay->state = AFTER_WINDOW;
}

static void end_stretch(struct replay *replay, uint64_t cycles)
{
    cycles = GREATER(cycles, replay_counts(replay).cycles);
    if (replay->state == BEFORE_WINDOW && cycles > replay->window.from)
        open_window(replay);
    if (replay->state == INSIDE_WINDOW)
        close_window(replay, LESSER(cycles, replay->window.to + 1));
}

void replay_reset(struct replay *replay, uint64_t cycles)
{
    struct figures *figures = &replay->fifo->figures;
    end_stretch(replay, cycles);
    if (figures->cycles)
        course_reach(&replay->fifo->course, LESSER(figures->cycles - 1, EVENT_LAST_CYCLE),
                     figures->final_occupancy);
    figures->resets++;
    figures->final_occupancy = 0;
    replay->time_offset = figures->cycles;
    replay->state = BEFORE_WINDOW;
    replay->has_events = false;
    replay->cycle = replay->pushed = replay->popped = 0;
    replay->popped_from_empty = replay->stretch_peak = 0;
}

void replay_advance(struct replay *replay, uint64_t cycle)
{
    if (cycle < replay->cycle)
        replay_reset(replay, 0);
    replay->stretch_peak = GREATER(replay->stretch_peak, fill_of(replay));
    if (replay->state == BEFORE_WINDOW && cycle >= replay->window.from)
        open_window(replay);
    if (replay->state == INSIDE_WINDOW && cycle > replay->window.to)
        close_window(replay, replay->window.to + 1);
    if (replay->state == INSIDE_WINDOW && cycle != replay->cycle) {
        pass_time(replay, cycle);
        if ((cycle ^ replay->cycle) >> 6) {
            replay_end_block(replay, replay->cycle, cycle, replay->in_bits, replay->out_bits);
            replay->in_bits = replay->out_bits = 0;
        }
        enter_slice(replay, cycle);
    }
    replay->fill_before = fill_of(replay);
    replay->cycle = cycle;
}

struct replay_counts replay_counts(const struct replay *replay)
{
    return (struct replay_counts){
        .words_in = replay->pushed,
        .words_out = replay->popped + replay->popped_from_empty,
        .fill = fill_of(replay),
        .peak = GREATER(replay->stretch_peak, fill_of(replay)),
        .cycles = replay->has_events ? replay->cycle + 1 : 0,
    };
}

static void keep_distribution(struct figures *figures, const struct histogram *latencies)
{
    uint64_t seen = 0;
    double kept_share = -1;
    for (size_t i = 0; i < latencies->bucket_count; i++) {
        seen += latencies->buckets[i];
        double share = (double)seen / (double)latencies->count;
        if (latencies->buckets[i] &&
            (share - kept_share >= 1.0 / DISTRIBUTION_STEPS || seen == latencies->count)) {
            *ARRAY_PUSH(figures->distribution, figures->distribution_count) =
                (struct latency_share){histogram_bucket_value(latencies, i), share};
            kept_share = share;
        }
    }
}

void replay_finish(struct replay *replay, uint64_t cycles)
{
    struct figures *figures = &replay->fifo->figures;
    struct histogram *latencies = &replay->latencies;
    end_stretch(replay, cycles);
    for (uint64_t latency = 0; latency < HISTOGRAM_EXACT; latency++)
        if (replay->short_latencies[latency])
            histogram_add(latencies, latency, replay->short_latencies[latency]);

    uint64_t accounted = figures->words_out + figures->stall_cycles + figures->transit_cycles;
    replay->fifo->faults.crowded_words =
        figures->words_in + latencies->count - replay->distinct_moves;
    figures->knowledge = KNOWS_EVENTS;
    figures->has_cycles = true;
    figures->has_full_cycles = replay->fifo->bound > 0;
    figures->empty_cycles = figures->cycles - LESSER(accounted, figures->cycles);
    figures->mean_occupancy =
        (double)((latencies->sum + replay->edge_area) / (long double)figures->cycles);
    figures->timed_words = latencies->count;
    if (latencies->count) {
        figures->latency_min = latencies->min;
        figures->latency_mean = latencies->sum / (double)latencies->count;
        figures->latency_p50 = histogram_percentile(latencies, 50);
        figures->latency_p99 = histogram_percentile(latencies, 99);
        figures->latency_max = latencies->max;
        keep_distribution(figures, latencies);
    }
}
