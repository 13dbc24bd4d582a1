/* Where the beats of an AXI4 burst lie, and the rules that a master must keep. */
#ifndef SIM_AXI_BURST_H
#define SIM_AXI_BURST_H

#include "bus.h"

enum { WIDEST_BUS_BYTES = 128, LONGEST_BURST = 256 };
enum burst_type { BURST_FIXED, BURST_INCR, BURST_WRAP };

struct burst {
    uint64_t address, id, beat_bytes;
    enum burst_type type;
    uint32_t beats, beats_done;
    uint64_t due; /* the first cycle of its response */
};

/* What a channel offered in the last cycle, if it was not taken. */
struct standing_offer {
    bool is_waiting;
    uint64_t digest;
};

void bus_note_violation(struct bus *bus, enum rule rule, enum channel channel, uint64_t address,
                        uint64_t cycle);
void bus_check_waiting_offer(struct bus *bus, enum channel channel, struct standing_offer *offer,
                             uint64_t cycle);

/* For every cycle of a channel that the master drives. Gives whether a transfer is taken in it. */
static inline bool bus_check_offer(struct bus *bus, enum channel channel,
                                   struct standing_offer *offer, uint64_t cycle)
{
    bool is_offered = signal_bit(&bus->pins[channel][PIN_VALID]),
         is_taken = is_offered && signal_bit(&bus->pins[channel][PIN_READY]);
    if (offer->is_waiting || is_offered != is_taken)
        bus_check_waiting_offer(bus, channel, offer, cycle);
    return is_taken;
}

/* From the pins of an address channel. One that breaks a rule is noted, and made harmless. */
struct burst burst_take(struct bus *bus, enum channel channel, uint64_t bus_bytes, uint64_t cycle);
/* Of its next beat, which reaches from there to the next multiple of `beat_bytes`. */
static inline uint64_t burst_next_address(const struct burst *burst)
{
    if (!burst->beats_done || burst->type == BURST_FIXED)
        return burst->address;
    uint64_t next = (burst->address & ~(burst->beat_bytes - 1)) +
                    burst->beats_done * burst->beat_bytes,
             span = burst->beats * burst->beat_bytes;
    return burst->type == BURST_WRAP ? (burst->address & ~(span - 1)) | (next & (span - 1)) : next;
}

#endif
