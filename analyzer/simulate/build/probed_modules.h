/* The modules that a configuration's [fifo] sections name, and which of their signals to watch. */
#ifndef SIMULATE_BUILD_PROBED_MODULES_H
#define SIMULATE_BUILD_PROBED_MODULES_H

#include "config/config.h"
#include "rtl/fifo_ports.h"
#include "rtl/netlist/netlist.h"

struct probed_module {
    const char *name; /* borrowed from the netlist */
    struct fifo_ports ports;
    const char *width; /* that its section gives, or NULL; borrowed from the configuration */
};

struct probed_modules {
    struct probed_module *items;
    size_t count;
    struct strings misfits, reasons; /* the modules that a pattern matched in vain, and why */
};

/* Whatever happens, the caller frees the modules. */
bool probed_modules_find(struct probed_modules *modules, const struct config *config,
                         const struct netlist *netlist, struct error *err);
/* By its name in the sources. NULL if no section covers it. */
const struct probed_module *probed_modules_get(const struct probed_modules *modules,
                                               const char *name);
/* Notes each misfit that no other section covers, unless it is only a part of a probed FIFO. */
void probed_modules_report_left_out(const struct probed_modules *modules,
                                    const struct netlist *netlist, struct report *report);
void probed_modules_free(struct probed_modules *modules);

#endif
