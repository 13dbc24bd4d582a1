/* The contents of a memory. Only what was loaded or written takes room: the rest follows from its
 * address. */
#ifndef SIM_ADDRESS_SPACE_H
#define SIM_ADDRESS_SPACE_H

#include "../stream/stream.h"

enum { LINE_BYTES = 64 };

struct memory_line {
    uint64_t number;  /* its address over LINE_BYTES */
    uint64_t written; /* a bit for each byte that the design wrote */
    unsigned char bytes[LINE_BYTES];
};

struct line_slot {
    uint64_t number;
    size_t place; /* in `lines`, plus 1; 0 for a free slot */
};

struct address_space {
    uint64_t seed;
    enum pattern pattern;
    struct memory_line *lines;
    size_t line_count;
    struct line_slot *slots; /* a hash table */
    size_t slot_count;

    struct stream **writers;
    size_t writer_count;
    /* If it serves one transaction at a time: whose it is, and who lets the others go first. */
    const struct stream *served, *yielding;
    bool is_settled; /* one of those has recorded or compared it */
};

/* In these two, `count` is a power of two up to LINE_BYTES, and divides the address. A read fills
 * whole limbs. */
void address_space_read(const struct address_space *space, uint64_t address, size_t count,
                        unsigned char *bytes);
/* Only the bytes that have a bit in `strobes`. */
void address_space_write(struct address_space *space, uint64_t address, size_t count,
                         const unsigned char *bytes, uint64_t strobes);
/* From a file of words, each of which is filled up to whole limbs. */
void address_space_load(struct address_space *space, uint64_t address, size_t word_bytes,
                        struct word_file file);

/* Of what the design wrote. */
uint64_t address_space_digest(const struct address_space *space);
void address_space_record(const struct address_space *space, struct word_file recording);
/* Notes in `writer` the bytes that differ from those of a recording. */
void address_space_compare(const struct address_space *space, struct word_file reference,
                           struct stream *writer);

#endif
