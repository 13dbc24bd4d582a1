/* Inputs whose values we make up, and that have a say in when words move. */
#ifndef SIMULATE_STIMULUS_GUESSED_INPUTS_H
#define SIMULATE_STIMULUS_GUESSED_INPUTS_H

#include "simulate/stimulus/port_map.h"

/* Whether it is such a tie of one bit, which a run can give its other value. */
bool guessed_tie_can_flip(const struct port_map *map, const struct netlist *netlist, size_t port);
/* The wider ones, whose values are too many to try: "length and mode in [ports]". NULL if there is
 * none. The caller frees it. */
char *guessed_ties_name_numbers(const struct port_map *map, const struct netlist *netlist);
/* Of those fields of an input: a test for a value that made-up words would miss, such as a command
 * or the limit of a length. NULL if there is none. */
const struct ast_node *guessed_data_find_header(const struct port_map *map,
                                                const struct netlist *netlist,
                                                const struct bits *fields, size_t field_count,
                                                bool has_packets);

#endif
