#include "fifo/log/sided_log.h"

static const double TIME_PER_CYCLE = 65536; /* of the main clock */

static uint64_t add_to_digest(uint64_t digest, uint64_t limb, uint64_t number)
{
    return digest ^ event_digest_limb(limb, number);
}

void sided_log_open(struct sided_log *log, struct fifo *fifo, struct window window)
{
    uint64_t out_width = fifo->sides.out_width ? fifo->sides.out_width : fifo->width;
    struct sided_spec spec = {
        {fifo->width, out_width}, MIN(fifo->width, out_width) <= 64 ? add_to_digest : NULL, window};
    *log = (struct sided_log){
        .replay = sided_replay_new(fifo, spec),
        .fifo = fifo,
        .window_ends = {window.from, window.to == NO_CYCLE ? NO_CYCLE : window.to + 1}};
}

static struct instant instant_at(const struct sided_log *log, enum side side, uint64_t cycle)
{
    const struct clock *own = fifo_clock(log->fifo, side), *other = fifo_clock(log->fifo, !side);
    struct instant instant = {.time = TIME_PER_CYCLE * clock_time_of(own, (double)cycle)};
    instant.cycles[side] = cycle;
    instant.cycles[!side] = clock_cycle_in(other, own, cycle);
    instant.has_edge[side] = true;
    instant.has_edge[!side] = clock_cycles_by(other, own, cycle + 1) > instant.cycles[!side];
    return instant;
}

/* Those that come before that cycle of the input. */
static void pass_window_ends(struct sided_log *log, uint64_t cycle)
{
    for (uint64_t *end = log->window_ends; end < log->window_ends + COUNT_OF(log->window_ends);
         end++) {
        if (*end < cycle) {
            struct instant still = instant_at(log, SIDE_IN, *end);
            if (!log->has_instant || still.time > log->instant.time)
                sided_replay_take(log->replay, &still);
            *end = NO_CYCLE;
        }
    }
}

bool sided_log_take(struct sided_log *log, enum line_kind kind, enum side side, uint64_t cycle,
                    uint64_t word, uint64_t line)
{
    struct instant *instant = &log->instant;
    if (cycle > CLOCK_LAST_CYCLE || (log->has_instant && cycle < instant->cycles[side]))
        return false;
    if (!log->has_instant || !instant->has_edge[side] || cycle != instant->cycles[side]) {
        struct instant next = instant_at(log, side, cycle);
        if (log->has_instant)
            sided_replay_take(log->replay, instant);
        pass_window_ends(log, next.cycles[SIDE_IN]);
        *instant = next;
        log->has_instant = true;
    }
    instant->is_reset |= kind == LINE_RESETS;
    instant->is_flushed |= kind == LINE_FLUSHES;
    if (kind != LINE_MOVES)
        return true;
    bool is_repeated = instant->moves[side];
    instant->moves[side] = true;
    instant->words[side] = word;
    instant->line = line;
    instant->parts = log->parts ? log->parts : instant->parts;
    log->parts = 0;
    return !is_repeated;
}

void sided_log_end(struct sided_log *log)
{
    if (log->has_instant)
        sided_replay_take(log->replay, &log->instant);
}

void sided_log_finish(struct sided_log *log, uint64_t in_cycles, uint64_t out_cycles)
{
    const struct clock *in = fifo_clock(log->fifo, SIDE_IN), *out = fifo_clock(log->fifo, SIDE_OUT);
    const struct instant *last = &log->instant;
    double main_mhz = in->mhz * clock_cycle_length(in);
    in_cycles = MAX(in_cycles, last->cycles[SIDE_IN] + last->has_edge[SIDE_IN]);
    out_cycles = out_cycles ? out_cycles : clock_cycles_by(out, in, in_cycles);
    pass_window_ends(log, in_cycles);
    sided_replay_finish(log->replay, (struct sided_ending){
                                         {in_cycles, MAX(out_cycles, last->cycles[SIDE_OUT] +
                                                                         last->has_edge[SIDE_OUT])},
                                         TIME_PER_CYCLE * clock_time_of(in, (double)in_cycles),
                                         TIME_PER_CYCLE * clock_cycle_length(in),
                                         main_mhz > 0 ? 1000 / main_mhz / TIME_PER_CYCLE : 0});
}
