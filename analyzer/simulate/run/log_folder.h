/* The logs of a simulation, in <out>/debug/fifo_logs/<phase>/<scope>/. */
#ifndef SIMULATE_RUN_LOG_FOLDER_H
#define SIMULATE_RUN_LOG_FOLDER_H

#include "simulate/run/testbench.h"

/* Removes those of an earlier run, so that none is mixed into this one. */
bool log_folder_clear(const struct testbench *bench, struct error *err);
/* Makes a phase's folders and graph.csv, and adds each gauge's log path. `depths` may be NULL. */
bool log_folder_prepare(const struct testbench *bench, const char *phase, const uint64_t *depths,
                        struct strings *paths, struct error *err);
/* Has `watch` wait for the update below, until the descriptor is closed. Gives -1 if it cannot. */
int log_folder_lock_graph(const struct testbench *bench, const char *phase);
/* Writes graph.csv again, with what a run showed of the frames, the clocks and the probed FIFOs. */
bool log_folder_update_graph(const struct testbench *bench, const char *phase,
                             const uint64_t *depths, struct error *err);

#endif
