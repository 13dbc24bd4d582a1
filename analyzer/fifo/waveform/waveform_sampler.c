#include "fifo/waveform/waveform_sampler.h"

#include "fifo/replay/replay.h"
#include "fifo/waveform/waveform_level.h"

#include <stdlib.h>

enum { BATCH_EVENTS = 256, USUAL_TRANSIT = 4 };
enum { IN_VALID = 1, IN_READY = 2, OUT_VALID = 4, OUT_READY = 8 };

/* Its value before the current time step is `previous` if it changed in that step. */
struct signal {
    uint64_t value, previous, step;
    struct watch *watches; /* that it clocks */
};

struct watch {
    struct watch *next; /* on the same clock */
    struct target target;
    struct sampled *result;
    struct observation seen;
    uint64_t cycle, fill, stall_run;
    uint64_t awaited_since; /* the cycle, plus 1, in which a word entered it empty; or 0 */
    uint64_t quiet_cycles;  /* while unsure */
    uint64_t refused_word, gaps, first_out_cycle;
    bool compares, was_refused;
    bool is_unsure; /* it may hold words that we did not see enter */
    bool is_restarting, has_moved, gap_pending;
    struct replay *replay;
    struct level_trace level;
    size_t event_count;
    struct event events[BATCH_EVENTS];
};

struct sampler {
    struct signal *signals;
    struct watch *watches;
    size_t watch_count;
    struct watch *unclocked;
    struct window window;
    uint64_t step, time, pauses;
    bool is_paused;
};

static inline uint64_t value_before(const struct sampler *sampler, size_t number)
{
    const struct signal *signal = &sampler->signals[number];
    return signal->step == sampler->step ? signal->previous : signal->value;
}

static inline uint64_t number_before(const struct sampler *sampler,
                                     const struct target_number *number)
{
    uint64_t sum = 0;
    for (const struct number_part *part = number->parts, *end = part + number->count; part < end;
         part++) {
        uint64_t value = value_before(sampler, part->signal);
        if (value == VCD_UNKNOWN)
            return value;
        sum += value * part->weight;
    }
    return sum;
}

static void replay_batch(struct watch *watch)
{
    if (watch->event_count)
        replay_events(watch->replay, watch->events, watch->event_count, 0);
    watch->event_count = 0;
}

/* After a reset, or a pause in the dump. It waits for the next cycle, so that a reset at the very
 * end takes nothing away. */
static void restart(struct watch *watch)
{
    if (watch->replay && (watch->has_moved || watch->gap_pending)) {
        replay_batch(watch);
        replay_reset(watch->replay, watch->gap_pending ? watch->cycle : 0);
        watch->gaps += watch->gap_pending;
    } else if (watch->target.kind == TARGET_LEVEL) {
        level_trace_reset(&watch->level, watch->cycle);
    }
    watch->cycle = watch->fill = watch->stall_run = watch->awaited_since = 0;
    watch->is_restarting = watch->has_moved = watch->was_refused = watch->gap_pending = false;
}

/* It is surely empty once it offers nothing, and no word can still be on its way through. */
static bool becomes_sure(struct watch *watch, unsigned pins)
{
    uint64_t transit = watch->seen.latency ? watch->seen.latency : USUAL_TRANSIT;
    bool pushes = (pins & IN_VALID) && (pins & IN_READY), is_first = watch->cycle == 0;
    watch->is_unsure = pins & OUT_VALID
                           ? !(is_first && pushes && !watch->gaps && watch->result->edges == 1)
                           : !is_first && watch->quiet_cycles + 1 < transit;
    watch->quiet_cycles = pushes ? 0 : watch->quiet_cycles + 1;
    watch->result->skipped_cycles += watch->is_unsure;
    return !watch->is_unsure;
}

static void check_overflow(const struct sampler *sampler, struct watch *watch, unsigned pins)
{
    uint64_t word = number_before(sampler, &watch->target.in_data);
    bool is_repeated = (pins & IN_VALID) && word == watch->refused_word;
    if (watch->was_refused && !is_repeated && watch->seen.overflows++ == 0)
        watch->seen.first_overflow_cycle = watch->cycle - 1;
    watch->was_refused = (pins & (IN_VALID | IN_READY)) == IN_VALID;
    watch->refused_word = word;
}

/* As sim/probe.c counts. Handshakes are as good as random, so it avoids branching on them. */
static inline void observe(struct watch *watch, unsigned pins, bool pushes, bool is_inside)
{
    struct observation *seen = &watch->seen;
    bool holds = watch->fill > 0, offers = pins & OUT_VALID;
    uint64_t is_full = is_inside & holds & !(pins & IN_READY),
             is_stalled = is_inside & holds & offers & !(pins & OUT_READY);
    seen->full_cycles += is_full;
    seen->full_level = GREATER(seen->full_level, watch->fill * is_full);
    seen->stall_cycles += is_stalled;
    watch->stall_run = (watch->stall_run + 1) * is_stalled;
    seen->longest_stall = GREATER(seen->longest_stall, watch->stall_run);
    seen->withheld_cycles = (seen->withheld_cycles + 1) * (uint64_t)(holds & !offers & !pushes);
    if (seen->latency == 1)
        return;
    if (pushes && !holds)
        watch->awaited_since = watch->cycle + 1;
    if (watch->awaited_since && offers) {
        uint64_t latency = GREATER(watch->cycle + 1 - watch->awaited_since, 1);
        seen->latency = seen->latency ? LESSER(seen->latency, latency) : latency;
        watch->awaited_since = 0;
    }
}

static inline void add_event(const struct sampler *sampler, struct watch *watch, bool happens,
                             enum direction direction, const struct target_number *data)
{
    uint64_t when = 2 * watch->cycle + direction;
    watch->events[watch->event_count] =
        (struct event){when, watch->compares ? number_before(sampler, data) : 0};
    watch->event_count += happens;
}

static inline void sample_fifo(const struct sampler *sampler, struct watch *watch, unsigned pins,
                               bool is_inside)
{
    if (watch->is_unsure && !becomes_sure(watch, pins))
        return;
    bool pushes = (pins & (IN_VALID | IN_READY)) == (IN_VALID | IN_READY),
         pops = (pins & (OUT_VALID | OUT_READY)) == (OUT_VALID | OUT_READY);
    if (watch->target.has_write)
        check_overflow(sampler, watch, pins);
    observe(watch, pins, pushes, is_inside);
    add_event(sampler, watch, pushes, DIRECTION_IN, &watch->target.in_data);
    add_event(sampler, watch, pops, DIRECTION_OUT, &watch->target.out_data);
    watch->fill += pushes;
    watch->fill -= pops & (watch->fill > 0);
    watch->has_moved |= pushes;
    if (watch->first_out_cycle == NO_CYCLE && pops)
        watch->first_out_cycle = watch->cycle;
    watch->result->signature = watch->result->signature * 1000003 + (uint64_t)(pushes + 2 * pops);
    if (watch->event_count >= BATCH_EVENTS - 2)
        replay_batch(watch);
}

static void sample_stream(struct lone_stream *stream, unsigned pins, uint64_t cycle)
{
    stream->cycles++;
    if (!(pins & IN_VALID)) {
        stream->idle_cycles++;
    } else if (!(pins & IN_READY)) {
        stream->stall_cycles++;
    } else {
        stream->words++;
        stream->last_cycle = cycle;
    }
}

/* What a level shows before an edge is the fill at the end of the cycle before. */
static void sample_level(const struct sampler *sampler, struct watch *watch, uint64_t cycle)
{
    uint64_t level = number_before(sampler, &watch->target.level);
    if (level != VCD_UNKNOWN)
        level_trace_set(&watch->level, cycle, level);
}

static inline void sample(const struct sampler *sampler, struct watch *watch)
{
    const struct target_bit *bits = watch->target.bits;
    if (value_before(sampler, bits[PIN_RESET].signal) != (bits[PIN_RESET].active ^ 1)) {
        watch->is_restarting = true; /* An unknown reset counts as one. */
        watch->is_unsure = false;
        return;
    }
    if (watch->is_restarting)
        restart(watch);
    unsigned pins = 0;
    uint64_t all_values = 0;
    _Pragma("GCC unroll 4") for (unsigned i = 0; i < 4; i++)
    {
        uint64_t value = value_before(sampler, bits[PIN_IN_VALID + i].signal);
        pins |= (unsigned)(value == bits[PIN_IN_VALID + i].active) << i;
        all_values |= value;
    }
    watch->result->edges++;
    watch->result->unknown_cycles += all_values > 1;
    bool is_inside = watch->cycle >= sampler->window.from && watch->cycle <= sampler->window.to;
    if (watch->target.kind == TARGET_FIFO)
        sample_fifo(sampler, watch, pins, is_inside);
    else if (watch->target.kind == TARGET_LEVEL)
        sample_level(sampler, watch, watch->cycle - (watch->cycle > 0));
    else if (is_inside)
        sample_stream(&watch->result->stream, pins, watch->cycle);
    watch->cycle++;
}

static uint64_t unclocked_cycle(const struct sampler *sampler, const struct watch *watch)
{
    return LESSER(sampler->time / GREATER(watch->target.period, 1), EVENT_LAST_CYCLE);
}

static void end_step(struct sampler *sampler)
{
    sampler->step++;
    for (struct watch *watch = sampler->unclocked; watch; watch = watch->next)
        sample_level(sampler, watch, unclocked_cycle(sampler, watch));
}

static void note_depths(struct sampler *sampler)
{
    for (struct watch *watch = sampler->watches; watch < sampler->watches + sampler->watch_count;
         watch++) {
        uint64_t depth = number_before(sampler, &watch->target.depth_signal);
        if (depth && depth <= INT32_MAX)
            watch->seen.declared_depth = depth;
    }
}

static void pause_dump(struct sampler *sampler)
{
    bool was_running = false;
    note_depths(sampler);
    for (struct watch *watch = sampler->watches; watch < sampler->watches + sampler->watch_count;
         watch++) {
        was_running |= watch->cycle > 0;
        watch->gap_pending |= watch->cycle > 0 && !watch->is_restarting;
        watch->is_restarting = watch->is_unsure = true;
    }
    sampler->pauses += was_running && !sampler->is_paused;
    sampler->is_paused = true;
}

void sampler_take(struct sampler *sampler, const struct vcd_change *changes, size_t count)
{
    for (const struct vcd_change *change = changes; change < changes + count; change++) {
        if (change->signal >= 0) {
            struct signal *signal = &sampler->signals[change->signal];
            bool is_first = signal->step != sampler->step;
            bool rises = signal->watches && is_first && signal->value == 0 && change->value == 1;
            signal->previous = is_first ? signal->value : signal->previous;
            signal->step = sampler->step;
            signal->value = change->value;
            for (struct watch *watch = rises ? signal->watches : NULL; watch; watch = watch->next)
                sample(sampler, watch);
        } else if (change->signal == VCD_TIME && change->value != sampler->time) {
            end_step(sampler);
            sampler->time = change->value;
        } else if (change->signal == VCD_DUMP_OFF) {
            pause_dump(sampler);
        } else if (change->signal == VCD_DUMP_ON) {
            sampler->is_paused = false;
        }
    }
}

static void start_watch(struct sampler *sampler, struct watch *watch)
{
    const struct target *target = &watch->target;
    size_t clock = target->bits[PIN_CLOCK].signal;
    struct watch **list =
        clock == SIGNAL_ZERO ? &sampler->unclocked : &sampler->signals[clock].watches;
    bool counts_cycles = clock != SIGNAL_ZERO || target->period;
    watch->next = *list;
    *list = watch;
    watch->is_unsure = true;
    watch->first_out_cycle = NO_CYCLE;
    watch->compares = target->in_data.width && target->in_data.width == target->out_data.width;
    watch->seen.kind = target->kind == TARGET_LEVEL ? OBSERVED_LEVEL : OBSERVED_HANDSHAKES;
    watch->seen.declared_depth = target->depth;
    if (target->kind == TARGET_FIFO)
        watch->replay = replay_new(watch->result->fifo, sampler->window);
    watch->level = (struct level_trace){.fifo = watch->result->fifo,
                                        .window = counts_cycles ? sampler->window : WHOLE_RUN,
                                        .counts_cycles = counts_cycles};
}

struct sampler *sampler_new(const struct targets *targets, struct sampled *results,
                            struct window window)
{
    struct sampler *sampler = mem_alloc(1, sizeof *sampler);
    *sampler = (struct sampler){.signals = mem_alloc(targets->codes.count, sizeof(struct signal)),
                                .watches = mem_alloc(targets->count, sizeof(struct watch)),
                                .watch_count = targets->count,
                                .window = window,
                                .step = 1};
    sampler->signals[SIGNAL_ONE].value = 1;
    for (size_t i = FIRST_SIGNAL; i < targets->codes.count; i++)
        sampler->signals[i].value = VCD_UNKNOWN;
    for (size_t i = 0; i < targets->count; i++) {
        sampler->watches[i].target = targets->items[i];
        sampler->watches[i].result = &results[i];
        start_watch(sampler, &sampler->watches[i]);
    }
    return sampler;
}

static void finish_fifo(struct watch *watch, struct fifo *fifo)
{
    replay_batch(watch);
    replay_finish(watch->replay, watch->cycle);
    fifo->figures.resets -= watch->gaps;
    fifo->seen.wrong_words = fifo->faults.wrong_words;
    fifo->seen.first_wrong_cycle = fifo->faults.first_wrong_cycle;
    watch->result->starts_wrong =
        fifo->faults.wrong_words && (fifo->faults.first_wrong_from_empty ||
                                     fifo->faults.first_wrong_cycle <= watch->first_out_cycle);
}

uint64_t sampler_finish(struct sampler *sampler)
{
    end_step(sampler);
    note_depths(sampler);
    for (struct watch *watch = sampler->watches; watch < sampler->watches + sampler->watch_count;
         watch++) {
        struct fifo *fifo = watch->result->fifo;
        if (!fifo)
            continue;
        fifo->seen = watch->seen;
        if (watch->replay) {
            finish_fifo(watch, fifo);
        } else if (watch->target.bits[PIN_CLOCK].signal == SIGNAL_ZERO) {
            watch->result->edges = 1;
            level_trace_finish(&watch->level, unclocked_cycle(sampler, watch));
        } else {
            if (!watch->is_restarting)
                sample_level(sampler, watch, watch->cycle - (watch->cycle > 0));
            level_trace_finish(&watch->level, watch->cycle);
        }
    }
    return sampler->pauses - (sampler->pauses && sampler->is_paused);
}

void sampler_free(struct sampler *sampler)
{
    for (size_t i = 0; i < sampler->watch_count; i++)
        replay_free(sampler->watches[i].replay);
    free(sampler->watches);
    free(sampler->signals);
    free(sampler);
}
