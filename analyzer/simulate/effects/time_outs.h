/* Counts that change with a setting. One may be a time-out, which only a long pause would show. */
#ifndef SIMULATE_EFFECTS_TIME_OUTS_H
#define SIMULATE_EFFECTS_TIME_OUTS_H

#include "simulate/design/design.h"
#include "simulate/run/testbench.h"

struct changed_count {
    double cycles; /* an estimate, with its prescaler */
    const struct netlist_variable *signal;
    bool is_of_time; /* it goes on while no word moves */
    bool is_width;   /* all that its bits can count, which may only leave room for its limit */
};

struct changed_counts {
    struct changed_count *items; /* which the caller frees */
    size_t count;
};

/* Those of `high` that differ from `low`. */
struct changed_counts time_outs_find(const struct testbench *bench, const struct netlist *low,
                                     const struct netlist *high);
/* Whether it counts time, or more than a FIFO of so many entries needs for its pointers and its
 * level. */
bool count_may_be_time_out(struct changed_count count, uint64_t entries);
/* From the design at two of its values, in its FIFOs or outside: fills `time_out`, or else
 * `other_hardware`. */
void setting_find_time_out(const struct testbench *bench, struct depth_setting *setting,
                           const struct netlist *low, const struct netlist *high);

#endif
