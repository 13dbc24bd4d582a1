#include "gauge.h"

#include "fault.h"
#include "log_file.h"
#include "log_format.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { PIN_IVLD = 1, PIN_ORDY = 2, PIN_RST = 4 };
enum { FIRST_CAPACITY = 16, SUMMARY_BYTES = 256 };

struct gauges flowgauge_gauges;

static struct log_ending ending = LOG_ENDING_OF_CYCLE_0;

static struct gauge_settings configured(const char *path, struct gauge_settings settings)
{
    if (flowgauge_gauges.configure)
        flowgauge_gauges.configure(path, &settings);
    return settings;
}

static void open_log(struct gauge *gauge)
{
    size_t longest_line = 16 * gauge->limbs + strlen(gauge->path) + SUMMARY_BYTES;
    gauge->log = log_file_open(gauge->settings.log_path, longest_line);
    gauge->log->cursor =
        stpcpy(gauge->log->cursor, gauge->settings.verbose ? "# data dir cycle\n" : "# data\n");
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
    gauge->settings = configured(path, (struct gauge_settings){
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
    gauge->needed_depth = 1;
    gauge->is_plain = gauge->limbs == 1 && gauge->settings.latency == 1 && !gauge->settings.digest;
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

ALWAYS_INLINE void log_word(struct gauge *gauge, const uint64_t *word, size_t limbs,
                            unsigned direction)
{
    struct log_file *log = gauge->log;
    char *at = log_format_word(log->cursor, word, limbs);
    if (gauge->settings.verbose)
        at = log_format_ending(at, &ending, direction, gauge->cycle);
    else
        *at++ = '\n';
    log->cursor = at;
    if (++gauge->unflushed == gauge->settings.flush_lines)
        flush(gauge);
    else if (at >= log->limit)
        log_file_hand_over(log);
}

ALWAYS_INLINE void push(struct gauge *gauge, uint64_t low_limb, bool plain, bool logs)
{
    struct gauge_queue *queue = &gauge->queue;
    if (gauge->fill >= gauge->needed_depth)
        gauge->needed_depth = gauge->fill + 1;
    if (gauge->fill == queue->capacity)
        grow(queue);
    size_t place = (queue->oldest + gauge->fill++) & (queue->capacity - 1);
    uint64_t *slot = queue->slots + place * (plain ? 1 : queue->stride);
    if (!plain)
        memcpy(slot, gauge->incoming, gauge->limbs * sizeof *slot);
    if (!plain && gauge->settings.latency > 1)
        slot[gauge->limbs] = gauge->cycle + gauge->settings.latency;
    slot[0] = low_limb;
    gauge->words_in++;
    if (logs)
        log_word(gauge, slot, plain ? 1 : gauge->limbs, 0);
}

ALWAYS_INLINE void pop(struct gauge *gauge, bool plain, bool logs)
{
    struct gauge_queue *queue = &gauge->queue;
    const uint64_t *slot = queue->slots + queue->oldest * (plain ? 1 : queue->stride);
    for (size_t i = 0; !plain && gauge->settings.digest && i < gauge->limbs; i++) {
        gauge->digest = (gauge->digest ^ slot[i]) * UINT64_C(0x9E3779B97F4A7C15) + 1;
        gauge->digest ^= gauge->digest >> 32;
    }
    if (logs && gauge->settings.verbose)
        log_word(gauge, slot, plain ? 1 : gauge->limbs, 1);
    queue->oldest = (queue->oldest + 1) & (queue->capacity - 1);
    gauge->fill--;
    gauge->words_out++;
}

/* Compiled once for each `plain` and `logs`, so that neither is tested at run time. */
ALWAYS_INLINE long long step(struct gauge *gauge, int pins, long long limb_in, long long *limb_out,
                             bool plain, bool logs)
{
    bool pushes = (pins & PIN_IVLD) && gauge->has_room, pops = (pins & PIN_ORDY) && gauge->offering;
    gauge->refusing = (pins & PIN_IVLD) && !pushes;
    gauge->full_cycles += !gauge->has_room;
    if (pushes)
        push(gauge, (uint64_t)limb_in, plain, logs);
    if (pops)
        pop(gauge, plain, logs);
    gauge->cycle++;
    if (pushes || pops) {
        flowgauge_gauges.moved = true;
        gauge->moved_until = gauge->cycle;
        if (gauge->fill > gauge->peak)
            gauge->peak = gauge->fill;
        gauge->has_room = gauge->fill <= gauge->settings.depth - 1; /* Depth 0 wraps to no bound. */
    }
    if (logs && gauge->settings.flush_cycles && gauge->unflushed &&
        gauge->cycle % gauge->settings.flush_cycles == 0)
        flush(gauge);

    const uint64_t *oldest =
        gauge->queue.slots + gauge->queue.oldest * (plain ? 1 : gauge->queue.stride);
    gauge->offering = gauge->fill > 0 && (plain || gauge->settings.latency == 1 ||
                                          oldest[gauge->limbs] <= gauge->cycle);
    *limb_out = gauge->offering ? (long long)oldest[0] : 0;
    return (long long)(gauge->fill << 2 | (uint64_t)gauge->has_room << 1 | gauge->offering);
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
    gauge->fill = 0;
    gauge->has_room = true;
    gauge->offering = gauge->refusing = false;
    *limb_out = 0;
    return 1 << 1;
}

long long flowgauge_edge(void *handle, int pins, long long limb_in, long long *limb_out)
{
    struct gauge *gauge = handle;
    if (pins & PIN_RST)
        return reset(gauge, pins, limb_out);
    if (!gauge->is_plain)
        return step(gauge, pins, limb_in, limb_out, false, gauge->log != NULL);
    if (gauge->log)
        return step(gauge, pins, limb_in, limb_out, true, true);
    return step(gauge, pins, limb_in, limb_out, true, false);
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
    gauge->log->cursor += snprintf(gauge->log->cursor, strlen(gauge->path) + SUMMARY_BYTES,
                                   "# [%s @%llu] Cycles: %" PRIu64 "; MaxFill: %" PRIu64
                                   "; Transactions: in=%" PRIu64 " out=%" PRIu64 "\n",
                                   gauge->path, (unsigned long long)now, gauge->cycle, gauge->peak,
                                   gauge->words_in, gauge->words_out);
    flush(gauge);
}

const char *flowgauge_fwrite_settings(const char *path, long long *verbose, long long *flush_lines,
                                      long long *flush_cycles)
{
    struct gauge_settings settings = configured(path, (struct gauge_settings){.log_path = ""});
    *verbose = settings.verbose;
    *flush_lines = (long long)settings.flush_lines;
    *flush_cycles = (long long)settings.flush_cycles;
    return settings.by_fwrite ? settings.log_path : "";
}

void flowgauge_fwrite_opened(const char *path, int descriptor)
{
    struct gauge_settings settings = configured(path, (struct gauge_settings){.log_path = ""});
    if (flowgauge_gauges.on_fwrite_opened)
        flowgauge_gauges.on_fwrite_opened(settings.log_path, descriptor);
}
