/* What to call the part that limits the throughput, and what to say of it. */
#ifndef FIFO_ANALYSIS_LIMIT_WORDING_H
#define FIFO_ANALYSIS_LIMIT_WORDING_H

#include "base/text.h"
#include "fifo/model/fifo_set.h"

enum { LIMIT_MOST_NAMED = 6 }; /* of a list in a message */

/* What it is to the user, which may not be what it is in the graph. */
enum unit_role limit_role(const struct unit *unit);
/* For the fact `bottleneck`. */
const char *limit_subject(const struct unit *unit);
/* "the unit centre", "the source of feed". The caller frees it. */
char *limit_describe(const struct graph *graph, const struct unit *unit);
/* Adds the evidence and the remedy. Gives whether it is a guess. */
bool limit_explain(struct text *message, const struct fifo_set *set, size_t design,
                   const struct unit *unit);

#endif
