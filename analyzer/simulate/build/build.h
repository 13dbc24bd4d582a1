/* The design's simulator, built once and then taken from a cache. */
#ifndef SIMULATE_BUILD_BUILD_H
#define SIMULATE_BUILD_BUILD_H

#include "base/progress.h"
#include "config/config.h"
#include "simulate/build/ports.h"
#include "simulate/build/probed_modules.h"

struct build_request {
    const struct config *config;
    const char *simulator; /* where to put a copy, which no later build can change under us */
    size_t jobs;
    const struct progress *progress;
    /* Called once the ports are known, so that a refusal comes before the slow compilation. */
    bool (*on_ports)(void *context, struct error *err);
    void *context;
    /* Both are filled before that call. The netlist is of the design without the bound probes. */
    struct netlist *netlist;
    struct probed_modules *probed;
};

/* Whatever happens, the caller frees the ports, the netlist and the probed modules. */
bool build_simulator(const struct build_request *request, struct ports *ports, struct error *err);

#endif
