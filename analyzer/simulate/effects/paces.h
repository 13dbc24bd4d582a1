/* How long a counter's steps take, as far as the netlist shows. */
#ifndef SIMULATE_EFFECTS_PACES_H
#define SIMULATE_EFFECTS_PACES_H

#include "simulate/run/testbench.h"

struct pace {
    double cycles;   /* for each step; a word counts for a fraction of one */
    bool is_of_time; /* it goes on while no word moves */
};

/* Of any variant of the testbench's design. */
struct pace_survey *pace_survey_open(const struct testbench *bench,
                                     const struct netlist *netlist) NEVER_NULL;
void pace_survey_close(struct pace_survey *survey);

/* Of a counter; or of a signal that holds a limit, such as a port or a deadline, for which it is
 * that of the slowest counter that it is loaded into or compared with. Its cycles are 0 if a loaded
 * one is only passed on, as a status is. */
struct pace pace_of(struct pace_survey *survey, struct bit_span bits, bool is_loaded);
/* Its cycles are 0 unless a prescaler paces it, or no run shows what it does. */
struct pace pace_of_shift_register(struct pace_survey *survey, struct bit_span bits);

/* Our gauges and probes count cycles, and the design does not see that. */
bool variable_is_ours(const struct netlist *netlist, size_t variable);
bool is_design_counter(const struct netlist *netlist, struct bit_span bits);

#endif
