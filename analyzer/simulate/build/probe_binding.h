/* Turns a configuration's [fifo MODULE] sections into bind statements for fifo_probe. */
#ifndef SIMULATE_BUILD_PROBE_BINDING_H
#define SIMULATE_BUILD_PROBE_BINDING_H

#include "config/config.h"

#define PROBE_INSTANCE "flowgauge_probe"
#define PROBE_FILE "flowgauge_probes.sv"

/* Folds in all that the statements depend on but the sources. */
uint64_t probe_binding_hash(const struct config *config, uint64_t hash);

/* Writes them to PROBE_FILE beside `objects`, and adds that to `argv`, which is Verilator's, run in
 * `folder`. Does nothing where there is no such section. */
bool probe_binding_add(const struct config *config, struct strings *argv, const char *folder,
                       const char *objects, struct error *err);

#endif
