/* Numbers distinct keys 0, 1, 2... in the order first seen, so that what belongs to a key can
 * live in a plain array. A zeroed struct is empty. */
#ifndef BASE_INDEX_H
#define BASE_INDEX_H

#include <stddef.h>
#include <stdint.h>

#define INDEX_NONE SIZE_MAX

struct index_key {
    char *bytes; /* owned, NUL-terminated, and never moved */
    size_t length;
    uint64_t hash;
};

struct index {
    struct index_key *keys;
    size_t count;
    size_t *slots; /* a key's number plus 1 */
    size_t slot_count;
};

/* The key's number. A new key gets the number that `count` was before the call. */
size_t index_add_bytes(struct index *index, const void *key, size_t length);
size_t index_add(struct index *index, const char *key);
/* The key's number, or INDEX_NONE. */
size_t index_find_bytes(const struct index *index, const void *key, size_t length);
size_t index_find(const struct index *index, const char *key);
void index_free(struct index *index);

/* Stable between runs and releases; not for secrets. Chain calls through `seed`. */
uint64_t hash_bytes(const void *bytes, size_t length, uint64_t seed);

#endif
