/* A parser remembers what its tests found in earlier words. Each test may often be true of random
 * words, and the sequence that it waits for still never come. */
#ifndef SIMULATE_ASSUMPTIONS_PARSERS_H
#define SIMULATE_ASSUMPTIONS_PARSERS_H

#include "simulate/assumptions/steering.h"

struct parser_search *parser_search_open(struct steering *steering) NEVER_NULL;
/* It may be NULL. */
void parser_search_close(struct parser_search *search);

/* Takes the result of one more test of the data. Gives the register that makes the design a
 * parser, or NULL. */
const struct netlist_variable *parser_search_add(struct parser_search *search,
                                                 struct bit_span result);

#endif
