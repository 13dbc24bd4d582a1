#include "gauge.h"

#include "../fault.h"
#include "log_file.h"
#include "log_format.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { PIN_IVLD = 1, PIN_ORDY = 2, PIN_RST = 4 };
enum { FIRST_CAPACITY = 16, SUMMARY_BYTES = 256, PREFETCH_BYTES = 256 };

struct gauges flowgauge_gauges;

static struct gauge_plan configured(const char *path, struct gauge_plan settings)
{
    if (flowgauge_gauges.configure)
        flowgauge_gauges.configure(path, &settings);
    return settings;
}

static void open_log(struct gauge *gauge)
{
    bool verbose = gauge->settings.verbose;
    gauge->log = log_file_open(gauge->settings.log_path, 16 * gauge->limbs + LOG_EDGE_LONGEST_TEXT,
                               verbose && gauge->limbs == 1);
    log_file_write_text(gauge->log, verbose ? "# data dir cycle\n" : "# data\n");
}

void *flowgauge_open(const char *path, const char *name, const char *from, const char *to,
                     const char *log_file, long long width, long long depth, long long latency,
                     long long verbose, long long flush, long long flush_cycles)
{
    struct gauge *gauge = flowgauge_alloc(1, sizeof *gauge);
    gauge->path = flowgauge_strdup(path);
    gauge->name = flowgauge_strdup(name);
    gauge->from = flowgauge_strdup(from);
    gauge->to = flowgauge_strdup(to);
    gauge->settings = configured(path, (struct gauge_plan){
                                           .depth = (uint64_t)depth,
                                           .latency = (uint64_t)latency,
                                           .log_path = log_file,
                                           .verbose = verbose != 0,
                                           .flush_lines = (uint64_t)flush,
                                           .flush_cycles = (uint64_t)flush_cycles,
                                       });
    gauge->width = (uint64_t)width;
    gauge->limbs = (gauge->width + 63) / 64;
    gauge->has_room = true;
    gauge->required_depth = 1;
    gauge->incoming = flowgauge_alloc(gauge->limbs, sizeof(uint64_t));
    gauge->queue.stride = gauge->limbs + (gauge->settings.latency > 1);
    gauge->queue.capacity = FIRST_CAPACITY;
    gauge->queue.slots = flowgauge_alloc(FIRST_CAPACITY * gauge->queue.stride, sizeof(uint64_t));
    if (gauge->settings.log_path[0] && !gauge->settings.by_fwrite)
        open_log(gauge);
    gauge->settings.log_path = NULL; /* It was only borrowed. */

    struct gauges *gauges = &flowgauge_gauges;
    gauges->all = flowgauge_resize(gauges->all, gauges->count + 1, sizeof(struct gauge *));
    return gauges->all[gauges->count++] = gauge;
}

/* It is full, so the slots before the oldest are the newest: they move to the new half. */
static void grow(struct gauge_queue *queue)
{
    size_t slot_bytes = queue->stride * sizeof(uint64_t);
    queue->slots = flowgauge_resize(queue->slots, 2 * queue->capacity, slot_bytes);
    memcpy(queue->slots + queue->capacity * queue->stride, queue->slots,
           queue->oldest * slot_bytes);
    queue->capacity *= 2;
}

static void flush(struct gauge *gauge)
{
    log_file_flush(gauge->log);
    gauge->unflushed = 0;
}

ALWAYS_INLINE void flush_if_due(struct gauge *gauge)
{
    if (gauge->settings.flush_cycles && gauge->unflushed &&
        gauge->cycle % gauge->settings.flush_cycles == 0)
        flush(gauge);
}

ALWAYS_INLINE void log_word(struct gauge *gauge, const uint64_t *word, size_t limbs,
                            unsigned direction)
{
    static struct log_ending ending; /* All gauges log the same cycle in turn. */
    struct log_file *log = gauge->log;
    char *at = log->cursor;
    if (log->holds_edges) {
        *(struct log_edge *)at = (struct log_edge){
            4 * gauge->cycle + (direction ? LOG_EDGE_OUT : LOG_EDGE_IN), *word, *word};
        at += sizeof(struct log_edge);
    } else if (gauge->settings.verbose) {
        log_ending_move(&ending, gauge->cycle);
        at = log_format_ending(log_format_word(at, word, limbs), &ending, direction);
    } else {
        at = log_format_word(at, word, limbs);
        *at++ = '\n';
    }
    log->cursor = at;
    if (++gauge->unflushed == gauge->settings.flush_lines)
        flush(gauge);
    else if (at >= log->limit)
        log_file_hand_over(log);
}

static void push(struct gauge *gauge, uint64_t low_limb)
{
    struct gauge_queue *queue = &gauge->queue;
    if (gauge->occupancy >= gauge->required_depth)
        gauge->required_depth = gauge->occupancy + 1;
    if (gauge->occupancy == queue->capacity)
        grow(queue);
    size_t place = (queue->oldest + gauge->occupancy++) & (queue->capacity - 1);
    uint64_t *slot = queue->slots + place * queue->stride;
    slot[0] = low_limb;
    for (size_t i = 1; i < gauge->limbs; i++)
        slot[i] = gauge->incoming[i];
    if (gauge->settings.latency > 1)
        slot[gauge->limbs] = gauge->cycle + gauge->settings.latency;
    gauge->words_in++;
    if (gauge->log)
        log_word(gauge, slot, gauge->limbs, 0);
}

static void pop(struct gauge *gauge)
{
    struct gauge_queue *queue = &gauge->queue;
    const uint64_t *slot = queue->slots + queue->oldest * queue->stride;
    for (size_t i = 0; gauge->settings.digest && i < gauge->limbs; i++) {
        gauge->digest = (gauge->digest ^ slot[i]) * UINT64_C(0x9E3779B97F4A7C15) + 1;
        gauge->digest ^= gauge->digest >> 32;
    }
    if (gauge->log && gauge->settings.verbose)
        log_word(gauge, slot, gauge->limbs, 1);
    queue->oldest = (queue->oldest + 1) & (queue->capacity - 1);
    gauge->occupancy--;
    gauge->words_out++;
}

/* The occupancy below which a push sets no new maximum, does not grow the ring buffer and does not
 * fill the FIFO. It is 0 for a gauge that cannot use the fast path. */
static uint64_t fast_occupancy_of(const struct gauge *gauge)
{
    const struct gauge_plan *settings = &gauge->settings;
    if (gauge->queue.stride > 1 || settings->digest || !gauge->has_room || gauge->refusing ||
        gauge->misses_word || !gauge->clock.period || (gauge->log && settings->flush_cycles))
        return 0;
    uint64_t limit = gauge->required_depth < gauge->queue.capacity ? gauge->required_depth
                                                                   : gauge->queue.capacity;
    return limit < settings->depth - 1 ? limit : settings->depth - 1;
}

static void raise_peak(struct gauge *gauge)
{
    gauge->peak = gauge->occupancy;
    if (!gauge->count_width || !(gauge->peak >> gauge->count_width))
        return;
    printf("Warning: %s holds %" PRIu64 " words, too many for COUNT_WIDTH = %d; count and "
           "maxcount stay at their largest value, so widen them\n",
           gauge->path, gauge->peak, gauge->count_width);
    gauge->count_width = 0;
}

/* A word's slot then holds the step, not the cycle, in which it is due. */
static void step_stages(struct gauge *gauge, bool pops)
{
    struct read_stages *stages = &gauge->stages;
    const struct gauge_queue *queue = &gauge->queue;
    if (read_stages_step(stages, gauge->occupancy, gauge->settings.queue_words,
                         gauge->offering && !pops)) {
        size_t place = (queue->oldest + stages->words - 1) & (queue->capacity - 1);
        queue->slots[place * queue->stride + gauge->limbs] =
            stages->steps + gauge->settings.latency - 2;
    }
    stages->words -= pops;
}

static void show_stages(struct gauge *gauge, const uint64_t *oldest)
{
    const struct read_stages *stages = &gauge->stages;
    gauge->has_room = gauge->occupancy - stages->words <= gauge->settings.memory_words - 1;
    gauge->offering = stages->words && oldest[gauge->limbs] <= stages->steps;
}

static long long step(struct gauge *gauge, int pins, long long limb_in, long long *limb_out)
{
    bool pushes = (pins & PIN_IVLD) && gauge->has_room, pops = (pins & PIN_ORDY) && gauge->offering;
    if (gauge->refusing || !gauge->has_room || gauge->misses_word)
        gauge_note_offer(gauge, pins & PIN_IVLD, pushes, (uint64_t)limb_in);
    gauge->full_cycles += !gauge->has_room;
    if (gauge->settings.has_read_stages)
        step_stages(gauge, pops);
    if (pushes)
        push(gauge, (uint64_t)limb_in);
    if (pops)
        pop(gauge);
    gauge->cycle++;
    bool is_new_peak = gauge->occupancy > gauge->peak;
    if (pushes || pops) {
        flowgauge_gauges.moved = true;
        gauge->moved_until = gauge->cycle;
        if (is_new_peak)
            raise_peak(gauge);
        gauge->has_room =
            gauge->occupancy <= gauge->settings.depth - 1; /* Depth 0 wraps to no bound. */
        gauge->fast_occupancy = fast_occupancy_of(gauge);
    }
    if (gauge->log)
        flush_if_due(gauge);

    const uint64_t *oldest = gauge->queue.slots + gauge->queue.oldest * gauge->queue.stride;
    gauge->offering = gauge->occupancy > 0 &&
                      (gauge->settings.latency == 1 || oldest[gauge->limbs] <= gauge->cycle);
    if (gauge->settings.has_read_stages)
        show_stages(gauge, oldest);
    *limb_out = gauge->offering ? (long long)oldest[0] : 0;
    return (long long)((uint64_t)is_new_peak << 63 | gauge->occupancy << 2 |
                       (uint64_t)gauge->has_room << 1 | gauge->offering);
}

static long long reset(struct gauge *gauge, int pins, long long *limb_out)
{
    gauge->resets += gauge->words_in > 0;
    gauge->offers_in_reset += pins & PIN_IVLD;
    gauge->earlier_edges += gauge->cycle + 1;
    gauge->earlier_in += gauge->words_in;
    gauge->earlier_out += gauge->words_out;
    if (gauge->peak > gauge->earlier_peak)
        gauge->earlier_peak = gauge->peak;
    gauge->cycle = gauge->words_in = gauge->words_out = gauge->peak = gauge->moved_until = 0;
    gauge->occupancy = gauge->refused_until = gauge->stages.words = 0;
    gauge->has_room = true;
    gauge->offering = gauge->refusing = false;
    *limb_out = 0;
    return 1 << 1;
}

__attribute__((noinline)) static long long any_edge(struct gauge *gauge, int pins,
                                                    long long limb_in, long long *limb_out)
{
    gauge_note_edge(gauge);
    return pins & PIN_RST ? reset(gauge, pins, limb_out) : step(gauge, pins, limb_in, limb_out);
}

/* A tail call that returns `state`, so that the fast path needs no stack frame. */
__attribute__((noinline)) static long long log_any_lines(struct gauge *gauge, bool pushes,
                                                         uint64_t entering, bool pops,
                                                         uint64_t leaving, long long state)
{
    if (pushes)
        log_word(gauge, &entering, 1, 0);
    if (pops && gauge->settings.verbose)
        log_word(gauge, &leaving, 1, 1);
    gauge->moved_until = ++gauge->cycle;
    return state;
}

/* The fast path is for verbose lines that need no flush and no new block. */
ALWAYS_INLINE long long log_lines(struct gauge *gauge, uint64_t pushes, uint64_t entering,
                                  uint64_t pops, uint64_t leaving, long long state)
{
    struct log_file *log = gauge->log;
    char *at = log->cursor;
    if (!log->holds_edges || at + sizeof(struct log_edge) >= log->limit ||
        gauge->settings.flush_lines - 1 - gauge->unflushed < 2)
        return log_any_lines(gauge, pushes, entering, pops, leaving, state);
    __builtin_prefetch(at + PREFETCH_BYTES, 1); /* The other core touched the block last. */
    *(struct log_edge *)at = (struct log_edge){
        4 * gauge->cycle + LOG_EDGE_IN * pushes + LOG_EDGE_OUT * pops, entering, leaving};
    log->cursor = at + sizeof(struct log_edge);
    gauge->unflushed += pushes + pops;
    gauge->moved_until = ++gauge->cycle;
    return state;
}

/* The fast path: the same as step, for an edge that changes only the counts. It is compiled for
 * each pair of `pushes` and `pops`. */
ALWAYS_INLINE long long fast_edge(struct gauge *gauge, int pins, long long limb_in,
                                  long long *limb_out, uint64_t pushes, uint64_t pops)
{
    uint64_t occupancy = gauge->occupancy, next_occupancy = occupancy + pushes - pops;
    if (__builtin_expect(occupancy + pushes > gauge->fast_occupancy ||
                             (!pushes && !gauge->fast_occupancy) ||
                             (pushes > pops && next_occupancy > gauge->peak),
                         0))
        return any_edge(gauge, pins, limb_in, limb_out);

    uint64_t *slots = gauge->queue.slots, mask = gauge->queue.capacity - 1,
             oldest = gauge->queue.oldest;
    uint64_t leaving = pops ? slots[oldest] : 0;
    bool holds = pushes || next_occupancy;
    if (pushes) {
        slots[(oldest + occupancy) & mask] = (uint64_t)limb_in;
        gauge->words_in++;
    }
    if (pops) {
        gauge->queue.oldest = oldest = (oldest + 1) & mask;
        gauge->words_out++;
    }
    *limb_out = holds ? (long long)slots[oldest] : 0;
    long long state = (long long)(next_occupancy << 2 | 1 << 1 | holds);
    if (!pushes && !pops) {
        gauge->cycle++;
        return state;
    }
    if (pushes != pops) {
        gauge->occupancy = next_occupancy;
        gauge->offering = holds;
    }
    flowgauge_gauges.moved = true;
    if (gauge->log)
        return log_lines(gauge, pushes, (uint64_t)limb_in, pops, leaving, state);
    gauge->moved_until = ++gauge->cycle;
    return state;
}

long long flowgauge_edge(void *handle, int pins, long long limb_in, long long *limb_out)
{
    struct gauge *gauge = handle;
    if (__builtin_expect(pins & PIN_RST, 0))
        return any_edge(gauge, pins, limb_in, limb_out);
    if ((pins & PIN_ORDY) && gauge->occupancy)
        return pins & PIN_IVLD ? fast_edge(gauge, pins, limb_in, limb_out, 1, 1)
                               : fast_edge(gauge, pins, limb_in, limb_out, 0, 1);
    return pins & PIN_IVLD ? fast_edge(gauge, pins, limb_in, limb_out, 1, 0)
                           : fast_edge(gauge, pins, limb_in, limb_out, 0, 0);
}

void flowgauge_log_word(struct gauge *gauge, const uint64_t *word, unsigned direction)
{
    if (gauge->log)
        log_word(gauge, word, gauge->limbs, direction);
}

void flowgauge_flush_if_due(struct gauge *gauge)
{
    flush_if_due(gauge);
}

void flowgauge_reset(struct gauge *gauge, bool is_offered_word)
{
    long long unused;
    reset(gauge, is_offered_word ? PIN_IVLD : 0, &unused);
}

void flowgauge_count_width(void *handle, int bits)
{
    ((struct gauge *)handle)->count_width = bits < 64 ? bits : 0;
}

void flowgauge_put(void *handle, int limb, long long bits)
{
    ((struct gauge *)handle)->incoming[limb] = (uint64_t)bits;
}

long long flowgauge_get(void *handle, int limb)
{
    const struct gauge_queue *queue = &((struct gauge *)handle)->queue;
    return (long long)queue->slots[queue->oldest * queue->stride + (size_t)limb];
}

void flowgauge_close(void *handle, long long now)
{
    struct gauge *gauge = handle;
    if (!gauge->log)
        return;
    size_t size = strlen(gauge->path) + SUMMARY_BYTES;
    char *summary = flowgauge_alloc(size, 1);
    char flushed[sizeof " flushed=" + 20] = "";
    if (gauge->words_flushed)
        snprintf(flushed, sizeof flushed, " flushed=%" PRIu64, gauge->words_flushed);
    snprintf(summary, size,
             "# [%s @%llu] Cycles: %" PRIu64 "; MaxFill: %" PRIu64 "; Transactions: in=%" PRIu64
             " out=%" PRIu64 "%s\n",
             gauge->path, (unsigned long long)now, gauge->cycle, gauge->peak, gauge->words_in,
             gauge->words_out, flushed);
    log_file_write_text(gauge->log, summary);
    free(summary);
}

const char *flowgauge_fwrite_settings(const char *path, long long *verbose, long long *flush_lines,
                                      long long *flush_cycles)
{
    struct gauge_plan settings = configured(path, (struct gauge_plan){.log_path = ""});
    *verbose = settings.verbose;
    *flush_lines = (long long)settings.flush_lines;
    *flush_cycles = (long long)settings.flush_cycles;
    return settings.by_fwrite ? settings.log_path : "";
}

void flowgauge_fwrite_opened(const char *path, int descriptor)
{
    struct gauge_plan settings = configured(path, (struct gauge_plan){.log_path = ""});
    if (flowgauge_gauges.on_fwrite_opened)
        flowgauge_gauges.on_fwrite_opened(settings.log_path, descriptor);
}

struct gauge *flowgauge_gauge_at(const char *path)
{
    for (size_t i = 0; i < flowgauge_gauges.count; i++)
        if (strcmp(flowgauge_gauges.all[i]->path, path) == 0)
            return flowgauge_gauges.all[i];
    return NULL;
}
