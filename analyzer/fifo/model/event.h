/* A word entering or leaving a FIFO: what every reader hands to the replay. */
#ifndef FIFO_MODEL_EVENT_H
#define FIFO_MODEL_EVENT_H

#include <stdint.h>

enum direction { DIRECTION_IN, DIRECTION_OUT };

#define EVENT_LAST_CYCLE ((UINT64_C(1) << 62) - 1)

struct event {
    uint64_t when; /* 2 * cycle + direction */
    uint64_t word; /* the data, or a digest of it beyond 64 bits; 0 where there is none */
};

/* A word's digest is the exclusive or of this over its 64-bit limbs, numbered from the lowest.
 * Leading zeros change nothing, and a difference within one limb always shows. */
static inline uint64_t event_digest_limb(uint64_t bits, uint64_t number)
{
    if (number == 0)
        return bits;
    bits *= UINT64_C(0x9E3779B97F4A7C15) * (2 * number + 1);
    return (bits ^ bits >> 29) * UINT64_C(0xBF58476D1CE4E5B9);
}

#endif
