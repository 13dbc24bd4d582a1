/* A configuration's [fifo] and [stream] sections, as probes and waveforms need them. */
#ifndef CONFIG_FIFO_SECTIONS_H
#define CONFIG_FIFO_SECTIONS_H

#include "config/config.h"
#include "rtl/signal_map.h"

/* The result borrows from the configuration. Whatever happens, the caller frees it. */
bool fifo_sections_read(struct signal_map *map, const struct config *config, struct error *err);
void fifo_sections_free(struct signal_map *map);

#endif
