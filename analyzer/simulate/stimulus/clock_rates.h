/* How fast each clock runs in one stimulus. */
#ifndef SIMULATE_STIMULUS_CLOCK_RATES_H
#define SIMULATE_STIMULUS_CLOCK_RATES_H

#include "config/config.h"
#include "simulate/stimulus/port_map.h"

struct clock_rate {
    uint64_t period, phase; /* in a unit that makes every edge of every clock a whole number */
    bool drifts;            /* nothing ties its phase to the main clock's */
};

struct clock_rates {
    struct clock_rate *items; /* as in the port map; the caller frees them */
    double mhz;               /* of the main clock; 0 when unknown */
    bool any_drifts;
    const char *guessed; /* the name of a clock whose `mhz` is a guess, or NULL */
};

/* Each clock that drifts is delayed by `shift` degrees, times its place among those. */
bool clock_rates_make(struct clock_rates *rates, const struct config *config,
                      const struct port_map *port_map, const char *stimulus, uint64_t shift,
                      struct error *err);

#endif
