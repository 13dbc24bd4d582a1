/* Which read led to a unit's write. Logs do not show that, so it is estimated by counting words. */
#ifndef FIFO_LATENCY_UNIT_CAUSE_H
#define FIFO_LATENCY_UNIT_CAUSE_H

#include "fifo/latency/traffic.h"

/* How a time was found, the surest first. */
enum basis {
    BASIS_EXACT,
    BASIS_IN_ORDER,     /* the unit writes a word for each that it reads */
    BASIS_BY_RATIO,     /* its words in and out are in a fixed ratio */
    BASIS_NEAREST_READ, /* counting fails, so the last read before the write stands in */
    BASIS_REMAINDER,    /* what is left where the logs end */
};

struct word {
    size_t link;
    uint64_t number;
};

struct unit_causes {
    struct traffic *traffic;
    uint64_t frames;
    struct unit_ports *ports; /* for each unit */
};

/* Every link must have its transfers, of a run of that many whole frames. */
void unit_causes_open(struct unit_causes *causes, struct traffic *traffic, uint64_t frames);
void unit_causes_close(struct unit_causes *causes);

/* Of the words that its writer needed for `written`, the one that arrived last. False if the
 * writer had read nothing by then. */
bool unit_causes_find(struct unit_causes *causes, struct word written, struct word *read,
                      enum basis *basis);

#endif
