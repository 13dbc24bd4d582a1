/* Numbers distinct keys 0, 1, 2... in the order first seen, so that what belongs to a key can
 * live in a plain array. A zeroed struct is empty. */
#ifndef BASE_INDEX_H
#define BASE_INDEX_H

#include <stdbool.h>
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
    size_t count, key_bytes;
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

enum { INDEX_MOST_KEYS = 4000000, INDEX_MOST_BYTES = 256 << 20 };
#define INDEX_LIMIT "the limit of 4,000,000, or of 256 MiB together"

/* For a reader whose file chooses the keys, which refuses it once this is true. */
static inline bool index_is_overfull(const struct index *index)
{
    return index->count > INDEX_MOST_KEYS || index->key_bytes > INDEX_MOST_BYTES;
}

/* Stable between runs and releases; not for secrets. Chain calls through `seed`. */
uint64_t hash_bytes(const void *bytes, size_t length, uint64_t seed);

#endif
