#include "fifo/waveform/withdrawn_offers.h"

#include <string.h>

/* Below these, words that are alike by chance, or a cancelled request, could decide. */
enum { TELLING_WIDTH = 8, TELLING_WORDS = 4, WITHDRAWALS_PER_WAIT = 16 };
enum { RECENT_STEPS = 16 };

static size_t slot_of(uint64_t word)
{
    return (size_t)(word * UINT64_C(0x9E3779B97F4A7C15) >> 32) % MOVED_SLOTS;
}

void moved_words_note_given(struct moved_words *moved, uint64_t word, uint64_t step)
{
    moved->given[slot_of(word)] = (struct moved_word){word, step};
}

/* A test bench may make up a new word in each cycle, and count only those that are taken. So a word
 * is known to be meant for the FIFO only if it is the next of a count, or another FIFO let go of
 * it. */
static bool was_meant(const struct withdrawn_offers *offers, const struct moved_words *moved)
{
    const struct offer *refused = &offers->latest;
    const struct moved_word *given = &moved->given[slot_of(refused->word)];
    return refused->word == offers->earlier_word + 1 ||
           (given->step && given->word == refused->word &&
            given->step + RECENT_STEPS >= refused->step);
}

static void forget(struct withdrawn_offers *offers, size_t number)
{
    memmove(&offers->missing[number], &offers->missing[number + 1],
            (--offers->missing_count - number) * sizeof *offers->missing);
}

static void give_up_oldest(struct withdrawn_offers *offers, const struct moved_words *moved)
{
    const struct offer *oldest = &offers->missing[0].offer;
    const struct moved_word *slot = &moved->taken[slot_of(oldest->word)];
    bool went_elsewhere = slot->word == oldest->word && slot->step >= oldest->step;
    offers->gone += !went_elsewhere;
    forget(offers, 0);
}

static void look_for_missing(struct withdrawn_offers *offers, const struct moved_words *moved,
                             uint64_t word)
{
    offers->offers++;
    for (size_t i = 0; i < offers->missing_count; i++) {
        if (offers->missing[i].offer.word == word) {
            offers->returned++;
            forget(offers, i);
            break;
        }
    }
    while (offers->missing_count && offers->missing[0].last_chance <= offers->offers)
        give_up_oldest(offers, moved);
}

void withdrawn_offers_take(struct withdrawn_offers *offers, struct moved_words *moved,
                           struct offer offer)
{
    bool is_repeated = offers->was_refused && offer.is_valid && offer.word == offers->latest.word;
    offers->waits += is_repeated;
    if (offers->was_refused && !is_repeated) {
        if (offers->withdrawn++ == 0)
            offers->first_cycle = offers->latest.cycle;
        moved->is_needed = true;
        offers->meant += was_meant(offers, moved);
        offers->missing[offers->missing_count++] =
            (struct missing_word){offers->latest, offers->offers + OFFERS_FOLLOWED};
    }
    if (offers->missing_count && offer.is_valid && !is_repeated)
        look_for_missing(offers, moved, offer.word);
    if (offer.is_valid && offer.is_ready)
        moved->taken[slot_of(offer.word)] = (struct moved_word){offer.word, offer.step};
    offers->was_refused = offer.is_valid && !offer.is_ready;
    if (offer.is_valid) {
        offers->earlier_word = is_repeated ? offers->earlier_word : offers->latest.word;
        offers->latest = offer;
    }
}

void withdrawn_offers_cancel(struct withdrawn_offers *offers)
{
    offers->was_refused = false;
}

/* It hardly ever waited, and most of what it withdrew was meant to enter and was never seen again.
 */
static bool ignores_ready(const struct withdrawn_offers *offers, uint64_t width)
{
    return width >= TELLING_WIDTH && offers->gone >= TELLING_WORDS &&
           offers->gone > offers->withdrawn / 2 && offers->meant > offers->withdrawn / 2 &&
           offers->waits <= offers->withdrawn / WITHDRAWALS_PER_WAIT;
}

void withdrawn_offers_judge(struct withdrawn_offers *offers, const struct moved_words *moved,
                            bool is_write_strobe, uint64_t width, struct observation *seen)
{
    bool ends_waiting =
        offers->returned && offers->returned + offers->missing_count == offers->withdrawn;
    while (offers->missing_count)
        give_up_oldest(offers, moved);
    if (width >= TELLING_WIDTH && !offers->gone && offers->returned == offers->withdrawn)
        return;
    /* A write is meant to be taken, so one that is refused needs less to count as lost. */
    bool is_retried = width >= TELLING_WIDTH && ends_waiting && offers->returned >= offers->gone;
    if (is_write_strobe ? !is_retried : ignores_ready(offers, width)) {
        seen->overflows = offers->withdrawn;
        seen->first_overflow_cycle = offers->first_cycle;
    } else if (!is_retried) {
        seen->withdrawn_words = offers->withdrawn;
        seen->first_withdrawn_cycle = offers->first_cycle;
    }
}
