/* Steps the design until the run ends. */
#ifndef SIM_RUN_H
#define SIM_RUN_H

#include "plan.h"

#include <stdatomic.h>

struct run {
    struct plan plan;
    uint64_t cycle;        /* cycles done, from the end of reset */
    uint64_t edges;        /* of the main clock, reset included */
    uint64_t quiet_since;  /* the cycle after the last sign of life */
    uint64_t reset_until;  /* the first cycle in which the design's own reset held no gauge */
    uint64_t output_until; /* under several clocks, the cycle after the last word out */
    uint64_t drain_until;  /* the last cycle to wait for surplus words; 0 until that wait begins */
    uint64_t time;         /* of the model, under one clock */
    struct schedule schedule;             /* under several */
    uint64_t slowness;                    /* cycles in one of the slowest clock */
    sim_time origin;                      /* of the edge that ends cycle 0 */
    uint64_t period;                      /* of the main clock */
    uint64_t next_checkpoint, resumed_at; /* cycles */
    size_t milestones_met;
    uint64_t cycles_behind; /* at the first that it missed; UINT64_MAX if beyond the overtime */
    const char *ending;     /* why it ended; NULL while it goes on */
    atomic_bool interrupted;
};

/* Sets `ending` to one of: complete, finish, idle, refused, wrong, late, endless, max_cycles or
 * interrupted. */
void run_to_end(struct run *run);
sim_time run_now(const struct run *run);

#endif
