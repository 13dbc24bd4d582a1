#include "fifo/graph/sides.h"

#include "base/memory.h"

__extension__ typedef __int128 wide;

const struct clock MAIN_CLOCK = {0};

static struct clock spelled_out(const struct clock *clock)
{
    return clock->unit ? *clock : (struct clock){.unit = 1, .period = 1};
}

bool clock_has_same_edges(const struct clock *a, const struct clock *b)
{
    if (!a->unit && !b->unit)
        return true;
    struct clock x = spelled_out(a), y = spelled_out(b);
    return (wide)x.period * y.unit == (wide)y.period * x.unit &&
           (wide)x.start * y.unit == (wide)y.start * x.unit;
}

double clock_cycle_length(const struct clock *clock)
{
    return clock->unit ? (double)clock->period / (double)clock->unit : 1;
}

uint64_t clock_main_cycles(const struct clock *clock, uint64_t cycles)
{
    return clock->unit ? (uint64_t)MIN((double)cycles * clock_cycle_length(clock) + 0.5, 1e18)
                       : cycles;
}

double clock_time_of(const struct clock *clock, double cycle)
{
    return clock->unit
               ? ((double)clock->start + cycle * (double)clock->period) / (double)clock->unit
               : cycle;
}

/* The edges of `to`, from its cycle 0 on, that come before that edge of `from`, or also with it. */
static uint64_t count_edges(const struct clock *to, const struct clock *from, uint64_t cycle,
                            bool counts_coinciding)
{
    if (!to->unit && !from->unit)
        return cycle + counts_coinciding;
    struct clock x = spelled_out(from), y = spelled_out(to);
    wide since = (x.start + (wide)MIN(cycle, CLOCK_LAST_CYCLE) * x.period) * y.unit -
                 (wide)y.start * x.unit - !counts_coinciding,
         edges = since < 0 ? 0 : since / ((wide)y.period * x.unit) + 1;
    return (uint64_t)MIN(edges, (wide)CLOCK_LAST_CYCLE << 16);
}

uint64_t clock_cycle_in(const struct clock *to, const struct clock *from, uint64_t cycle)
{
    return cycle == NO_CYCLE ? cycle : count_edges(to, from, cycle, false);
}

uint64_t clock_cycles_by(const struct clock *to, const struct clock *from, uint64_t cycles)
{
    return cycles ? count_edges(to, from, cycles - 1, true) : 0;
}

bool sides_are_equal(const struct sides *a, const struct sides *b)
{
    return a->out_width == b->out_width &&
           clock_has_same_edges(&a->clocks[SIDE_IN], &b->clocks[SIDE_IN]) &&
           clock_has_same_edges(&a->clocks[SIDE_OUT], &b->clocks[SIDE_OUT]);
}
