/* What a run did on a bus, as sim/results.c writes it. */
#ifndef SIMULATE_BUS_BUS_RESULT_H
#define SIMULATE_BUS_BUS_RESULT_H

#include "simulate/stimulus/script.h"

/* sim/bus/bus.h has the same numbers. */
enum axi_rule {
    RULE_VALID_STAYS,
    RULE_PAYLOAD_STAYS,
    RULE_BURST_TYPE,
    RULE_BEAT_SIZE,
    RULE_FIXED_LENGTH,
    RULE_WRAP_LENGTH,
    RULE_WRAP_ALIGNMENT,
    RULE_4_KIB,
    RULE_LAST,
    RULE_STROBES,
    RULE_QUIET_IN_RESET, /* which does no harm to a memory that is in reset too */
    RULE_COUNT,
};

struct violation {
    uint64_t count;
    uint64_t cycle, channel, address; /* of the first */
};

struct bus_counts {
    uint64_t bursts, beats, bytes, most_in_flight;
};

/* Its cycles are those of its own clock. */
struct bus_result {
    struct bus_counts reads, writes;
    uint64_t stalled_cycles, unfinished_writes;
    struct violation violations[RULE_COUNT];

    struct script_step step, wrong_step; /* the last that began, and the first that failed */
    uint64_t step_cycle, answers, value; /* its start, the reads that it made, and the last one's */
    uint64_t wrong_value, wrong_response;
};

static inline bool bus_breaks_protocol(const struct bus_result *bus)
{
    for (enum axi_rule rule = 0; rule < RULE_QUIET_IN_RESET; rule++)
        if (bus->violations[rule].count)
            return true;
    return false;
}

#endif
