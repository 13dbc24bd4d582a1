#include "probe_parts.h"

#include "../fault.h"

#include <string.h>

enum { FIRST_CAPACITY = 16, ALL_ORDERS = (1 << PART_ORDERS) - 1 };

struct parts *flowgauge_parts_new(uint64_t in_width, uint64_t out_width)
{
    struct parts *parts = flowgauge_alloc(1, sizeof *parts);
    parts->width = in_width < out_width ? in_width : out_width;
    parts->per_in = in_width / parts->width;
    parts->per_out = out_width / parts->width;
    parts->capacity = FIRST_CAPACITY;
    parts->ring = flowgauge_alloc(FIRST_CAPACITY, sizeof *parts->ring);
    return parts;
}

static uint64_t digest_of_part(const struct parts *parts, const uint64_t *word, uint64_t number)
{
    uint64_t digest = 0;
    for (uint64_t at = number * parts->width, end = at + parts->width; at < end; at += 64) {
        uint64_t length = end - at < 64 ? end - at : 64, shift = at % 64,
                 bits = word[at / 64] >> shift;
        if (shift && shift + length > 64)
            bits |= word[at / 64 + 1] << (64 - shift);
        digest = probe_digest_step(digest, bits & UINT64_MAX >> (64 - length));
    }
    return digest;
}

static struct part *part_at(const struct parts *parts, size_t number)
{
    return &parts->ring[(parts->oldest + number) & (parts->capacity - 1)];
}

void flowgauge_parts_push(struct parts *parts, const uint64_t *word, uint64_t count,
                          bool ends_packet)
{
    for (uint64_t i = 0; i < count; i++) {
        if (parts->count == parts->capacity) {
            parts->ring = flowgauge_resize(parts->ring, 2 * parts->capacity, sizeof *parts->ring);
            memcpy(parts->ring + parts->capacity, parts->ring, parts->oldest * sizeof *parts->ring);
            parts->capacity *= 2;
        }
        *part_at(parts, parts->count++) = (struct part){
            {digest_of_part(parts, word, i), digest_of_part(parts, word, parts->per_in - 1 - i)},
            i + 1 == count,
            ends_packet && i + 1 == count};
    }
}

uint64_t flowgauge_parts_next_count(const struct parts *parts)
{
    for (size_t i = 0; i < parts->per_out && i < parts->count; i++)
        if (part_at(parts, i)->ends_packet)
            return i + 1;
    return parts->per_out;
}

uint64_t flowgauge_parts_pop(struct parts *parts, const uint64_t *word, uint64_t count,
                             bool *is_wrong)
{
    unsigned refuted = count > parts->count ? ALL_ORDERS : parts->refuted_orders;
    uint64_t words = 0;
    for (uint64_t i = 0; i < count && parts->count; i++, parts->count--) {
        const struct part *part = part_at(parts, 0);
        for (unsigned order = 0; word && order < PART_ORDERS; order++)
            if (part->digests[order] !=
                digest_of_part(parts, word, order == LOWEST_FIRST ? i : parts->per_out - 1 - i))
                refuted |= 1U << order;
        words += part->ends_word;
        parts->oldest = (parts->oldest + 1) & (parts->capacity - 1);
    }
    if (!(*is_wrong = refuted == ALL_ORDERS))
        parts->refuted_orders = refuted;
    return words;
}
