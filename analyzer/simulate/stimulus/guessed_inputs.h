/* Inputs whose values we make up, and that have a say in when words move. */
#ifndef SIMULATE_STIMULUS_GUESSED_INPUTS_H
#define SIMULATE_STIMULUS_GUESSED_INPUTS_H

#include "simulate/stimulus/port_map.h"

/* Whether it is such a tie of one bit, which a run can give its other value. */
bool guessed_tie_can_flip(const struct port_map *map, const struct netlist *netlist, size_t port);
/* The wider ones, whose values are too many to try: "length and mode in [ports]". NULL if there is
 * none. The caller frees it. */
char *guessed_ties_name_numbers(const struct port_map *map, const struct netlist *netlist);
/* A valid or a ready: an output of the top, or an input of a gauge. */
bool span_is_handshake(const struct port_map *map, const struct netlist *netlist,
                       struct bit_span span);

#endif
