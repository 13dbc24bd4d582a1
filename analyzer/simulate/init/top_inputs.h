/* The lines of a configuration that drive the top's inputs. */
#ifndef SIMULATE_INIT_TOP_INPUTS_H
#define SIMULATE_INIT_TOP_INPUTS_H

#include "simulate/stimulus/port_map.h"

/* Continues [design] with the clock and the resets, and adds a section for each other clock. */
bool top_inputs_write_timing(struct text *out, const struct netlist *netlist, struct error *err);
/* [run] and the streams. `packet_words` is for a design whose inputs mark packets. */
void top_inputs_write_streams(struct text *out, const struct port_map *port_map,
                              uint64_t packet_words);
/* [ports], with each input that the map ties or leaves alone. */
void top_inputs_write_ties(struct text *out, const struct port_map *port_map);

#endif
