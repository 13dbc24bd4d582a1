#include "base/hash_set.h"

#include "base/memory.h"

#include <stdlib.h>

static uint64_t *find_slot(const struct hash_set *set, uint64_t hash)
{
    for (size_t at = hash;; at++) {
        uint64_t *slot = &set->slots[at & (set->slot_count - 1)];
        if (!*slot || *slot == hash)
            return slot;
    }
}

static void grow(struct hash_set *set)
{
    struct hash_set old = *set;
    set->slot_count = old.slot_count ? 2 * old.slot_count : 64;
    set->slots = mem_alloc(set->slot_count, sizeof *set->slots);
    for (size_t i = 0; i < old.slot_count; i++)
        if (old.slots[i])
            *find_slot(set, old.slots[i]) = old.slots[i];
    free(old.slots);
}

bool hash_set_add(struct hash_set *set, uint64_t hash)
{
    if (4 * set->count >= 3 * set->slot_count)
        grow(set);
    hash = hash ? hash : 1; /* 0 marks an empty slot. */
    uint64_t *slot = find_slot(set, hash);
    if (*slot)
        return false;
    *slot = hash;
    set->count++;
    return true;
}

void hash_set_free(struct hash_set *set)
{
    free(set->slots);
    *set = (struct hash_set){0};
}
