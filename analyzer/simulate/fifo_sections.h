/* A configuration's [fifo] and [stream] sections, as probes and waveforms need them. */
#ifndef SIMULATE_FIFO_SECTIONS_H
#define SIMULATE_FIFO_SECTIONS_H

#include "fifo/signal_map.h"
#include "simulate/config.h"

/* The result borrows from the configuration. Whatever happens, the caller frees it. */
bool fifo_sections_read(struct signal_map *map, const struct config *config, struct error *err);
void fifo_sections_free(struct signal_map *map);

#endif
