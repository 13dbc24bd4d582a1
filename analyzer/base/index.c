#include "base/index.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ (hash >> 32);
}

uint64_t hash_bytes(const void *bytes, size_t length, uint64_t seed)
{
    const unsigned char *at = bytes;
    uint64_t hash = mix(seed, length + 1), word;
    for (; length >= sizeof word; at += sizeof word, length -= sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = mix(hash, word);
    }
    for (word = 0; length > 0; length--)
        word = word << 8 | *at++;
    return mix(mix(hash, word), 0);
}

/* The slot that holds the key, or the empty one where it would go. */
static size_t *find_slot(const struct index *index, const void *key, size_t length, uint64_t hash)
{
    for (size_t at = hash;; at++) {
        size_t *slot = &index->slots[at & (index->slot_count - 1)];
        if (!*slot)
            return slot;
        const struct index_key *held = &index->keys[*slot - 1];
        if (held->hash == hash && held->length == length && memcmp(held->bytes, key, length) == 0)
            return slot;
    }
}

static void double_slots(struct index *index)
{
    free(index->slots);
    index->slot_count = index->slot_count ? 2 * index->slot_count : 16;
    index->slots = mem_alloc(index->slot_count, sizeof *index->slots);
    for (size_t i = 0; i < index->count; i++) {
        const struct index_key *key = &index->keys[i];
        *find_slot(index, key->bytes, key->length, key->hash) = i + 1;
    }
}

size_t index_add_bytes(struct index *index, const void *key, size_t length)
{
    if (2 * index->count >= index->slot_count)
        double_slots(index);
    uint64_t hash = hash_bytes(key, length, 0);
    size_t *slot = find_slot(index, key, length, hash);
    if (!*slot) {
        *ARRAY_PUSH(index->keys, index->count) =
            (struct index_key){mem_strndup(key, length), length, hash};
        *slot = index->count;
        index->key_bytes += length;
    }
    return *slot - 1;
}

size_t index_add(struct index *index, const char *key)
{
    return index_add_bytes(index, key, strlen(key));
}

size_t index_find_bytes(const struct index *index, const void *key, size_t length)
{
    if (!index->count)
        return INDEX_NONE;
    size_t held = *find_slot(index, key, length, hash_bytes(key, length, 0));
    return held ? held - 1 : INDEX_NONE;
}

size_t index_find(const struct index *index, const char *key)
{
    return index_find_bytes(index, key, strlen(key));
}

void index_free(struct index *index)
{
    for (size_t i = 0; i < index->count; i++)
        free(index->keys[i].bytes);
    free(index->keys);
    free(index->slots);
    *index = (struct index){0};
}
