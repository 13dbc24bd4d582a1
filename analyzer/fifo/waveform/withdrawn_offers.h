/* A writer may withdraw a word that the FIFO refused. An arbiter offers it again later, and a
 * writer that ignores ready has lost it. This follows such words, to tell the two apart. */
#ifndef FIFO_WAVEFORM_WITHDRAWN_OFFERS_H
#define FIFO_WAVEFORM_WITHDRAWN_OFFERS_H

#include "fifo/model/observation.h"

#include <stddef.h>

enum { OFFERS_FOLLOWED = 32, MOVED_SLOTS = 4096 };

/* The words that any FIFO of the waveform took or gave lately, by their hash. */
struct moved_words {
    bool is_needed; /* once some word was withdrawn */
    struct moved_word {
        uint64_t word, step;
    } taken[MOVED_SLOTS], given[MOVED_SLOTS];
};

/* One cycle of a FIFO's input. `step` counts the waveform's times, from 1. */
struct offer {
    bool is_valid, is_ready;
    uint64_t word, cycle, step;
};

/* A zeroed struct is the start. */
struct withdrawn_offers {
    bool was_refused;
    struct offer latest; /* that was valid */
    uint64_t offers;     /* counted while a word is missing */
    struct missing_word {
        struct offer offer;
        uint64_t last_chance;       /* in offers */
    } missing[OFFERS_FOLLOWED + 1]; /* oldest first */
    size_t missing_count;
    uint64_t waits, withdrawn, first_cycle;
    uint64_t earlier_word;   /* offered before the latest */
    uint64_t meant;          /* of those withdrawn: the next of a count, or just out of a FIFO */
    uint64_t returned, gone; /* offered again, and never seen again; other FIFOs took the rest */
};

void moved_words_note_given(struct moved_words *moved, uint64_t word, uint64_t step);
void withdrawn_offers_take(struct withdrawn_offers *offers, struct moved_words *moved,
                           struct offer offer);
/* At a reset or a flush, which may cancel any offer. */
void withdrawn_offers_cancel(struct withdrawn_offers *offers);
/* Sets the overflows of `seen`, or its withdrawn words. `width` is 0 where the words are unknown.
 */
void withdrawn_offers_judge(struct withdrawn_offers *offers, const struct moved_words *moved,
                            bool is_write_strobe, uint64_t width, struct observation *seen);

#endif
