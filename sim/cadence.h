/* When the edges of a gauge's clock come, as its first two show. */
#ifndef SIM_CADENCE_H
#define SIM_CADENCE_H

#include <stdbool.h>
#include <stdint.h>

/* Exact, in a unit in which every edge of every clock is a whole number. */
__extension__ typedef unsigned __int128 sim_time;

struct cadence {
    bool has_ticked;
    sim_time first;
    uint64_t period; /* 0 until the second edge */
};

static inline void cadence_note_edge(struct cadence *cadence, sim_time now)
{
    if (!cadence->has_ticked)
        *cadence = (struct cadence){true, now, 0};
    else if (!cadence->period)
        cadence->period = (uint64_t)(now - cadence->first);
}

/* Whether a clock that kept its pace would have had that many edges by now. */
static inline bool cadence_is_kept(const struct cadence *cadence, uint64_t edges, sim_time now,
                                   uint64_t tolerance)
{
    sim_time due = cadence->period ? (now - cadence->first) / cadence->period + 1 : 0;
    return cadence->period && edges <= due + tolerance && edges + tolerance >= due;
}

#endif
