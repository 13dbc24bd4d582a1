/* Every set of depths that was tried, and what became of it. It is kept in a file as it grows, so
 * that nothing is simulated twice, even after Ctrl-C or a crash. */
#ifndef SIMULATE_MINIMIZE_JOURNAL_H
#define SIMULATE_MINIMIZE_JOURNAL_H

#include "simulate/minimize/goal.h"
#include "simulate/run/run_status.h"
#include "simulate/search/search.h"

#include <pthread.h>

struct journal_entry {
    enum run_status status; /* of the first stimulus that failed */
    double slack;           /* under which it ran */
    uint64_t cycles; /* the most of any stimulus; for a trial that was stopped, projected, or 0 */
    uint64_t cycles_lost; /* of a late trial: beyond what its slack allows */
    bool was_stopped;     /* so that is projected too */
    /* One block, in this order. */
    uint64_t *depths;           /* the key: a depth for each gauge, or a value for each setting */
    uint64_t *peaks, *required; /* for each gauge */
    uint64_t *stalls, *moved_until; /* for each stream; the most of any stimulus */
};

struct journal {
    size_t key_count, gauge_count, stream_count;
    uint64_t fingerprint; /* of the design and its stimuli */
    pthread_mutex_t lock;
    struct journal_entry **entries;
    size_t count, resumed;
    struct index by_depths;
    size_t *latest; /* for each of those, its entry */
    char *path;
    FILE *file;
};

/* Takes over the entries of an earlier search with the same fingerprint. Whatever happens, the
 * caller closes it. */
bool journal_open(struct journal *journal, const struct testbench *bench, size_t key_count,
                  uint64_t fingerprint, struct error *err);
/* With `finished`, its file goes when the report is saved. */
void journal_close(struct journal *journal, bool finished);

struct journal_entry *journal_new_entry(const struct journal *journal, const uint64_t *depths,
                                        double slack) NEVER_NULL;
/* Takes the entry. Any thread may call it. */
bool journal_add(struct journal *journal, struct journal_entry *entry, struct error *err);
/* An entry that settles these depths at this slack, or NULL. */
const struct journal_entry *journal_find(const struct journal *journal, const uint64_t *depths,
                                         double slack);

/* Raises the entry's peaks and required depths to those of the run. */
void journal_note_levels(struct journal_entry *entry, const struct run_result *result);
/* False for a NULL entry. */
bool journal_outcome(const struct journal_entry *entry, struct search_outcome *outcome);

#endif
