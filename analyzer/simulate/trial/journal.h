/* Every set of values that was tried, and what became of it. It is kept in a file as it grows, so
 * that nothing is simulated twice, even after Ctrl-C or a crash. */
#ifndef SIMULATE_TRIAL_JOURNAL_H
#define SIMULATE_TRIAL_JOURNAL_H

#include "base/index.h"
#include "simulate/trial/backend.h"

#include <pthread.h>
#include <stdio.h>

struct journal_key {
    const uint64_t *values;
    enum fifo_kind fifos;
    uint64_t requirements; /* a digest of the scenarios that it had to pass, and their references */
};

struct journal_entry {
    enum run_status status;
    size_t failed_on; /* the first of its requirements that it did not meet */
    double slack;     /* under which it ran */
    uint64_t bits;
    uint64_t cycles; /* the most of any stimulus; for a trial that was stopped, projected, or 0 */
    uint64_t cycles_lost;   /* of a late trial: beyond what its slack allows */
    uint64_t cycles_behind; /* in the first run that was */
    bool was_stopped;       /* so that is projected too */
    /* One block, in this order. */
    uint64_t *values;             /* and the rest of the key */
    uint64_t *peaks, *required;   /* for each FIFO */
    struct stream_level *streams; /* the most of any stimulus */
};

struct journal {
    size_t setting_count, fifo_count, stream_count;
    uint64_t fingerprint; /* of the design and its stimuli */
    pthread_mutex_t lock;
    struct journal_entry **entries;
    size_t count, resumed;
    struct index by_key;
    size_t *latest; /* for each of those, its entry */
    char *path;
    FILE *file;
};

/* Takes over the entries of an earlier search with the same fingerprint. Whatever happens, the
 * caller closes it. */
bool journal_open(struct journal *journal, const struct problem *problem, uint64_t fingerprint,
                  struct error *err);
/* With `finished`, its file goes when the report is saved. */
void journal_close(struct journal *journal, bool finished);

struct journal_entry *journal_new_entry(const struct journal *journal, struct journal_key key,
                                        double slack) NEVER_NULL;
static inline enum fifo_kind journal_fifos(const struct journal *journal,
                                           const struct journal_entry *entry)
{
    return (enum fifo_kind)entry->values[journal->setting_count];
}

/* Takes the entry. Any thread may call this and the next. */
bool journal_add(struct journal *journal, struct journal_entry *entry, struct error *err);
/* An entry that settles that key at this slack, or NULL. */
const struct journal_entry *journal_find(struct journal *journal, struct journal_key key,
                                         double slack);

/* Gives a new entry what an earlier one of the same values showed. */
void journal_carry_over(const struct journal *journal, struct journal_entry *entry,
                        const struct journal_entry *earlier);
/* Raises the entry's peaks and required depths to those of the run. */
void journal_note_levels(const struct journal *journal, struct journal_entry *entry,
                         const struct outcome *outcome);

#endif
