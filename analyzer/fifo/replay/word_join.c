#include "fifo/replay/word_join.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { LOWEST_FIRST, HIGHEST_FIRST, BOTH_REFUTED = 3 };

static size_t limb_count(const struct word_join *join)
{
    return (join->width * join->factor + 63) / 64;
}

void word_join_add(struct word_join *join, uint64_t part)
{
    if (!join->parts) {
        join->parts = mem_alloc(join->factor, sizeof *join->parts);
        join->limbs = mem_alloc(limb_count(join) + 1, sizeof *join->limbs);
    }
    if (join->count < join->factor)
        join->parts[join->count++] = part;
}

static bool matches_in_order(struct word_join *join, uint64_t word, unsigned order)
{
    uint64_t digest = 0, filled = 0, ones = UINT64_MAX >> (64 - MIN(join->width, 64));
    memset(join->limbs, 0, limb_count(join) * sizeof *join->limbs);
    for (size_t i = 0; i < join->count; i++) {
        uint64_t at = join->width * (order == LOWEST_FIRST ? i : join->factor - 1 - i);
        join->limbs[at / 64] |= join->parts[i] << at % 64;
        if (at % 64)
            join->limbs[at / 64 + 1] |= join->parts[i] >> (64 - at % 64);
        filled |= ones << at % 64;
    }
    if (limb_count(join) == 1)
        return join->limbs[0] == (word & filled);
    for (size_t i = 0; i < limb_count(join); i++)
        digest = join->digest(digest, join->limbs[i], i);
    return digest == word || join->count < join->factor;
}

bool word_join_matches(struct word_join *join, uint64_t word)
{
    unsigned refuted = join->refuted_orders;
    for (unsigned order = LOWEST_FIRST; join->count && order <= HIGHEST_FIRST; order++)
        if (!(refuted >> order & 1) && !matches_in_order(join, word, order))
            refuted |= 1U << order;
    join->count = 0;
    join->refuted_orders = refuted == BOTH_REFUTED ? join->refuted_orders : refuted;
    return refuted != BOTH_REFUTED;
}

void word_join_free(struct word_join *join)
{
    free(join->parts);
    free(join->limbs);
}
