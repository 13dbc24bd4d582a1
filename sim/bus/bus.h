/* An AXI4 or AXI4-Lite port of the design. The run sees it as streams with agents of their own: the
 * reads and the writes that a memory answers, or the runs of a script and its polls. */
#ifndef SIM_BUS_H
#define SIM_BUS_H

#include "address_space.h"

/* analyzer/rtl/bus_names.h has the same numbers. */
enum channel { CHANNEL_AW, CHANNEL_W, CHANNEL_B, CHANNEL_AR, CHANNEL_R, CHANNEL_COUNT };
enum pin {
    PIN_VALID,
    PIN_READY,
    PIN_ADDRESS,
    PIN_LENGTH,
    PIN_SIZE,
    PIN_BURST,
    PIN_ID,
    PIN_DATA,
    PIN_STROBES,
    PIN_LAST,
    PIN_RESPONSE,
    PIN_COUNT,
};

/* analyzer/simulate/bus/bus_result.h has the same numbers. */
enum rule {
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
    RULE_QUIET_IN_RESET,
    RULE_COUNT,
};

/* analyzer/simulate/trial/trial.h has the same numbers, and says what they mean. */
enum strictness { STRICT_ADDRESS_FIRST = 1, STRICT_DATA_FIRST = 2, STRICT_ONE_AT_A_TIME = 4 };

struct violation {
    uint64_t count;
    uint64_t cycle, channel, address; /* of the first */
};

struct bus_counts {
    uint64_t bursts, beats, bytes, most_in_flight;
};

/* analyzer/simulate/stimulus/script.h has the same layout. */
enum step_kind { STEP_WRITE, STEP_READ, STEP_POLL, STEP_WAIT };
struct step {
    uint64_t kind, line, address, mask, value;
};

struct bus {
    struct signal pins[CHANNEL_COUNT][PIN_COUNT];
    struct bus_counts reads, writes;
    uint64_t stalled_cycles, stalled_until;

    /* Of a memory. */
    struct address_space *space;
    uint64_t latency, outstanding, strictness;
    bool reorders; /* responses of different IDs */
    struct memory_port *port;
    struct violation violations[RULE_COUNT];
    uint64_t unfinished_writes;

    /* Of a script. */
    struct word_file steps;
    uint64_t idle_cycles; /* that a poll waits, where that is more than the run's */
    struct script_run *script;
    struct step step, wrong_step;        /* the present one, and the first that failed */
    uint64_t step_cycle, answers, value; /* its start, the reads that it made, and the last one's */
    uint64_t wrong_value, wrong_response;
};

extern const struct agent memory_reads_agent, memory_writes_agent, script_agent, polls_agent;

/* A pin that the port lacks has that value. */
static inline uint64_t pin_value(const struct signal *pin, uint64_t if_absent)
{
    if (pin->bytes)
        signal_read(pin, &if_absent);
    return if_absent;
}

static inline bool pin_is_high(const struct signal *pin, bool if_absent)
{
    return pin->bytes ? signal_bit(pin) : if_absent;
}

static inline void pin_set(const struct signal *pin, uint64_t value)
{
    if (pin->bytes)
        signal_write(pin, &value);
}

static inline void pin_set_bit(const struct signal *pin, bool level)
{
    if (pin->bytes)
        signal_set_bit(pin, level);
}

/* Once for a cycle, however many channels wait in it. */
static inline void bus_note_stall(struct bus *bus, uint64_t cycle)
{
    bus->stalled_cycles += bus->stalled_until <= cycle;
    bus->stalled_until = cycle + 1;
}

#endif
