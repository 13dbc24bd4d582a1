/* The clocks and widths of a FIFO's two sides. */
#ifndef FIFO_GRAPH_SIDES_H
#define FIFO_GRAPH_SIDES_H

#include <stdbool.h>
#include <stdint.h>

enum side { SIDE_IN, SIDE_OUT };

#define NO_CYCLE UINT64_MAX
#define CLOCK_LARGEST_TERM (UINT64_C(1) << 40) /* of a period and of a unit */
#define CLOCK_LAST_CYCLE (UINT64_C(1) << 44)   /* that can be told in another clock */
enum { WIDEST_SIDE = 1 << 24 };

/* The edge that ends its cycle n comes at (start + n * period) / unit, on a scale where that of the
 * main clock comes at n. A zeroed struct is the main clock. */
struct clock {
    const char *name; /* borrowed from a graph; NULL when unknown */
    double mhz;       /* 0 when unknown */
    uint64_t unit, period;
    int64_t start;
};

extern const struct clock MAIN_CLOCK;

struct sides {
    struct clock clocks[2];
    uint64_t out_width; /* only where it is a whole multiple or fraction of the input's; else 0 */
};

bool clock_has_same_edges(const struct clock *a, const struct clock *b);
/* Both in cycles of the main clock. */
double clock_cycle_length(const struct clock *clock);
double clock_time_of(const struct clock *clock, double cycle);
/* So many of its cycles, as the nearest count of the main clock's. */
uint64_t clock_main_cycles(const struct clock *clock, uint64_t cycles);
/* The cycle of `to` in which that cycle of `from` ends. NO_CYCLE stays as it is. */
uint64_t clock_cycle_in(const struct clock *to, const struct clock *from, uint64_t cycle);
/* How many cycles of `to` have ended once that many of `from` have. */
uint64_t clock_cycles_by(const struct clock *to, const struct clock *from, uint64_t cycles);

static inline bool sides_have_two_clocks(const struct sides *sides)
{
    return !clock_has_same_edges(&sides->clocks[SIDE_IN], &sides->clocks[SIDE_OUT]);
}

static inline bool sides_differ(const struct sides *sides)
{
    return sides->out_width || sides_have_two_clocks(sides);
}

bool sides_are_equal(const struct sides *a, const struct sides *b);

static inline bool widths_have_whole_factor(uint64_t a, uint64_t b)
{
    return a && b && a != b && (a % b == 0 || b % a == 0) && a <= WIDEST_SIDE && b <= WIDEST_SIDE;
}

#endif
