/* A parser remembers what its tests found in earlier words. Each test may often be true of random
 * words, and the sequence that it waits for still never come. */
#ifndef SIMULATE_ASSUMPTIONS_PARSERS_H
#define SIMULATE_ASSUMPTIONS_PARSERS_H

#include "simulate/assumptions/steering.h"

/* Random words meet each value of so many bits. */
enum { COMMON_BITS = 4 };

struct parser {
    bool is_found;
    const struct netlist_variable *state; /* NULL if only fresh results meet */
};

struct parser_search *parser_search_open(struct steering *steering) NEVER_NULL;
/* It may be NULL. */
void parser_search_close(struct parser_search *search);

/* Takes one more test of the data, which random words meet as they do a value of `rarity` bits. */
struct parser parser_search_add(struct parser_search *search, const struct step *test,
                                uint64_t rarity);

#endif
