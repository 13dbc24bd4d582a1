/* Reads logs and waveforms into a FIFO set. */
#ifndef FIFO_LOAD_LOAD_H
#define FIFO_LOAD_LOAD_H

#include "fifo/model/fifo_set.h"

/* Replays the log of every FIFO that has a path. Files that are no FIFO logs leave the set. */
bool fifo_set_read_logs(struct fifo_set *set, size_t jobs, const struct progress *progress,
                        struct error *err);

/* discover_fifos, then fifo_set_read_logs. It also takes waveforms, by the set's map. */
bool fifo_set_load(struct fifo_set *set, const struct strings *paths, const char *graph_path,
                   size_t jobs, const struct progress *progress, struct error *err);

#endif
