/* Checks that some narrow words are the parts of a wide one. */
#ifndef FIFO_REPLAY_WORD_JOIN_H
#define FIFO_REPLAY_WORD_JOIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Adds the 64 bits of that number to a word's digest, as its reader does. */
typedef uint64_t digest_fn(uint64_t digest, uint64_t limb, uint64_t number);

/* Set the first three members, and zero the rest. */
struct word_join {
    uint64_t width, factor; /* of a part, and how many make a word */
    digest_fn *digest;      /* parts of over 64 bits are given to it as their own digests */
    uint64_t *parts, *limbs;
    size_t count;
    unsigned refuted_orders; /* the first part may be the lowest or the highest, but not now one and
                                now the other */
};

void word_join_add(struct word_join *join, uint64_t part);
/* Takes the parts that were added. A word of over 64 bits that is not full always passes. */
bool word_join_matches(struct word_join *join, uint64_t word);
void word_join_free(struct word_join *join);

#endif
