/* A FIFO may wait for a word that has not passed it, such as the end of a message, or the next one
 * on another path. How many words it then holds depends on the data. */
#ifndef SIMULATE_ASSUMPTIONS_JOINS_H
#define SIMULATE_ASSUMPTIONS_JOINS_H

#include "simulate/run/testbench.h"

struct join_search *join_search_open(const struct testbench *bench) NEVER_NULL;
/* It may be NULL. */
void join_search_close(struct join_search *search);

/* Takes one more test of the data. Gives a gauge whose reads wait for its result, or INDEX_NONE. */
size_t join_search_add(struct join_search *search, struct bit_span tested, struct bit_span result);

#endif
