/* Turns a configuration's [fifo MODULE] sections into bind statements for fifo_probe. */
#ifndef SIMULATE_BUILD_PROBE_BINDING_H
#define SIMULATE_BUILD_PROBE_BINDING_H

#include "simulate/build/probed_modules.h"

#define PROBE_INSTANCE "flowgauge_probe"
#define PROBE_FILE "flowgauge_probes.sv"

/* Folds in all that the statements depend on but the sources. */
uint64_t probe_binding_hash(const struct config *config, uint64_t hash);

/* Writes them to PROBE_FILE in `folder`, and adds that to `argv`, which is Verilator's. Does
 * nothing where there is no such section. */
bool probe_binding_add(const struct probed_modules *modules, const struct netlist *netlist,
                       struct strings *argv, const char *folder, struct error *err);

#endif
