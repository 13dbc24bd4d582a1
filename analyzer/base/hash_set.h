/* Remembers which 64-bit hashes were seen, in far less memory than their keys would take.
 * A zeroed struct is empty. */
#ifndef BASE_HASH_SET_H
#define BASE_HASH_SET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct hash_set {
    uint64_t *slots;
    size_t slot_count, count;
};

/* False if it was there already. */
bool hash_set_add(struct hash_set *set, uint64_t hash);
void hash_set_free(struct hash_set *set);

#endif
