/* Samples a FIFO with two clocks or two widths, and counts as sim/fifo/probe_sides.c does. */
#include "fifo/waveform/sampler_state.h"

#include "fifo/vcd/vcd_changes.h"

static const double TIME_STEPS = 256; /* in a unit of the file's, for the percentiles */

static uint64_t add_to_digest(uint64_t digest, uint64_t limb, uint64_t number)
{
    return digest + limb * vcd_bit_weight(64 * number);
}

/* A value of over 64 bits is only a digest, which can be taken apart at its limbs alone. */
static bool can_join(const struct target *target)
{
    const struct target_number *in = &target->in_data, *out = &target->out_data;
    uint64_t narrow = MIN(in->width, out->width);
    return out->width && (MAX(in->width, out->width) <= 64 || (in->count == 1 && out->count == 1 &&
                                                               (narrow <= 64 || narrow % 64 == 0)));
}

void sampler_sides_start(struct sampler *sampler, struct tracked_target *tracked)
{
    const struct target *target = &tracked->target;
    uint64_t width = target->in_data.width;
    tracked->compares |= target->takes_two_widths;
    tracked->sided = sided_replay_new(
        tracked->result->fifo,
        (struct sided_spec){{width, target->takes_two_widths ? target->out_width : width},
                            can_join(target) ? add_to_digest : NULL,
                            sampler->window});
}

/* The narrow words in the wide one, up to its last lane that is kept; 0 if none is. */
static uint64_t count_parts(const struct sampler *sampler, const struct target *target)
{
    uint64_t lanes = target->keep.width,
             keep = lanes <= 64 ? number_before(sampler, &target->keep) : 0;
    if (!keep || keep == VCD_UNKNOWN)
        return 0;
    uint64_t factor = MAX(target->in_data.width, target->out_width) /
                      MIN(target->in_data.width, target->out_width);
    return lanes % factor ? 0
                          : ((uint64_t)(64 - __builtin_clzll(keep)) * factor + lanes - 1) / lanes;
}

static void forget_words(struct tracked_target *tracked)
{
    tracked->stall_run = tracked->awaited_since = tracked->packet_words = 0;
    tracked->owes_word = false;
    withdrawn_offers_cancel(&tracked->offers);
}

/* Only the first reset comes before cycle 0. A later one empties the FIFO, and its cycles count. */
static void take_resets(const struct sampler *sampler, struct tracked_target *tracked,
                        struct instant *instant, bool *runs)
{
    const struct signal *out_clock = &sampler->signals[tracked->target.bits[PIN_OUT_CLOCK].signal];
    bool in = is_in_reset(sampler, tracked, PIN_RESET),
         out = is_in_reset(sampler, tracked, PIN_OUT_RESET),
         are_apart = tracked->target.has_sided_resets && tracked->target.takes_two_clocks &&
                     out_clock->rise_count;
    for (enum side side = SIDE_IN; side <= SIDE_OUT; side++) {
        bool is_held = are_apart ? side == SIDE_IN ? in : out : in || out;
        runs[side] = instant->has_edge[side] && !is_held;
        if (!instant->has_edge[side])
            continue;
        instant->is_reset |=
            is_held && (side == SIDE_IN || (instant->cycles[side] && !tracked->holds_reset[side]));
        tracked->holds_reset[side] = is_held;
        instant->has_edge[side] = !is_held || instant->cycles[side];
    }
    if (instant->is_reset)
        tracked->is_unsure = false;
    if (tracked->gap_pending)
        tracked->gaps += instant->is_reset = true;
    tracked->gap_pending = false;
    if (instant->is_reset)
        forget_words(tracked);
}

static void observe_output(struct tracked_target *tracked, unsigned pins, bool holds,
                           bool is_inside)
{
    struct observation *seen = &tracked->seen;
    bool offers = pins & OUT_VALID,
         is_stalled = is_inside && holds && offers && !(pins & OUT_READY);
    seen->stall_cycles += is_stalled;
    tracked->stall_run = is_stalled ? tracked->stall_run + 1 : 0;
    seen->longest_stall = MAX(seen->longest_stall, tracked->stall_run);
    seen->withheld_cycles =
        holds && !offers && !tracked->has_pushed ? seen->withheld_cycles + 1 : 0;
    tracked->has_pushed = false;
    follow_output(tracked, pins);
    if (tracked->awaited_since && offers) {
        uint64_t latency = MAX(tracked->out_cycle + 1 - tracked->awaited_since, 1);
        seen->latency = seen->latency ? MIN(seen->latency, latency) : latency;
        tracked->awaited_since = 0;
    }
}

/* `pins` has only those of the sides that run. */
static void observe(struct tracked_target *tracked, const struct instant *instant, const bool *runs,
                    unsigned pins, bool is_inside)
{
    uint64_t occupancy = sided_replay_counts(tracked->sided).occupancy;
    int64_t surplus = sided_replay_surplus(tracked->sided);
    if (runs[SIDE_IN] && is_inside && occupancy && !(pins & IN_READY)) {
        tracked->seen.full_cycles++;
        tracked->seen.full_level = MAX(tracked->seen.full_level, occupancy);
    }
    if (instant->moves[SIDE_IN] && surplus == 0)
        tracked->awaited_since = tracked->out_cycle + runs[SIDE_OUT];
    tracked->has_pushed |= instant->moves[SIDE_IN];
    if (runs[SIDE_OUT])
        observe_output(tracked, pins, pins & OUT_VALID ? occupancy > 0 : surplus > 0, is_inside);
}

static void take_words(struct sampler *sampler, struct tracked_target *tracked,
                       struct instant *instant, const bool *runs, unsigned pins)
{
    const struct target *target = &tracked->target;
    uint64_t cycle = tracked->cycle - (tracked->cycle && !instant->has_edge[SIDE_IN]);
    bool is_inside = cycle >= sampler->window.from && cycle <= sampler->window.to;
    bool pushes = instant->moves[SIDE_IN] = (pins & IN_VALID) && (pins & IN_READY),
         pops = instant->moves[SIDE_OUT] = (pins & OUT_VALID) && (pins & OUT_READY);
    instant->words[SIDE_IN] =
        pushes && tracked->compares ? number_before(sampler, &target->in_data) : 0;
    instant->words[SIDE_OUT] =
        pops && tracked->compares ? number_before(sampler, &target->out_data) : 0;
    instant->parts = count_parts(sampler, target);
    instant->ends_packet = is_active(sampler, tracked, PIN_IN_LAST);
    if (runs[SIDE_IN])
        follow_offer(sampler, tracked, pins);
    observe(tracked, instant, runs, pins, is_inside);
    if (tracked->seen.has_read_strobe && is_inside)
        count_empty_read(sampler, tracked, pins, tracked->out_cycle);
    count_packets(sampler, tracked, pushes, pops, is_inside);
    if (tracked->first_out_cycle == NO_CYCLE && pops)
        tracked->first_out_cycle = tracked->out_cycle;
    tracked->result->signature =
        tracked->result->signature * 1000003 + (uint64_t)(pushes + 2 * pops);
    if ((instant->is_flushed = runs[SIDE_IN] && (is_active(sampler, tracked, PIN_FLUSH) ||
                                                 is_active(sampler, tracked, PIN_CLEAR))))
        forget_words(tracked);
}

/* A dump that begins late may have missed words, so nothing counts until the output has run dry. */
static bool is_sure(struct tracked_target *tracked, const bool *runs, unsigned pins)
{
    if (!tracked->is_unsure)
        return true;
    if (runs[SIDE_OUT] || tracked->result->edges == 1)
        return becomes_sure(tracked, pins);
    tracked->quiet_cycles = (pins & IN_VALID) && (pins & IN_READY) ? 0 : tracked->quiet_cycles;
    return false;
}

void sampler_sides_take(struct sampler *sampler, struct tracked_target *tracked)
{
    const struct signal *in = &sampler->signals[tracked->target.bits[PIN_CLOCK].signal],
                        *out = tracked->target.takes_two_clocks
                                   ? &sampler->signals[tracked->target.bits[PIN_OUT_CLOCK].signal]
                                   : in;
    struct instant instant = {
        .cycles = {tracked->cycle, tracked->out_cycle},
        .has_edge = {in->last_rise == sampler->step, out->last_rise == sampler->step},
        .time = TIME_STEPS * (double)sampler->time};
    bool runs[2];
    if (!instant.has_edge[SIDE_IN] && !instant.has_edge[SIDE_OUT])
        return;
    take_resets(sampler, tracked, &instant, runs);
    if (runs[SIDE_IN] || runs[SIDE_OUT]) {
        unsigned pins = read_pins(sampler, tracked),
                 sampled = (runs[SIDE_IN] ? IN_VALID | IN_READY : 0) |
                           (runs[SIDE_OUT] ? OUT_VALID | OUT_READY : 0);
        if (is_sure(tracked, runs, pins))
            take_words(sampler, tracked, &instant, runs, pins & sampled);
    }
    sided_replay_take(tracked->sided, &instant);
    if (instant.has_edge[SIDE_IN] && tracked->cycle++ == 0)
        tracked->start_times[SIDE_IN] = sampler->time;
    if (instant.has_edge[SIDE_OUT] && tracked->out_cycle++ == 0)
        tracked->start_times[SIDE_OUT] = sampler->time;
}

void sampler_sides_finish(const struct sampler *sampler, struct tracked_target *tracked)
{
    const struct signal *in = &sampler->signals[tracked->target.bits[PIN_CLOCK].signal];
    double period = TIME_STEPS * signal_period(in);
    tracked->result->fifo->seen.has_two_clocks = tracked->target.takes_two_clocks;
    sided_replay_finish(tracked->sided,
                        (struct sided_ending){{tracked->cycle, tracked->out_cycle},
                                              TIME_STEPS * (double)in->last_time + period,
                                              period,
                                              sampler->nanoseconds / TIME_STEPS});
}
