/* The clocks that the harness drives, and simulated time. */
#ifndef SIM_CLOCKS_H
#define SIM_CLOCKS_H

#include "cadence.h"
#include "port_bits.h"

struct clock {
    struct signal signal;
    uint64_t period, phase; /* it rises `phase` after the main clock's last edge in reset */
    sim_time first;         /* rise after that */
    sim_time next;          /* change */
    bool is_high, rises;    /* the latter at the coming instant */
    uint64_t cycle;         /* its edges since the end of reset */
};

/* Several clocks, from one change of any of them to the next. */
struct schedule {
    struct clock *clocks; /* the main one first */
    size_t count;
    sim_time now, coming;
    uint64_t ticks; /* of the model, at `now` */
    long double ticks_per_time;
};

/* The cycles of the main clock in which each clock has at least `edges` edges. */
uint64_t clocks_cycles_for(const struct clock *clocks, size_t count, uint64_t edges);

/* All stay low for one cycle of the main clock. `hertz` is that clock's; 0 if it is not known. */
void schedule_start(struct schedule *schedule, struct clock *clocks, size_t count,
                    uint64_t reset_cycles, uint64_t hertz);
/* Finds the coming instant, and gives whether any clock rises in it. */
bool schedule_look_ahead(struct schedule *schedule);
/* Settles the design on its new inputs, before that instant. */
void schedule_settle(struct schedule *schedule);
void schedule_take_instant(struct schedule *schedule);

#endif
