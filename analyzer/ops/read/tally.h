/* Adds the rows of a profile's files to its sums. */
#ifndef OPS_READ_TALLY_H
#define OPS_READ_TALLY_H

#include "base/hash_set.h"
#include "ops/read/profile.h"

/* Start it with only `profile` set. */
struct tally {
    struct profile *profile;
    size_t source;
    struct hash_set communication_seen; /* in this file */
    struct hash_set steps_seen;         /* by each rank */
    const double *ratios;               /* from another file, for this one's calls; or NULL */
    struct text key;
};

void tally_start_file(struct tally *tally, size_t source);
/* A call_fn, whose context is the tally. */
bool tally_call(void *context, const struct call *call, struct error *err);
void tally_free(struct tally *tally);

#endif
