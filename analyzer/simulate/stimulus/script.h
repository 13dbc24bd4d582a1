/* The steps that drive an AXI4-Lite slave. docs/reference/buses.md has their form. */
#ifndef SIMULATE_STIMULUS_SCRIPT_H
#define SIMULATE_STIMULUS_SCRIPT_H

#include "simulate/stimulus/port_map.h"

/* sim/bus/bus.h has the same layout. */
enum step_kind { STEP_WRITE, STEP_READ, STEP_POLL, STEP_WAIT, STEP_KIND_COUNT };
struct script_step {
    uint64_t kind, line, address, mask, value;
};

struct script {
    const char *path; /* borrowed */
    char *converted;  /* the steps, as the harness reads them */
    uint64_t counts[STEP_KIND_COUNT];
    uint64_t first_guess; /* its line, or 0 */
};

/* The caller has set the two paths. */
bool script_convert(struct script *script, const struct mapped_bus *bus, struct error *err);
/* As it would be written. The caller frees it. */
char *script_step_text(const struct script_step *step) NEVER_NULL;

#endif
