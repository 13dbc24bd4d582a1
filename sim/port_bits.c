#include "port_bits.h"

#include <string.h>

/* A copy of constant size is one move; this runs for every word of every stream. */
static void copy_scalar(void *to, const void *from, size_t size)
{
    if (size == 4)
        memcpy(to, from, 4);
    else if (size == 8)
        memcpy(to, from, 8);
    else if (size == 2)
        memcpy(to, from, 2);
    else
        memcpy(to, from, 1);
}

/* Whole bytes where the signal starts at one, then single bits. */
static size_t aligned_bytes(const struct signal *signal)
{
    return signal->first_bit % 8 ? 0 : signal->width / 8;
}

void signal_read(const struct signal *signal, uint64_t *limbs)
{
    if (signal->whole_bytes) {
        limbs[0] = 0;
        copy_scalar(limbs, signal->bytes, signal->whole_bytes);
        return;
    }
    memset(limbs, 0, signal_limbs(signal) * sizeof *limbs);
    memcpy(limbs, signal->bytes + signal->first_bit / 8, aligned_bytes(signal));
    for (size_t i = 8 * aligned_bytes(signal); i < signal->width; i++) {
        struct signal bit = {.bytes = signal->bytes, .first_bit = signal->first_bit + i};
        limbs[i / 64] |= (uint64_t)signal_bit(&bit) << (i % 64);
    }
}

void signal_write(const struct signal *signal, const uint64_t *limbs)
{
    if (signal->whole_bytes) {
        uint64_t masked = limbs[0] & UINT64_MAX >> (64 - signal->width);
        copy_scalar(signal->bytes, &masked, signal->whole_bytes);
        return;
    }
    memcpy(signal->bytes + signal->first_bit / 8, limbs, aligned_bytes(signal));
    for (size_t i = 8 * aligned_bytes(signal); i < signal->width; i++) {
        struct signal bit = {.bytes = signal->bytes, .first_bit = signal->first_bit + i};
        signal_set_bit(&bit, limbs[i / 64] >> (i % 64) & 1);
    }
}
