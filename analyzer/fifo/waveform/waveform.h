/* Reads the FIFOs and streams of a waveform into a FIFO set, in one streaming pass. */
#ifndef FIFO_WAVEFORM_WAVEFORM_H
#define FIFO_WAVEFORM_WAVEFORM_H

#include "fifo/model/fifo_set.h"

/* The file becomes a design of its own. `graph_path` may be NULL. */
bool waveform_load(struct fifo_set *set, const char *path, const char *graph_path, size_t jobs,
                   const struct progress *progress, struct error *err);

#endif
