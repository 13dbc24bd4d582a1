#include "axi_burst.h"

#include "../random.h"

enum { PAGE_BYTES = 4096, LONGEST_FIXED_BURST = 16, LONGEST_WRAP = 16 };

void bus_note_violation(struct bus *bus, enum rule rule, enum channel channel, uint64_t address,
                        uint64_t cycle)
{
    struct violation *violation = &bus->violations[rule];
    if (violation->count++ == 0)
        *violation = (struct violation){1, cycle, channel, address};
}

/* A byte with no strobe carries nothing, so it may change. */
static uint64_t digest_data(const struct signal *pins, uint64_t digest)
{
    uint64_t data[WIDEST_BUS_BYTES / 8] = {0}, strobes[] = {UINT64_MAX, UINT64_MAX};
    signal_read(&pins[PIN_DATA], data);
    if (pins[PIN_STROBES].bytes)
        signal_read(&pins[PIN_STROBES], strobes);
    for (size_t byte = 0; byte < pins[PIN_DATA].width / 8; byte++)
        if (!(strobes[byte / 64] >> byte % 64 & 1))
            data[byte / 8] &= ~(UINT64_C(0xFF) << 8 * (byte % 8));
    for (size_t limb = 0; limb < signal_limbs(&pins[PIN_DATA]); limb++)
        digest = mix(digest, data[limb]);
    return mix(mix(digest, strobes[0]), strobes[1]);
}

static uint64_t digest_payload(const struct signal *pins)
{
    uint64_t digest = pin_is_high(&pins[PIN_LAST], false);
    for (enum pin pin = PIN_ADDRESS; pin <= PIN_ID; pin++)
        digest = digest * UINT64_C(0x9E3779B97F4A7C15) + pin_value(&pins[pin], 0);
    return pins[PIN_DATA].bytes ? digest_data(pins, digest) : digest;
}

void bus_check_waiting_offer(struct bus *bus, enum channel channel, struct standing_offer *offer,
                             uint64_t cycle)
{
    const struct signal *pins = bus->pins[channel];
    bool is_offered = signal_bit(&pins[PIN_VALID]),
         waits = is_offered && !signal_bit(&pins[PIN_READY]);
    uint64_t digest = digest_payload(pins);
    if (offer->is_waiting && (!is_offered || digest != offer->digest))
        bus_note_violation(bus, is_offered ? RULE_PAYLOAD_STAYS : RULE_VALID_STAYS, channel, 0,
                           cycle);
    if (waits)
        bus_note_stall(bus, cycle);
    *offer = (struct standing_offer){waits, digest};
}

/* RULE_COUNT if it breaks none. */
static enum rule broken_rule(const struct burst *burst, uint64_t bus_bytes)
{
    uint64_t aligned = burst->address & ~(burst->beat_bytes - 1), beats = burst->beats;
    if (burst->type > BURST_WRAP)
        return RULE_BURST_TYPE;
    if (burst->beat_bytes > bus_bytes)
        return RULE_BEAT_SIZE;
    if (burst->type == BURST_FIXED)
        return beats > LONGEST_FIXED_BURST ? RULE_FIXED_LENGTH : RULE_COUNT;
    if (burst->type == BURST_INCR)
        return aligned % PAGE_BYTES + beats * burst->beat_bytes > PAGE_BYTES ? RULE_4_KIB
                                                                             : RULE_COUNT;
    if (beats < 2 || beats > LONGEST_WRAP || beats & (beats - 1))
        return RULE_WRAP_LENGTH;
    return aligned != burst->address ? RULE_WRAP_ALIGNMENT : RULE_COUNT;
}

struct burst burst_take(struct bus *bus, enum channel channel, uint64_t bus_bytes, uint64_t cycle)
{
    const struct signal *pins = bus->pins[channel];
    struct burst burst = {pin_value(&pins[PIN_ADDRESS], 0), pin_value(&pins[PIN_ID], 0),
                          pins[PIN_SIZE].bytes ? UINT64_C(1) << pin_value(&pins[PIN_SIZE], 0) % 8
                                               : bus_bytes,
                          (enum burst_type)(pin_value(&pins[PIN_BURST], BURST_INCR) % 4),
                          .beats = (uint32_t)(pin_value(&pins[PIN_LENGTH], 0) % LONGEST_BURST) + 1};
    enum rule rule = broken_rule(&burst, bus_bytes);
    if (rule == RULE_COUNT)
        return burst;
    bus_note_violation(bus, rule, channel, burst.address, cycle);
    burst.type = burst.type == BURST_FIXED ? BURST_FIXED : BURST_INCR;
    burst.beat_bytes = burst.beat_bytes > bus_bytes ? bus_bytes : burst.beat_bytes;
    return burst;
}
