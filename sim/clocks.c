#include "clocks.h"

#include "model.h"

/* In ticks of the model. With fewer, edges that are close would be pushed apart. */
enum { FINE_HALF_PERIOD = 100 };

uint64_t clocks_cycles_for(const struct clock *clocks, size_t count, uint64_t edges)
{
    uint64_t most = edges, main = count ? clocks[0].period : 0;
    for (const struct clock *clock = clocks; clock < clocks + count; clock++) {
        if (clock->period < main || (clock->period == main && !clock->phase))
            continue;
        uint64_t cycles = (uint64_t)(((sim_time)edges * clock->period + main - 1) / main) + 1;
        most = cycles > most ? cycles : most;
    }
    return most;
}

/* The design's time is the real one where its precision allows. Otherwise only the ratios are, and
 * the fastest clock leaves as much room for delays as a single one. */
static long double ticks_per_time(const struct schedule *schedule, uint64_t hertz)
{
    uint64_t main = schedule->clocks[0].period, half = main / 2,
             ticks = MODEL_HALF_PERIOD * model_time_unit();
    bool is_on_grid = true;
    for (size_t i = 0; i < schedule->count; i++)
        half = schedule->clocks[i].period / 2 < half ? schedule->clocks[i].period / 2 : half;
    for (size_t i = 0; i < schedule->count; i++)
        is_on_grid &= schedule->clocks[i].period / 2 % half == 0 && !schedule->clocks[i].phase;
    long double real = hertz ? model_ticks_per_second() / ((long double)hertz * main) : 0;
    if (real * half >= FINE_HALF_PERIOD)
        return real;
    while (!is_on_grid && ticks < FINE_HALF_PERIOD)
        ticks *= 10;
    return (long double)ticks / half;
}

void schedule_start(struct schedule *schedule, struct clock *clocks, size_t count,
                    uint64_t reset_cycles, uint64_t hertz)
{
    *schedule = (struct schedule){clocks, count, .now = 0};
    schedule->ticks_per_time = ticks_per_time(schedule, hertz);
    sim_time first = clocks[0].period, end_of_reset = first * reset_cycles;
    for (struct clock *clock = clocks; clock < clocks + count; clock++) {
        clock->next =
            first +
            (end_of_reset + clock->phase + clock->period - first % clock->period) % clock->period;
        clock->first = reset_cycles ? end_of_reset + (clock->phase ? clock->phase : clock->period)
                                    : clock->next;
    }
}

bool schedule_look_ahead(struct schedule *schedule)
{
    struct clock *end = schedule->clocks + schedule->count;
    sim_time coming = schedule->clocks[0].next;
    bool any_rises = false;
    for (const struct clock *clock = schedule->clocks + 1; clock < end; clock++)
        coming = clock->next < coming ? clock->next : coming;
    for (struct clock *clock = schedule->clocks; clock < end; clock++)
        any_rises |= clock->rises = clock->next == coming && !clock->is_high;
    schedule->coming = coming;
    return any_rises;
}

void schedule_settle(struct schedule *schedule)
{
    model_run_to(++schedule->ticks);
}

void schedule_take_instant(struct schedule *schedule)
{
    schedule->now = schedule->coming;
    for (struct clock *clock = schedule->clocks; clock < schedule->clocks + schedule->count;
         clock++) {
        if (clock->next == schedule->now) {
            signal_set_bit(&clock->signal, clock->is_high = !clock->is_high);
            clock->next += clock->period / 2;
        }
    }
    /* From 64 bits the conversion is one instruction. */
    long double now = schedule->now >> 63 ? (long double)schedule->now : (int64_t)schedule->now;
    uint64_t ticks = (uint64_t)(double)(now * schedule->ticks_per_time + 0.5L);
    schedule->ticks = ticks > schedule->ticks ? ticks : schedule->ticks + 1;
    model_run_to(schedule->ticks);
}
