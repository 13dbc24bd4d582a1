/* The words inside a FIFO that changes their width, as parts of the narrower one. */
#ifndef SIM_PROBE_PARTS_H
#define SIM_PROBE_PARTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A wide word's first part may be its lowest or its highest, but always the same. */
enum { LOWEST_FIRST, HIGHEST_FIRST, PART_ORDERS };

struct parts {
    uint64_t width;           /* of a part */
    uint64_t per_in, per_out; /* one of them is 1 */
    struct part {
        uint64_t digests[PART_ORDERS];
        bool ends_word, ends_packet; /* of the input */
    } * ring;
    size_t capacity, oldest, count;
    unsigned refuted_orders; /* a bit for each */
};

static inline uint64_t probe_digest_step(uint64_t digest, uint64_t bits)
{
    digest = (digest ^ bits) * UINT64_C(0x9E3779B97F4A7C15) + 1;
    return digest ^ digest >> 32;
}

struct parts *flowgauge_parts_new(uint64_t in_width, uint64_t out_width);
void flowgauge_parts_push(struct parts *parts, const uint64_t *word, uint64_t count,
                          bool ends_packet);
/* What the next word out holds if no keep says: a packet's last word may be short. */
uint64_t flowgauge_parts_next_count(const struct parts *parts);
/* Gives the input words that have now left whole. `word` may be NULL, if it is not known. */
uint64_t flowgauge_parts_pop(struct parts *parts, const uint64_t *word, uint64_t count,
                             bool *is_wrong);

#endif
