#include "fifo/waveform/waveform_sampler.h"

#include "fifo/waveform/sampler_state.h"

#include <stdlib.h>

static void replay_batch(struct tracked_target *tracked)
{
    if (tracked->event_count)
        replay_events(tracked->replay, tracked->events, tracked->event_count, 0);
    tracked->event_count = 0;
}

/* After a reset, or a pause in the dump. It waits for the next cycle, so that a reset at the very
 * end takes nothing away. */
static void restart(struct tracked_target *tracked)
{
    if (tracked->replay && (tracked->has_moved || tracked->gap_pending)) {
        replay_batch(tracked);
        replay_reset(tracked->replay, tracked->gap_pending ? tracked->cycle : 0);
        tracked->gaps += tracked->gap_pending;
    } else if (tracked->target.kind == TARGET_LEVEL) {
        level_trace_reset(&tracked->level, tracked->cycle);
    }
    tracked->cycle = tracked->occupancy = tracked->stall_run = tracked->awaited_since = 0;
    tracked->packet_words = 0;
    tracked->is_restarting = tracked->has_moved = tracked->gap_pending = tracked->owes_word = false;
    withdrawn_offers_cancel(&tracked->offers);
}

/* As in sim/fifo/probe_counts.h. Handshakes are as good as random, so it branches on none. */
static inline void observe(struct tracked_target *tracked, unsigned pins, bool pushes,
                           bool is_inside)
{
    struct observation *seen = &tracked->seen;
    bool holds = tracked->occupancy > 0, offers = pins & OUT_VALID;
    uint64_t is_full = is_inside & holds & !(pins & IN_READY),
             is_stalled = is_inside & holds & offers & !(pins & OUT_READY);
    seen->full_cycles += is_full;
    seen->full_level = MAX(seen->full_level, tracked->occupancy * is_full);
    seen->stall_cycles += is_stalled;
    tracked->stall_run = (tracked->stall_run + 1) * is_stalled;
    seen->longest_stall = MAX(seen->longest_stall, tracked->stall_run);
    seen->withheld_cycles = (seen->withheld_cycles + 1) * (uint64_t)(holds & !offers & !pushes);
    if (seen->latency == 1)
        return;
    if (pushes && !holds)
        tracked->awaited_since = tracked->cycle + 1;
    if (tracked->awaited_since && offers) {
        uint64_t latency = MAX(tracked->cycle + 1 - tracked->awaited_since, 1);
        seen->latency = seen->latency ? MIN(seen->latency, latency) : latency;
        tracked->awaited_since = 0;
    }
}

static inline void add_event(const struct sampler *sampler, struct tracked_target *tracked,
                             bool happens, enum direction direction,
                             const struct target_number *data)
{
    uint64_t when = 2 * tracked->cycle + direction;
    tracked->events[tracked->event_count] =
        (struct event){when, tracked->compares ? number_before(sampler, data) : 0};
    tracked->event_count += happens;
}

static void flush_words(struct tracked_target *tracked)
{
    replay_batch(tracked);
    if (tracked->occupancy)
        replay_flush(tracked->replay, tracked->cycle);
    tracked->packet_words = 0;
    tracked->owes_word = false;
    tracked->occupancy = tracked->stall_run = tracked->awaited_since = 0;
    withdrawn_offers_cancel(&tracked->offers);
}

static inline void sample_fifo(struct sampler *sampler, struct tracked_target *tracked,
                               unsigned pins, bool is_inside)
{
    if (tracked->seen.has_read_strobe && is_inside)
        count_empty_read(sampler, tracked, pins, tracked->cycle);
    if (tracked->is_unsure && !becomes_sure(tracked, pins))
        return;
    bool pushes = (pins & (IN_VALID | IN_READY)) == (IN_VALID | IN_READY),
         pops = (pins & (OUT_VALID | OUT_READY)) == (OUT_VALID | OUT_READY);
    if (sampler->moved.is_needed || tracked->offers.was_refused ||
        (pins & (IN_VALID | IN_READY)) == IN_VALID)
        follow_offer(sampler, tracked, pins);
    observe(tracked, pins, pushes, is_inside);
    follow_output(tracked, pins);
    add_event(sampler, tracked, pushes, DIRECTION_IN, &tracked->target.in_data);
    add_event(sampler, tracked, pops, DIRECTION_OUT, &tracked->target.out_data);
    tracked->occupancy += pushes;
    tracked->occupancy -= pops & (tracked->occupancy > 0);
    tracked->has_moved |= pushes;
    if (tracked->first_out_cycle == NO_CYCLE && pops)
        tracked->first_out_cycle = tracked->cycle;
    tracked->result->signature =
        tracked->result->signature * 1000003 + (uint64_t)(pushes + 2 * pops);
    if (tracked->has_rare_pins) {
        count_packets(sampler, tracked, pushes, pops, is_inside);
        if (is_active(sampler, tracked, PIN_FLUSH) || is_active(sampler, tracked, PIN_CLEAR))
            flush_words(tracked);
    }
    if (tracked->event_count >= BATCH_EVENTS - 2)
        replay_batch(tracked);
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

/* What a level shows before an edge is the occupancy at the end of the cycle before. */
static void sample_level(const struct sampler *sampler, struct tracked_target *tracked,
                         uint64_t cycle)
{
    uint64_t level = number_before(sampler, &tracked->target.level);
    if (level != VCD_UNKNOWN)
        level_trace_set(&tracked->level, cycle, level);
}

static inline void sample(struct sampler *sampler, struct tracked_target *tracked)
{
    if (is_in_reset(sampler, tracked, PIN_RESET) ||
        (tracked->has_rare_pins && is_active(sampler, tracked, PIN_OUT_RESET))) {
        tracked->is_restarting = true;
        tracked->is_unsure = false;
        return;
    }
    if (tracked->is_restarting)
        restart(tracked);
    unsigned pins = read_pins(sampler, tracked);
    bool is_inside = tracked->cycle >= sampler->window.from && tracked->cycle <= sampler->window.to;
    if (tracked->target.kind == TARGET_FIFO)
        sample_fifo(sampler, tracked, pins, is_inside);
    else if (tracked->target.kind == TARGET_LEVEL)
        sample_level(sampler, tracked, tracked->cycle - (tracked->cycle > 0));
    else if (is_inside)
        sample_stream(&tracked->result->stream, pins, tracked->cycle);
    if (tracked->cycle++ == 0)
        tracked->start_times[SIDE_IN] = sampler->time;
}

static uint64_t unclocked_cycle(const struct sampler *sampler, const struct tracked_target *tracked)
{
    return MIN(sampler->time / MAX(tracked->target.period, 1), EVENT_LAST_CYCLE);
}

static inline void end_step(struct sampler *sampler)
{
    for (struct tracked_target *tracked = sampler->sided; tracked; tracked = tracked->next)
        sampler_sides_take(sampler, tracked);
    sampler->step++;
    for (struct tracked_target *tracked = sampler->unclocked; tracked; tracked = tracked->next)
        sample_level(sampler, tracked, unclocked_cycle(sampler, tracked));
}

static void note_depths(struct sampler *sampler)
{
    for (struct tracked_target *tracked = sampler->tracked_targets;
         tracked < sampler->tracked_targets + sampler->watch_count; tracked++) {
        uint64_t depth = number_before(sampler, &tracked->target.depth_signal);
        if (depth && depth <= INT32_MAX)
            tracked->seen.declared_depth = depth;
    }
}

static void pause_dump(struct sampler *sampler)
{
    bool was_running = false;
    note_depths(sampler);
    for (struct tracked_target *tracked = sampler->tracked_targets;
         tracked < sampler->tracked_targets + sampler->watch_count; tracked++) {
        was_running |= tracked->cycle > 0;
        tracked->gap_pending |= tracked->cycle > 0 && !tracked->is_restarting;
        tracked->is_restarting = tracked->is_unsure = true;
    }
    sampler->pauses += was_running && !sampler->is_paused;
    sampler->is_paused = true;
    sampler->pause_step = sampler->step;
}

/* Rounding to the file's unit of time does not make a clock uneven. */
static inline void time_rise(struct signal *clock, uint64_t time)
{
    uint64_t gap = time - clock->last_time;
    clock->last_time = time;
    if (++clock->rise_count > 2 && gap == clock->first_gap)
        return;
    if (clock->rise_count == 1)
        clock->first_time = time;
    else if (clock->rise_count == 2)
        clock->first_gap = gap;
    else
        clock->is_uneven |=
            MAX(gap, clock->first_gap) - MIN(gap, clock->first_gap) > 1 + clock->first_gap / 16;
}

static inline void rise(struct sampler *sampler, struct signal *clock)
{
    if (sampler->is_paused && sampler->pause_step == sampler->step)
        return; /* fst2vcd writes the last changes after the $dumpoff of their time. */
    clock->earlier_rises = clock->rises;
    clock->rises = clock->rises * 1000003 + sampler->step;
    clock->last_rise = sampler->step;
    time_rise(clock, sampler->time);
    for (struct tracked_target *tracked = clock->tracked_targets; tracked; tracked = tracked->next)
        sample(sampler, tracked);
}

void sampler_take(struct sampler *sampler, const struct vcd_change *changes, size_t count)
{
    for (const struct vcd_change *change = changes; change < changes + count; change++) {
        if (change->signal >= 0) {
            struct signal *signal = &sampler->signals[change->signal];
            bool is_first = signal->step != sampler->step;
            bool rises = signal->is_clock && is_first && signal->value == 0 && change->value == 1;
            signal->previous = is_first ? signal->value : signal->previous;
            signal->step = sampler->step;
            signal->value = change->value;
            if (rises)
                rise(sampler, signal);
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

uint64_t sampler_contradictions(struct sampler *sampler, size_t target)
{
    struct tracked_target *tracked = &sampler->tracked_targets[target];
    if (tracked->target.kind != TARGET_FIFO)
        return 0;
    replay_batch(tracked);
    return tracked->vanished_words + tracked->result->fifo->faults.wrong_words;
}

uint64_t sampler_signature(const struct sampler *sampler, size_t target)
{
    return sampler->tracked_targets[target].result->signature;
}

static void start_watch(struct sampler *sampler, struct tracked_target *tracked)
{
    const struct target *target = &tracked->target;
    size_t clock = target->bits[PIN_CLOCK].signal;
    bool is_sided = target->takes_two_clocks || target->takes_two_widths;
    struct tracked_target **list = is_sided ? &sampler->sided
                                   : clock == SIGNAL_ZERO
                                       ? &sampler->unclocked
                                       : &sampler->signals[clock].tracked_targets;
    bool counts_cycles = clock != SIGNAL_ZERO || target->period;
    sampler->signals[clock].is_clock = true;
    sampler->signals[target->bits[PIN_OUT_CLOCK].signal].is_clock = true;
    for (enum pin pin = PIN_OUT_RESET; pin <= PIN_OUT_LAST; pin++)
        tracked->has_rare_pins |= target->bits[pin].signal != SIGNAL_ZERO;
    tracked->seen.is_from_waveform = true;
    tracked->seen.has_read_strobe = target->kind == TARGET_FIFO && target->has_read;
    tracked->seen.has_packets = target->kind == TARGET_FIFO &&
                                target->bits[PIN_IN_LAST].signal != SIGNAL_ZERO &&
                                target->bits[PIN_OUT_LAST].signal != SIGNAL_ZERO;
    tracked->next = *list;
    *list = tracked;
    tracked->is_unsure = true;
    tracked->first_out_cycle = NO_CYCLE;
    tracked->compares = target->in_data.width && target->in_data.width == target->out_data.width;
    tracked->seen.kind = target->kind == TARGET_LEVEL ? OBSERVED_LEVEL : OBSERVED_HANDSHAKES;
    tracked->seen.declared_depth = target->depth;
    if (is_sided)
        sampler_sides_start(sampler, tracked);
    else if (target->kind == TARGET_FIFO)
        tracked->replay = replay_new(tracked->result->fifo, sampler->window);
    tracked->level = (struct level_trace){.fifo = tracked->result->fifo,
                                          .window = counts_cycles ? sampler->window : WHOLE_RUN,
                                          .counts_cycles = counts_cycles};
}

struct sampler *sampler_new(const struct targets *targets, struct sampled *results,
                            struct window window, double nanoseconds)
{
    struct sampler *sampler = mem_alloc(1, sizeof *sampler);
    *sampler = (struct sampler){.signals = mem_alloc(targets->codes.count, sizeof(struct signal)),
                                .signal_count = targets->codes.count,
                                .tracked_targets =
                                    mem_alloc(targets->count, sizeof(struct tracked_target)),
                                .watch_count = targets->count,
                                .window = window,
                                .nanoseconds = nanoseconds,
                                .step = 1};
    sampler->signals[SIGNAL_ONE].value = 1;
    for (size_t i = FIRST_SIGNAL; i < targets->codes.count; i++)
        sampler->signals[i].value = VCD_UNKNOWN;
    for (size_t i = 0; i < targets->count; i++) {
        sampler->tracked_targets[i].target = targets->items[i];
        sampler->tracked_targets[i].result = &results[i];
        start_watch(sampler, &sampler->tracked_targets[i]);
    }
    return sampler;
}

/* The file may end between the two changes of its last time. */
static bool is_one_rise_ahead(const struct sampler *sampler, const struct signal *a,
                              const struct signal *b)
{
    return a->earlier_rises == b->rises && a->last_rise + 1 == sampler->step;
}

/* An output clock that never rises is an unused port. Two widths do no harm where each word in
 * gave one word out, as with a flag that is added. */
static enum obstacle find_obstacle(const struct sampler *sampler, const struct target *target,
                                   const struct fifo *fifo)
{
    const struct signal *in = &sampler->signals[target->bits[PIN_CLOCK].signal],
                        *out = &sampler->signals[target->bits[PIN_OUT_CLOCK].signal];
    if (!target->takes_two_clocks && out->rises && out->rises != in->rises &&
        !is_one_rise_ahead(sampler, in, out) && !is_one_rise_ahead(sampler, out, in))
        return OBSTACLE_UNEVEN_CLOCK; /* Another reading takes both. */
    bool has_two_widths = !target->takes_two_widths && target->in_data.width && target->out_width &&
                          target->in_data.width != target->out_width;
    return has_two_widths && (fifo->stats.final_occupancy || fifo->faults.wrong_words)
               ? OBSTACLE_TWO_WIDTHS
               : OBSTACLE_NONE;
}

static void finish_fifo(const struct sampler *sampler, struct tracked_target *tracked,
                        struct fifo *fifo)
{
    if (tracked->sided) {
        sampler_sides_finish(sampler, tracked);
    } else {
        replay_batch(tracked);
        replay_finish(tracked->replay, tracked->cycle);
    }
    fifo->stats.resets -= tracked->gaps;
    fifo->seen.obstacle = find_obstacle(sampler, &tracked->target, fifo);
    withdrawn_offers_judge(&tracked->offers, &sampler->moved, tracked->target.has_write,
                           tracked->target.in_data.width, &fifo->seen);
    fifo->seen.wrong_words = fifo->faults.wrong_words;
    fifo->seen.first_wrong_cycle = fifo->faults.first_wrong_cycle;
    tracked->result->starts_wrong =
        fifo->faults.wrong_words && (fifo->faults.first_wrong_from_empty ||
                                     fifo->faults.first_wrong_cycle <= tracked->first_out_cycle);
}

static void note_clocks(const struct sampler *sampler, const struct tracked_target *tracked)
{
    for (enum side side = SIDE_IN; side <= SIDE_OUT; side++) {
        bool is_own = side == SIDE_OUT && tracked->target.takes_two_clocks &&
                      sampler->signals[tracked->target.bits[PIN_OUT_CLOCK].signal].rise_count;
        size_t number = tracked->target.bits[is_own ? PIN_OUT_CLOCK : PIN_CLOCK].signal;
        const struct signal *signal = &sampler->signals[number];
        tracked->result->clocks[side] = (struct sampled_clock){number,
                                                               signal_period(signal),
                                                               tracked->start_times[is_own],
                                                               signal->is_uneven,
                                                               signal->earlier_rises,
                                                               signal->rises};
    }
}

uint64_t sampler_finish(struct sampler *sampler)
{
    end_step(sampler);
    note_depths(sampler);
    for (struct tracked_target *tracked = sampler->tracked_targets;
         tracked < sampler->tracked_targets + sampler->watch_count; tracked++) {
        struct fifo *fifo = tracked->result->fifo;
        if (!fifo)
            continue;
        fifo->seen = tracked->seen;
        note_clocks(sampler, tracked);
        if (tracked->replay || tracked->sided) {
            finish_fifo(sampler, tracked, fifo);
        } else if (tracked->target.bits[PIN_CLOCK].signal == SIGNAL_ZERO) {
            tracked->result->edges = 1;
            level_trace_finish(&tracked->level, unclocked_cycle(sampler, tracked));
        } else {
            if (!tracked->is_restarting)
                sample_level(sampler, tracked, tracked->cycle - (tracked->cycle > 0));
            level_trace_finish(&tracked->level, tracked->cycle);
        }
    }
    return sampler->pauses - (sampler->pauses && sampler->is_paused);
}

void sampler_free(struct sampler *sampler)
{
    for (size_t i = 0; i < sampler->watch_count; i++) {
        replay_free(sampler->tracked_targets[i].replay);
        sided_replay_free(sampler->tracked_targets[i].sided);
    }
    free(sampler->tracked_targets);
    free(sampler->signals);
    free(sampler);
}
